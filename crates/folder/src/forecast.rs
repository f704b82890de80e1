//! Estimates the time and the files of a study, from a brief trial.

use std::f64::consts::TAU;
use std::time::Instant;

use starmaze_core::job::Result;
use starmaze_core::{Filter, IndexRange, Measure, Row};
use starmaze_sampler::{Design, FinishingCost, Plan, Study, Summary, Trial, keys_for};

use crate::counts::rows;
use crate::law_tables::point_cells;

/// What a study is likely to take.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// The number of points.
    pub points: usize,
    /// The keys at each. They are an estimate if a time or a standard error ends the study.
    pub keys_per_point: u64,
    /// On the engine of the trial.
    pub seconds: f64,
    /// The size of the finished folder.
    pub bytes: f64,
    /// The lines of `keys.csv`, if there is one.
    pub rows: Option<f64>,
    /// If a filter kept no key of the trial: the rows that it is unlikely to pass.
    pub rows_below: Option<f64>,
    /// Under a condition: the keys that pass, over all the points.
    pub passed: Option<f64>,
    /// If no key of the trial passed: the number that the study is unlikely to exceed.
    pub passed_below: Option<f64>,
}

impl Forecast {
    /// From the trials of a plan, whose blank study this is. It touches no folder.
    pub fn of(plan: &Plan, study: &Study, trials: &[Trial]) -> Result<Self> {
        let (design, range) = (study.design(), study.design().range()?);
        let models: Vec<_> = trials.iter().map(|trial| Model::new(design, trial)).collect();
        let total = |amount: &dyn Fn(&Model) -> f64| -> f64 {
            models.iter().map(|model| model.trial.weight * amount(model)).sum()
        };
        let seconds = |keys: u64| total(&|model| model.seconds(keys as f64));

        let has_limit = plan.time.is_some() || range != IndexRange::starting_at(range.first());
        let needed = |trial: &Trial| {
            let has_hope = trial.outcome.tally.keys() > 0 || !has_limit;
            plan.until_se.filter(|_| has_hope).map_or(u64::MAX, |se| keys_for(study, trial, se))
        };
        let mut keys = trials.iter().map(needed).fold(1, u64::max).min(range.count());
        if let Some(time) = plan.time.map(|time| time.as_secs_f64()) {
            let with_bit = |fitting: u64, bit: u32| match fitting | 1 << bit {
                more if seconds(more) <= time => more,
                _ => fitting,
            };
            keys = keys.min((0..64).rev().fold(0, with_bit).max(1));
        }

        let rows = total(&|model| model.kept * keys as f64);
        let passed = total(&|model| model.passed * keys as f64);
        // With none in n keys, the share is below 3/n at 95%.
        let tried: f64 = trials.iter().map(|trial| trial.keys).sum();
        let unseen = (3.0 / tried).min(1.0) * total(&|_| keys as f64);
        Ok(Self {
            points: study.points().len(),
            keys_per_point: keys,
            seconds: seconds(keys),
            bytes: total(&|model| model.bytes(keys as f64)),
            rows: design.rows.as_ref().map(|_| rows),
            rows_below: design.rows.as_ref().filter(|_| rows == 0.0).map(|_| unseen),
            passed: study.condition().map(|_| passed),
            passed_below: (passed == 0.0).then_some(unseen),
        })
    }
}

/// A point's costs at any number of keys. It takes each measure to be normal, and independent.
struct Model<'a> {
    design: &'a Design,
    trial: &'a Trial<'a>,
    /// The shares of keys that pass the condition, and that get a row.
    passed: f64,
    kept: f64,
    /// Apart from its index.
    bytes_of_a_row: f64,
    seconds_for_a_row: f64,
}

impl<'a> Model<'a> {
    fn new(design: &'a Design, trial: &'a Trial) -> Self {
        let kept = &trial.outcome.rows;
        // A row with a key takes as long as the reference needs to draw that.
        let has_keys = design.rows != Some(Filter::EVERY_KEY);
        let few = if has_keys { (1 << 18) / trial.point.order().effort() as usize } else { 10_000 };
        let some: Vec<_> =
            kept.iter().take(few.max(1)).map(|&row| Row { index: 0, ..row }).collect();
        let started = Instant::now();
        let bytes = rows::format(design, trial.point, &some).len() - some.len();
        let count = some.len().max(1) as f64;
        Self {
            design,
            trial,
            passed: trial.outcome.tally.keys() as f64 / trial.keys,
            kept: kept.len() as f64 / trial.keys,
            bytes_of_a_row: bytes as f64 / count,
            seconds_for_a_row: started.elapsed().as_secs_f64() / count,
        }
    }

    fn summary(&self, measure: Measure) -> Option<Summary> {
        Summary::of_sample(&self.trial.outcome.tally.histogram(measure))
    }

    fn sd(&self, measure: Measure) -> f64 {
        self.summary(measure).and_then(|summary| summary.sd).unwrap_or(0.0)
    }

    /// The values that are expected to occur are those with a density above one over the keys.
    fn finishing(&self, drawn: f64) -> FinishingCost {
        let keys = (self.passed * drawn).max(1.0);
        let width = |measure| (TAU.sqrt() * self.sd(measure)).max(1.0);
        let bins = |measure| {
            let reach = (2.0 * libm::log1p(keys / width(measure))).sqrt();
            (1.0 + 2.0 * reach * self.sd(measure)).min(keys)
        };
        let area = width(Measure::Coverage) * width(Measure::Cycles);
        let last_index = self.design.span.first() as f64 + drawn;
        FinishingCost {
            order: self.trial.point.order(),
            keys,
            pairs: area * libm::log1p(keys / area),
            bins: self.design.measures.iter().map(bins).sum(),
            row_bytes: self.kept * drawn * (self.bytes_of_a_row + digits(last_index / 2.0)),
        }
    }

    /// Rows are written while the engine goes on.
    fn seconds(&self, keys: f64) -> f64 {
        let for_a_key = self.trial.seconds_for_a_key.max(self.kept * self.seconds_for_a_row);
        (keys * for_a_key).max(self.trial.least_seconds) + self.finishing(keys).seconds()
    }

    fn bytes(&self, keys: f64) -> f64 {
        let FinishingCost { order, keys, pairs, bins, row_bytes, .. } = self.finishing(keys);
        let family = self.trial.point.family();
        let start = point_cells(family).len() as f64 + 1.0;
        let mean = |measure| self.summary(measure).map_or(0.0, |summary| summary.mean);
        let values = digits(mean(Measure::Coverage)) + digits(mean(Measure::Cycles));
        let joint = pairs * (start + values + digits(keys / pairs) + 2.0);
        // Besides its value and its count, a bin has six shares of 12 digits.
        let histograms = bins * (start + 105.0);
        let key = order.digits() as f64 / 4.0;
        let base = if family.given_base().is_some() { key } else { 0.0 };
        let summaries = self.design.measures.iter().count() as f64 * (start + 140.0 + base);
        let (extremes, record) = (4.0 * (start + 30.0 + key), 250.0);
        joint + histograms + summaries + extremes + record + row_bytes
    }
}

fn digits(number: f64) -> f64 {
    libm::log10(number.max(1.0)).floor() + 1.0
}
