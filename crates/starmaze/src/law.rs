//! The counts at one point, in one form whether a sample or either kind of census gave them.

use std::borrow::Cow;

use starmaze_core::{Coins, Family, IndexRange, Measure, Probability, Tally};
use starmaze_study::{Moments, Point, Study, Summary};

use crate::finished::Finished;

#[derive(Clone)]
pub(crate) struct Law<'a> {
    pub(crate) family: Family,
    pub(crate) counts: Counts<'a>,
}

#[derive(Clone)]
pub(crate) enum Counts<'a> {
    /// The tally is the point's, unless another has been pooled with it.
    Tally { study: &'a Study, point: &'a Point, tally: Cow<'a, Tally> },
    /// Every key, by its coverage.
    Coverage(Vec<(u32, u128)>),
}

impl<'a> Law<'a> {
    /// A walk has none.
    pub(crate) fn all_of(finished: &'a Finished) -> Vec<Self> {
        match finished {
            Finished::Counts(study) => Self::of_study(study),
            Finished::Coverage(census) => {
                let law = |order| Self {
                    family: Family::Coins(Coins::new(order, Probability::FAIR)),
                    counts: Counts::Coverage(census.counts(order).collect()),
                };
                census.orders().map(law).collect()
            }
            Finished::Walk(_) => Vec::new(),
        }
    }

    pub(crate) fn of_study(study: &'a Study) -> Vec<Self> {
        let law = |point: &'a Point| Self {
            family: point.family().clone(),
            counts: Counts::Tally { study, point, tally: Cow::Borrowed(point.tally()) },
        };
        study.points().iter().map(law).collect()
    }

    pub(crate) fn measures(&self) -> Vec<Measure> {
        match &self.counts {
            Counts::Tally { study, .. } => study.measures().iter().collect(),
            Counts::Coverage(_) => vec![Measure::Coverage],
        }
    }

    /// The seed and the indices of a sample. A census has none, and is exact.
    pub(crate) fn drawn(&self) -> Option<(u64, Vec<IndexRange>)> {
        let Counts::Tally { study, point, .. } = &self.counts else { return None };
        Some((study.seed()?, point.ranges().collect()))
    }

    pub(crate) fn is_sample(&self) -> bool {
        matches!(&self.counts, Counts::Tally { study, .. } if study.seed().is_some())
    }

    /// Each value that occurred, rising, with its keys.
    pub(crate) fn histogram(&self, measure: Measure) -> Vec<(u32, u128)> {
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

    pub(crate) fn keys(&self) -> u128 {
        match &self.counts {
            Counts::Tally { tally, .. } => tally.keys().into(),
            Counts::Coverage(counts) => counts.iter().map(|&(_, keys)| keys).sum(),
        }
    }

    pub(crate) fn moments(&self, measure: Measure) -> Option<Moments> {
        Moments::of(self.histogram(measure).into_iter(), self.is_sample())
    }

    /// The mean, and its standard error if it has one. That of a census is 0.
    pub(crate) fn mean(&self, measure: Measure) -> Option<(f64, Option<f64>)> {
        match &self.counts {
            Counts::Tally { tally, .. } if self.is_sample() => {
                let summary = Summary::of_family(&tally.histogram(measure), measure, &self.family)?;
                Some((summary.mean, summary.se))
            }
            _ => Some((self.moments(measure)?.mean, Some(0.0))),
        }
    }
}
