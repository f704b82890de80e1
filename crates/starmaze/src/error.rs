//! The one error type of the library.

use std::io;
use std::path::PathBuf;

use starmaze_core::{EngineError, InputError};
use starmaze_cpu::CpuError;
use starmaze_puzzle::KeyError;
use starmaze_study::{Refusal, RefusalKind, StudyError};

/// The result of a call of this library.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed. Each displays as one line, with the cause and, where there is one, the fix.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the fields are named in each message")]
pub enum Error {
    /// A value that the definitions do not allow.
    #[error(transparent)]
    Input(#[from] InputError),
    /// Text that is not a key.
    #[error(transparent)]
    Key(#[from] KeyError),
    /// The request, or the folder that it names, was turned down before any work.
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
    /// The folder was removed, moved or replaced during the run, which has not touched it since.
    #[error("{}", StudyError::FolderLost(.0.clone()))]
    FolderLost(PathBuf),
    /// The CPU engine cannot start as it was asked to.
    #[error(transparent)]
    Cpu(#[from] CpuError),
    /// There is no such adapter.
    #[cfg(feature = "gpu")]
    #[error(transparent)]
    Gpu(#[from] starmaze_gpu::GpuError),
    /// The back end does not take the work, or it failed and no other could take over.
    #[error(transparent)]
    Engine(#[from] EngineError),
    /// A figure could not be made into a PNG.
    #[cfg(feature = "figures")]
    #[error(transparent)]
    Figure(#[from] starmaze_figures::FigureError),
    /// The [`Watcher`](crate::Watcher) asked for a stop.
    #[error("interrupted")]
    Interrupted,
    /// The filter keeps more rows than the plan allows.
    #[error("stopped at the limit of {0} kept rows; raise `max_rows` to go on")]
    RowLimit(u64),
}

impl Error {
    /// Whether the request is at fault, and not the machine or its files.
    #[doc(hidden)]
    pub fn is_bad_input(&self) -> bool {
        match self {
            Self::Input(_) | Self::Key(_) | Self::Refused(_) | Self::Cpu(_) => true,
            Self::Engine(error) => error.is_refusal(),
            #[cfg(feature = "gpu")]
            Self::Gpu(error) => matches!(error, starmaze_gpu::GpuError::UnknownAdapter { .. }),
            _ => false,
        }
    }

    pub(crate) fn refused(kind: RefusalKind, message: impl Into<String>) -> Self {
        Self::Refused(Refusal::new(kind, message.into()))
    }
}

impl From<StudyError> for Error {
    fn from(error: StudyError) -> Self {
        match error {
            StudyError::Input(error) => Self::Input(error),
            StudyError::Refusal(refusal) => Self::Refused(refusal),
            StudyError::Unfinished { folder, command } => Self::Unfinished { folder, command },
            StudyError::Damaged { path, problem } => Self::Damaged { path, problem },
            StudyError::Io { action, path, cause } => Self::Io { action, path, cause },
            StudyError::FolderLost(folder) => Self::FolderLost(folder),
            StudyError::Engine(error) => Self::Engine(error),
            StudyError::Interrupted => Self::Interrupted,
            StudyError::RowLimit(rows) => Self::RowLimit(rows),
            untyped => Self::refused(RefusalKind::Other, untyped.to_string()),
        }
    }
}
