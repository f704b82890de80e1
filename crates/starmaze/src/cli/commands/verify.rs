//! `starmaze verify`: checks a finished study.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use starmaze_core::job::Work;

use crate::Finished;
use crate::cli::backend::BackendFlags;
use crate::cli::monitor::Monitor;
use crate::cli::output::{Style, counted, note};

/// Check a study's checksums, totals, tables and extreme keys
///
/// Exits 1 and names the file if anything does not hold.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze verify study
  starmaze verify study --full --backend gpu")]
pub(crate) struct Args {
    /// A finished study folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Also compute every key, or every step of tails, again
    #[arg(long)]
    pub(super) full: bool,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    pub(super) backend: BackendFlags,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let finished = Finished::verify(&self.folder)?;
        if self.full {
            self.recompute(&finished)?;
        }
        let held = what_holds(&finished);
        let report = json!({ "folder": self.folder.to_string_lossy(), "verified": true, "recomputed": self.full });
        self.style.print(&report, || {
            let more = if self.full { ", and computing them again gives the same" } else { "" };
            format!("{}: {held}{more}\n", self.folder.display())
        })
    }

    fn recompute(&self, finished: &Finished) -> Result<()> {
        let units = match finished {
            Finished::Counts(_) => "keys",
            Finished::Coverage(_) => "sets",
            Finished::Walk(_) => "steps",
        };
        let mut monitor = Monitor::start("interrupted".into())?.counting(units);
        let options = self.backend.options().watcher(&mut monitor);
        Ok(match finished {
            Finished::Counts(_) => options.recompute(&self.folder).map(drop),
            Finished::Coverage(_) => options.recompute_coverage_census(&self.folder).map(drop),
            Finished::Walk(_) => options.recompute_tails(&self.folder).map(drop),
        }?)
    }
}

fn what_holds(finished: &Finished) -> String {
    let (checked, amount) = match finished {
        Finished::Counts(study) => ("tables and extremes", counted(study.keys(), "key")),
        Finished::Coverage(census) => ("moments and tables", counted(census.done(), "key")),
        Finished::Walk(tails) => {
            if !tails.convergence().converged {
                note("warning: the files are sound, but the walk has not converged");
            }
            ("tables and witnesses", counted(tails.steps(), "step"))
        }
    };
    format!("checksums, totals, {checked} hold for {amount}")
}
