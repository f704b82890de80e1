//! Finds the probabilities of a phase's bins from the flips that its walkers proposed.
//!
//! A flip is its own reverse, so the rates of proposals up and down a link give the ratio of its
//! two bins' probabilities. The fit is that of least squares, with each link weighted by one over
//! its variance. The stationary law of the chain, which a plain walk uses, would let a link that was
//! taken one way only throw all the bins beyond it out by decades.

use libm::{exp, log};

use super::phase::{LINKS, Phase};

/// The logarithm of a probability of which nothing is known.
pub(super) const NONE: f64 = f64::NEG_INFINITY;
/// A bin that no walker has been in is taken to lead back once in this many flips.
const GUESSED_FLIPS_TO_RETURN: f64 = 50.0;
/// So little that a guess counts only where nothing is measured.
const WEIGHT_OF_A_GUESS: f64 = 1e-4;

/// Which links a fit uses.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Links {
    /// Those that were proposed both ways.
    Measured,
    /// Also those proposed one way, so that no bin that a flip led to is lost.
    Guessed,
}

/// The proposals of one walker or of many.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Proposals<T> {
    /// The steps taken from each bin.
    pub(crate) steps: Vec<T>,
    /// The flips proposed up and down each link that is open.
    pub(crate) flips: Vec<T>,
}

impl<T: Copy + Default> Proposals<T> {
    pub(super) fn none(phase: &Phase) -> Self {
        let zeros = |count| vec![T::default(); count];
        Self { steps: zeros(phase.bins()), flips: zeros(2 * LINKS * phase.bins()) }
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = T> {
        self.steps.iter().chain(&self.flips).copied()
    }

    pub(super) fn cells_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.steps.iter_mut().chain(&mut self.flips)
    }
}

impl Proposals<f64> {
    pub(super) fn add(&mut self, counts: &Proposals<u64>, times: f64) {
        self.cells_mut().zip(counts.cells()).for_each(|(sum, count)| *sum += times * count as f64);
    }
}

pub(super) struct Fit {
    /// The logarithm of each bin's probability, over that of all the perfect keys that are walked.
    /// It is [`NONE`] for a bin with no path to home.
    pub(super) bins: Vec<f64>,
    /// Roughly, the share of each bin's steps that would leave it if all bins were as likely.
    pub(super) mobility: Vec<f64>,
}

impl Fit {
    pub(super) fn of(
        phase: &Phase,
        Proposals { steps, flips }: &Proposals<f64>,
        links: Links,
    ) -> Self {
        let mut mobility = vec![0.0; phase.bins()];
        // Each link's weight, and the rise that it asks for times that weight.
        let mut network = vec![(0.0, 0.0); LINKS * phase.bins()];
        for (link, low, high) in phase.open_links() {
            let (up, down) = (flips[2 * link], flips[2 * link + 1]);
            let weight = if up > 0.0 && down > 0.0 {
                let weight = up * down / (up + down);
                [low, high].into_iter().for_each(|bin| mobility[bin] += weight / steps[bin]);
                weight
            } else if links == Links::Guessed && up + down > 0.0 {
                WEIGHT_OF_A_GUESS * (up + down).min(1.0)
            } else {
                continue;
            };
            // With half a flip more, the logarithm of a count has next to no bias.
            let rate = |flips: f64, bin: usize| {
                (flips + 0.5) / (steps[bin] + GUESSED_FLIPS_TO_RETURN / 2.0)
            };
            network[link] = (weight, weight * log(rate(up, low) / rate(down, high)));
        }
        let levels = solve(phase, network);
        let home = phase.bins_of(2 * phase.home + 1).max_by(|&a, &b| steps[a].total_cmp(&steps[b]));
        let root = home.map(|bin| levels[bin].1);
        let linked =
            |&(level, other): &(f64, usize)| if Some(other) == root { level } else { NONE };
        let mut bins: Vec<f64> = levels.iter().map(linked).collect();
        let perfect = log_sum(bins.iter().copied().skip(1).step_by(2));
        bins.iter_mut().for_each(|bin| *bin -= perfect);
        Self { bins, mobility }
    }

    pub(super) fn class(&self, phase: &Phase, class: usize) -> f64 {
        log_sum(phase.bins_of(class).map(|bin| self.bins[bin]))
    }

    pub(super) fn coverage(&self, phase: &Phase, coverage: usize) -> f64 {
        log_sum([0, 1].map(|kind| self.class(phase, 2 * coverage + kind)))
    }

    /// By coverage, on the scale of the bins: the most that there could be of the keys that are one
    /// flip from the fitted bins, and in none of them. At least one flip leads back from each.
    pub(super) fn most_unseen(&self, phase: &Phase, proposals: &Proposals<f64>) -> Vec<f64> {
        let mut unseen = vec![NONE; phase.coverages().end];
        for (link, low, high) in phase.open_links() {
            for (place, from, to) in [(2 * link, low, high), (2 * link + 1, high, low)] {
                if self.bins[from] > NONE && self.bins[to] == NONE {
                    let ways = proposals.flips[place] / proposals.steps[from]
                        * phase.order.digits() as f64;
                    let sum = &mut unseen[phase.coverage(to)];
                    *sum = log_sum([*sum, self.bins[from] + log(ways)]);
                }
            }
        }
        unseen
    }
}

/// The level of each bin that fits the network best, over that of the highest bin that it is linked
/// to, which is given too. Bins are taken out from the lowest up, each replaced by links among its
/// neighbours. Those are links that a flip could make, so the network never grows.
fn solve(phase: &Phase, mut network: Vec<(f64, f64)>) -> Vec<(f64, usize)> {
    // The higher bins that one is linked to, each with the link's weight and rise.
    let star = |network: &[(f64, f64)], bin: usize| -> Vec<(usize, f64, f64)> {
        let used = (LINKS * bin..LINKS * (bin + 1)).filter(|&link| network[link].0 > 0.0);
        let arm = |link: usize| {
            Some((phase.ends(link)?.1, network[link].0, network[link].1 / network[link].0))
        };
        used.filter_map(arm).collect()
    };
    let mut stars = Vec::new();
    for bin in 0..phase.bins() {
        let star = star(&network, bin);
        let total: f64 = star.iter().map(|arm| arm.1).sum();
        for (at, &(low, one, to_low)) in star.iter().enumerate() {
            for &(high, other, to_high) in &star[at + 1..] {
                let link = Phase::link(low, high, phase.coverage(high) - phase.coverage(low));
                let weight = one * (other / total);
                network[link].0 += weight;
                network[link].1 += weight * (to_high - to_low);
            }
        }
        stars.push((star, total));
    }
    let mut levels = vec![(0.0, 0); phase.bins()];
    for (bin, (star, total)) in stars.iter().enumerate().rev() {
        let level =
            star.iter().map(|&(high, weight, rise)| weight / total * (levels[high].0 - rise));
        levels[bin] = (level.sum(), star.first().map_or(bin, |arm| levels[arm.0].1));
    }
    levels
}

/// The logarithm of a sum, from those of its terms.
pub(super) fn log_sum(logs: impl IntoIterator<Item = f64>) -> f64 {
    logs.into_iter().fold(NONE, |sum, term| {
        let (low, high) = (sum.min(term), sum.max(term));
        if low == NONE { high } else { high + libm::log1p(exp(low - high)) }
    })
}
