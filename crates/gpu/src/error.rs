//! Why there is no GPU to use.

use starmaze_core::job::{Error, RefusalKind};

/// Why the GPU engine could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    /// There is no adapter at all, probably for this reason.
    #[error("no GPU adapter found: {0}")]
    NoAdapter(&'static str),
    /// No adapter answers to the name.
    #[error("no adapter matches '{name}'; use a number or part of a name from: {known}")]
    #[allow(missing_docs)]
    UnknownAdapter { name: String, known: String },
    /// The process is a fork of one that had loaded the graphics drivers.
    #[error(
        "GPUs do not work in a process that was forked after the graphics drivers were loaded; start \
        it with `spawn`, as in Python's multiprocessing.get_context(\"spawn\"), or use the CPU"
    )]
    Forked,
}

impl From<GpuError> for Error {
    fn from(error: GpuError) -> Self {
        match error {
            GpuError::UnknownAdapter { .. } => Self::refused(RefusalKind::BadPlan, error),
            _ => Self::Failed(error.into()),
        }
    }
}
