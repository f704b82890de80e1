//! What a user asks `tails` for.

use std::time::Duration;

use starmaze_core::{Filter, Measure, Order, Probability};

use super::target::{REPEATS, Target};
use crate::error::{Result, refuse};

/// Centuries of work, and few enough that no sum of counts overflows.
pub(crate) const MAX_STEPS: u64 = 10u64.pow(18);

/// How long a walk is, counting the work that its folder holds already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// Proposed flips, shared among the 32 repeats and rounded up to suit. With the same seed they
    /// give the same files on any machine.
    Steps(u64),
    /// Time on the clock.
    Time(Duration),
}

/// A request for the distribution of a measure, far into its tails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TailsPlan {
    /// From 2 to 10.
    pub order: Order,
    /// When to stop.
    pub budget: Budget,
    /// The chance that a digit is 1. By default, one half.
    pub p: Probability,
    /// Coverage, which is the default, or cycles.
    pub measure: Measure,
    /// The least value to estimate. By default, that of the walk in the folder, or else the least
    /// that the method is known to reach.
    pub min: Option<u32>,
    /// The greatest value to estimate. By default, that of the walk in the folder, or else the
    /// greatest that a key can have.
    pub max: Option<u32>,
    /// Keep keys in the range that pass this, and spend half of the steps at the values that it
    /// allows. By default, that of the walk in the folder, or else none.
    pub keep: Option<Filter>,
    /// By default, that of the walk in the folder, or else a new one from the operating system.
    pub seed: Option<u64>,
    /// By default, one for each core. No more than 32 are used.
    pub threads: Option<usize>,
    /// The command line, for the record.
    pub command: String,
}

impl TailsPlan {
    /// A plan with every other field at its default.
    pub fn new(order: Order, budget: Budget) -> Self {
        Self {
            order,
            budget,
            p: Probability::FAIR,
            measure: Measure::Coverage,
            min: None,
            max: None,
            keep: None,
            seed: None,
            threads: None,
            command: String::new(),
        }
    }

    pub(crate) fn target(&self, seed: u64) -> Result<Target> {
        match self.budget {
            Budget::Steps(steps) if !(1..=MAX_STEPS).contains(&steps) => {
                refuse!(BadPlan, "a walk cannot take {steps} steps; use 1 to 1e18")
            }
            Budget::Time(Duration::ZERO) => {
                refuse!(BadPlan, "a walk cannot take no time; use 1s or more")
            }
            _ => Target::new(self.order, self.p, self.measure, (self.min, self.max), seed)?
                .sparing_two()
                .keeping(self.keep.clone()),
        }
    }
}

/// Threads for the walkers.
pub(crate) fn thread_pool(threads: Option<usize>) -> Result<rayon::ThreadPool> {
    crate::threads::pool(threads, REPEATS)
}
