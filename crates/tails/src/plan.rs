//! What a user asks `tails` for.

use std::fmt::Display;
use std::time::Duration;

use starmaze_core::job::{Caller, Error, Refusal, RefusalKind, Result};
use starmaze_core::{Filter, Measure, Order, Probability, refuse, worded};

use crate::any_walk::{AnyWalk, Extent};
use crate::target::{MAX_STEPS, Target};

/// How long a walk is, counting the work that its folder holds already.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Budget {
    /// Proposed flips, shared among the walkers and rounded up to suit. With the same seed they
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
    /// Give each phase walkers of its own even where the range does not need that, to check one
    /// method against the other. It takes coverage, fair dice and orders 5 to 9.
    pub force_phases: bool,
    /// By default, that of the walk in the folder, or else a new one from the operating system.
    pub seed: Option<u64>,
    /// By default, one for each core. No more than 32 are used, or 16 with phases.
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
            force_phases: false,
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
                .keeping(self.keep.clone())?
                .phased(self.force_phases),
        }
    }

    /// Refuses an earlier walk that is not this plan's. `place` is where that lies.
    pub(crate) fn check_same_walk(
        &self,
        earlier: &AnyWalk,
        extent: Extent,
        place: &dyn Display,
    ) -> Result<()> {
        let (found, mut plan) = (earlier.target(), self.clone());
        if found.needs_phases() && !found.has_phases {
            let least = found.least_plain();
            refuse!(
                OtherStudy,
                "{place} holds an earlier release's walk, which may miss most keys below coverage {least}; start afresh in another {OUT}"
            );
        }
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
        if let Budget::Steps(steps) = self.budget
            && let Some(least) = earlier.outgrows(steps, extent)
        {
            refuse!(
                AlreadyLarger,
                "{place} holds a longer walk already; use {STEPS} {least} or more, or another {OUT}"
            );
        }
        Ok(())
    }
}
