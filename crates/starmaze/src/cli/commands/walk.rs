//! `starmaze walk`: how a random player fares in a starmaze.

use anyhow::Result;
use serde_json::json;
use starmaze_puzzle::Starmaze;

use crate::cli::output::{Style, cells, table};
use crate::cli::values::starmaze;

/// Work out how a random player fares in a starmaze
///
/// The player picks among the open cells with equal chances. One who never steps into the sink
/// takes a mean number of moves to the goal; one who does not look ahead has a chance to reach
/// the goal before the sink. Both come from the Markov chain, not from simulation.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze walk --order 5
  starmaze walk --order 13 --json")]
pub(crate) struct Args {
    /// The number of cells: odd, from 3 to 19
    #[arg(long, value_name = "N", default_value = "9", value_parser = starmaze)]
    #[arg(allow_negative_numbers = true)]
    order: Starmaze,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let (order, walk) = (self.order.order(), self.order.random_walk()?);
        let report = json!({
            "order": order,
            "expected_moves": walk.expected_moves,
            "win_probability": walk.win_probability,
        });
        self.style.print(&report, || {
            let rows = [
                cells![
                    "Mean moves to the goal, avoiding the sink",
                    nine_digits(walk.expected_moves)
                ],
                cells!["Chance to win without looking ahead", nine_digits(walk.win_probability)],
            ];
            format!("Random play in the starmaze of order {order}\n\n{}", table(&rows, 2))
        })
    }
}

/// As many significant digits as hold at every order.
fn nine_digits(value: f64) -> String {
    let decimals = (8.0 - value.log10().floor()).clamp(0.0, 20.0) as usize;
    format!("{value:.decimals$}")
}
