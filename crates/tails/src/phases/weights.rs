//! Chooses the weights that carry a phase's walkers between home and the ends of its span.

use libm::{exp, log};

use super::fit::{Fit, NONE, log_sum};
use super::phase::{LINKS, Phase};

/// Logarithms of weights are whole multiples of one over this, which keeps them short in a file.
const SCALE: f64 = 16.0;
/// A key with defects weighs at most e to this power as much as a perfect one of its coverage.
const MOST_FAVOUR_FOR_DEFECTS: f64 = 5.0;
const LEAST_MOBILITY: f64 = 1e-4;

/// The scaled logarithm of each bin's weight. Walkers may not enter a bin that has none.
pub(crate) type Weights = Vec<Option<i32>>;

/// A bin's weight is one over the probability of its class with a rarest pattern at most as common,
/// which levels the way down to an empty pattern. Bins that are slow to leave get more time.
pub(super) fn weights(phase: &Phase, fit: &Fit) -> Weights {
    let mut weights = vec![None; phase.bins()];
    for class in 0..phase.classes() {
        let bins = phase.bins_of(class);
        let Some(first) = bins.clone().find(|&bin| fit.bins[bin] > NONE) else { continue };
        let floor = if class % 2 == 0 {
            fit.class(phase, class + 1) - MOST_FAVOUR_FOR_DEFECTS
        } else {
            NONE
        };
        let mut sum = log_sum([floor, fit.bins[first]]);
        for bin in bins {
            sum = log_sum([sum, if bin > first { fit.bins[bin] } else { NONE }]);
            let mobility = fit.mobility[bin];
            let lingering =
                if mobility > 0.0 { -log(mobility + LEAST_MOBILITY) / 2.0 } else { 0.0 };
            weights[bin] = Some(((lingering - sum) * SCALE).round() as i32);
        }
    }
    weights
}

/// Metropolis's rule: a move is made if a random 32-bit number is less than this.
pub(super) fn threshold(weights: &Weights, from: usize, to: usize) -> u64 {
    let (Some(from), Some(to)) = (weights[from], weights[to]) else { return 0 };
    (exp((f64::from(to) - f64::from(from)).min(0.0) / SCALE) * (1u64 << 32) as f64) as u64
}

/// The threshold of every flip, laid out as proposals are.
pub(super) fn thresholds(phase: &Phase, weights: &Weights) -> Vec<u64> {
    let mut thresholds = vec![0; 2 * LINKS * phase.bins()];
    thresholds.iter_mut().step_by(2 * LINKS).for_each(|within_a_bin| *within_a_bin = u64::MAX);
    for (link, low, high) in phase.open_links() {
        thresholds[2 * link] = threshold(weights, low, high);
        thresholds[2 * link + 1] = threshold(weights, high, low);
    }
    thresholds
}
