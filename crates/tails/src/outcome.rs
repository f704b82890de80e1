//! A finished walk.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use starmaze_core::{Dice, Filter, Key, Measure};

use crate::any_walk::AnyWalk;
use crate::convergence::Convergence;
use crate::estimate::Status;
use crate::kept::Kept;
use crate::law::{Law, PhaseShare};
use crate::progress::Progress;

/// The estimated distribution of a measure. Look at its [`convergence`](Self::convergence) before
/// you use its numbers.
#[derive(Clone, Debug)]
pub struct Tails {
    progress: Progress,
    /// Worked out when first asked for, since each step would outdate it.
    law: OnceLock<Law>,
}

impl Tails {
    pub(crate) fn of(progress: Progress) -> Self {
        Self { progress, law: OnceLock::new() }
    }

    /// This walk, with nothing done yet.
    #[must_use]
    pub fn blank(&self) -> Self {
        Self::of(Progress::begin(self.progress.walk.target().clone()))
    }

    /// The walk with its estimates as they come: none exact, and none marked as unconverged.
    #[must_use]
    pub fn unmarked(&self) -> Self {
        let AnyWalk::Plain(walk) = &self.progress.walk else { return self.clone() };
        Self { progress: self.progress.clone(), law: Law::unmarked(walk).into() }
    }

    /// Whether the two took, or are to take, the same steps.
    pub fn has_extent_of(&self, other: &Self) -> bool {
        self.progress.extent() == other.progress.extent()
    }

    pub(crate) fn progress(&self) -> &Progress {
        &self.progress
    }

    pub(crate) fn progress_mut(&mut self) -> &mut Progress {
        self.law.take();
        &mut self.progress
    }

    fn law(&self) -> &Law {
        self.law.get_or_init(|| match &self.progress.walk {
            AnyWalk::Plain(walk) => Law::of(walk),
            AnyWalk::Phased(walk) => Law::of_phases(walk),
        })
    }

    /// The order, p and seed.
    pub fn dice(&self) -> Dice {
        self.progress.walk.target().dice()
    }

    /// Coverage or cycles.
    pub fn measure(&self) -> Measure {
        self.progress.walk.target().measure
    }

    /// The values that were asked for.
    pub fn range(&self) -> RangeInclusive<u32> {
        self.progress.walk.target().min..=self.progress.walk.target().max
    }

    /// What is known of a value's probability. One outside the range counts as not reached.
    pub fn status(&self, value: u32) -> Status {
        if self.range().contains(&value) {
            self.law().statuses[value as usize]
        } else if self.progress.walk.target().is_impossible(value as usize) {
            Status::Impossible
        } else {
            Status::NotReached
        }
    }

    /// A key with this value: the first that a walker met, or one of those that were counted.
    pub fn witness(&self, value: u32) -> Option<&Key> {
        self.law().witnesses.get(&(value as usize))
    }

    /// Whether each phase had walkers of its own.
    pub fn has_phases(&self) -> bool {
        self.progress.walk.target().has_phases
    }

    /// How the keys of a coverage divide among the phases, by rising number of locked cells. It is
    /// empty in a walk without phases.
    pub fn phases(&self, coverage: u32) -> &[PhaseShare] {
        self.law().shares.get(&(coverage as usize)).map_or(&[], Vec::as_slice)
    }

    /// Each run of estimated coverages at which one phase holds the most keys, with its locked cells.
    pub fn leading_phases(&self) -> Vec<(RangeInclusive<u32>, u32)> {
        let mut runs: Vec<(RangeInclusive<u32>, u32)> = Vec::new();
        for coverage in
            self.range().filter(|&it| matches!(self.status(it), Status::Estimated { .. }))
        {
            let shares = self.phases(coverage).iter();
            let leader = shares.max_by(|a, b| a.log10_probability.total_cmp(&b.log10_probability));
            let Some(&PhaseShare { locked_cells, .. }) = leader else { continue };
            let start =
                runs.pop_if(|run| run.1 == locked_cells).map_or(coverage, |run| *run.0.start());
            runs.push((start..=coverage, locked_cells));
        }
        runs
    }

    /// The plan's `keep`.
    pub fn filter(&self) -> Option<&Filter> {
        self.progress.walk.target().keep.as_ref()
    }

    /// The keys that passed the plan's `keep`, if it had one.
    pub fn kept(&self) -> Option<&Kept> {
        self.law().kept.as_ref()
    }

    /// Whether the estimates can be trusted.
    pub fn convergence(&self) -> &Convergence {
        &self.law().convergence
    }

    /// The flips that all the repeats together proposed.
    pub fn steps(&self) -> u64 {
        self.progress.walk.steps()
    }

    /// The steps that went into learning weights, and not into the estimates.
    pub fn learning_steps(&self) -> u64 {
        self.progress.walk.learning_steps()
    }

    /// The time that the steps took.
    pub fn seconds(&self) -> f64 {
        self.progress.history.seconds()
    }
}
