//! `starmaze census`: exact counts over every key.

use std::path::PathBuf;

use anyhow::Result;
use starmaze::Order;

use crate::backend::BackendFlags;
use crate::job::{Monitor, command_line, out_folder};
use crate::output::Style;
use crate::report;
use crate::values::{self, List, MeasureFlag};

/// Count every key of orders 1 to 4 exactly, into the same files as `sample`
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze census --order 3
  starmaze census --order 4 --measure acyclic,uso --out census-4")]
pub(crate) struct Args {
    /// Dimensions of the cube, 1 to 4: one, a list a,b,c or a range a:b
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
        let options = self.backend.options();
        options.check_census(orders, measures)?;
        let folder = out_folder(self.out.as_deref(), "census")?;
        let options =
            options.out(&folder).command(command_line(self.out.is_none().then_some(&folder)));
        let study =
            options.watcher(&mut Monitor::start("interrupted".into())?).census(orders, measures)?;
        report::print(&study, &folder, self.style)
    }
}
