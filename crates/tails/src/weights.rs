//! Chooses the weights that carry walkers from one end of the range to the other soonest.

use libm::{exp, log};

use crate::balance::log_shares;
use crate::band::Band;
use crate::target::Target;

/// A floor for a value that has been left too seldom for its diffusivity to be known.
const LEAST_DIFFUSIVITY: f64 = 1e-12;

/// The logarithm of a weight for each value, from proposals counted under `earlier` weights.
///
/// Outside the ends, and past the values seen so far, the weight stays level. There a walker moves
/// as under the dice, so it needs no wall to turn it back and no guess to lead it on.
pub(crate) fn improved(target: &Target, proposals: &Band<f64>, earlier: &[f64]) -> Vec<f64> {
    let shares = log_shares(proposals, target.rule(earlier), target.typical);
    let known: Vec<(usize, f64)> =
        shares.iter().enumerate().filter_map(|(value, &share)| Some((value, share?))).collect();
    // An end may be a value that no key has, so go on to the first known value past it.
    let first = known.iter().rposition(|&(value, _)| value <= target.ends.0).unwrap_or(0);
    let last = known.iter().position(|&(value, _)| value >= target.ends.1);
    let shaped = &known[first..last.map_or(known.len(), |last| last + 1)];
    if shaped.len() < 2 {
        return earlier.to_vec();
    }
    let flat = levelled(target, shaped.iter().map(|&(value, share)| (value, -share)));

    // Walkers should linger where they move slowly: in proportion to 1/sqrt(diffusivity).
    let rates = target.rule(&flat).move_rates(proposals);
    let lingering = |value: usize| {
        let spread = |to: usize| rates[(value, to)] * value.abs_diff(to).pow(2) as f64;
        -0.5 * log(rates.near(value).map(spread).sum::<f64>().max(LEAST_DIFFUSIVITY))
    };

    // The values whose keys may be kept get at least as much time as all the others.
    let time = |is_kept: bool| -> f64 {
        let values = shaped.iter().filter(|&&(value, _)| target.may_keep(value) == is_kept);
        values.map(|&(value, _)| exp(lingering(value))).sum()
    };
    let favour = log((time(false) / time(true)).max(1.0));
    let weight = |&(value, share): &(usize, f64)| {
        (value, lingering(value) - share + if target.may_keep(value) { favour } else { 0.0 })
    };
    levelled(target, shaped.iter().map(weight))
}

/// A weight for every value. One that `given` lacks gets that of the next given value on the way
/// to the typical one.
fn levelled(target: &Target, given: impl Iterator<Item = (usize, f64)>) -> Vec<f64> {
    let mut weights = vec![None; target.values()];
    given.for_each(|(value, weight)| weights[value] = Some(weight));
    let mut logs = vec![0.0; target.values()];
    for value in target.typical..target.values() {
        logs[value] = weights[value].unwrap_or_else(|| logs[value.saturating_sub(1)]);
    }
    for value in (0..target.typical).rev() {
        logs[value] = weights[value].unwrap_or(logs[value + 1]);
    }
    logs
}
