//! Why a study could not be planned, run, read or merged.

use std::io;
use std::path::{Path, PathBuf};

use starmaze_core::{EngineError, InputError};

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
    /// A file is not as it was written, or does not hold what it should.
    #[error("{}: {problem}", path.display())]
    Damaged { path: PathBuf, problem: String },
    /// A file could not be read or written.
    #[error("cannot {action} {}: {cause}", path.display())]
    Io { action: &'static str, path: PathBuf, cause: io::Error },
    /// The engine failed, and no other was allowed to take over.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The [`Watcher`](crate::Watcher) asked for a stop.
    #[error("interrupted")]
    Interrupted,
    /// The filter keeps more rows than the plan allows.
    #[error("stopped at the limit of {0} kept rows; raise --max-rows to go on")]
    RowLimit(u64),
}

pub(crate) type Result<T, E = StudyError> = std::result::Result<T, E>;

/// Returns [`StudyError::Refused`] with a formatted message.
macro_rules! refuse {
    ($($message:tt)*) => {
        return Err($crate::StudyError::Refused(format!($($message)*)))
    };
}
pub(crate) use refuse;

pub(crate) fn damaged(path: &Path, problem: impl ToString) -> StudyError {
    StudyError::Damaged { path: path.into(), problem: problem.to_string() }
}

pub(crate) fn no_study(folder: &Path) -> StudyError {
    StudyError::Refused(format!("{} is not a study folder: it has no run.json", folder.display()))
}

pub(crate) fn unfinished(folder: &Path, command: &str) -> StudyError {
    let fix = "finish it with its command, --out naming this folder";
    damaged(folder, format!("the study is unfinished; {fix}: {command}"))
}

/// To a command that takes a folder as its input, damage in it is bad input.
pub(crate) fn as_refusal(error: StudyError) -> StudyError {
    StudyError::Refused(error.to_string())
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
