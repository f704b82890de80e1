//! Runs starmaze again, as another process.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use anyhow::{Context, Result};

use crate::cli::exit::bad_input;

/// The interpreter, if the command came with the Python package.
pub(super) static PYTHON: OnceLock<PathBuf> = OnceLock::new();

/// The words that start starmaze from any folder.
pub(crate) struct Program(pub(crate) Vec<OsString>);

impl Program {
    /// `$STARMAZE`, or else the program that is running.
    pub(crate) fn find() -> Result<Self> {
        let Some(name) = env::var_os("STARMAZE").filter(|name| !name.is_empty()) else {
            return Ok(Self(match PYTHON.get() {
                Some(python) => vec![python.into(), "-m".into(), "starmaze".into()],
                None => vec![env::current_exe().context("cannot find this program's file")?.into()],
            }));
        };
        let is_bare = Path::new(&name).components().count() == 1;
        let path = if is_bare { on_path(&name) } else { Some(PathBuf::from(&name)) };
        let path = path.filter(|path| path.is_file()).ok_or_else(|| {
            let name = name.display();
            bad_input(format!(
                "cannot find starmaze at '{name}'; set STARMAZE to its path, or unset it"
            ))
        })?;
        Ok(Self(vec![std::path::absolute(path)?.into()]))
    }

    pub(crate) fn command(&self) -> Command {
        let mut command = Command::new(&self.0[0]);
        command.args(&self.0[1..]);
        command
    }
}

/// Where a shell would find a program.
pub(crate) fn on_path(name: impl Into<OsString>) -> Option<PathBuf> {
    let mut name = name.into();
    name.push(env::consts::EXE_SUFFIX);
    env::split_paths(&env::var_os("PATH")?).map(|folder| folder.join(&name)).find(|it| it.is_file())
}
