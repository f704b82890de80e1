//! This crate's errors as the one error type of the library.

use starmaze_core::job::{Error, RefusalKind};

use crate::{ExportError, KeyError, MazeError};

impl From<KeyError> for Error {
    fn from(error: KeyError) -> Self {
        Self::refused(RefusalKind::BadKey, error)
    }
}

impl From<ExportError> for Error {
    fn from(error: ExportError) -> Self {
        Self::refused(RefusalKind::BadKey, error)
    }
}

impl From<MazeError> for Error {
    fn from(error: MazeError) -> Self {
        match error {
            MazeError::BrokenMethod(_) | MazeError::Unsolved(_) => Self::Failed(error.into()),
            _ => Self::refused(RefusalKind::BadKey, error),
        }
    }
}
