//! How many keys passed a study's condition.

use serde_json::{Value, json};

use super::MOST_LISTED_POINTS;
use crate::cli::output::{cells, grouped, table};
use crate::{Passed, Point, Study};

/// A point's row of `where.csv`, if the study has a condition.
pub(super) fn as_json(study: &Study, point: &Point) -> Option<Value> {
    let Passed { drawn, passed, fraction, interval: (low, high), .. } = study.passed(point);
    study.condition().map(|_| {
        json!({ "drawn": drawn, "passed": passed, "fraction": fraction, "ci_low": low, "ci_high": high })
    })
}

/// A line for one point, and a table for a sweep.
pub(super) fn as_text(study: &Study) -> Option<String> {
    let condition = study.condition()?;
    let words = |point: &Point| {
        let Passed { drawn, passed, fraction, interval: (low, high), .. } = study.passed(point);
        let [fraction, low, high] = [fraction, low, high].map(|it| share(it, high - low));
        let interval = study.seed().map_or("exact".into(), |_| format!("{low} to {high}"));
        [grouped(passed), grouped(drawn), fraction, interval]
    };
    if let [point] = study.points() {
        let [passed, drawn, fraction, interval] = words(point);
        let kind = if study.seed().is_some() { "95% interval " } else { "" };
        let start = if passed == "0" { "No key" } else { "Keys that" };
        return Some(format!(
            "{start} passed {condition}: {passed} of {drawn}, a share of {fraction} ({kind}{interval})\n"
        ));
    }
    let axis = study.points()[0].parameter().0;
    let row =
        |point: &Point| [cells![point.order(), point.parameter().1], words(point).into()].concat();
    let header = cells!["order", axis, "passed", "drawn", "share", "95% interval"];
    let rows = study.points().iter().take(MOST_LISTED_POINTS).map(row);
    let more = match study.points().len().saturating_sub(MOST_LISTED_POINTS) {
        0 => String::new(),
        unlisted => format!("... and {unlisted} more points in where.csv\n"),
    };
    Some(table(&std::iter::once(header).chain(rows).collect::<Vec<_>>(), 2) + &more)
}

/// To the digits that an interval of this width needs, and never rounded to nothing or to everything.
fn share(share: f64, width: f64) -> String {
    if share == 0.0 || share == 1.0 {
        return share.to_string();
    }
    let finest = (if width > 0.0 { width } else { share / 1e4 }).min(1.0 - share).min(share);
    let places = (1.0 - finest.log10().floor()) as usize;
    match share {
        ..1e-4 => format!("{share:.*e}", (places as f64 + share.log10().floor()).max(2.0) as usize),
        _ => format!("{share:.places$}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_has_the_digits_that_its_interval_needs() {
        let cases = [
            (0.0, 0.1),
            (0.36789, 0.0019),
            (3.689e-7, 3.689e-7),
            (0.9999963, 1e-5),
            (0.0449992, 0.0),
        ];
        let shown = cases.map(|(value, width)| share(value, width));
        assert_eq!(shown, ["0", "0.3679", "3.69e-7", "0.9999963", "0.0449992"]);
    }
}
