//! `starmaze tails`: probabilities too small to sample directly.

mod kept;
mod report;

use std::path::PathBuf;
use std::time::Duration;

use crate::{Budget, Filter, Measure, Measures, Options, Order, Probability, TailsPlan};
use anyhow::{Result, bail};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::cli::output::Style;
use crate::cli::resumable::Resumable;
use crate::cli::values;

/// Estimate probabilities far too small to sample, such as that of full coverage
///
/// Walkers turn one edge round at a time, under weights that make rare values common. The result is
/// each value's log10 probability with its standard error, in tails.csv, and a key that has the value,
/// in witnesses.csv. With --keep it also gives a random sample of rare keys, in keys.csv. Run the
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
  starmaze tails --order 7 --keep 'coverage=128' --steps 1G
  starmaze tails --order 6 --measure cycles --p 0.7 --max 100 --steps 100M"
)]
pub(crate) struct Args {
    /// Dimensions of the cube, 2 to 10
    #[arg(long, value_name = "N", default_value = "9", value_parser = order)]
    order: Order,
    /// The chance that a digit is 1, as 0.9, 90% or 9/10
    #[arg(long, value_name = "P", default_value = "0.5", value_parser = values::probability)]
    p: Probability,
    /// What to find the distribution of
    #[arg(long, default_value = "coverage", ignore_case = true, value_parser = measure())]
    measure: Measure,
    /// The least value [default: 0 cycles; coverage 2 in a small cube, else half of full]
    #[arg(long, value_name = "A", value_parser = values::value)]
    min: Option<u32>,
    /// The greatest value [default: the greatest possible]
    #[arg(long, value_name = "B", value_parser = values::value)]
    max: Option<u32>,
    /// Keep nearly independent keys that pass, as in 'coverage=512', and spend half of the steps there
    #[arg(long, value_name = "EXPR")]
    keep: Option<Filter>,
    /// Any whole number below 2^64 [default: a new one, which is printed and recorded]
    #[arg(long, value_name = "S", value_parser = values::identifier)]
    seed: Option<u64>,
    /// Stop after this many steps in all, as 1e9 or 20G. With a seed, it fixes the result
    #[arg(long, value_name = "N", group = "budget", value_parser = values::count)]
    steps: Option<u64>,
    /// Stop after this much time in all, as 30s, 10m or 1h30m
    #[arg(long, value_name = "TIME", group = "budget", value_parser = values::duration)]
    time: Option<Duration>,
    /// The folder for the results [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Threads, of which at most 32 are used [default: one for each core]
    #[arg(long, value_name = "N", value_parser = values::threads)]
    threads: Option<usize>,
    #[command(flatten)]
    style: Style,
}

fn order(text: &str) -> Result<Order, String> {
    values::order(text).map_err(|_| "a walk has one order; use a whole number from 2 to 10".into())
}

fn measure() -> impl TypedValueParser<Value = Measure> {
    PossibleValuesParser::new(Measures::PLAIN.iter().map(Measure::name))
        .try_map(|name| name.parse())
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let budget = self.time.map_or(Budget::Steps(self.steps.unwrap_or(0)), Budget::Time);
        let mut plan = TailsPlan::new(self.order, budget);
        (plan.p, plan.measure, plan.min, plan.max) = (self.p, self.measure, self.min, self.max);
        (plan.keep, plan.seed, plan.threads) = (self.keep, self.seed, self.threads);

        let job = Resumable::new(self.out.as_deref(), "tails", false)?;
        let mut monitor = job.monitor()?.counting("steps");
        plan.command = job.command.clone();
        let tails = Options::new().out(&job.folder).watcher(&mut monitor).tails(&plan);
        let tails = tails.map_err(|error| job.explain(error, &monitor))?;
        drop(monitor);

        report::print(&tails, &job.folder, self.style)?;
        if !tails.convergence().converged {
            let flag = if self.time.is_some() { "--time" } else { "--steps" };
            let more = match tails.convergence().shortfall() {
                Some(factor) => format!("about {factor} times the {flag}"),
                None => format!("ten times the {flag} or more"),
            };
            bail!(
                "the walk has not converged; run it again with --out {} and {more}, or start one with a narrower range in another folder",
                job.folder.display()
            );
        }
        Ok(())
    }
}
