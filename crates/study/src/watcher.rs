//! How a long job reports to its caller, and learns that it should stop.

/// Follows a long job. Every method does nothing by default.
pub trait Watcher {
    /// The job's folder is open, and holds `done` keys or steps. `total` is what it is to hold, if
    /// that is known. `is_finished` means that nothing is left to do.
    #[doc(hidden)]
    fn opened(&mut self, _is_finished: bool, _done: u128, _total: Option<u128>) {}

    /// Something that is worth knowing, but is no cause for concern.
    #[doc(hidden)]
    fn remark(&mut self, _message: &str) {}

    /// All the progress so far is being saved, or has been.
    #[doc(hidden)]
    fn saving(&mut self, _stage: Saving) {}

    /// `done` of `total` keys are finished. The first call gives what earlier runs had done.
    fn progress(&mut self, _done: u128, _total: u128) {}

    /// Something happened that the user should know, such as a fault or a change of engine.
    fn notice(&mut self, _message: &str) {}

    /// Asked a few times a second. On `true`, the job saves its progress, if it has a folder, and
    /// returns its error type's `Interrupted`.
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
