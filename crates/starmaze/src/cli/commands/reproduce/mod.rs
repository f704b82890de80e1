//! `starmaze reproduce`: the figures of John Cartan's two pages, each beside ours.
//!
//! The values given as his are from "Puzzle Keys" and "Other Dimensions", among his Starmaze pages
//! at cartania.com. None of ours is stored.

mod claim;
mod cubes;
mod experiments;
mod minimum_keys;
mod order_five;
mod printed_key;
mod random_keys;
mod recount;
mod report;
mod spread;
mod starmazes;

use anyhow::Result;
use starmaze_cpu::CpuEngine;

use self::report::{Report, Topic};
use crate::cli::output::Style;

/// Check the claims of Cartan's pages, and print his numbers beside ours
///
/// A few of his claims are known not to hold. Each of those is worked out in two ways, and is
/// shown as a known difference with its reason. Any other disagreement exits 1.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze reproduce
  starmaze reproduce --json")]
pub(crate) struct Args {
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let report = Report(topics()?);
        self.style.print(&report.json(), || report.text())?;
        report.conclusion()
    }
}

fn topics() -> Result<Vec<Topic>> {
    let keys = |title, claims| Topic { page: "Puzzle Keys", title, claims };
    let mazes = |title, claims| Topic { page: "Other Dimensions", title, claims };
    Ok(vec![
        keys("cube 1619", cubes::cube_1619()?),
        keys("all cubes", cubes::census()?),
        keys("neutral cubes", cubes::neutral()?),
        keys("the printed key", printed_key::claims(printed_key::DIGITS)?),
        keys("minimum keys", minimum_keys::claims()?),
        keys("built experiments", experiments::scores()?),
        keys("remarks on the experiments", experiments::remarks()?),
        keys("random experiments", random_keys::claims(&mut CpuEngine::new(None, None)?)?),
        mazes("the seven phases", starmazes::seven_phases()?),
        mazes("shortest solutions", starmazes::shortest_solutions()?),
        mazes("patterns", starmazes::patterns()?),
        mazes("order 5", order_five::corners()?),
        mazes("the maps of order 5", order_five::maps()),
    ])
}

#[cfg(test)]
mod tests {

    use super::*;

    #[test]
    fn one_wrong_digit_of_the_printed_key_is_a_disagreement_and_exits_1() {
        let report = |digits: &str| {
            let claims = printed_key::claims(digits).unwrap();
            Report(vec![Topic { page: "Puzzle Keys", title: "the printed key", claims }])
        };
        assert!(report(printed_key::DIGITS).conclusion().is_ok());

        let misprinted = report(&printed_key::DIGITS.replacen('0', "1", 1));
        assert!(misprinted.text().contains("DISAGREES"));
        assert_eq!(misprinted.json()["passed"], false);
        let error = misprinted.conclusion().unwrap_err();
        assert!(error.to_string().contains("Digits that the rules give"), "{error}");
        assert_eq!(crate::cli::exit::report(&error), 1);
    }
}
