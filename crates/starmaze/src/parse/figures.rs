//! The scales, ranges and resolutions of figures.

use starmaze_core::text::quoted;
use starmaze_figures::Scale;

use super::count;
use super::numbers::{exact_slope, nearest_float};

/// `linear` or `log`.
pub fn scale(text: &str) -> Result<Scale, String> {
    match &*text.trim().to_lowercase() {
        "linear" => Ok(Scale::Linear),
        "log" => Ok(Scale::Log),
        _ => Err(format!("{} is no scale; use linear or log", quoted(text))),
    }
}

/// The ends of an axis, such as `300:350`, `-1:1`, `1e-9:1`, `0:1/3` or `1M:50M`.
pub fn axis_range(text: &str) -> Result<(f64, f64), String> {
    let malformed = || {
        format!("{} is no range; write two numbers as A:B, as in 300:350 or 1e-9:1", quoted(text))
    };
    let end = |end: &str| {
        let end = end.trim().replace('−', "-");
        let has_digits =
            end.chars().take_while(|c| !"eE".contains(*c)).any(|c| ('1'..='9').contains(&c));
        match end.parse::<f64>() {
            Ok(0.0) if has_digits => Err(format!(
                "{} is too near 0; for the probabilities of a walk, give their exponents, as in -700:0",
                quoted(&end)
            )),
            Ok(number) => Some(number).filter(|it| it.is_finite()).ok_or_else(malformed),
            // An axis may be in per cent already, so 50% could be 50 or 0.5.
            Err(_) if end.ends_with('%') => Err(malformed()),
            Err(_) => (count(&end).map(|count| count as f64))
                .or_else(|_| exact_slope(&end).map(|ratio| nearest_float(&ratio)))
                .map_err(|_| malformed()),
        }
    };
    let (from, to) = text.split_once(':').ok_or_else(malformed)?;
    Ok((end(from)?, end(to)?))
}

/// Dots an inch.
pub fn dpi(text: &str) -> Result<u32, String> {
    count(text).ok().and_then(|dpi| dpi.try_into().ok()).ok_or_else(|| {
        format!(
            "{} is no resolution; use a whole number of dots an inch, such as 600",
            quoted(text)
        )
    })
}
