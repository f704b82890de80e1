//! `starmaze tails`: probabilities too small to sample directly.

mod kept;
mod report;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::builder::PossibleValuesParser;
use starmaze_tails::Walking;

use crate::cli::output::Style;
use crate::cli::resumable::run_in_folder;
use crate::cli::values::settings;
use crate::{BadSetting, Measure, Measures, Settings, TailsPlan};

/// Estimate probabilities far too small to sample, such as that of full coverage
///
/// Walkers turn one edge round at a time, under weights that make rare values common. The result is
/// each value's log10 probability with its standard error, in tails.csv, and a key that has the value,
/// in witnesses.csv. Low coverage at orders 7 to 9 is walked phase by phase, and phases.csv says how
/// it divides. With --keep it also gives a random sample of rare keys, in keys.csv. Run the
/// same command with the same --out to resume, or with more --steps or --time to go further.
///
/// Exits 1 if the walk has not converged.
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    group = clap::ArgGroup::new("budget").required(true),
    after_help = "\
Examples:
  starmaze tails --order 7 --time 10s --out seven && tail -n 1 seven/witnesses.csv | cut -d, -f5 > full.txt
  starmaze tails --order 9 --steps 20G --seed 1 --out rare
  starmaze tails --order 9 --min 2 --time 30m --out whole
  starmaze tails --order 7 --keep 'coverage=128' --steps 1G
  starmaze tails --order 6 --measure cycles --p 0.7 --max 100 --steps 100M"
)]
pub(crate) struct Args {
    /// Dimensions of the cube, 2 to 10
    #[arg(long, value_name = "N", default_value = "9")]
    order: Option<String>,
    /// The chance that a digit is 1, as 0.9, 90% or 9/10
    #[arg(long, value_name = "P", default_value = "0.5")]
    p: Option<String>,
    /// What to find the distribution of
    #[arg(long, default_value = "coverage", ignore_case = true, value_parser = measure())]
    measure: Option<String>,
    /// The least value [default: 0 cycles; coverage 2 in a small cube, else half of full]
    #[arg(long, value_name = "A")]
    min: Option<String>,
    /// The greatest value [default: the greatest possible]
    #[arg(long, value_name = "B")]
    max: Option<String>,
    /// Keep nearly independent keys that pass, as in 'coverage=512', and spend half of the steps there
    #[arg(long, value_name = "EXPR")]
    keep: Option<String>,
    /// Any whole number below 2^64 [default: a new one, which is printed and recorded]
    #[arg(long, value_name = "S")]
    seed: Option<String>,
    /// Stop after this many steps in all, as 1e9 or 20G. With a seed, it fixes the result
    #[arg(long, value_name = "N", group = "budget")]
    steps: Option<String>,
    /// Stop after this much time in all, as 30s, 10m or 1h30m
    #[arg(long, value_name = "TIME", group = "budget")]
    time: Option<String>,
    /// The folder for the results [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Threads, of which at most 32 are used [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<String>,
    #[command(flatten)]
    style: Style,
}

fn measure() -> PossibleValuesParser {
    PossibleValuesParser::new(Measures::PLAIN.iter().map(Measure::name))
}

impl Args {
    pub(super) fn plan(&self) -> Result<TailsPlan, BadSetting> {
        settings!(self: measure order p min max keep seed steps time threads)
            .collect::<Settings>()
            .tails_plan()
    }

    pub(crate) fn run(self) -> Result<()> {
        let (tails, folder) =
            run_in_folder(Walking::new(self.plan()?)?, self.out.as_deref(), "tails", "steps")?;
        report::print(&tails, &folder, self.style)?;
        if !tails.convergence().converged {
            let flag = if self.time.is_some() { "--time" } else { "--steps" };
            let more = match tails.convergence().shortfall() {
                Some(factor) => format!("about {factor} times the {flag}"),
                None => format!("ten times the {flag} or more"),
            };
            bail!(
                "the walk has not converged; run it again with --out {} and {more}, or start one with a narrower range in another folder",
                folder.display()
            );
        }
        Ok(())
    }
}
