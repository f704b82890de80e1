//! What a walk says about each value.

use std::f64::consts::LN_10;

use crate::balance::{LogShares, log_shares};
use crate::band::Band;
use crate::spread::jackknife_se;
use crate::walk::{Learning, Walk};

/// What a walk found out about one value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Status {
    /// Walkers came to the value and went back, and the walk has converged.
    #[non_exhaustive]
    Estimated {
        /// The logarithm to base 10 of the value's probability.
        log10_probability: f64,
        /// The standard error of that logarithm. There is none if it hangs on one repeat.
        se: Option<f64>,
    },
    /// Walkers came to the value, but the walk has not converged, so its numbers may be far out.
    #[non_exhaustive]
    Unconverged {
        /// A rough logarithm of the value's probability. There is none if no walker went back.
        log10_probability: Option<f64>,
        /// The spread of the repeats, which may be far less than the error.
        se: Option<f64>,
    },
    /// A formula gives the probability.
    #[non_exhaustive]
    Exact {
        /// The probability's logarithm to base 10.
        log10_probability: f64,
    },
    /// An exact count of some of the keys that have the value. Others may have it too.
    #[non_exhaustive]
    LowerBound {
        /// The logarithm to base 10 of the probability of the keys that were counted.
        log10_probability: f64,
    },
    /// No walker came to the value. It may be impossible, or only hard to reach.
    NotReached,
    /// Provably, no key has the value.
    Impossible,
}

impl Status {
    /// The name in `tails.csv`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Estimated { .. } => "estimated",
            Self::Unconverged { .. } => "unconverged",
            Self::Exact { .. } => "exact",
            Self::LowerBound { .. } => "lower_bound",
            Self::NotReached => "not_reached",
            Self::Impossible => "impossible",
        }
    }

    /// The logarithm to base 10 of the probability or of its bound, if there is one.
    pub fn log10_probability(self) -> Option<f64> {
        match self {
            Self::Estimated { log10_probability, .. }
            | Self::Exact { log10_probability }
            | Self::LowerBound { log10_probability } => Some(log10_probability),
            Self::Unconverged { log10_probability, .. } => log10_probability,
            Self::NotReached | Self::Impossible => None,
        }
    }

    /// The standard error of that logarithm, if there is one.
    pub fn se(self) -> Option<f64> {
        match self {
            Self::Estimated { se, .. } | Self::Unconverged { se, .. } => se,
            Self::Exact { .. } => Some(0.0),
            Self::LowerBound { .. } | Self::NotReached | Self::Impossible => None,
        }
    }
}

/// Every repeat's proposals, added up.
pub(crate) fn pooled(walk: &Walk) -> Band<u64> {
    let mut pooled = walk.target.band();
    for counts in &walk.sampling.proposals {
        pooled.combine(counts, |sum, count| sum + count);
    }
    pooled
}

/// What the frozen stage says of every value of the measure, from all the repeats together.
pub(crate) fn statuses(walk: &Walk) -> Vec<Status> {
    let Walk { target, learning: Learning { log_weights, .. }, sampling } = walk;
    let pooled = pooled(walk);
    let shares_of = |counts: &Band<u64>| {
        log_shares(&counts.map(|count| count as f64), target.rule(log_weights), target.typical)
    };
    let without = |left_out: &Band<u64>| {
        let mut rest = pooled.clone();
        rest.combine(left_out, |sum, count| sum - count);
        shares_of(&rest)
    };
    let replicas: Vec<LogShares> = sampling.proposals.iter().map(without).collect();
    let estimate = |(value, share): (usize, Option<f64>)| {
        let se = jackknife_se(replicas.iter().map(|shares| shares[value])).map(|se| se / LN_10);
        match share {
            Some(share) => Status::Estimated { log10_probability: share / LN_10, se },
            None if target.is_impossible(value) => Status::Impossible,
            None => Status::NotReached,
        }
    };
    shares_of(&pooled).into_iter().enumerate().map(estimate).collect()
}

/// Marks what an unconverged walk found as such. Where the frozen stage has no estimate, as when
/// its walkers were trapped, the counts of the learning stage may fill the gap.
pub(crate) fn mark_unconverged(walk: &Walk, statuses: &mut [Status]) {
    let Walk { target, learning, .. } = walk;
    let mut all = learning.proposals.clone();
    all.combine(&pooled(walk), |sum, count| sum + count as f64);
    let rough = log_shares(&all, target.rule(&learning.log_weights), target.typical);
    for (value, status) in statuses.iter_mut().enumerate() {
        let was_visited = all.row(value).iter().any(|&count| count > 0.0);
        if was_visited && !matches!(status, Status::Exact { .. }) {
            let log10_probability =
                status.log10_probability().or(rough[value].map(|share| share / LN_10));
            *status = Status::Unconverged { log10_probability, se: status.se() };
        }
    }
}
