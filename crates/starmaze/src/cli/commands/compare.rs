//! `starmaze compare`: whether two studies could share one law.

use std::path::PathBuf;

use anyhow::Result;

use crate::captions::short;
use crate::cli::exit::bad_folder;
use crate::cli::output::{Style, cells, counted, decimals_of_mean, joined, note, table};
use crate::{Dependence, Finished, LawTest, PointName, Verdict, empty_points, unmatched_points};

/// A longer list is left to `--json`.
const MOST_LISTED_TESTS: usize = 120;
const MOST_LISTED_POINTS: usize = 6;

/// Test whether two studies could share one law
///
/// Each measure's mean, spread and shape are tested at each point that both studies have, or at
/// their single points. A census is taken as exact. A small p-value is a finding, so the exit code is still 0.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze compare seed-1 seed-2
  starmaze compare study census-4 --json")]
pub(crate) struct Args {
    /// A finished sample or census
    #[arg(value_name = "A")]
    first: PathBuf,
    /// Another. Differences are its means less those of A
    #[arg(value_name = "B")]
    second: PathBuf,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let open = |folder| Finished::open(folder).map_err(bad_folder);
        let (first, second) = (open(&self.first)?, open(&self.second)?);
        let tests = crate::compare(&first, &second)?;
        if tests.iter().any(|test| test.dependence == Dependence::SharedCoins) {
            note(
                "warning: the studies share coins, so the tests allow for the worst dependence, and can miss a small difference; give one of them another --seed",
            );
        }
        self.style.print(&crate::json::comparison(&tests, [&first, &second]), || {
            let reasons = [
                "that only A has",
                "that only B has",
                "at which no key of A passed",
                "at which no key of B passed",
            ];
            let points =
                [unmatched_points(&first, &second), empty_points(&first, &second)].concat();
            let left_out: String = reasons.into_iter().zip(&points).filter_map(left_out).collect();
            let (conditions, table) = (conditions([&first, &second]), as_text(&tests));
            let are_exact = first.seed().is_none() && second.seed().is_none();
            format!("{conditions}{table}\n{left_out}{}\n", conclusion(&tests, are_exact))
        })
    }
}

fn conditions(studies: [&Finished; 2]) -> String {
    let conditions = studies.map(Finished::condition);
    let [a, b] =
        conditions.map(|it| it.map_or("every key".into(), |it| format!("the keys where {it}")));
    if conditions == [None; 2] { String::new() } else { format!("A counts {a}, and B {b}.\n\n") }
}

fn point_as_text((order, name, value): PointName) -> String {
    format!("order {order}, {name} {}", short(value))
}

fn as_text(tests: &[LawTest]) -> String {
    let mut rows = vec![cells!["point", "measure", "B - A", "se", "chi-square", "df", "p-value"]];
    for test in tests.iter().take(MOST_LISTED_TESTS) {
        let decimals = test.se.map_or(4, |se| decimals_of_mean(test.difference, Some(se)));
        rows.push(cells![
            points(test),
            test.measure,
            format!("{:+.decimals$}", test.difference),
            test.se.map(|se| format!("{se:.decimals$}")).unwrap_or_default(),
            format!("{:.1}", test.chi_square),
            test.degrees_of_freedom,
            match test.dependence {
                Dependence::Identical if test.p_value == 1.0 => "identical".into(),
                _ => probability(test.log10_p_value),
            },
        ]);
    }
    let unlisted = tests.len().saturating_sub(MOST_LISTED_TESTS);
    let more =
        if unlisted > 0 { format!("... and {unlisted} more with --json\n") } else { String::new() };
    table(&rows, 2) + &more
}

fn points(test: &LawTest) -> String {
    let [a, b] = test.points.map(point_as_text);
    if a == b { a } else { format!("{a} against {b}") }
}

fn left_out((reason, points): (&str, &Vec<PointName>)) -> Option<String> {
    let listed = joined(points.iter().take(MOST_LISTED_POINTS).copied().map(point_as_text), "; ");
    let more = if points.len() > MOST_LISTED_POINTS { "; and more with --json" } else { "" };
    let count = counted(points.len() as u64, "point");
    (!points.is_empty()).then(|| format!("Not compared: {count} {reason}: {listed}{more}.\n"))
}

fn conclusion(tests: &[LawTest], are_exact: bool) -> String {
    if tests.iter().any(|test| test.dependence == Dependence::Identical && test.p_value == 0.0) {
        return "The same keys have different counts, so a study is at fault. Run `starmaze verify --full` on each.".into();
    }
    let verdict = Verdict::of(tests);
    let evidence = format!(
        "at the {}% level: over {}, the p-value is at most {}",
        100.0 * Verdict::LEVEL,
        counted(verdict.tests as u64, "test"),
        probability(verdict.log10_p_value)
    );
    match tests.iter().min_by(|a, b| a.log10_p_value.total_cmp(&b.log10_p_value)) {
        Some(test) if are_exact && verdict.differ => format!(
            "The laws differ for certain: the censuses have other shares of {} at {}.",
            test.measure,
            points(test)
        ),
        Some(test) if test.chi_square.is_infinite() => format!(
            "The laws differ for certain: a census rules out the other study's {} at {}.",
            test.measure,
            points(test)
        ),
        Some(test) if verdict.differ => format!(
            "The clearest difference is in the {} of {} at {}.\nThe laws differ, {evidence}.",
            test.aspect.name(),
            test.measure,
            points(test)
        ),
        _ if verdict.tests > 0 => format!("They could share one law, {evidence}."),
        _ if tests.iter().all(|test| test.dependence == Dependence::Identical) => {
            "The studies have identical keys at these points.".into()
        }
        _ if are_exact => "The censuses have exactly the same law of each measure.".into(),
        _ => "Every key of both studies has the same values.".into(),
    }
}

/// From its logarithm, so that none is too small to show.
fn probability(log10: f64) -> String {
    match log10 {
        f64::NEG_INFINITY => "0".into(),
        -3.0.. => format!("{:.3}", 10f64.powf(log10)),
        _ => {
            // The first digits may round up to 10.
            let exponent = (log10 - 0.995f64.log10()).floor();
            format!("{:.1}e{exponent}", 10f64.powf(log10 - exponent))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_probability_shows_however_small_it_is() {
        let shown = [0.0, -1.0, -3.5, -4.0001, -2173.5705].map(probability);
        assert_eq!(shown, ["1.000", "0.100", "3.2e-4", "1.0e-4", "2.7e-2174"]);
    }
}
