//! A study in memory, and the statistics that its counts give.

use std::collections::BTreeMap;

use starmaze_core::{Dice, EngineError, Filter, IndexRange, Measure, Measures, Order};

use super::checks::confirm_extremes;
use super::design::{Design, Kind};
use super::point::Point;
use super::shard::Shard;
use super::stats::{Summary, clopper_pearson, exact_mean, exact_sd};
use super::stint::Stint;

/// The counts of a study, and how they were made.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) design: Design,
    pub(crate) points: Vec<Point>,
    pub(crate) command: String,
    pub(crate) stints: Vec<Stint>,
    /// The time that counts towards a plan's `time`.
    pub(crate) timed_seconds: f64,
    /// The SHA-256 of each CSV file. It is empty unless the study is finished in a folder.
    pub(crate) files: BTreeMap<String, String>,
    /// The format of its tables and rows, if an earlier release wrote them.
    pub(crate) earlier_format: Option<u32>,
}

/// One value of a measure, and how often it occurred.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bin {
    /// The value.
    pub value: u32,
    /// The keys that had it.
    pub count: u64,
    /// Their share of all the keys.
    pub fraction: f64,
    /// The 95% Clopper-Pearson interval of that share.
    pub interval: (f64, f64),
}

impl Study {
    pub(crate) fn new(design: Design, points: Vec<Point>, command: &str) -> Self {
        Self {
            design,
            points,
            command: command.into(),
            stints: Vec::new(),
            timed_seconds: 0.0,
            files: BTreeMap::new(),
            earlier_format: None,
        }
    }

    /// The same study, with nothing done yet.
    pub(crate) fn blank(&self) -> Self {
        let points = self.points.iter().map(Point::blank).collect();
        Self::new(self.design.clone(), points, &self.command)
    }

    pub(crate) fn is_published(&self) -> bool {
        !self.files.is_empty()
    }

    pub(crate) fn places(&self) -> Vec<(Order, u64)> {
        self.points.iter().map(Point::place).collect()
    }

    /// Whether the two have counted the same indices at the same points.
    pub(crate) fn has_keys_of(&self, other: &Self) -> bool {
        self.places() == other.places()
            && self.points.iter().zip(&other.points).all(|(a, b)| a.ranges().eq(b.ranges()))
    }

    /// Each setting that another study must share for their counts to be added.
    pub(crate) fn settings(&self) -> Vec<String> {
        self.points.first().map(|point| self.design.settings(point)).unwrap_or_default()
    }

    /// The number of keys, once every point has this range.
    pub(crate) fn keys_with(&self, range: IndexRange) -> u128 {
        self.points.len() as u128 * u128::from(range.count())
    }

    /// Has the reference score the extreme keys of every point.
    pub(crate) fn confirm_extremes(&self) -> Result<(), EngineError> {
        let confirm =
            |point: &Point| confirm_extremes(&point.tally, |at| self.design.key(point, at));
        self.points.iter().try_for_each(confirm)
    }

    /// The points, by order and then by their parameter.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// What was measured.
    pub fn measures(&self) -> Measures {
        self.design.measures
    }

    /// The seed, or `None` in a census.
    pub fn seed(&self) -> Option<u64> {
        (self.design.kind == Kind::Sample).then_some(self.design.seed)
    }

    /// Which part of a larger study this is, if it is a part.
    pub fn shard(&self) -> Option<Shard> {
        self.design.shard
    }

    /// The dice at one of the points. In a census they are fair, with seed 0.
    pub fn dice(&self, point: &Point) -> Option<Dice> {
        Some(Dice::of(point.family.clone(), self.design.seed))
    }

    /// The number of keys, over all the points.
    pub fn keys(&self) -> u128 {
        self.points.iter().map(|point| u128::from(point.keys())).sum()
    }

    /// The number of rows, if the study keeps any.
    pub fn rows(&self) -> Option<u64> {
        let rows = self.points.iter().map(|point| point.total(|stretch| stretch.rows));
        self.design.rows.is_some().then(|| rows.fold(0, u64::saturating_add))
    }

    /// The filter that picked the rows, if the study kept only some.
    #[doc(hidden)]
    pub fn filter(&self) -> Option<&Filter> {
        self.design.keep()
    }

    /// A point's kept keys, or all of them if the study has no filter.
    #[doc(hidden)]
    pub fn rows_to_export(&self, point: &Point) -> u64 {
        if self.filter().is_some() { point.total(|stretch| stretch.rows) } else { point.keys() }
    }

    /// Who did the work: one entry for each engine in each run.
    pub fn stints(&self) -> &[Stint] {
        &self.stints
    }

    /// The mean, spread and quantiles of a measure, or `None` if it was not taken.
    pub fn summary(&self, point: &Point, measure: Measure) -> Option<Summary> {
        let histogram = point.tally.histogram(measure);
        match self.design.kind {
            Kind::Sample => Summary::of_family(&histogram, measure, &point.family),
            Kind::Census => Summary::of_population(&histogram),
        }
    }

    /// The mean that theory gives, if it gives one.
    pub fn exact_mean(&self, point: &Point, measure: Measure) -> Option<f64> {
        exact_mean(measure, &point.family)
    }

    /// The standard deviation that theory gives, if it gives one.
    pub fn exact_sd(&self, point: &Point, measure: Measure) -> Option<f64> {
        exact_sd(measure, &point.family)
    }

    /// How many standard errors the mean lies from the exact one.
    pub fn z_score(&self, point: &Point, measure: Measure) -> Option<f64> {
        self.z_of(&self.summary(point, measure)?, point, measure)
    }

    pub(crate) fn z_of(&self, summary: &Summary, point: &Point, measure: Measure) -> Option<f64> {
        let se = summary.se.filter(|&se| se > 0.0)?;
        Some((summary.mean - self.exact_mean(point, measure)?) / se)
    }

    /// The values that occurred, rising. A yes-or-no measure always has both 0 and 1.
    pub fn bins(&self, point: &Point, measure: Measure) -> Vec<Bin> {
        let mut histogram = point.tally.histogram(measure);
        if measure.is_yes_or_no() && !histogram.is_empty() {
            histogram.entry(0).or_default();
            histogram.entry(1).or_default();
        }
        let keys = histogram.values().sum();
        histogram.into_iter().map(|(value, count)| self.bin(value, count, keys)).collect()
    }

    pub(crate) fn bin(&self, value: u32, count: u64, keys: u64) -> Bin {
        let fraction = count as f64 / keys as f64;
        let interval = match self.design.kind {
            Kind::Sample => clopper_pearson(count, keys),
            Kind::Census => (fraction, fraction),
        };
        Bin { value, count, fraction, interval }
    }
}
