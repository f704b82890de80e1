//! The one error type of every call.

use std::io;
use std::path::PathBuf;

use super::refusal::{Caller, Refusal, RefusalKind};
use crate::fitness::FitnessError;
use crate::{EngineError, InputError};

/// The result of a call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each displays as one line, with the cause and, where there is one, the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named in each message")]
pub enum Error {
    /// A value that the definitions do not allow.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The request, or a key or a folder that it names, was turned down before any work.
    #[error(transparent)]
    Refused(Refusal),
    /// The folder holds work that is not finished. `command` is what its record names.
    #[error("{}: the study is unfinished; run it again with `out` naming this folder", folder.display())]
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
    /// The back end does not take the work, or it failed and no other could take over.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// The [`Watcher`](super::Watcher) asked for a stop.
    #[error("interrupted")]
    Interrupted,
    /// The filter keeps more rows than the plan allows.
    #[error("stopped at the limit of {0} kept rows; raise `max_rows` to go on")]
    RowLimit(u64),
    /// Any other failure that is not the request's, as when there is no GPU.
    #[error(transparent)]
    Failed(Box<dyn std::error::Error + Send + Sync>),
}

impl Error {
    /// A refusal whose message names no setting. [`refusal!`](crate::refusal) makes the others.
    pub fn refused(kind: RefusalKind, message: impl ToString) -> Self {
        Self::Refused(Refusal::new(kind, |_| message.to_string()))
    }

    /// Whether the request is at fault, and not the machine or its files.
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Input(_) | Self::Refused(_) => true,
            Self::Engine(error) => error.is_refusal(),
            _ => false,
        }
    }

    /// The message, with each setting under the name that the caller's users know.
    pub fn worded(&self, caller: Caller) -> String {
        match (self, caller) {
            (Self::Refused(refusal), _) => refusal.worded(caller).into(),
            (Self::Engine(error), Caller::Command) if error.is_refusal() => {
                format!("{error}; use --backend auto")
            }
            (Self::Unfinished { folder, command }, Caller::Command) => format!(
                "{}: the study is unfinished; finish it with its command, --out naming this folder: {command}",
                folder.display()
            ),
            (Self::RowLimit(rows), Caller::Command) => {
                format!("stopped at the limit of {rows} kept rows; raise --max-rows to go on")
            }
            _ => self.to_string(),
        }
    }
}

impl From<FitnessError> for Error {
    fn from(error: FitnessError) -> Self {
        Self::refused(RefusalKind::BadKey, error)
    }
}
