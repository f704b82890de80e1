//! The errors that name a file.

use std::io;
use std::path::Path;

use starmaze_core::job::{Error, Result};
use starmaze_core::refusal;

pub(crate) fn damaged(path: &Path, problem: impl ToString) -> Error {
    Error::Damaged { path: path.into(), problem: problem.to_string() }
}

/// The error for a file that finished work lacks.
pub(crate) fn lost(folder: &Path, name: &str) -> Error {
    damaged(&folder.join(name), "it is missing; the command that made the folder makes it again")
}

pub(crate) fn no_study(folder: &Path) -> Error {
    refusal!(NoStudy, "{} is not a study folder: it has no run.json", folder.display())
}

/// Turns "no such file" into `None`, also where a file stands in its folder's place.
pub(crate) fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error)
            if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) =>
        {
            Ok(None)
        }
        other => other.map(Some),
    }
}

/// Adds the action and the path to an I/O error.
pub(crate) trait IoContext<T> {
    fn during(self, action: &'static str, path: &Path) -> Result<T>;
}

impl<T> IoContext<T> for io::Result<T> {
    fn during(self, action: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { action, path: path.into(), cause })
    }
}
