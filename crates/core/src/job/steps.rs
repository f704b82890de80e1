//! A job is a checked plan, which brings some work to its end a step at a time.

use std::fmt::Display;

use super::error::Result;
use super::watcher::Watcher;
use crate::EngineError;

/// What a job makes: a study, a census or a walk, at any stage.
pub trait Work: Sync {
    /// The keys or steps so far.
    fn done(&self) -> u128;

    /// Has the reference score the keys that the work names. It may end early if `should_stop`.
    fn confirm(&self, should_stop: &dyn Fn() -> bool) -> Result<(), EngineError>;
}

/// A checked plan, with all that it needs to run. It knows no files.
pub trait Job: Sized {
    /// What the job makes.
    type Work: Work;

    /// The work with nothing done.
    fn blank(&self) -> Result<Self::Work>;

    /// Refuses earlier work that is not this job's, and takes from it what the plan left open, such
    /// as the seed. `place` is where a message says that it lies.
    fn admit(&mut self, earlier: &Self::Work, place: &dyn Display) -> Result<()>;

    /// Whether admitted work that was finished has all that this job asks for.
    fn is_met_by(&self, _finished: &Self::Work) -> bool {
        true
    }

    /// Makes ready to add to blank or admitted work. If that is to replace finished work, of which
    /// only the outline is known, the job goes at least as far.
    fn take_up(&mut self, _work: &mut Self::Work, _replaced: Option<&Self::Work>) -> Result<()> {
        Ok(())
    }

    /// Takes one step, and says whether there may be more.
    fn advance(&mut self, work: &mut Self::Work, watcher: &mut dyn Watcher) -> Result<bool>;

    /// What the work will have [done](Work::done) at its end, if that is known.
    fn total(&self) -> Option<u128> {
        None
    }

    /// The best guess at that so far.
    fn expected(&self) -> u128 {
        0
    }

    /// Whether the work as it stands, even after an error, is fit to be saved and taken up again.
    fn can_be_saved(&self) -> bool {
        false
    }

    /// Tells the job that it has no folder. It refuses if it needs one.
    fn stay_in_memory(&mut self) -> Result<()> {
        Ok(())
    }

    /// Runs the job into memory.
    fn run(mut self, watcher: &mut dyn Watcher) -> Result<Self::Work> {
        self.stay_in_memory()?;
        let mut work = self.blank()?;
        self.take_up(&mut work, None)?;
        while self.advance(&mut work, watcher)? {}
        work.confirm(&|| false)?;
        Ok(work)
    }
}
