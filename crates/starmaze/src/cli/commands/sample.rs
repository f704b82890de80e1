//! `starmaze sample`: a Monte Carlo study.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::cli::backend::BackendFlags;
use crate::cli::monitor::Printer;
use crate::cli::output::{Style, note, print};
use crate::cli::report;
use crate::cli::resumable::run_in_folder;
use crate::cli::values::{self, MeasureFlag, settings};
use crate::{BadSetting, Plan, Settings};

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
  starmaze sample --order 5:10 --flips 50% --keys 1M
  starmaze sample --where sinks=0
  starmaze sample --keys 1G --keep 'coverage>=360'"
)]
pub(crate) struct Args {
    /// Dimensions of the cube, 1 to 20: one, a list a,b,c or a range a:b
    #[arg(long, value_name = "LIST", default_value = "9")]
    order: Option<String>,
    /// The chance that a coin is 1, as 0.9, 90% or 9/10: one, a list, or a range a:b:step [default: 0.5]
    #[arg(long, value_name = "LIST", group = "family")]
    p: Option<String>,
    /// In place of --p: flip exactly this many digits of the base, or a share of them such as 50%
    #[arg(long, value_name = "LIST", group = "family", conflicts_with = "block")]
    flips: Option<String>,
    /// In place of --p: flip exactly this many digits in each dimension, or a share of them
    #[arg(long, value_name = "LIST", group = "family", conflicts_with = "block")]
    flips_per_cell: Option<String>,
    /// In place of --p: random fitness landscapes, from 0 (House of Cards) to 1 (no roughness left)
    #[arg(long, value_name = "LIST", group = "family", conflicts_with = "block")]
    slope: Option<String>,
    /// Keys at each point, as 1000000, 1e6, 2.5M, 1G or 2^32 [default: 10M; with --time or --until-se it is a cap, and has no default]
    #[arg(long, value_name = "N")]
    keys: Option<String>,
    /// Take the points in turns, and end within this time with the same keys at each: 30s, 10m, 1h30m
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    time: Option<String>,
    /// Take the points in turns, until mean coverage has at most this standard error at each
    #[arg(long, value_name = "SE")]
    until_se: Option<String>,
    /// The index of the first key
    #[arg(long, value_name = "I", default_value = "0")]
    first: Option<String>,
    /// Any whole number below 2^64 [default: a new one, which is printed and recorded]
    #[arg(long, value_name = "S")]
    seed: Option<String>,
    /// The key whose digits are flipped: a name, digits, a recipe or a file [default: zeros]
    #[arg(long, value_name = "KEY")]
    base: Option<String>,
    /// How many digits in a row share one coin: 1, 2, 4, 8, 16 or 32
    #[arg(long, value_name = "B", default_value = "1")]
    block: Option<String>,
    #[command(flatten)]
    measure: MeasureFlag,
    /// Count only the keys that pass, as in 'sinks=0 and cycles<500'. --keys is still the number drawn
    #[arg(long = "where", value_name = "EXPR")]
    condition: Option<String>,
    /// Write a row for every key to keys.csv
    #[arg(long)]
    rows: bool,
    /// Write a row, with the key, for just the keys that pass, as in 'coverage>=355 and sinks=0'
    #[arg(long, value_name = "EXPR")]
    keep: Option<String>,
    /// With --keep: stop at this many rows, with progress saved
    #[arg(long, value_name = "N", default_value = "1M", requires = "keep")]
    max_rows: Option<String>,
    /// Run part I of N, counting from 0, for `starmaze merge`. Needs --seed
    #[arg(long, value_name = "I/N")]
    shard: Option<String>,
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
        let mut plan = self.plan()?;
        plan.base = self.base.as_deref().map(values::named_key).transpose().context("--base")?;
        if self.dry_run {
            let (forecast, engine) = self.backend.options().forecast(&plan)?;
            return report::forecast(&forecast, &engine, &plan, self.style);
        }
        let job = self.backend.options().watcher(&mut Printer).sampling(&plan)?;
        let (study, folder) = run_in_folder(job, self.out.as_deref(), "sample", "keys")?;
        report::print(&study, &folder, self.style)?;
        match plan.stops_itself().then(|| report::way_to_repeat(&study)) {
            Some(way) if self.style.json => note(way),
            Some(way) => print(way + "\n")?,
            None => {}
        }
        Ok(())
    }

    /// All of the plan but its base, which may be in a file.
    pub(super) fn plan(&self) -> Result<Plan, BadSetting> {
        let given = settings!(self: order p flips flips_per_cell slope keys time until_se first seed block keep max_rows shard);
        let rows = self.rows.then(|| ("rows", String::new()));
        let condition = self.condition.clone().map(|text| ("where", text));
        given
            .chain(rows)
            .chain(condition)
            .chain([("measures", self.measure.text())])
            .collect::<Settings>()
            .plan()
    }
}
