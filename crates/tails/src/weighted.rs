//! The mean of a quantity over keys of unequal weights, and how far it can be trusted.
//!
//! No statistic of the keys at hand can show that a heavier kind was missed. But the walk knows the
//! most that any key could weigh, so the sample is measured in keys of that weight.

use crate::spread::jackknife_se;
use crate::target::REPEATS;

/// With fewer, two standard errors hold the truth less than 9 times in 10.
pub(crate) const LEAST_HEAVIEST_KEYS: f64 = 20.0;
/// The least for the keys that lack the commonest quantity, which alone give the mean a spread.
const LEAST_ODD_KEYS: f64 = 10.0;

#[derive(Clone, Copy)]
pub(crate) struct Term {
    pub(crate) walker: usize,
    pub(crate) log_weight: f64,
    pub(crate) quantity: f64,
}

pub(crate) struct WeightedSample {
    terms: Vec<Term>,
    /// For each term, as a multiple of the greatest among them.
    weights: Vec<f64>,
    /// The greatest weight, as a share of the most that a key could weigh.
    scale: f64,
}

impl WeightedSample {
    /// No key could have a weight above `log_heaviest`.
    pub(crate) fn new(terms: Vec<Term>, log_heaviest: f64) -> Self {
        let greatest = terms.iter().map(|term| term.log_weight).fold(f64::MIN, f64::max);
        let weights = terms.iter().map(|term| libm::exp(term.log_weight - greatest)).collect();
        Self { terms, weights, scale: libm::exp(greatest - log_heaviest) }
    }

    pub(crate) fn len(&self) -> usize {
        self.terms.len()
    }

    /// Each term's share of the weight.
    pub(crate) fn shares(&self) -> Vec<f64> {
        let total = self.sum(|_| 1.0);
        self.weights.iter().map(|weight| weight / total).collect()
    }

    /// How many of the heaviest possible keys would weigh as much as the sample.
    pub(crate) fn heaviest_keys(&self) -> f64 {
        self.scale * self.sum(|_| 1.0)
    }

    pub(crate) fn is_enough(&self) -> bool {
        self.heaviest_keys() >= LEAST_HEAVIEST_KEYS && self.jackknife_se().is_some()
    }

    pub(crate) fn mean(&self) -> Option<f64> {
        self.mean_without(None)
    }

    /// There is none if one walker has every key.
    pub(crate) fn jackknife_se(&self) -> Option<f64> {
        jackknife_se((0..REPEATS).map(|walker| self.mean_without(Some(walker))))
    }

    /// The jackknife has only the walkers to go by, so it is noisy. It is kept from falling below the
    /// error of independent keys, and widened as Student's t would widen two errors.
    pub(crate) fn se_by_spread(&self) -> Option<f64> {
        let (mean, shares) = (self.mean()?, self.shares());
        let (mut of_independent, mut of_walkers) = (0.0, [0.0; REPEATS]);
        for (term, share) in self.terms.iter().zip(shares) {
            let pull = share * (term.quantity - mean);
            of_independent += pull * pull;
            of_walkers[term.walker] += share;
        }
        let walkers = 1.0 / of_walkers.iter().map(|share| share * share).sum::<f64>();
        Some(
            self.jackknife_se()?.max(of_independent.sqrt())
                * (1.0 + 1.25 / (walkers - 1.0).max(1.0)),
        )
    }

    /// The error by spread, unless nearly all the weight lies on one quantity. Two errors then reach
    /// the top of the 95% interval for the odd keys. If none was seen they may lie anywhere in `bounds`.
    pub(crate) fn se(&self, bounds: Option<(f64, f64)>) -> Option<f64> {
        let (se, usual) = (self.se_by_spread()?, self.median()?);
        let odd_weight = self.sum(|term| f64::from(term.quantity != usual));
        let odd_keys = self.scale * odd_weight;
        if odd_keys >= LEAST_ODD_KEYS {
            return Some(se);
        }
        let reach = match odd_weight {
            0.0 => bounds.map(|(least, most)| (usual - least).max(most - usual))?,
            _ => (self.sum(|term| (term.quantity - usual) * (term.quantity - usual)) / odd_weight)
                .sqrt(),
        };
        // The top of a Poisson count k's interval lies near (1 + sqrt(k + 1))².
        let unseen = 2.0 + 2.0 * (odd_keys + 1.0).sqrt();
        Some(se.max(reach * unseen / self.heaviest_keys() / 2.0))
    }

    /// A quantity that has most of the weight is also the median.
    fn median(&self) -> Option<f64> {
        let mut rising: Vec<_> =
            self.terms.iter().map(|term| term.quantity).zip(self.shares()).collect();
        rising.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut below = 0.0;
        let median = rising.into_iter().find(|(_, share)| {
            below += share;
            below >= 0.5
        });
        median.map(|(quantity, _)| quantity)
    }

    fn mean_without(&self, walker: Option<usize>) -> Option<f64> {
        let counts = |term: &Term| f64::from(Some(term.walker) != walker);
        let weight = self.sum(counts);
        (weight > 0.0).then(|| self.sum(|term| counts(term) * term.quantity) / weight)
    }

    fn sum(&self, of: impl Fn(&Term) -> f64) -> f64 {
        self.terms
            .iter()
            .zip(&self.weights)
            .fold(0.0, |sum, (term, weight)| sum + weight * of(term))
    }
}
