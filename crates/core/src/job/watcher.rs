//! How a long job reports to its caller, and learns that it should stop.

/// Follows a long job. Every method does nothing by default.
pub trait Watcher {
    /// Something that is worth knowing, but is no cause for concern.
    fn note(&mut self, _message: &str) {}

    /// All the progress so far is being saved, or has been.
    fn saving(&mut self, _stage: Saving) {}

    /// `done` of `total` keys are finished. The first call gives what earlier runs had done.
    fn progress(&mut self, _done: u128, _total: u128) {}

    /// Something happened that the user should know, such as a fault or a change of engine.
    fn warn(&mut self, _message: &str) {}

    /// Asked a few times a second. On `true`, the job saves its progress, if it has a folder, and
    /// returns `Error::Interrupted`.
    fn should_stop(&mut self) -> bool {
        false
    }
}

/// How far a save has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Saving {
    Begun,
    Done,
}

/// The watcher that ignores everything.
#[derive(Clone, Copy, Debug, Default)]
pub struct Unwatched;

impl Watcher for Unwatched {}
