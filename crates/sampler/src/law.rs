//! The counts at one point, in one form whether a sample or either kind of census gave them.

use std::borrow::Cow;

use starmaze_core::{Coins, Family, Filter, FlipShare, IndexRange, Measure, Probability, Tally};

use crate::census::CoverageCensus;
use crate::point::Point;
use crate::stats::{Moments, Summary, clopper_pearson, exact_mean, exact_sd, is_fixed, quantiles};
use crate::study::Study;

/// The counts at one point. Tables, tests and figures are all made from these.
#[derive(Clone)]
pub struct Law<'a> {
    /// The keys that were counted.
    pub family: Family,
    /// Their counts.
    pub counts: Counts<'a>,
}

/// Where a law's counts come from.
#[derive(Clone)]
pub enum Counts<'a> {
    /// The tally is the point's, unless another has been pooled with it.
    #[allow(missing_docs)]
    Tally { study: &'a Study, point: &'a Point, tally: Cow<'a, Tally> },
    /// Every key, by its coverage.
    Coverage(Vec<(u32, u128)>),
}

/// A share of the keys, and the ends of its 95% interval. In a census both ends are the share.
pub type Share = [f64; 3];

impl<'a> Law<'a> {
    /// One for each order.
    pub fn of_census(census: &CoverageCensus) -> Vec<Self> {
        let law = |order| Self {
            family: Family::Coins(Coins::new(order, Probability::FAIR)),
            counts: Counts::Coverage(census.counts(order).collect()),
        };
        census.orders().map(law).collect()
    }

    /// One for each point.
    pub fn of_study(study: &'a Study) -> Vec<Self> {
        let law = |point: &'a Point| Self {
            family: point.family().clone(),
            counts: Counts::Tally { study, point, tally: Cow::Borrowed(point.tally()) },
        };
        study.points().iter().map(law).collect()
    }

    /// What was measured.
    pub fn measures(&self) -> Vec<Measure> {
        match &self.counts {
            Counts::Tally { study, .. } => study.measures().iter().collect(),
            Counts::Coverage(_) => vec![Measure::Coverage],
        }
    }

    /// The seed and the indices of a sample. A census has none, and is exact.
    pub fn drawn(&self) -> Option<(u64, Vec<IndexRange>)> {
        let Counts::Tally { study, point, .. } = &self.counts else { return None };
        Some((study.seed()?, point.ranges().collect()))
    }

    /// What a key had to pass to be counted, if anything.
    pub fn condition(&self) -> Option<&'a Filter> {
        let Counts::Tally { study, .. } = self.counts else { return None };
        study.condition()
    }

    /// Those of its study's shares of flips that give this point's count.
    pub fn flip_shares(&self) -> Vec<FlipShare> {
        let (Counts::Tally { study, .. }, Family::Flips(flips)) = (&self.counts, &self.family)
        else {
            return Vec::new();
        };
        let shares = study.design().flip_shares.iter().copied();
        shares
            .filter(|&it| flips.scope().flips_in(it, self.family.order()) == flips.count())
            .collect()
    }

    /// The mean that theory gives. It knows nothing of the keys that pass a condition.
    pub fn exact_mean(&self, measure: Measure) -> Option<f64> {
        self.condition().is_none().then(|| exact_mean(measure, &self.family))?
    }

    /// The same for the standard deviation.
    pub fn exact_sd(&self, measure: Measure) -> Option<f64> {
        self.condition().is_none().then(|| exact_sd(measure, &self.family))?
    }

    /// Whether it is certain that every key that counts has one value.
    pub fn never_varies(&self, measure: Measure) -> bool {
        is_fixed(measure, &self.family, self.condition())
    }

    /// If not, the counts are exact.
    pub fn is_sample(&self) -> bool {
        matches!(&self.counts, Counts::Tally { study, .. } if study.seed().is_some())
    }

    /// Each value that occurred, rising, with its keys.
    pub fn histogram(&self, measure: Measure) -> Vec<(u32, u128)> {
        match &self.counts {
            Counts::Tally { tally, .. } => tally
                .histogram(measure)
                .into_iter()
                .map(|(value, keys)| (value, keys.into()))
                .collect(),
            Counts::Coverage(counts) if measure == Measure::Coverage => counts.clone(),
            Counts::Coverage(_) => Vec::new(),
        }
    }

    /// The number of keys that were counted. It is 0 if none passed the condition.
    pub fn keys(&self) -> u128 {
        match &self.counts {
            Counts::Tally { tally, .. } => tally.keys().into(),
            Counts::Coverage(counts) => counts.iter().map(|&(_, keys)| keys).sum(),
        }
    }

    /// There are none of a measure that was not taken.
    pub fn moments(&self, measure: Measure) -> Option<Moments> {
        Moments::of(self.histogram(measure).into_iter(), self.is_sample())
    }

    /// The centre and spread of a measure. Its `keys` stops at the most that 64 bits hold.
    pub fn summary(&self, measure: Measure) -> Option<Summary> {
        match &self.counts {
            Counts::Tally { tally, .. } if self.is_sample() => Summary::of_family(
                &tally.histogram(measure),
                measure,
                &self.family,
                self.condition(),
            ),
            Counts::Tally { tally, .. } => Summary::of_population(&tally.histogram(measure)),
            Counts::Coverage(counts) => {
                let Moments { mean, sd, .. } = self.moments(measure)?;
                Some(Summary {
                    keys: self.keys().try_into().unwrap_or(u64::MAX),
                    mean,
                    sd: sd.map(|sd| sd.value),
                    se: Some(0.0),
                    min: counts.first()?.0,
                    max: counts.last()?.0,
                    quantiles: quantiles(counts.iter().copied(), self.keys()),
                })
            }
        }
    }

    /// The mean, and its standard error if it has one. That of a census is 0.
    pub fn mean(&self, measure: Measure) -> Option<(f64, Option<f64>)> {
        self.summary(measure).map(|summary| (summary.mean, summary.se))
    }

    /// The share that `count` is of `keys`, which are all the law's.
    pub fn share(&self, count: u128, keys: u128) -> Share {
        let fraction = count as f64 / keys as f64;
        let interval = self.is_sample().then(|| clopper_pearson(count as u64, keys as u64));
        let (low, high) = interval.unwrap_or((fraction, fraction));
        [fraction, low, high]
    }
}
