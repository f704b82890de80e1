//! A finished walk.

use std::ops::RangeInclusive;

use starmaze_core::{Dice, Key, Measure};

use super::convergence::Convergence;
use super::estimate::{Status, statuses};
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
}

impl Tails {
    pub(crate) fn of(progress: Progress) -> Self {
        let statuses = statuses(&progress.walk);
        Self { convergence: Convergence::of(&progress.walk, &statuses), statuses, progress }
    }

    /// Takes every step again, and says whether that gives this walk.
    pub(crate) fn replays(
        &self,
        threads: Option<usize>,
        watcher: &mut dyn Watcher,
    ) -> Result<bool> {
        let (pool, mut fresh) = (thread_pool(threads)?, Walk::begin(self.progress.walk.target));
        while fresh.steps() < self.progress.walk.steps() {
            watcher.progress(u128::from(fresh.steps()) * REPEATS as u128, self.steps().into());
            if watcher.should_stop() {
                return Err(StudyError::Interrupted);
            }
            let left = self.progress.walk.steps() - fresh.steps();
            let is_learning = fresh.learning.steps < self.progress.walk.learning.steps;
            pool.install(|| if is_learning { fresh.learn() } else { fresh.sample(left) })?;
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
