//! The report on a finished study, for `sample`, `census` and `merge`.

mod bars;
mod census;
mod forecast;
mod passed;

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use starmaze_core::Family;

use self::bars::bars;
pub(crate) use self::census::print as print_coverage_census;
pub(crate) use self::forecast::forecast;
use crate::captions::{headline, no_key_passed};
use crate::cli::output::{
    Style, cells, counted, decimals_for, decimals_of_mean, joined, note, rounded, table,
};
use crate::plot::CARTANS_BAND;
use crate::{EngineRun, Measure, Point, Probability, Study, Summary};

/// A longer sweep is left to `summary.csv`.
const MOST_LISTED_POINTS: usize = 60;

pub(crate) fn print(study: &Study, folder: &Path, style: Style) -> Result<()> {
    no_key_passed(study).inspect(|warning| note(format!("warning: {warning}")));
    style.print(&as_json(study, folder), || {
        let has_keys = study.points().iter().any(|point| point.tally().keys() > 0);
        let counts = has_keys.then(|| match study.points() {
            [point] => one_point(study, point),
            points => sweep(study, points),
        });
        let body = joined(passed::as_text(study).into_iter().chain(counts), "\n");
        let rows = study.rows().map(|rows| format!(", with {} in keys.csv", counted(rows, "row")));
        let folder = format!("Study folder: {}{}\n", folder.display(), rows.unwrap_or_default());
        format!("{}\n{}\n{body}\n{folder}", headline(study), engines(study.engine_runs()))
    })
}

/// For a study that a time or a standard error ended.
pub(crate) fn way_to_repeat(study: &Study) -> String {
    let keys = study.points().first().map_or(0, Point::keys);
    let seed = study.seed().unwrap_or_default();
    format!("To make this study again, use --keys {keys} --seed {seed} and no rule for stopping.")
}

/// The share of a point's keys inside Cartan's band, which is about order 9 alone.
fn band_share(point: &Point) -> Option<f64> {
    let coverage = point.tally().histogram(Measure::Coverage);
    let inside: u64 = coverage.range(CARTANS_BAND).map(|(_, keys)| keys).sum();
    (point.order().get() == 9 && !coverage.is_empty())
        .then(|| inside as f64 / point.tally().keys() as f64)
}

fn as_json(study: &Study, folder: &Path) -> Value {
    let measure = |point: &Point, measure: Measure| {
        let summary = study.summary(point, measure);
        let values = json!({
            "mean": summary.map(|it| it.mean),
            "sd": summary.and_then(|it| it.sd),
            "se": summary.and_then(|it| it.se),
            "min": summary.map(|it| it.min),
            "max": summary.map(|it| it.max),
            "exact_mean": study.exact_mean(point, measure),
            "z": study.z_score(point, measure),
        });
        (measure.to_string(), values)
    };
    let point = |point: &Point| {
        let (name, value) = point.parameter();
        let measures: serde_json::Map<_, _> =
            study.measures().iter().map(|m| measure(point, m)).collect();
        json!({
            "order": point.order().get(),
            name: if matches!(point.family(), Family::Flips(_)) { json!(value as u32) } else { json!(value) },
            "keys": point.tally().keys(),
            "where": passed::as_json(study, point),
            "cartan_band_share": band_share(point),
            "measures": measures,
        })
    };
    json!({
        "folder": folder.to_string_lossy(),
        "seed": study.seed().map(|seed| seed.to_string()),
        "where": study.condition().map(ToString::to_string),
        "rows": study.rows(),
        "points": study.points().iter().map(point).collect::<Vec<_>>(),
        "runs": study.engine_runs(),
    })
}

/// One line for each device that did some of the work.
fn engines(engine_runs: &[EngineRun]) -> String {
    let name = |run: &EngineRun| {
        format!("{}: {}{}", run.backend, run.device, if run.software { " (software)" } else { "" })
    };
    let mut working: Vec<_> = engine_runs.iter().filter(|run| run.keys > 0).collect();
    working.sort_by_key(|run| name(run));
    let line = |engine_runs: &[&EngineRun]| {
        let total =
            |amount: fn(&EngineRun) -> f64| engine_runs.iter().map(|run| amount(run)).sum::<f64>();
        let (keys, seconds) = (total(|run| run.keys as f64), total(|run| run.seconds));
        let audited = total(|run| run.audited_keys as f64) / keys;
        let audit =
            if audited > 0.0 { format!(", {} audited", percent(audited)) } else { String::new() };
        format!(
            "{}, {seconds:.2} s, {} keys/s{audit}\n",
            name(engine_runs[0]),
            rounded(keys / seconds)
        )
    };
    working.chunk_by(|a, b| name(a) == name(b)).map(line).collect()
}

fn decimals(value: Option<f64>, decimals: usize) -> String {
    value.map(|value| format!("{value:.decimals$}")).unwrap_or_default()
}

/// A mean and its error to the same decimals, and the standard deviation.
fn mean_cells(summary: &Summary) -> Vec<String> {
    let places = decimals_of_mean(summary.mean, summary.se);
    // An exact standard deviation deserves all the mean's decimals.
    let least = if summary.se == Some(0.0) { places.max(4) } else { 2 };
    let sd = summary.sd.map(|sd| {
        decimals(Some(sd), if sd > 0.0 { decimals_for(sd / 30.0).max(least) } else { 0 })
    });
    let se = summary.se.map(|se| decimals(Some(se), if se > 0.0 { places } else { 0 }));
    vec![decimals(Some(summary.mean), places), se.unwrap_or_default(), sd.unwrap_or_default()]
}

fn one_point(study: &Study, point: &Point) -> String {
    let mut rows = vec![cells!["", "mean", "se", "sd", "min", "max", "exact mean", "z"]];
    for measure in study.measures().iter() {
        let Some(summary) = study.summary(point, measure) else { continue };
        let exact = study.exact_mean(point, measure).map(|exact| {
            let places =
                decimals_of_mean(exact, None).max(decimals_of_mean(summary.mean, summary.se));
            decimals(Some(exact), places)
        });
        let z = decimals(study.z_score(point, measure), 2);
        let rest = cells![summary.min, summary.max, exact.unwrap_or_default(), z];
        rows.push([cells![measure], mean_cells(&summary), rest].concat());
    }
    // Theory knows nothing of the keys that pass a condition.
    if study.condition().is_some() {
        rows.iter_mut().for_each(|row| row.truncate(row.len() - 2));
    }
    let band = band_share(point).map(|share| {
        let (low, high) = CARTANS_BAND.into_inner();
        format!("\nInside Cartan's 60-67% band (coverage {low} to {high}): {}\n", percent(share))
    });
    let bars = bars(&point.tally().histogram(Measure::Coverage), point.order());
    let best = best_key(study, point).unwrap_or_default();
    format!(
        "{}\n{bars}{}\nextremes.csv has the keys at both ends.{best}\n",
        table(&rows, 1),
        band.unwrap_or_default()
    )
}

/// The command that prints the key of highest coverage, unless it would need a base.
fn best_key(study: &Study, point: &Point) -> Option<String> {
    let (seed, family) = (study.seed()?, point.family());
    let index = point.tally().extremes(Measure::Coverage)?.max.index;
    let mut command =
        format!("starmaze key --order {} --seed {seed} --index {index}", point.order());
    let (name, value) = point.parameter();
    if (name, value) != ("p", Probability::FAIR.get()) {
        command += &format!(" --{} {value}", name.replace('_', "-"));
    }
    if let Some(block) = family.block().filter(|block| block.get() > 1) {
        command += &format!(" --block {}", block.get());
    }
    (family.given_base().is_none())
        .then(|| format!(" To save the one of highest coverage:\n  {command} > best.txt"))
}

/// A table for each measure.
fn sweep(study: &Study, points: &[Point]) -> String {
    let axis = points.first().map_or("", |point| point.parameter().0);
    let of_measure = |measure: Measure| {
        let row = |point: &Point| {
            let summary = study.summary(point, measure)?;
            let (place, range) =
                (cells![point.order(), point.parameter().1], cells![summary.min, summary.max]);
            Some([place, mean_cells(&summary), range].concat())
        };
        let header = cells!["order", axis, format!("mean {measure}"), "se", "sd", "min", "max"];
        let rows = points.iter().take(MOST_LISTED_POINTS).filter_map(row);
        table(&std::iter::once(header).chain(rows).collect::<Vec<_>>(), 2)
    };
    let more = match points.len().saturating_sub(MOST_LISTED_POINTS) {
        0 => String::new(),
        unlisted => format!("... and {unlisted} more points in summary.csv\n"),
    };
    joined(study.measures().iter().map(|measure| of_measure(measure) + &more), "\n")
}

/// A share, never rounded to nothing or to everything.
fn percent(share: f64) -> String {
    match share {
        0.0 | 1.0 => format!("{}%", 100.0 * share),
        ..0.00005 => "<0.01%".into(),
        0.99995.. => ">99.99%".into(),
        _ => format!("{:.2}%", 100.0 * share),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_not_rounded_to_nothing_or_everything() {
        assert_eq!(
            [0.0, 1e-9, 0.9892, 1.0 - 1e-9, 1.0].map(percent),
            ["0%", "<0.01%", "98.92%", ">99.99%", "100%"]
        );
    }
}
