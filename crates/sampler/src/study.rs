//! A study in memory, and the statistics that its counts give.

use starmaze_core::job::{Caller, Work};
use starmaze_core::text::abridged;
use starmaze_core::{Dice, EngineError, Filter, IndexRange, Measure, Measures, Order, Query};

use crate::checks::confirm_extremes;
use crate::design::{Design, Kind};
use crate::engine_run::EngineRun;
use crate::point::Point;
use crate::shard::Shard;
use crate::stats::{Summary, clopper_pearson, exact_mean, exact_sd};

/// The counts of a study, and how they were made.
#[derive(Clone, Debug)]
pub struct Study {
    pub(crate) design: Design,
    pub(crate) points: Vec<Point>,
    pub(crate) engine_runs: Vec<EngineRun>,
    pub(crate) timed_seconds: f64,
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

/// The keys of a point that passed its study's condition.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Passed {
    /// All the point's keys.
    pub drawn: u64,
    /// Those that passed.
    pub passed: u64,
    /// Their share.
    pub fraction: f64,
    /// The 95% Clopper-Pearson interval of that share. In a census both ends are the share.
    pub interval: (f64, f64),
}

impl Work for Study {
    fn done(&self) -> u128 {
        self.keys()
    }

    /// The keys are those at the extremes of every point.
    fn confirm(&self, should_stop: &dyn Fn() -> bool) -> Result<(), EngineError> {
        let confirm = |point: &Point| {
            confirm_extremes(&point.tally, self.condition(), |at| self.design.key(point, at))
                .map_err(|problem| EngineError::WrongAnswer(format!("at {point}, {problem}")))
        };
        self.points.iter().take_while(|_| !should_stop()).try_for_each(confirm)
    }
}

impl Study {
    /// A study of these points, which must be sorted and at least one.
    pub fn new(design: Design, points: Vec<Point>) -> Self {
        Self { design, points, engine_runs: Vec::new(), timed_seconds: 0.0 }
    }

    /// The study, with this account of who did its work and of its [`Study::timed_seconds`].
    #[must_use]
    pub fn with_history(self, engine_runs: Vec<EngineRun>, timed_seconds: f64) -> Self {
        Self { engine_runs, timed_seconds, ..self }
    }

    /// This study, with nothing done yet.
    #[must_use]
    pub fn blank(&self) -> Self {
        Self::new(self.design.clone(), self.points.iter().map(Point::blank).collect())
    }

    /// What the points have in common.
    pub fn design(&self) -> &Design {
        &self.design
    }

    /// The time that counts towards a plan's `time`.
    pub fn timed_seconds(&self) -> f64 {
        self.timed_seconds
    }

    /// For reading counts back, and taking rows away.
    pub fn points_mut(&mut self) -> &mut [Point] {
        &mut self.points
    }

    /// The order and the place along the sweep of each point.
    pub fn places(&self) -> Vec<(Order, u64)> {
        self.points.iter().map(Point::place).collect()
    }

    /// Whether the two have counted the same indices at the same points.
    pub fn has_keys_of(&self, other: &Self) -> bool {
        self.places() == other.places()
            && self.points.iter().zip(&other.points).all(|(a, b)| a.ranges().eq(b.ranges()))
    }

    /// The first setting that keeps the counts of two studies from being added, as each has it.
    pub fn first_difference(&self, other: &Self, caller: Caller) -> Option<(String, String)> {
        let [ours, theirs] =
            [self, other].map(|study| study.design.settings(&study.points[0], caller));
        let (ours, theirs) = ours.iter().zip(&theirs).find(|(ours, theirs)| ours != theirs)?;
        // A base can run to millions of characters.
        Some((abridged(ours, 90), abridged(theirs, 90)))
    }

    /// The number of keys, once every point has this range.
    pub(crate) fn keys_with(&self, range: IndexRange) -> u128 {
        self.points.len() as u128 * u128::from(range.count())
    }

    /// The points, by order and then by their parameter.
    pub fn points(&self) -> &[Point] {
        &self.points
    }

    /// What an engine is asked for at each point.
    pub fn queries(&self) -> Vec<Query> {
        self.points.iter().map(|point| self.design.query(point)).collect()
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

    /// What a key had to pass to be counted, if anything.
    pub fn condition(&self) -> Option<&Filter> {
        self.design.condition.as_ref()
    }

    /// How many of a point's keys passed the condition. Without one, all did.
    pub fn passed(&self, point: &Point) -> Passed {
        let (drawn, passed) = (point.keys(), point.tally.keys());
        let Bin { fraction, interval, .. } = self.bin(1, passed, drawn);
        Passed { drawn, passed, fraction, interval }
    }

    /// The number of keys that were drawn, over all the points.
    pub fn keys(&self) -> u128 {
        self.points.iter().map(|point| u128::from(point.keys())).sum()
    }

    /// The number of rows, if the study keeps any.
    pub fn rows(&self) -> Option<u64> {
        let rows = self.points.iter().map(Point::row_count);
        self.design.rows.is_some().then(|| rows.fold(0, u64::saturating_add))
    }

    /// The filter that picked the rows, if the study kept only some.
    pub fn filter(&self) -> Option<&Filter> {
        self.design.keep()
    }

    /// A point's kept keys, or all that it counted if the study has no filter.
    pub fn rows_to_export(&self, point: &Point) -> u64 {
        if self.filter().is_some() { point.row_count() } else { point.tally.keys() }
    }

    /// Who did the work: one entry for each engine in each run.
    pub fn engine_runs(&self) -> &[EngineRun] {
        &self.engine_runs
    }

    /// The mean, spread and quantiles of a measure, or `None` if it was not taken or no key passed.
    pub fn summary(&self, point: &Point, measure: Measure) -> Option<Summary> {
        let histogram = point.tally.histogram(measure);
        match self.design.kind {
            Kind::Sample => {
                Summary::of_family(&histogram, measure, &point.family, self.condition())
            }
            Kind::Census => Summary::of_population(&histogram),
        }
    }

    /// The mean that theory gives, if it gives one. It gives none under a condition.
    pub fn exact_mean(&self, point: &Point, measure: Measure) -> Option<f64> {
        self.condition().is_none().then(|| exact_mean(measure, &point.family))?
    }

    /// The standard deviation that theory gives, if it gives one.
    pub fn exact_sd(&self, point: &Point, measure: Measure) -> Option<f64> {
        self.condition().is_none().then(|| exact_sd(measure, &point.family))?
    }

    /// How many standard errors the mean lies from the exact one.
    pub fn z_score(&self, point: &Point, measure: Measure) -> Option<f64> {
        self.summary(point, measure)?.z_score(self.exact_mean(point, measure)?)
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

    fn bin(&self, value: u32, count: u64, keys: u64) -> Bin {
        let fraction = count as f64 / keys as f64;
        let interval = match self.design.kind {
            Kind::Sample => clopper_pearson(count, keys),
            Kind::Census => (fraction, fraction),
        };
        Bin { value, count, fraction, interval }
    }
}
