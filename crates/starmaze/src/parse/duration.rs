//! Lengths of time.

use std::time::Duration;

use jiff::{Span, SpanRelativeTo};

/// A time with its unit, such as `30s` or `1h30m`.
pub fn duration(text: &str) -> Result<Duration, String> {
    // jiff takes a comma for a decimal point, which would make a second of `1,000s`.
    if text.contains(',') {
        return Err("a length of time has no comma; write it as 1000s, 1.5h or 1h30m".into());
    }
    let span = text.trim().parse::<Span>().ok();
    let time = span.and_then(|span| span.to_duration(SpanRelativeTo::days_are_24_hours()).ok());
    let time = time.and_then(|time| Duration::try_from(time).ok()).filter(|time| !time.is_zero());
    time.ok_or_else(|| "that is no length of time; give a unit, as in 30s, 10m, 1h30m or 2d".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_has_a_unit_and_is_positive() {
        let seconds = |text| duration(text).map(|time| time.as_secs_f64());
        let times = ["30s", "0.5s", "10m", "10 min", "1.5h", "1h30m", "2d"].map(seconds);
        assert_eq!(times, [30.0, 0.5, 600.0, 600.0, 5400.0, 5400.0, 172_800.0].map(Ok));
        assert!(duration("1,000s").unwrap_err().contains("no comma"));
        for text in ["30", "0s", "-5s", "5s ago", "1 month", "soon", "", "99999999999999999999h"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }
}
