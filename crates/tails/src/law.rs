//! What a walk found, by either method.

use std::collections::BTreeMap;

use starmaze_core::{Key, Measure};

use crate::convergence::{Convergence, round_trips, trap};
use crate::estimate::{Status, mark_unconverged, statuses};
use crate::kept::Kept;
use crate::walk::Walk;

/// The keys of one coverage that lie in one phase.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PhaseShare {
    /// The cells that are locked together, or nearly so. The liquid has 0.
    pub locked_cells: u32,
    /// The logarithm to base 10 of the probability of those keys, as a share of all keys.
    pub log10_probability: f64,
    /// Its standard error. There is none for a bound, or in a walk that has not converged.
    pub se: Option<f64>,
}

#[derive(Clone, Debug)]
pub(crate) struct Law {
    /// By value.
    pub(crate) statuses: Vec<Status>,
    pub(crate) shares: BTreeMap<usize, Vec<PhaseShare>>,
    pub(crate) witnesses: BTreeMap<usize, Key>,
    pub(crate) convergence: Convergence,
    pub(crate) kept: Option<Kept>,
}

impl Law {
    pub(crate) fn of(walk: &Walk) -> Self {
        let (target, mut statuses) = (&walk.target, statuses(walk));
        let ((low_end, _), _) = round_trips(walk);
        if target.measure == Measure::Coverage && (low_end > 2 || statuses[2].se().is_none()) {
            statuses[2] = Status::Exact { log10_probability: target.log10_probability_of_two() };
        }
        let mut law = Self::judged(walk, statuses);
        if !law.convergence.converged {
            mark_unconverged(walk, &mut law.statuses);
            law.convergence.doubts.extend(trap(walk));
        }
        Self { kept: Kept::of(walk, law.convergence.converged), ..law }
    }

    /// With the estimates as they come: none exact, and none marked as unconverged.
    pub(crate) fn unmarked(walk: &Walk) -> Self {
        Self::judged(walk, statuses(walk))
    }

    fn judged(walk: &Walk, statuses: Vec<Status>) -> Self {
        let (convergence, witnesses) =
            (Convergence::of(walk, &statuses), walk.sampling.witnesses.clone());
        Self { statuses, shares: BTreeMap::new(), witnesses, convergence, kept: None }
    }
}
