//! A finished walk.

use std::ops::RangeInclusive;
use std::path::Path;

use starmaze_core::{Dice, Key, Measure};

use super::convergence::Convergence;
use super::estimate::{Status, statuses};
use super::files;
use super::plan::thread_pool;
use super::record::History;
use super::target::REPEATS;
use super::walk::Walk;
use crate::error::{Result, StudyError, damaged};
use crate::header::{Family, read_run_json};
use crate::watcher::Watcher;

/// The estimated distribution of a measure. Get one from a [`TailsRun`](super::TailsRun), or from
/// [`Tails::open`]. Look at its [`convergence`](Self::convergence) before you use its numbers.
#[derive(Clone, Debug)]
pub struct Tails {
    pub(super) walk: Walk,
    pub(super) history: History,
    statuses: Vec<Status>,
    convergence: Convergence,
}

impl Tails {
    pub(super) fn of(walk: Walk, history: History) -> Self {
        let statuses = statuses(&walk);
        Self { convergence: Convergence::of(&walk, &statuses), statuses, walk, history }
    }

    /// Reads a finished walk. It checks the checksums, has the reference score each witness, and
    /// checks that the tables and the verdict follow from the counts.
    pub fn open(folder: &Path) -> Result<Self> {
        files::load(folder)
    }

    /// Whether the folder's `run.json` is that of a walk, and not of a [`Study`](crate::Study).
    #[doc(hidden)]
    pub fn is_in(folder: &Path) -> bool {
        matches!(read_run_json::<serde_json::Value>(folder, Family::Tails), Ok(Some(record)) if record["kind"] == crate::header::TAILS_KIND)
    }

    /// Takes every step again, and checks that this gives the walk that was read from `folder`.
    #[doc(hidden)]
    pub fn recompute(
        &self,
        folder: &Path,
        threads: Option<usize>,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let (pool, mut fresh) = (thread_pool(threads)?, Walk::begin(self.walk.target));
        while fresh.steps() < self.walk.steps() {
            watcher.progress(u128::from(fresh.steps()) * REPEATS as u128, self.steps().into());
            if watcher.should_stop() {
                return Err(StudyError::Interrupted);
            }
            let left = self.walk.steps() - fresh.steps();
            let is_learning = fresh.learning.steps < self.walk.learning.steps;
            pool.install(|| if is_learning { fresh.learn() } else { fresh.sample(left) })?;
        }
        if fresh != self.walk {
            return Err(damaged(&folder.join(files::WALK_JSON), "recomputing gives another walk"));
        }
        Ok(())
    }

    /// The order, p and seed.
    pub fn dice(&self) -> Dice {
        self.walk.target.dice()
    }

    /// Coverage or cycles.
    pub fn measure(&self) -> Measure {
        self.walk.target.measure
    }

    /// The values that were asked for.
    pub fn range(&self) -> RangeInclusive<u32> {
        self.walk.target.min..=self.walk.target.max
    }

    /// What is known of a value's probability. One outside the range counts as not reached.
    pub fn status(&self, value: u32) -> Status {
        if self.range().contains(&value) {
            self.statuses[value as usize]
        } else if self.walk.target.is_impossible(value as usize) {
            Status::Impossible
        } else {
            Status::NotReached
        }
    }

    /// The first key with this value that a walker met under frozen weights.
    pub fn witness(&self, value: u32) -> Option<&Key> {
        self.walk.sampling.witnesses.get(&(value as usize))
    }

    /// Whether the estimates can be trusted.
    pub fn convergence(&self) -> &Convergence {
        &self.convergence
    }

    /// The flips that all the repeats together proposed.
    pub fn steps(&self) -> u64 {
        self.walk.steps() * REPEATS as u64
    }

    /// Those of them that went into learning weights, and not into the estimates.
    pub fn learning_steps(&self) -> u64 {
        self.walk.learning.steps * REPEATS as u64
    }

    /// The time that the steps took.
    pub fn seconds(&self) -> f64 {
        self.history.seconds()
    }
}
