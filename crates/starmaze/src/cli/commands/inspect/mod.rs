//! `starmaze inspect`: all about one key.

mod text;

use anyhow::Result;
use starmaze_puzzle::Inspection;

use crate::cli::output::Style;
use crate::cli::values;

/// Report all about one key: its coverage, cycles, structure and behaviour
///
/// Keys go up to order 20. Cells are numbered from 1, and a pattern or a mask adds 1 for cell 1,
/// 2 for cell 2, 4 for cell 3, and so on.
///
/// A sink is a corner that no edge leaves, and a source one that no edge enters. A trap is a strong
/// component of several corners that no edge leaves. In a neutral key each cell flips only itself;
/// in a minimum key each cell flips every cell. The origin is the pattern at corner 0.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze inspect starmaze          # a name from `starmaze key --list`
  starmaze inspect '0110 0101 0011'  # digits
  starmaze inspect 3:1619            # an order and a number, in decimal or as 3:0x653
  starmaze inspect neutral:9:170     # a recipe; also minimum:9:131, repeat:9:0110 and starmaze:5
  starmaze inspect rules:3,7,5@2     # the cells that each cell flips, and the origin
  starmaze inspect key.txt --json")]
pub(crate) struct Args {
    /// A name, digits, ORDER:NUMBER, a recipe, a file of up to 64 MiB, or - for standard input
    key: String,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let key = values::named_key(&self.key)?;
        let found = Inspection::of(&key);
        self.style.print(&crate::json::inspection(&key, &found), || text::report(&key, &found))
    }
}
