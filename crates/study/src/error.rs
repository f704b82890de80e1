//! Why a study could not be planned, run, read or merged.

use std::io;
use std::path::{Path, PathBuf};

use starmaze_core::{EngineError, InputError};

use crate::refusal::Refusal;

/// Why a study could not be planned, run, read or merged.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named in each message")]
pub enum StudyError {
    /// A value in the plan is not allowed.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The request, or the folder that it names, was refused before any work.
    #[error("{0}")]
    Refused(String),
    /// The typed form of `Refused`. No documented call of this crate returns it.
    #[doc(hidden)]
    #[error(transparent)]
    Refusal(Refusal),
    /// The typed form of one kind of `Damaged`. No documented call of this crate returns it.
    #[doc(hidden)]
    #[error("{}: the study is unfinished", folder.display())]
    Unfinished { folder: PathBuf, command: String },
    /// A file is not as it was written, or does not hold what it should.
    #[error("{}: {problem}", path.display())]
    Damaged { path: PathBuf, problem: String },
    /// A file could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    /// The folder was removed, moved, replaced or taken over during the run, which has not touched it since.
    #[error("{} was removed or replaced while this run was using it, or a starmaze on another machine took it over, so the run has stopped and left it alone", .0.display())]
    FolderLost(PathBuf),
    /// The engine failed, and no other was allowed to take over.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The [`Watcher`](crate::Watcher) asked for a stop.
    #[error("interrupted")]
    Interrupted,
    /// The filter keeps more rows than the plan allows.
    #[error("stopped at the limit of {0} kept rows; raise `max_rows` to go on")]
    RowLimit(u64),
}

pub(crate) type Result<T, E = StudyError> = std::result::Result<T, E>;

/// Makes a [`StudyError`] from a kind and a formatted message, which may name
/// any [`Setting`](crate::Setting), as in `{Out}`.
macro_rules! refusal {
    ($kind:ident, $($message:tt)*) => {{
        #[allow(unused_imports, reason = "a message need not name a setting")]
        use $crate::refusal::Setting::*;
        let kind = $crate::refusal::RefusalKind::$kind;
        $crate::error::StudyError::Refusal($crate::refusal::Refusal::new(kind, format!($($message)*)))
    }};
}

/// Returns a [`refusal!`].
macro_rules! refuse {
    ($($refusal:tt)*) => {
        return Err($crate::error::refusal!($($refusal)*))
    };
}
pub(crate) use {refusal, refuse};

pub(crate) fn damaged(path: &Path, problem: impl ToString) -> StudyError {
    StudyError::Damaged { path: path.into(), problem: problem.to_string() }
}

/// The error for a file that finished work lacks.
pub(crate) fn lost(folder: &Path, name: &str) -> StudyError {
    damaged(&folder.join(name), "it is missing; the command that made the folder makes it again")
}

pub(crate) fn no_study(folder: &Path) -> StudyError {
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
        self.map_err(|cause| StudyError::Io { action, path: path.into(), cause })
    }
}
