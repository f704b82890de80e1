//! `starmaze sample`: a Monte Carlo study.

use std::path::PathBuf;
use std::time::Duration;

use crate::{Block, Filter, Order, Plan, Probability, Shard};
use anyhow::{Context, Result};

use crate::cli::backend::BackendFlags;
use crate::cli::output::{Style, note, print};
use crate::cli::report;
use crate::cli::resumable::Resumable;
use crate::cli::values::{self, List, MeasureFlag};

/// Draw random keys, and write histograms of their coverage and cycles
///
/// A key depends only on its order, its family's settings, the seed and its index, so every back end
/// and every machine writes the same CSV files. Run the same command with the same --out to resume a study,
/// or with a larger --keys to extend it.
#[derive(clap::Args)]
#[command(
    allow_negative_numbers = true,
    after_help = "\
Examples:
  starmaze sample
  starmaze sample --p 90% --keys 1M --seed 7 --out loaded
  starmaze sample --order 5:10 --p 0:1:0.02 --keys 1M
  starmaze sample --base repeat:9:0110 --block 4
  starmaze sample --flips 29 --base neutral:9:5
  starmaze sample --slope 0:1:0.05 --measure sinks --keys 1M
  starmaze sample --p 0:1:0.1 --time 10m
  starmaze sample --order 5:9 --until-se 0.001 --dry-run
  starmaze sample --keys 1G --keep 'coverage>=360'"
)]
pub(crate) struct Args {
    /// Dimensions of the cube, 1 to 20: one, a list a,b,c or a range a:b
    #[arg(long, value_name = "LIST", default_value = "9", value_parser = values::orders)]
    order: List<Order>,
    /// The chance that a coin is 1, as 0.9, 90% or 9/10: one, a list, or a range a:b:step
    #[arg(long, value_name = "LIST", default_value = "0.5", value_parser = values::probabilities, group = "family")]
    p: List<Probability>,
    /// In place of --p: flip exactly this many digits of the base
    #[arg(long, value_name = "LIST", value_parser = values::flip_counts, group = "family", conflicts_with = "block")]
    flips: Option<List<u32>>,
    /// In place of --p: flip exactly this many digits in each dimension
    #[arg(long, value_name = "LIST", value_parser = values::flip_counts, group = "family", conflicts_with = "block")]
    flips_per_cell: Option<List<u32>>,
    /// In place of --p: random fitness landscapes, from 0 (House of Cards) to 1 (no roughness left)
    #[arg(long, value_name = "LIST", value_parser = values::slopes, group = "family", conflicts_with = "block")]
    slope: Option<List<f64>>,
    /// Keys at each point, as 1000000, 1e6, 2.5M, 1G or 2^32 [default: 10M; with --time or --until-se it is a cap, and has no default]
    #[arg(long, value_name = "N", value_parser = values::count)]
    keys: Option<u64>,
    /// Take the points in turns, and end within this time with the same keys at each: 30s, 10m, 1h30m
    #[arg(long, value_name = "TIME", value_parser = values::duration, allow_hyphen_values = true)]
    time: Option<Duration>,
    /// Take the points in turns, until mean coverage has at most this standard error at each
    #[arg(long, value_name = "SE", value_parser = values::standard_error)]
    until_se: Option<f64>,
    /// The index of the first key
    #[arg(long, value_name = "I", default_value = "0", value_parser = values::identifier)]
    first: u64,
    /// Any whole number below 2^64 [default: a new one, which is printed and recorded]
    #[arg(long, value_name = "S", value_parser = values::identifier)]
    seed: Option<u64>,
    /// The key whose digits are flipped: a name, digits, a recipe or a file [default: zeros]
    #[arg(long, value_name = "KEY")]
    base: Option<String>,
    /// How many digits in a row share one coin: 1, 2, 4, 8, 16 or 32
    #[arg(long, value_name = "B", default_value = "1", value_parser = values::block)]
    block: Block,
    #[command(flatten)]
    measure: MeasureFlag,
    /// Write a row for every key to keys.csv
    #[arg(long)]
    rows: bool,
    /// Write a row, with the key, for just the keys that pass, as in 'coverage>=355 and sinks=0'
    #[arg(long, value_name = "EXPR")]
    keep: Option<Filter>,
    /// With --keep: stop at this many rows, with progress saved
    #[arg(long, value_name = "N", default_value = "1M", value_parser = values::count, requires = "keep")]
    max_rows: u64,
    /// Run part I of N, counting from 0, for `starmaze merge`. Needs --seed
    #[arg(long, value_name = "I/N", value_parser = values::shard)]
    shard: Option<Shard>,
    /// The study folder [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Only check the flags, not the folder or the adapter, and estimate the time on the CPU and the size of the files
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    pub(super) backend: BackendFlags,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let (mut plan, options) = (self.plan()?, self.backend.options());
        if self.dry_run {
            let (forecast, engine) = options.forecast(&plan)?;
            return report::forecast(&forecast, &engine, &plan, self.style);
        }
        options.check_sample(&plan)?;
        let job = Resumable::new(self.out.as_deref(), "sample", true)?;
        let mut monitor = job.monitor()?;
        plan.command = job.command.clone();
        let study = options.out(&job.folder).watcher(&mut monitor).sample(&plan);
        let study = study.map_err(|error| job.explain(error, &monitor))?;
        drop(monitor);
        report::print(&study, &job.folder, self.style)?;
        match plan.stops_itself().then(|| report::way_to_repeat(&study)) {
            Some(way) if self.style.json => note(way),
            Some(way) => print(way + "\n")?,
            None => {}
        }
        Ok(())
    }

    fn plan(&self) -> Result<Plan> {
        let mut plan = Plan::default();
        plan.orders = self.order.0.clone();
        plan.probabilities = self.p.0.clone();
        plan.flips = self.flips.clone().map_or(Vec::new(), |list| list.0);
        plan.flips_per_cell = self.flips_per_cell.clone().map_or(Vec::new(), |list| list.0);
        plan.slopes = self.slope.clone().map_or(Vec::new(), |list| list.0);
        (plan.first, plan.seed, plan.shard) = (self.first, self.seed, self.shard);
        (plan.time, plan.until_se) = (self.time, self.until_se);
        plan.keys = self.keys.unwrap_or(if plan.stops_itself() { u64::MAX } else { plan.keys });
        plan.base = self.base.as_deref().map(values::named_key).transpose().context("--base")?;
        plan.block = self.block;
        plan.measures = self.measure.measures();
        plan.rows = self.keep.clone().or(self.rows.then_some(Filter::EVERY_KEY));
        plan.max_rows = self.max_rows;
        Ok(plan)
    }
}
