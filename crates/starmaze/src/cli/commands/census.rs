//! `starmaze census`: exact counts over every key.

use std::path::PathBuf;

use anyhow::Result;
use starmaze_sampler::Census;

use crate::cli::backend::BackendFlags;
use crate::cli::exit::bad_input;
use crate::cli::monitor::Printer;
use crate::cli::output::Style;
use crate::cli::report;
use crate::cli::resumable::run_in_folder;
use crate::cli::values::{self, List, MeasureFlag};
use crate::{CensusPlan, Filter, Order};

/// Count every key of orders 1 to 5 exactly, into the same files as `sample`
///
/// Order 5 has 2^80 keys, which are counted by coverage alone, in a minute or two. Orders 3 and 4
/// may be in the same list, and are then counted that way too.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze census --order 3
  starmaze census --order 4 --measure acyclic,uso --out census-4
  starmaze census --order 4 --where acyclic=1 --measure sinks
  starmaze census --order 3 --keep uso=1
  starmaze census --order 5 --out census-5")]
pub(crate) struct Args {
    /// Dimensions of the cube, 1 to 5: one, a list a,b,c or a range a:b
    #[arg(long, value_name = "LIST", value_parser = values::orders)]
    order: List<Order>,
    #[command(flatten)]
    measure: MeasureFlag,
    /// Up to order 4: count only the keys that pass, as in 'sinks=0 and cycles<5'
    #[arg(long = "where", value_name = "EXPR")]
    condition: Option<Filter>,
    /// Up to order 4: list every key that passes in keys.csv, up to ten million of them
    #[arg(long, value_name = "EXPR")]
    keep: Option<Filter>,
    /// The study folder [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    pub(super) backend: BackendFlags,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let mut plan = CensusPlan::new(&self.order.0, self.measure.named().iter().copied());
        (plan.condition, plan.keep) = (self.condition, self.keep);
        let (out, mut printer) = (self.out.as_deref(), Printer);
        let mut options = self.backend.options().watcher(&mut printer);
        if !plan.is_by_coverage() {
            let job = options.census_job(Census::new(&plan)?)?;
            let (study, folder) = run_in_folder(job, out, "census", "keys")?;
            return report::print(&study, &folder, self.style);
        }
        let job = options.coverage_census_job(&plan)?;
        if self.backend.names_a_gpu() {
            return Err(bad_input(
                "a census of order 5 runs on the CPU; leave out --backend and --adapter",
            ));
        }
        let (census, folder) = run_in_folder(job, out, "census", "sets")?;
        report::print_coverage_census(&census, &folder, self.style)
    }
}
