//! `starmaze verify`: checks a finished study.

use std::path::PathBuf;

use crate::{CoverageCensus, Tails};
use anyhow::Result;
use serde_json::json;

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
        let held = if Tails::is_in(&self.folder) {
            self.verify_tails()?
        } else if CoverageCensus::is_in(&self.folder) {
            self.verify_coverage_census()?
        } else {
            self.verify_study()?
        };
        let report = json!({ "folder": self.folder.to_string_lossy(), "verified": true, "recomputed": self.full });
        self.style.print(&report, || {
            let more = if self.full { ", and computing them again gives the same" } else { "" };
            format!("{}: {held}{more}\n", self.folder.display())
        })
    }

    fn verify_study(&self) -> Result<String> {
        let study = if self.full {
            let mut monitor = Monitor::start("interrupted".into())?;
            self.backend.options().watcher(&mut monitor).recompute(&self.folder)?
        } else {
            crate::verify(&self.folder)?
        };
        Ok(format!(
            "checksums, totals, tables and extremes hold for {}",
            counted(study.keys(), "key")
        ))
    }

    fn verify_coverage_census(&self) -> Result<String> {
        let census = if self.full {
            let mut monitor = Monitor::start("interrupted".into())?.counting("sets");
            self.backend.options().watcher(&mut monitor).recompute_coverage_census(&self.folder)?
        } else {
            CoverageCensus::read(&self.folder).map_err(crate::Error::from)?
        };
        let keys: u128 = census.orders().map(|order| 1 << order.digits()).sum();
        Ok(format!("checksums, totals, moments and tables hold for {}", counted(keys, "key")))
    }

    fn verify_tails(&self) -> Result<String> {
        let tails = if self.full {
            let mut monitor = Monitor::start("interrupted".into())?.counting("steps");
            self.backend.options().watcher(&mut monitor).recompute_tails(&self.folder)?
        } else {
            crate::verify_tails(&self.folder)?
        };
        if !tails.convergence().converged {
            note("warning: the files are sound, but the walk has not converged");
        }
        Ok(format!(
            "checksums, totals, tables and witnesses hold for {}",
            counted(tails.steps(), "step")
        ))
    }
}
