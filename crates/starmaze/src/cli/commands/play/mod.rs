//! `starmaze play`: any key as a puzzle, on a screen or from a script.

mod chess;
mod console;
mod controls;
mod layout;
mod playthrough;
mod screen;
mod script;
mod terminal;
#[cfg(test)]
mod tests;
mod wording;

use std::io::{self, IsTerminal};

use anyhow::Result;
use starmaze_core::job::new_seed;
use starmaze_core::{Dice, Key, Order, Probability};
use starmaze_puzzle::maps::Map;
use starmaze_puzzle::{Game, Spot, parse_key};

use self::layout::Arrangement;
use self::playthrough::Playthrough;
use crate::cli::exit::bad_input;
use crate::cli::output::Style;
use crate::cli::values::{self, named_key, spot};

/// Play the starmaze, or wander through any key
///
/// Each cell is a circle or a square, and a filled one is open. Choose it with the mouse, by its
/// number, or with the arrow keys and Enter; u undoes, r restarts, h hints and q quits. A starmaze
/// is won when all but its centre are open. Other keys start at their origin and have no goal.
///
/// Without a terminal it reads cell numbers and the words undo, restart, hint and quit from
/// standard input, and stops at the first illegal move with exit code 2.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze play
  starmaze play starmaze:13
  starmaze play --chess
  starmaze play --random --order 5
  starmaze play 50-percent-ones --to cells:1,5
  echo 5 4 3 5 1 4 5 | starmaze play starmaze:5")]
pub(crate) struct Args {
    /// A key of order up to 20: a name, digits, ORDER:NUMBER, a recipe or a file [default: starmaze]
    key: Option<String>,
    /// Play a new random key, and say how to get it again
    #[arg(long, conflicts_with_all = ["key", "chess"])]
    random: bool,
    /// With --random: dimensions of the cube, 1 to 20
    #[arg(long, value_name = "N", default_value = "9", value_parser = values::order, requires = "random")]
    order: Order,
    /// With --random: the seed of an earlier game
    #[arg(long, value_name = "S", value_parser = values::identifier, requires = "random")]
    seed: Option<u64>,
    /// Play the starmaze of order 5 on a chessboard
    #[arg(long, conflicts_with_all = ["from", "to"])]
    chess: bool,
    /// Start here: 21, 0b10101, cells:1,3,5 or corner:4
    #[arg(long, value_name = "PATTERN", value_parser = spot, allow_negative_numbers = true)]
    from: Option<Spot>,
    /// Make this the goal
    #[arg(long, value_name = "PATTERN", value_parser = spot, allow_negative_numbers = true)]
    to: Option<Spot>,
    /// Read and print lines of text even on a terminal
    #[arg(long)]
    plain: bool,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let seed = self.random.then(|| self.seed.unwrap_or_else(new_seed));
        let key = match seed {
            Some(seed) => self.random_key(seed)?,
            None => self.key()?,
        };
        let game = Game::new(&key, self.from, self.to)?;
        let mut playthrough = Playthrough::new(game, self.chess.then(Map::chess));
        if self.plain || self.style.json || !has_screen() {
            script::run(&mut playthrough, seed, self.style)
        } else {
            terminal::run(&mut playthrough, &Arrangement::of(&key))
        }
    }

    /// The key is announced before the game takes the screen, so that the news outlasts any ending.
    fn random_key(&self, seed: u64) -> Result<Key> {
        let flags = format!("--order {} --seed {seed}", self.order);
        self.style.say(format!(
            "This key is random. To play it again, or to print it:\n  \
             starmaze play --random {flags}\n  starmaze key {flags} --index 0\n"
        ))?;
        Ok(Dice::new(self.order, Probability::FAIR, seed).key(0))
    }

    fn key(&self) -> Result<Key> {
        if self.key.as_deref() == Some("-") {
            return Err(bad_input(
                "play reads its moves from standard input; put the key in a file",
            ));
        }
        let usual = if self.chess { "starmaze:5" } else { "starmaze" };
        let key = named_key(self.key.as_deref().unwrap_or(usual))?;
        if self.chess && key != parse_key(usual)? {
            return Err(bad_input(
                "the chessboard holds only starmaze:5; leave out the key, or --chess",
            ));
        }
        Ok(key)
    }
}

fn has_screen() -> bool {
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    io::stdin().is_terminal() && io::stdout().is_terminal() && !is_dumb
}
