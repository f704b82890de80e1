//! What the frozen phase says about each value.

use std::f64::consts::LN_10;

use super::balance::{LogShares, log_shares};
use super::band::Band;
use super::target::REPEATS;
use super::walk::{Learning, Walk};

/// What a walk found out about one value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// Walkers came to the value and went back.
    #[non_exhaustive]
    Estimated {
        /// The logarithm to base 10 of the value's probability.
        log10_probability: f64,
        /// The standard error of that logarithm. There is none if it hangs on one repeat.
        se: Option<f64>,
    },
    /// No walker did. The value may be impossible, or only hard to reach.
    NotReached,
    /// It is proved that no key has the value.
    Impossible,
}

impl Status {
    /// The name in `tails.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Estimated { .. } => "estimated",
            Self::NotReached => "not_reached",
            Self::Impossible => "impossible",
        }
    }

    /// The logarithm to base 10 of the probability, if it is estimated.
    pub fn log10_probability(self) -> Option<f64> {
        let Self::Estimated { log10_probability, .. } = self else { return None };
        Some(log10_probability)
    }

    /// The standard error of that logarithm, if there is one.
    pub fn se(self) -> Option<f64> {
        let Self::Estimated { se, .. } = self else { return None };
        se
    }
}

/// Every repeat's proposals, added up.
pub(super) fn pooled(walk: &Walk) -> Band<u64> {
    let mut pooled = walk.target.band();
    for counts in &walk.sampling.proposals {
        pooled.combine(counts, |sum, count| sum + count);
    }
    pooled
}

/// The status of every value of the measure. An estimate comes from all the repeats together. Its
/// error is the jackknife's: the spread of the estimates that leave out one repeat each.
pub(super) fn statuses(walk: &Walk) -> Vec<Status> {
    let Walk { target, learning: Learning { log_weights, .. }, sampling } = walk;
    let pooled = pooled(walk);
    let shares_of = |counts: &Band<u64>| {
        log_shares(&counts.map(|_, _, count| count as f64), log_weights, target.typical)
    };
    let without = |left_out: &Band<u64>| {
        let mut rest = pooled.clone();
        rest.combine(left_out, |sum, count| sum - count);
        shares_of(&rest)
    };
    let replicas: Vec<LogShares> = sampling.proposals.iter().map(without).collect();
    let estimate = |(value, share): (usize, Option<f64>)| {
        let shares: Option<Vec<f64>> = replicas.iter().map(|shares| shares[value]).collect();
        let se = shares.map(|shares| ((REPEATS - 1) as f64 * moments(&shares).1).sqrt() / LN_10);
        match share {
            Some(share) => Status::Estimated { log10_probability: share / LN_10, se },
            None if target.is_impossible(value) => Status::Impossible,
            None => Status::NotReached,
        }
    };
    shares_of(&pooled).into_iter().enumerate().map(estimate).collect()
}

/// The mean, and the mean square distance from it.
pub(super) fn moments(numbers: &[f64]) -> (f64, f64) {
    let count = numbers.len() as f64;
    let mean = numbers.iter().sum::<f64>() / count;
    (mean, numbers.iter().map(|x| (x - mean) * (x - mean)).sum::<f64>() / count)
}
