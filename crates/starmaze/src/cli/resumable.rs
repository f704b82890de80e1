//! Tells the user of a stopped command how to go on.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};

use crate::Error;
use crate::cli::command_line::command_line;
use crate::cli::monitor::Monitor;
use crate::cli::out_folder::out_folder;
use crate::cli::wording::with_flags;

/// A command that writes a folder, and can be stopped and resumed.
pub(crate) struct Resumable {
    pub(crate) folder: PathBuf,
    /// The command line that goes on with the work.
    pub(crate) command: String,
    is_folder_ours: bool,
    has_backends: bool,
}

impl Resumable {
    pub(crate) fn new(out: Option<&Path>, name: &str, has_backends: bool) -> Result<Self> {
        let folder = out_folder(out, name)?;
        let command = command_line(out.is_none().then_some(&folder));
        Ok(Self { folder, command, is_folder_ours: out.is_none(), has_backends })
    }

    pub(crate) fn monitor(&self) -> Result<Monitor> {
        let command = self.command.clone();
        let monitor = Monitor::with_last_words(move |is_saved| interrupted(is_saved, &command))?;
        Ok(monitor.resuming(self.folder.clone()))
    }

    /// Adds the way on to an error that cut the work short. If the work never began, this removes
    /// a folder that was made for it.
    pub(crate) fn explain(&self, error: Error, monitor: &Monitor) -> anyhow::Error {
        if !monitor.has_begun() {
            if self.is_folder_ours {
                let _ = std::fs::remove_dir(&self.folder); // it goes only if it is empty
            }
            return error.into();
        }
        let (resume, cause) = (format!("To go on, run: {}", self.command), with_flags(&error));
        let folder = self.folder.display();
        match error {
            Error::Interrupted => anyhow!(error).context(interrupted(true, &self.command)),
            Error::FolderLost(_) => error.into(),
            Error::Engine(_) if self.has_backends => anyhow!(
                "{cause}; progress is saved, so run the same command on another --backend, with --out {folder}"
            ),
            Error::RowLimit(_) => anyhow!("{cause}, with --out {folder}"),
            _ => anyhow!("{cause}; saved work is intact. {resume}"),
        }
    }
}

fn interrupted(is_saved: bool, command: &str) -> String {
    let progress =
        if is_saved { "progress is saved" } else { "the work since the last checkpoint is lost" };
    format!("Interrupted; {progress}. To go on, run: {command}")
}
