//! A finished walk.

use std::ops::RangeInclusive;

use starmaze_core::{Dice, Key, Measure};

use super::convergence::{Convergence, round_trips, trap};
use super::estimate::{Status, mark_unconverged, statuses};
use super::kept::Kept;
use super::plan::thread_pool;
use super::progress::Progress;
use super::target::REPEATS;
use super::walk::Walk;
use crate::error::{Result, StudyError};
use crate::watcher::Watcher;

/// The estimated distribution of a measure. Look at its [`convergence`](Self::convergence) before
/// you use its numbers.
#[derive(Clone, Debug)]
pub struct Tails {
    pub(crate) progress: Progress,
    statuses: Vec<Status>,
    convergence: Convergence,
    kept: Option<Kept>,
}

impl Tails {
    pub(crate) fn of(progress: Progress) -> Self {
        let (walk, target) = (&progress.walk, &progress.walk.target);
        let mut statuses = statuses(walk);
        let ((low_end, _), _) = round_trips(walk);
        if target.measure == Measure::Coverage && (low_end > 2 || statuses[2].se().is_none()) {
            statuses[2] = Status::Exact { log10_probability: target.log10_probability_of_two() };
        }
        let mut convergence = Convergence::of(walk, &statuses);
        if !convergence.converged {
            mark_unconverged(walk, &mut statuses);
            convergence.doubts.extend(trap(walk));
        }
        Self { kept: Kept::of(walk, convergence.converged), convergence, statuses, progress }
    }

    /// As the first method saw a walk, to check the folders that it wrote.
    pub(crate) fn by_first_method(progress: Progress) -> Self {
        let statuses = statuses(&progress.walk);
        let convergence = Convergence::of(&progress.walk, &statuses);
        Self { convergence, statuses, kept: None, progress }
    }

    /// Takes every step again, and says whether that gives this walk.
    pub(crate) fn replays(
        &self,
        threads: Option<usize>,
        watcher: &mut dyn Watcher,
    ) -> Result<bool> {
        let (pool, mut fresh) =
            (thread_pool(threads)?, Walk::begin(self.progress.walk.target.clone()));
        let extent = self.progress.walk.extent();
        while fresh.is_short_of(extent) {
            watcher.progress(u128::from(fresh.steps()) * REPEATS as u128, self.steps().into());
            if watcher.should_stop() {
                return Err(StudyError::Interrupted);
            }
            pool.install(|| fresh.retrace(extent))?;
        }
        Ok(fresh == self.progress.walk)
    }

    /// The order, p and seed.
    pub fn dice(&self) -> Dice {
        self.progress.walk.target.dice()
    }

    /// Coverage or cycles.
    pub fn measure(&self) -> Measure {
        self.progress.walk.target.measure
    }

    /// The values that were asked for.
    pub fn range(&self) -> RangeInclusive<u32> {
        self.progress.walk.target.min..=self.progress.walk.target.max
    }

    /// What is known of a value's probability. One outside the range counts as not reached.
    pub fn status(&self, value: u32) -> Status {
        if self.range().contains(&value) {
            self.statuses[value as usize]
        } else if self.progress.walk.target.is_impossible(value as usize) {
            Status::Impossible
        } else {
            Status::NotReached
        }
    }

    /// The first key with this value that a walker met under frozen weights.
    pub fn witness(&self, value: u32) -> Option<&Key> {
        self.progress.walk.sampling.witnesses.get(&(value as usize))
    }

    /// The keys that passed the plan's `keep`, if it had one.
    pub fn kept(&self) -> Option<&Kept> {
        self.kept.as_ref()
    }

    /// Whether the estimates can be trusted.
    pub fn convergence(&self) -> &Convergence {
        &self.convergence
    }

    /// The flips that all the repeats together proposed.
    pub fn steps(&self) -> u64 {
        self.progress.walk.steps() * REPEATS as u64
    }

    /// Those of them that went into learning weights, and not into the estimates.
    pub fn learning_steps(&self) -> u64 {
        self.progress.walk.learning.steps * REPEATS as u64
    }

    /// The time that the steps took.
    pub fn seconds(&self) -> f64 {
        self.progress.history.seconds()
    }
}
