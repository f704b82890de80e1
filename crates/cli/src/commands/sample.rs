//! `starmaze sample`: a Monte Carlo study.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};
use serde_json::json;
use starmaze_core::{Block, Filter, Order, Probability};
use starmaze_study::{Plan, Run, Shard, StudyError};

use crate::backend::BackendFlags;
use crate::job::Resumable;
use crate::output::{Style, counted};
use crate::report;
use crate::values::{self, List, MeasureFlag};

/// Draw random keys, and write histograms of their coverage and cycles
///
/// A key depends only on its order, p, seed, index, base and block, so every back end and every
/// machine writes the same CSV files. Run the same command with the same --out to resume a study,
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
  starmaze sample --keys 1G --keep 'coverage>=360'"
)]
pub(crate) struct Args {
    /// Dimensions of the cube, 1 to 20: one, a list a,b,c or a range a:b
    #[arg(long, value_name = "LIST", default_value = "9", value_parser = values::orders)]
    order: List<Order>,
    /// The chance that a coin is 1, as 0.9, 90% or 9/10: one, a list, or a range a:b:step
    #[arg(long, value_name = "LIST", default_value = "0.5", value_parser = values::probabilities)]
    p: List<Probability>,
    /// Keys for each order and p, as 1000000, 1e6, 2.5M, 1G or 2^32
    #[arg(long, value_name = "N", default_value = "10M", value_parser = values::count)]
    keys: u64,
    /// The index of the first key
    #[arg(long, value_name = "I", default_value = "0", value_parser = values::count)]
    first: u64,
    /// Any whole number below 2^64 [default: a new one, which is printed and recorded]
    #[arg(long, value_name = "S", value_parser = values::count)]
    seed: Option<u64>,
    /// The key whose digits the coins flip: a name, digits, a recipe or a file [default: zeros]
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
    /// Only check the flags, not the folder or the adapter, and say how large the study would be
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let mut plan = self.plan()?;
        let queries = plan.queries()?;
        let measures = queries.first().map_or(plan.measures, |query| query.measures());
        if self.dry_run {
            self.backend.check_kernels(&plan.orders, measures)?;
            let size = json!({ "point_count": queries.len(), "keys_per_point": plan.keys });
            let (points, keys) =
                (counted(queries.len() as u64, "point"), counted(plan.keys, "key"));
            return self
                .style
                .print(&size, || format!("The flags are sound: {points} of {keys}.\n"));
        }
        let choice = self.backend.check(&plan.orders, measures)?;
        let job = Resumable::new(self.out.as_deref(), "sample")?;
        let (folder, mut monitor) = (&job.folder, job.monitor()?);
        plan.command = job.command.clone();
        let run = Run::open(folder, &plan).inspect_err(|_| job.withdraw())?;
        let of = format!("of {}", counted(run.keys_wanted(), "key"));
        job.announce(run.is_finished(), run.keys_done(), &of);
        let study = run.finish(choice.for_sampling(), &mut monitor).map_err(|error| match error {
            StudyError::Engine(_) => anyhow!(
                "{error}; progress is saved, so run the same command on another --backend, with --out {}",
                folder.display()
            ),
            StudyError::RowLimit(_) => anyhow!("{error}, with --out {}", folder.display()),
            _ => job.explain(error),
        })?;
        drop(monitor);
        report::print(&study, folder, self.style)
    }

    fn plan(&self) -> Result<Plan> {
        let mut plan = Plan::default();
        plan.orders = self.order.0.clone();
        plan.probabilities = self.p.0.clone();
        (plan.first, plan.keys, plan.seed, plan.shard) =
            (self.first, self.keys, self.seed, self.shard);
        plan.base = self.base.as_deref().map(values::named_key).transpose().context("--base")?;
        plan.block = self.block;
        plan.measures = self.measure.measures();
        plan.rows = self.keep.clone().or(self.rows.then_some(Filter::EVERY_KEY));
        plan.max_rows = self.max_rows;
        Ok(plan)
    }
}
