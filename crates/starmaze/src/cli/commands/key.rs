//! `starmaze key`: prints a named or sampled key, or lists the catalogue.

use std::io;

use anyhow::{Context, Result};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;
use starmaze_core::{Block, Key, Measure, Measures, Order, Probability, Score};
use starmaze_puzzle::{ExportError, Format, catalogue};

use crate::Plan;
use crate::cli::exit::bad_input;
use crate::cli::output::{Style, cells, table};
use crate::cli::values;

/// Print a key in any format, regenerate a sampled key, or list the named keys
///
/// Digits, hex, decimal and digraph6 read back as the same key. Keys go up to order 20; decimal and
/// dot stop at order 16, and digraph6 at 14.
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  starmaze key --list
  starmaze key starmaze > key.txt
  starmaze key '0110 0101 0011' --format decimal
  starmaze key rules:3,7,5 --format dot | dot -Tsvg > cube.svg
  starmaze key --seed 7 --index 123456789 --p 0.9 | starmaze inspect -"
)]
pub(crate) struct Args {
    /// A name, digits, ORDER:NUMBER, a recipe, a file of up to 64 MiB, or - for standard input
    key: Option<String>,
    /// How to write the key [default: digits]
    #[arg(long, ignore_case = true, value_parser = format())]
    format: Option<Format>,
    /// Describe the keys that have names
    #[arg(long)]
    list: bool,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    dice: DiceFlags,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "A key of a study")]
struct DiceFlags {
    /// The study's seed
    #[arg(long, value_name = "S", value_parser = values::identifier)]
    seed: Option<u64>,
    /// The key's index, as in extremes.csv or keys.csv
    #[arg(long, value_name = "I", value_parser = values::identifier)]
    index: Option<u64>,
    /// Dimensions of the cube, 1 to 20 [default: the base's, or 9]
    #[arg(long, value_name = "N", value_parser = values::order)]
    order: Option<Order>,
    /// The chance that a coin is 1, as 0.9, 90% or 9/10 [default: 0.5]
    #[arg(long, value_parser = values::probability, group = "family")]
    p: Option<Probability>,
    /// In place of --p: how many digits are flipped, or a share of them such as 50%
    #[arg(long, value_name = "K", value_parser = one_count_of_flips, group = "family", conflicts_with = "block")]
    flips: Option<CountOrShare>,
    /// In place of --p: how many digits are flipped in each dimension
    #[arg(long, value_name = "K", value_parser = one_count_of_flips, group = "family", conflicts_with = "block")]
    flips_per_cell: Option<CountOrShare>,
    /// In place of --p: the slope of a random fitness landscape
    #[arg(long, value_name = "C", value_parser = values::slope, group = "family", conflicts_with = "block")]
    slope: Option<f64>,
    /// The key whose digits are flipped [default: zeros]
    #[arg(long, value_name = "KEY")]
    base: Option<String>,
    /// How many digits in a row share one coin: 1, 2, 4, 8, 16 or 32 [default: 1]
    #[arg(long, value_name = "B", value_parser = values::block)]
    block: Option<Block>,
}

type CountOrShare = (Vec<u32>, Vec<crate::FlipShare>);

fn one_count_of_flips(text: &str) -> Result<CountOrShare, String> {
    match text.contains('%') {
        true => Ok((Vec::new(), vec![text.parse().map_err(|error| format!("{error}"))?])),
        false => Ok((vec![values::flip_count(text)?], Vec::new())),
    }
}

fn format() -> impl TypedValueParser<Value = Format> {
    PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|name| name.parse())
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let has_dice = self.dice != DiceFlags::default();
        if self.list {
            if self.key.is_some() || self.format.is_some() || has_dice {
                return Err(bad_input(
                    "--list describes every named key; use it alone, or with --json",
                ));
            }
            return list(Style { json: self.json });
        }
        if self.json {
            return Err(bad_input(
                "--json goes with --list; for one key, use starmaze inspect --json",
            ));
        }
        let key = match (&self.key, has_dice) {
            (Some(name), false) => values::named_key(name)?,
            (None, true) => self.dice.key()?,
            (Some(_), true) => {
                return Err(bad_input(
                    "KEY names a key already; leave out either it, or --seed, --index and the other flags of a study",
                ));
            }
            (None, false) => {
                return Err(bad_input(
                    "no key was named; give one such as starmaze, or --seed and --index, or --list",
                ));
            }
        };
        match self.format.unwrap_or_default().write(&key, io::stdout().lock()) {
            // Unwrapped, so that a closed pipe is known for one.
            Err(ExportError::Io(error)) => Err(error).context("cannot write the output"),
            written => written.map_err(bad_input),
        }
    }
}

impl DiceFlags {
    fn key(&self) -> Result<Key> {
        let (Some(seed), Some(index)) = (self.seed, self.index) else {
            return Err(bad_input(
                "a sampled key needs both --seed and --index; a study has them in summary.csv and extremes.csv",
            ));
        };
        let mut plan = Plan::default();
        plan.base = self.base.as_deref().map(values::named_key).transpose().context("--base")?;
        if let Some(order) = self.order.or(plan.base.as_ref().map(Key::order)) {
            plan.orders = vec![order];
        }
        plan.probabilities = vec![self.p.unwrap_or(Probability::FAIR)];
        (plan.flips, plan.flip_shares) = self.flips.clone().unwrap_or_default();
        (plan.flips_per_cell, plan.flip_shares_per_cell) =
            self.flips_per_cell.clone().unwrap_or_default();
        plan.slopes.extend(self.slope);
        (plan.seed, plan.block) = (Some(seed), self.block.unwrap_or(Block::ONE));
        Ok(plan.check()?.study().queries()[0].dice().key(index))
    }
}

fn list(style: Style) -> Result<()> {
    let mut rows = vec![cells!["Name", "Coverage", "Cycles", "Description"]];
    let mut entries = Vec::new();
    for entry in catalogue() {
        let score = Score::of(&entry.key, Measures::PLAIN);
        let (coverage, cycles) = (score[Measure::Coverage], score[Measure::Cycles]);
        rows.push(cells![
            entry.name,
            format!("{coverage:>8}"),
            format!("{cycles:>6}"),
            entry.description,
        ]);
        entries.push(json!({
            "name": entry.name,
            "description": entry.description,
            "order": entry.key.order().get(),
            "coverage": coverage,
            "cycles": cycles,
            "key": entry.key.to_string(),
        }));
    }
    style.print(&json!({ "keys": entries }), || {
        table(&rows, rows[0].len())
            + "\nThese have order 9. For other orders use a recipe: starmaze:5, neutral:4:10,\n\
               minimum:4:3, repeat:4:0110 or rules:3,7,5.\n"
    })
}
