//! A finished walk.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use starmaze_core::{Dice, Filter, Key, Measure};

use crate::convergence::{Convergence, round_trips, trap};
use crate::estimate::{Status, mark_unconverged, statuses};
use crate::kept::Kept;
use crate::progress::Progress;
use crate::target::REPEATS;
use crate::walk::Walk;

/// The estimated distribution of a measure. Look at its [`convergence`](Self::convergence) before
/// you use its numbers.
#[derive(Clone, Debug)]
pub struct Tails {
    progress: Progress,
    /// Worked out when first asked for, since each step would outdate them.
    estimates: OnceLock<Estimates>,
}

#[derive(Clone, Debug)]
struct Estimates {
    statuses: Vec<Status>,
    convergence: Convergence,
    kept: Option<Kept>,
}

impl Estimates {
    fn of(walk: &Walk) -> Self {
        let (target, mut statuses) = (&walk.target, statuses(walk));
        let ((low_end, _), _) = round_trips(walk);
        if target.measure == Measure::Coverage && (low_end > 2 || statuses[2].se().is_none()) {
            statuses[2] = Status::Exact { log10_probability: target.log10_probability_of_two() };
        }
        let mut convergence = Convergence::of(walk, &statuses);
        if !convergence.converged {
            mark_unconverged(walk, &mut statuses);
            convergence.doubts.extend(trap(walk));
        }
        Self { kept: Kept::of(walk, convergence.converged), convergence, statuses }
    }
}

impl Tails {
    pub(crate) fn of(progress: Progress) -> Self {
        Self { progress, estimates: OnceLock::new() }
    }

    /// This walk, with nothing done yet.
    #[must_use]
    pub fn blank(&self) -> Self {
        Self::of(Progress::begin(self.progress.walk.target.clone()))
    }

    /// The walk with its estimates as they come: none exact, and none marked as unconverged.
    #[must_use]
    pub fn unmarked(&self) -> Self {
        let statuses = statuses(&self.progress.walk);
        let convergence = Convergence::of(&self.progress.walk, &statuses);
        Self {
            progress: self.progress.clone(),
            estimates: Estimates { convergence, statuses, kept: None }.into(),
        }
    }

    /// Whether the two took, or are to take, the same steps.
    pub fn has_extent_of(&self, other: &Self) -> bool {
        self.progress.extent() == other.progress.extent()
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn progress_mut(&mut self) -> &mut Progress {
        self.estimates.take();
        &mut self.progress
    }

    fn estimates(&self) -> &Estimates {
        self.estimates.get_or_init(|| Estimates::of(&self.progress.walk))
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
            self.estimates().statuses[value as usize]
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

    /// The plan's `keep`.
    pub fn filter(&self) -> Option<&Filter> {
        self.progress.walk.target.keep.as_ref()
    }

    /// The keys that passed the plan's `keep`, if it had one.
    pub fn kept(&self) -> Option<&Kept> {
        self.estimates().kept.as_ref()
    }

    /// Whether the estimates can be trusted.
    pub fn convergence(&self) -> &Convergence {
        &self.estimates().convergence
    }

    /// The flips that all the repeats together proposed.
    pub fn steps(&self) -> u64 {
        self.progress.walk.steps() * REPEATS as u64
    }

    /// The steps that went into learning weights, and not into the estimates.
    pub fn learning_steps(&self) -> u64 {
        self.progress.walk.learning.steps * REPEATS as u64
    }

    /// The time that the steps took.
    pub fn seconds(&self) -> f64 {
        self.progress.history.seconds()
    }
}
