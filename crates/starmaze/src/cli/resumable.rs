//! Runs a command's job in a folder, and tells the user of one that stops how to go on.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use starmaze_core::job::{Caller, Error, Job};
use starmaze_folder::{Run, Stored};

use crate::cli::command_line::command_line;
use crate::cli::monitor::Monitor;
use crate::cli::out_folder::out_folder;
use crate::cli::output::{counted, grouped, note};

/// The folder is `out`, or else a new one named for the command. Progress is counted in `units`.
pub(crate) fn run_in_folder<J: Job<Work: Stored>>(
    job: J,
    out: Option<&Path>,
    name: &str,
    units: &'static str,
) -> Result<(J::Work, PathBuf)> {
    let folder = out_folder(out, name)?;
    let command = command_line(out.is_none().then_some(&folder));
    let (saves, last_command) = (job.can_be_saved(), command.clone());
    let last_words = move |is_saved| {
        if saves { interrupted(is_saved, &last_command) } else { "interrupted".into() }
    };
    let mut monitor = Monitor::with_last_words(last_words)?.counting(units);

    let run = Run::open(&folder, &command, job).inspect_err(|_| {
        // A new folder was made only to reserve its name. It goes only if it is empty.
        let _ = out.is_none().then(|| std::fs::remove_dir(&folder));
    })?;
    if saves && run.is_finished() {
        note(format!("{} is finished already.", folder.display()));
    } else if saves && run.done() > 0 {
        let of = run.total().map_or(units.into(), |keys| format!("of {}", counted(keys, "key")));
        note(format!("Resuming {}: {} {of} done.", folder.display(), grouped(run.done())));
    }
    match run.finish(&mut monitor) {
        Ok(work) => Ok((work, folder)),
        Err(error) if saves => Err(with_way_on(error, &folder, &command, name == "sample")),
        Err(error) => Err(error.into()),
    }
}

fn with_way_on(error: Error, folder: &Path, command: &str, has_backends: bool) -> anyhow::Error {
    let (cause, folder) = (error.worded(Caller::Command), folder.display());
    match error {
        Error::Interrupted => anyhow!(error).context(interrupted(true, command)),
        Error::FolderLost(_) => error.into(),
        Error::Engine(_) if has_backends => anyhow!(
            "{cause}; progress is saved, so run the same command on another --backend, with --out {folder}"
        ),
        Error::Refused(_) => anyhow!("{cause}; progress is saved in {folder}"),
        Error::RowLimit(_) => anyhow!("{cause}, with --out {folder}"),
        _ => anyhow!("{cause}; saved work is intact. To go on, run: {command}"),
    }
}

fn interrupted(is_saved: bool, command: &str) -> String {
    let progress =
        if is_saved { "progress is saved" } else { "the work since the last checkpoint is lost" };
    format!("Interrupted; {progress}. To go on, run: {command}")
}
