//! Finds the distribution of the measure from the flips that walkers proposed.
//!
//! The proposals and the weights make a small Markov chain over values. Its stationary
//! distribution, divided by the weights, is the distribution under the dice.

use libm::{exp, log};

use crate::band::Band;

/// The natural logarithm of each value's probability, where the proposals determine it.
pub(crate) type LogShares = Vec<Option<f64>>;

/// Metropolis's rule for a walk in which a key's chance is its chance under the dice, times the
/// weight of its value.
#[derive(Clone, Copy)]
pub(crate) struct Rule<'a> {
    pub(crate) log_weights: &'a [f64],
    /// Of a digit's being 1.
    pub(crate) log_odds: f64,
}

impl Rule<'_> {
    /// The chance of taking a flip that changes `digit`, which is 0 or 1.
    pub(crate) fn acceptance(self, from: usize, to: usize, digit: usize) -> f64 {
        let of_dice = if digit == 0 { self.log_odds } else { -self.log_odds };
        let gain = self.log_weights[to] - self.log_weights[from] + of_dice;
        if gain < 0.0 { exp(gain) } else { 1.0 }
    }

    /// The chance that one step takes a walker from one value to another.
    pub(crate) fn move_rates(self, proposals: &Band<f64>) -> Band<f64> {
        let steps: Vec<f64> =
            (0..proposals.values()).map(|from| proposals.row(from).iter().sum()).collect();
        proposals.of_one_kind().filled(|from, to, _| {
            let made =
                proposals.by_kind(from, to).iter().enumerate().filter(|(_, count)| **count > 0.0);
            made.map(|(digit, count)| count / steps[from] * self.acceptance(from, to, digit)).sum()
        })
    }
}

/// Only values linked both ways to `anchor` get a share, and their shares add up to 1.
pub(crate) fn log_shares(proposals: &Band<f64>, rule: Rule, anchor: usize) -> LogShares {
    let rates = rule.move_rates(proposals);
    let forwards = reachable(&rates, anchor, |from, to| rates[(from, to)] > 0.0);
    let backwards = reachable(&rates, anchor, |from, to| rates[(to, from)] > 0.0);
    let is_linked = |value: usize| forwards[value] && backwards[value];
    let linked: Vec<usize> = (0..rates.values()).filter(|&value| is_linked(value)).collect();
    let mut shares = vec![None; proposals.values()];
    if linked.is_empty() {
        return shares;
    }
    // Dropping the moves to other values, as if they were refused, keeps the balance of the rest.
    let kept = |from, to, _| if is_linked(from) && is_linked(to) { rates[(from, to)] } else { 0.0 };
    let visits = stationary(rates.of_one_kind().filled(kept), &linked);

    let unscaled = |&value: &usize| log(visits[value]) - rule.log_weights[value];
    let peak = linked.iter().map(unscaled).fold(f64::MIN, f64::max);
    let total = peak + log(linked.iter().map(|value| exp(unscaled(value) - peak)).sum());
    for value in &linked {
        shares[*value] = Some(unscaled(value) - total).filter(|share| share.is_finite());
    }
    shares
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

    /// The exact proposals of turning over one of `coins` coins, by the number of heads.
    fn coin_flips(coins: usize) -> Band<f64> {
        Band::new(coins + 1, 2, 2).filled(|from, to, digit| {
            match (to as isize - from as isize, digit) {
                (1, 0) => (coins - from) as f64,
                (-1, 1) => from as f64,
                _ => 0.0,
            }
        })
    }

    #[test]
    fn exact_proposals_give_the_exact_distribution_whatever_the_weights() {
        let tilted: Vec<f64> = (0..=600).map(|heads| (heads as f64 - 300.0).abs()).collect();
        for (log_weights, p) in [(&vec![0.0; 601], 0.5), (&tilted, 0.5), (&tilted, 0.6)] {
            let rule = Rule { log_weights, log_odds: log(p / (1.0 - p)) };
            let shares = log_shares(&coin_flips(600), rule, 300);
            for (heads, ways) in [(0, 1.0), (1, 600.0), (598, 179_700.0), (600, 1.0)] {
                let exact = log(ways) + heads as f64 * log(p) + (600 - heads) as f64 * log(1.0 - p);
                assert!((shares[heads].unwrap() - exact).abs() < 1e-9, "{heads} heads, p = {p}");
            }
        }
    }

    #[test]
    fn a_value_with_no_way_back_gets_no_share() {
        let (mut proposals, rule) = (coin_flips(4), Rule { log_weights: &[0.0; 5], log_odds: 0.0 });
        proposals.row_mut(4).fill(0.0);
        let shares = log_shares(&proposals, rule, 2);
        assert_eq!(shares[4], None);
        assert!((shares[0].unwrap() - log(1.0 / 15.0)).abs() < 1e-12);
        assert_eq!(log_shares(&proposals, rule, 4), [None; 5]);
    }
}
