//! `starmaze census`: exact counts over every key.

use std::path::PathBuf;

use crate::{CoverageCensus, Options, Order};
use anyhow::Result;

use crate::cli::backend::BackendFlags;
use crate::cli::command_line::command_line;
use crate::cli::exit::bad_input;
use crate::cli::monitor::Monitor;
use crate::cli::out_folder::out_folder;
use crate::cli::output::Style;
use crate::cli::report;
use crate::cli::values::{self, List, MeasureFlag};

/// Count every key of orders 1 to 5 exactly, into the same files as `sample`
///
/// Order 5 has 2^80 keys, which are counted by coverage alone, in a minute or two. Any other order
/// in the same list is counted that way too.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze census --order 3
  starmaze census --order 4 --measure acyclic,uso --out census-4
  starmaze census --order 5 --out census-5")]
pub(crate) struct Args {
    /// Dimensions of the cube, 1 to 5: one, a list a,b,c or a range a:b
    #[arg(long, value_name = "LIST", value_parser = values::orders)]
    order: List<Order>,
    #[command(flatten)]
    measure: MeasureFlag,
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
        let (orders, measures) = (&self.order.0, self.measure.measures());
        if orders.iter().any(|order| order.get() >= CoverageCensus::MAX_ORDER) {
            return self.count_coverage();
        }
        let options = self.backend.options();
        options.check_census(orders, measures)?;
        let (options, folder) = self.with_folder(options)?;
        let study =
            options.watcher(&mut Monitor::start("interrupted".into())?).census(orders, measures)?;
        report::print(&study, &folder, self.style)
    }

    fn count_coverage(&self) -> Result<()> {
        let options = self.backend.options();
        options.check_coverage_census(&self.order.0, self.measure.named())?;
        if self.backend.names_a_gpu() {
            return Err(bad_input(
                "a census of order 5 runs on the CPU; leave out --backend and --adapter",
            ));
        }
        let (options, folder) = self.with_folder(options)?;
        let mut monitor = Monitor::start("interrupted".into())?.counting("sets");
        let census = options.watcher(&mut monitor).coverage_census(&self.order.0)?;
        drop(monitor);
        report::print_coverage_census(&census, &folder, self.style)
    }

    fn with_folder<'a>(&self, options: Options<'a>) -> Result<(Options<'a>, PathBuf)> {
        let folder = out_folder(self.out.as_deref(), "census")?;
        let command = command_line(self.out.is_none().then_some(&folder));
        Ok((options.out(&folder).command(command), folder))
    }
}
