//! How a long job reports to its caller, and learns that it should stop.

/// Follows a long job. Every method does nothing by default.
pub trait Watcher {
    /// `done` of `total` keys are finished. The first call gives what earlier runs had done.
    fn progress(&mut self, _done: u128, _total: u128) {}

    /// Something happened that the user should know, such as a fault or a change of engine.
    fn notice(&mut self, _message: &str) {}

    /// Asked a few times a second. On `true`, the job saves its progress and returns
    /// [`StudyError::Interrupted`](crate::StudyError::Interrupted).
    fn should_stop(&mut self) -> bool {
        false
    }
}

/// The watcher that ignores everything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unwatched;

impl Watcher for Unwatched {}
