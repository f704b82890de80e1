//! What a user asks `tails` for.

use std::fmt::Display;
use std::time::Duration;

use starmaze_core::job::{Caller, Error, Refusal, RefusalKind, Result};
use starmaze_core::{Filter, Measure, Order, Probability, refuse, worded};

use crate::target::{REPEATS, Target};
use crate::walk::Extent;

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
                .turning_at_four()
                .keeping(self.keep.clone()),
        }
    }

    /// Refuses an earlier walk that is not this plan's. `place` is where that lies.
    pub(crate) fn check_same_walk(
        &self,
        found: &Target,
        extent: Extent,
        place: &dyn Display,
    ) -> Result<()> {
        let mut plan = self.clone();
        // Ends and a filter that are left out are the earlier walk's, whatever today's defaults are.
        if (plan.order, plan.measure) == (found.order, found.measure) {
            plan.keep = plan.keep.or(found.keep.clone());
            plan.min =
                plan.min.or(Some(found.min).filter(|&min| plan.max.is_none_or(|max| min <= max)));
            plan.max =
                plan.max.or(Some(found.max).filter(|&max| plan.min.is_none_or(|min| min <= max)));
        }
        let asked = plan.target(plan.seed.unwrap_or(found.seed))?;
        let difference = |caller| {
            let mut pairs = found.settings(caller).into_iter().zip(asked.settings(caller));
            pairs.find(|(has, wants)| has != wants)
        };
        if difference(Caller::Rust).is_some() {
            return Err(Error::Refused(Refusal::new(RefusalKind::OtherStudy, |caller| {
                let (has, wants) = difference(caller).unwrap_or_default();
                worded!(
                    caller,
                    "{place} holds another walk, with {has} where this has {wants}; match it, or use another {OUT}"
                )
            })));
        }
        // A walk of fewer steps would not have come this way, since learning gets half at most.
        let least = extent.steps.max(2 * extent.learning_steps) * REPEATS as u64;
        if matches!(self.budget, Budget::Steps(steps) if steps.next_multiple_of(REPEATS as u64) < least)
        {
            refuse!(
                AlreadyLarger,
                "{place} holds a longer walk already; use {STEPS} {least} or more, or another {OUT}"
            );
        }
        Ok(())
    }
}
