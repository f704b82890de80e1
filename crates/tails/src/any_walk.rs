//! A walk by whichever method its range needs.

use starmaze_core::job::Result;

use crate::phases::PhasedWalk;
use crate::target::{REPEATS, Target};
use crate::walk::Walk;

/// How far a walk has come, in steps over [`REPEATS`]. With the target it fixes the whole walk.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Extent {
    pub(crate) learning_steps: u64,
    pub(crate) steps: u64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum AnyWalk {
    Plain(Box<Walk>),
    Phased(Box<PhasedWalk>),
}

impl AnyWalk {
    pub(crate) fn begin(target: Target) -> Self {
        match target.has_phases {
            true => Self::Phased(PhasedWalk::begin(target).into()),
            false => Self::Plain(Walk::begin(target).into()),
        }
    }

    pub(crate) fn target(&self) -> &Target {
        match self {
            Self::Plain(walk) => &walk.target,
            Self::Phased(walk) => &walk.target,
        }
    }

    pub(crate) fn extent(&self) -> Extent {
        match self {
            Self::Plain(walk) => {
                Extent { learning_steps: walk.learning.steps, steps: walk.steps() }
            }
            Self::Phased(walk) => {
                let [learning_steps, steps] =
                    [walk.learning_steps(), walk.steps()].map(|all| all / REPEATS as u64);
                Extent { learning_steps, steps }
            }
        }
    }

    /// By all the walkers together.
    pub(crate) fn steps(&self) -> u64 {
        self.extent().steps * REPEATS as u64
    }

    pub(crate) fn learning_steps(&self) -> u64 {
        self.extent().learning_steps * REPEATS as u64
    }

    /// Whether this walk is on the way to one of that extent, and not there yet.
    pub(crate) fn is_short_of(&self, extent: Extent) -> bool {
        match self {
            Self::Plain(_) => self.extent() < extent,
            Self::Phased(walk) => walk.has_walkers() && self.extent().steps < extent.steps,
        }
    }

    /// Takes the next round on that way, and returns its steps.
    pub(crate) fn retrace(&mut self, extent: Extent) -> Result<u64> {
        match self {
            Self::Plain(walk) if walk.learning.steps < extent.learning_steps => walk.learn(),
            Self::Plain(walk) => walk.sample(extent.steps - walk.steps()),
            Self::Phased(walk) => Ok(walk.advance()?),
        }
    }

    /// Whether a budget of steps is too small to have brought a walk like this to `extent`. If so,
    /// gives one that is enough.
    pub(crate) fn outgrows(&self, steps: u64, extent: Extent) -> Option<u64> {
        let (enough, spare) = match self {
            // Learning gets half at most.
            Self::Plain(_) => (extent.steps.max(2 * extent.learning_steps), REPEATS as u64),
            Self::Phased(_) => (extent.steps, PhasedWalk::LONGEST_ROUND),
        };
        let enough = enough * REPEATS as u64;
        (steps.saturating_add(spare) <= enough).then_some(enough)
    }
}
