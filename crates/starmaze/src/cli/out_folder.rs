//! The folder that a command writes to.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cli::exit::bad_input;

/// The folder of `--out`, or else a new one under `runs/`, named for the command and the time.
pub(crate) fn out_folder(out: Option<&Path>, command: &str) -> Result<PathBuf> {
    if let Some(out) = out {
        return Ok(out.into());
    }
    let runs = Path::new("runs");
    let unwritable = |cause| {
        bad_input(format!(
            "cannot write to the folder 'runs': {cause}; choose another folder with --out"
        ))
    };
    std::fs::create_dir_all(runs).map_err(unwritable)?;
    let name = format!("{command}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"));
    let (mut folder, mut tries) = (runs.join(&name), 1);
    // Creating the folder is what reserves its name against a run started in the same second.
    while let Err(cause) = std::fs::create_dir(&folder) {
        if cause.kind() != ErrorKind::AlreadyExists {
            return Err(unwritable(cause));
        }
        tries += 1;
        folder = runs.join(format!("{name}-{tries}"));
    }
    Ok(folder)
}
