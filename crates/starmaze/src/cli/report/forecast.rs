//! The report of `sample --dry-run`.

use anyhow::Result;
use starmaze_core::EngineInfo;
use starmaze_core::text::{grouped, size};
use starmaze_folder::Forecast;

use crate::cli::output::{Style, counted, note, rounded};
use crate::json::{self, keys_per_point};
use crate::{Filter, Plan};

pub(crate) fn forecast(
    forecast: &Forecast,
    engine: &EngineInfo,
    plan: &Plan,
    style: Style,
) -> Result<()> {
    let &Forecast { points, seconds, bytes, rows, rows_below, passed, passed_below, .. } = forecast;
    let keys = keys_per_point(forecast, plan);
    let is_limited = plan.rows.as_ref().is_some_and(|filter| *filter != Filter::EVERY_KEY);
    let (limit, is_over) = (grouped(plan.max_rows), |rows: &f64| *rows > plan.max_rows as f64);
    if let Some(rows) = rows.filter(|rows| is_limited && is_over(rows)) {
        note(format!(
            "warning: --keep would keep about {} rows, and the run would stop at {limit}; narrow it, or raise --max-rows",
            rounded(rows)
        ));
    }
    style.print(&json::forecast(forecast, engine, plan), || {
        let about = if plan.stops_itself() { "about " } else { "" };
        let shard = plan.shard.map(|shard| format!(" for shard {shard}")).unwrap_or_default();
        let rows = match (rows, rows_below) {
            (_, Some(most)) => format!(
                "Rows: no key of the trial passed, so probably at most {}\n",
                rounded(most.ceil())
            ),
            (Some(rows), _) => format!("Rows: about {}\n", rounded(rows)),
            (None, _) => String::new(),
        };
        let passed = match (passed, passed_below) {
            (_, Some(most)) => format!(
                "Keys that pass: none in the trial, so probably at most {}\n",
                rounded(most.ceil())
            ),
            (Some(passed), _) => format!("Keys that pass: about {}\n", rounded(passed)),
            (None, _) => String::new(),
        };
        format!(
            "{} of {about}{}. From a brief trial{shard}:\nTime: about {} on {engine}\nFiles: about {}\n{passed}{rows}",
            counted(points as u64, "point"),
            counted(keys, "key"),
            length_of_time(seconds),
            size(bytes.max(1000.0)),
        )
    })
}

/// To two digits, in the largest unit that it fills twice.
fn length_of_time(seconds: f64) -> String {
    let units = [(31_557_600.0, "years"), (86_400.0, "days"), (3600.0, "hours"), (60.0, "minutes")];
    let unit = units.into_iter().find(|(unit, _)| seconds >= 2.0 * unit);
    let (unit, name) = unit.unwrap_or((1.0, "seconds"));
    let amount = (seconds / unit).max(0.1);
    format!("{amount:.*} {name}", usize::from(amount < 9.95))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_given_in_a_unit_that_suits_it() {
        let times = [0.001, 100.4, 150.0, 1.8e6, 1e9].map(length_of_time);
        assert_eq!(times, ["0.1 seconds", "100 seconds", "2.5 minutes", "21 days", "32 years"]);
    }
}
