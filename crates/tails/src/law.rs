//! What a walk found, by either method.

use std::collections::BTreeMap;

use starmaze_core::Key;

use super::convergence::Convergence;
use super::estimate::Status;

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
}
