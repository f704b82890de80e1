//! `starmaze compare`: whether two studies could share one law.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::{Value, json};

use crate::captions::short;
use crate::cli::exit::bad_folder;
use crate::cli::output::{Style, cells, counted, note, table};
use crate::{Dependence, Finished, LawTest, Order};

/// A longer list is left to `--json`.
const MOST_LISTED_TESTS: usize = 120;

/// Test whether two studies could share one law
///
/// Each measure gets a chi-square test at each point that both studies have, or at their single
/// points. A census is taken as exact. A small p-value is a finding, so the exit code is still 0.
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
        let tests = crate::compare(&open(&self.first)?, &open(&self.second)?)?;
        if tests.iter().any(|test| test.dependence == Dependence::SharedCoins) {
            note(
                "warning: the studies share coins, so they are not independent and their p-values do not hold; give one of them another --seed",
            );
        }
        self.style.print(&json!({ "tests": tests.iter().map(as_json).collect::<Vec<_>>() }), || {
            as_text(&tests)
        })
    }
}

fn as_json(test: &LawTest) -> Value {
    let [a, b] =
        test.points.map(|(order, name, value)| json!({ "order": order.get(), name: value }));
    let dependence = match test.dependence {
        Dependence::Independent => "independent",
        Dependence::Identical => "identical",
        Dependence::SharedCoins => "shared_coins",
    };
    json!({
        "a": a,
        "b": b,
        "measure": test.measure.name(),
        "dependence": dependence,
        "chi_square": test.chi_square,
        "degrees_of_freedom": test.degrees_of_freedom,
        "p_value": test.p_value,
        "difference": test.difference,
        "se": test.se,
    })
}

fn as_text(tests: &[LawTest]) -> String {
    let name = |(order, name, value): (Order, &str, f64)| {
        format!("order {order}, {name} {}", short(value))
    };
    let mut rows = vec![cells!["point", "measure", "B - A", "se", "chi-square", "df", "p-value"]];
    for test in tests.iter().take(MOST_LISTED_TESTS) {
        let [a, b] = test.points.map(name);
        let verdict = match test.dependence {
            Dependence::Identical if test.p_value == 1.0 => "identical".into(),
            Dependence::SharedCoins => format!("({})", probability(test.p_value)),
            _ => probability(test.p_value),
        };
        rows.push(cells![
            if a == b { a } else { format!("{a} against {b}") },
            test.measure,
            format!("{:+.5}", test.difference),
            test.se.map(|se| format!("{se:.5}")).unwrap_or_default(),
            format!("{:.1}", test.chi_square),
            test.degrees_of_freedom,
            verdict,
        ]);
    }
    let unlisted = tests.len().saturating_sub(MOST_LISTED_TESTS);
    let more =
        if unlisted > 0 { format!("... and {unlisted} more with --json\n") } else { String::new() };
    format!("{}{more}\n{}\n", table(&rows, 2), conclusion(tests))
}

fn conclusion(tests: &[LawTest]) -> String {
    if tests.iter().any(|test| test.dependence == Dependence::Identical && test.p_value == 0.0) {
        return "The same keys have different counts, so a study is at fault. Run `starmaze verify --full` on each.".into();
    }
    let is_a_test = |test: &&LawTest| {
        test.dependence == Dependence::Independent
            && (test.degrees_of_freedom > 0 || test.p_value == 0.0)
    };
    let p_values: Vec<_> = tests.iter().filter(is_a_test).map(|test| test.p_value).collect();
    match p_values.iter().copied().reduce(f64::min) {
        Some(least) => {
            // Bonferroni's bound, which holds although the measures of one point are correlated.
            let overall = (least * p_values.len() as f64).min(1.0);
            let verdict =
                if overall < 0.01 { "The laws differ" } else { "They could share one law" };
            format!(
                "{verdict}, at the 1% level: over {}, the p-value is at most {}.",
                counted(p_values.len() as u64, "test"),
                probability(overall)
            )
        }
        None if tests.iter().all(|test| test.dependence == Dependence::Identical) => {
            "The studies have identical keys at these points.".into()
        }
        None if tests.iter().any(|test| test.dependence == Dependence::SharedCoins) => {
            "The studies share coins, so no test holds.".into()
        }
        None => "Every key of both studies has the same values.".into(),
    }
}

fn probability(p: f64) -> String {
    match p {
        0.0 => "0".into(),
        ..0.001 => format!("{p:.1e}"),
        _ => format!("{p:.3}"),
    }
}
