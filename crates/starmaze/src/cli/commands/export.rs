//! `starmaze export`: a sample's rows with their keys, as one file.

use std::path::PathBuf;

use anyhow::{Result, anyhow};
use serde_json::json;

use crate::Error;
use crate::cli::backend::BackendFlags;
use crate::cli::exit::bad_folder;
use crate::cli::monitor::Monitor;
use crate::cli::output::{Style, counted};

/// Write a finished sample's rows, with their keys, as Parquet or CSV
///
/// There is a row for every key, or for each one that --keep kept. The keys are drawn again, so the
/// study need not have rows. The file appears only when it is whole, and its totals are the study's.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze export study --out keys.parquet
  starmaze export study --out keys.csv")]
pub(crate) struct Args {
    /// The folder of a finished sample
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The file to write, ending in .parquet or .csv
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    pub(super) backend: BackendFlags,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let unwritten = format!("Interrupted; {} was not written", self.out.display());
        let mut monitor = Monitor::start(unwritten.clone())?;
        let rows = self.backend.options().watcher(&mut monitor).export(&self.folder, &self.out);
        let rows = rows.map_err(|error| match error {
            Error::Interrupted => anyhow!(error).context(unwritten),
            Error::Unfinished { .. } => bad_folder(error),
            _ => error.into(),
        })?;
        drop(monitor);
        let report = json!({ "file": self.out.to_string_lossy(), "rows": rows });
        self.style.print(&report, || format!("{}: {}\n", self.out.display(), counted(rows, "row")))
    }
}
