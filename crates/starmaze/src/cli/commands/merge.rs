//! `starmaze merge`: adds finished studies into one.

use std::path::PathBuf;

use anyhow::Result;

use crate::Options;
use crate::cli::command_line::command_line;
use crate::cli::monitor::Printer;
use crate::cli::output::{Style, note};
use crate::cli::report;

/// Add shards, further index ranges or further points of a sweep into one study
///
/// The parts are checked as by `verify`, and left as they are. Their order makes no difference.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze merge shards/* --out whole")]
pub(crate) struct Args {
    /// Finished study folders with the same seed, base, block, measures, condition and rows
    #[arg(value_name = "DIR", required = true)]
    parts: Vec<PathBuf>,
    /// The folder for the merged study
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let options = Options::new().out(&self.out).command(command_line(None));
        let study = options.watcher(&mut Printer).merge(&self.parts)?;
        if let Some(point) = study.points().iter().find(|point| point.ranges().count() > 1) {
            note(format!("warning: the indices at {point} have gaps; run.json lists the ranges"));
        }
        report::print(&study, &self.out, self.style)
    }
}
