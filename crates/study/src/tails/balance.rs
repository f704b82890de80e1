//! Finds the distribution of the measure from the flips that walkers proposed.
//!
//! The proposals and the weights make a small Markov chain over values. Its stationary
//! distribution, divided by the weights, is the distribution under the dice.

use libm::{exp, log};

use super::band::Band;

/// The natural logarithm of each value's probability, where the proposals determine it.
pub(super) type LogShares = Vec<Option<f64>>;

/// Only values linked both ways to `anchor` get a share, and their shares add up to 1.
pub(super) fn log_shares(proposals: &Band<f64>, log_weights: &[f64], anchor: usize) -> LogShares {
    let forwards = reachable(proposals, anchor, |from, to| proposals[(from, to)] > 0.0);
    let backwards = reachable(proposals, anchor, |from, to| proposals[(to, from)] > 0.0);
    let linked: Vec<usize> =
        (0..proposals.values()).filter(|&value| forwards[value] && backwards[value]).collect();
    let mut shares = vec![None; proposals.values()];
    if linked.is_empty() {
        return shares;
    }
    // Dropping the moves to other values, as if they were refused, keeps the balance of the rest.
    let mut rates = move_rates(proposals, log_weights);
    rates = rates.map(|from, to, rate| {
        if [from, to].iter().all(|&value| forwards[value] && backwards[value]) { rate } else { 0.0 }
    });
    let visits = stationary(rates, &linked);

    let unscaled = |&value: &usize| log(visits[value]) - log_weights[value];
    let peak = linked.iter().map(unscaled).fold(f64::MIN, f64::max);
    let total = peak + log(linked.iter().map(|value| exp(unscaled(value) - peak)).sum());
    for value in &linked {
        shares[*value] = Some(unscaled(value) - total).filter(|share| share.is_finite());
    }
    shares
}

/// The chance that one step takes a walker from one value to another.
pub(super) fn move_rates(proposals: &Band<f64>, log_weights: &[f64]) -> Band<f64> {
    let steps: Vec<f64> =
        (0..proposals.values()).map(|from| proposals.row(from).iter().sum()).collect();
    proposals.map(|from, to, count| {
        if count > 0.0 { count / steps[from] * acceptance(log_weights, from, to) } else { 0.0 }
    })
}

/// Metropolis's rule.
pub(super) fn acceptance(log_weights: &[f64], from: usize, to: usize) -> f64 {
    let gain = log_weights[to] - log_weights[from];
    if gain < 0.0 { exp(gain) } else { 1.0 }
}

/// The values at which a path of one or more links from `start` can end.
fn reachable(band: &Band<f64>, start: usize, links: impl Fn(usize, usize) -> bool) -> Vec<bool> {
    let (mut reached, mut pending) = (vec![false; band.values()], vec![start]);
    while let Some(from) = pending.pop() {
        for to in band.near(from) {
            if !reached[to] && links(from, to) {
                reached[to] = true;
                pending.push(to);
            }
        }
    }
    reached
}

/// The elimination of Grassmann, Taksar and Heyman. It never subtracts, so that it loses no
/// digits however small a rate is. `states` is ascending, and the result is not scaled.
fn stationary(mut rates: Band<f64>, states: &[usize]) -> Vec<f64> {
    let below = |rates: &Band<f64>, state: usize| *rates.near(state).start()..state;
    for &state in states[1..].iter().rev() {
        let leaving: f64 = below(&rates, state).map(|to| rates[(state, to)]).sum();
        for from in below(&rates, state) {
            let through = rates[(from, state)] / leaving;
            rates[(from, state)] = through;
            for to in below(&rates, state) {
                rates[(from, to)] += through * rates[(state, to)];
            }
        }
    }
    let mut visits = vec![0.0; rates.values()];
    visits[states[0]] = 1.0;
    for &state in &states[1..] {
        visits[state] = below(&rates, state).map(|from| visits[from] * rates[(from, state)]).sum();
    }
    visits
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The exact proposals of flipping one of `coins` coins, by the number of heads.
    fn coin_flips(coins: usize) -> Band<f64> {
        Band::<f64>::new(coins + 1, 2).map(|from, to, _| match to as isize - from as isize {
            1 => (coins - from) as f64,
            -1 => from as f64,
            _ => 0.0,
        })
    }

    #[test]
    fn exact_proposals_give_the_exact_distribution_whatever_the_weights() {
        let tilted: Vec<f64> = (0..=600).map(|heads| (heads as f64 - 300.0).abs()).collect();
        for log_weights in [vec![0.0; 601], tilted] {
            let shares = log_shares(&coin_flips(600), &log_weights, 300);
            for (heads, ways) in [(0, 1.0), (1, 600.0), (598, 179_700.0), (600, 1.0)] {
                let exact = log(ways) - 600.0 * log(2.0);
                assert!((shares[heads].unwrap() - exact).abs() < 1e-9, "{heads} heads");
            }
        }
    }

    #[test]
    fn a_value_with_no_way_back_gets_no_share() {
        let mut proposals = coin_flips(4);
        proposals[(4, 3)] = 0.0;
        let shares = log_shares(&proposals, &[0.0; 5], 2);
        assert_eq!(shares[4], None);
        assert!((shares[0].unwrap() - log(1.0 / 15.0)).abs() < 1e-12);
        assert_eq!(log_shares(&proposals, &[0.0; 5], 4), [None; 5]);
    }
}
