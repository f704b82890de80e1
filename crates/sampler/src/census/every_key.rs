//! Exact counts over every key of an order.

use std::fmt::Display;
use std::time::Instant;

use starmaze_core::job::{Caller, Error, Job, Result, Watcher};
use starmaze_core::text::{abbreviated, grouped};
use starmaze_core::{
    Coins, EngineError, Family, Filter, IndexRange, KeyBatch, Measure, Order, Probability, refusal,
    refuse,
};

use super::counter::Counter;
use super::coverage::{CoverageCensus, another_study, too_many_keys};
use super::symmetry::{Orbit, Symmetries};
use crate::checks::check_counts;
use crate::design::{Design, Kind, numbered_key, with_those_needed};
use crate::engine_run::EngineRun;
use crate::engines::Engines;
use crate::point::{CountedRange, Point};
use crate::study::Study;

const ORBITS_PER_BATCH: usize = 512;
/// The random keys that show whether a filter keeps far too many. At the limit, 150 of them pass.
const TRIAL_KEYS: u64 = 1 << 16;
/// That is six standard deviations, so a list within the limit is not refused.
const TRIAL_MARGIN: f64 = 1.5;

/// A request for a census. Start from [`CensusPlan::new`] and set the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CensusPlan {
    /// Each is one point.
    pub orders: Vec<Order>,
    /// What to measure. Up to order 4, coverage and cycles are counted whether or not they are here.
    pub measures: Vec<Measure>,
    /// Count only the keys that pass this, as `--where` does. Its measures join the census.
    pub condition: Option<Filter>,
    /// List each of the counted keys that passes this, up to [`CensusPlan::MAX_ROWS`] at an order.
    /// The rows go to `keys.csv`, or without a folder to [`Point::rows`].
    pub keep: Option<Filter>,
}

impl CensusPlan {
    /// The most keys that `keep` may list at one order. They are sorted in memory.
    pub const MAX_ROWS: u64 = 10_000_000;

    /// A plan to count every key of these orders by these measures.
    pub fn new(orders: &[Order], measures: impl IntoIterator<Item = Measure>) -> Self {
        let measures = measures.into_iter().collect();
        Self { orders: orders.into(), measures, condition: None, keep: None }
    }

    /// Whether an order is so large that it takes a [`CoverageCensus`].
    pub fn is_by_coverage(&self) -> bool {
        self.orders.iter().any(|order| order.get() > Census::MAX_ORDER)
    }
}

/// A checked request for exact counts over every key of some small orders.
#[derive(Clone, Debug)]
pub struct Census(Study);

/// A census with its engines.
pub struct CensusJob {
    blank: Study,
    engines: Engines,
}

impl Census {
    /// The largest order. It has 2^32 keys, and the next has 2^80: see [`CoverageCensus`].
    pub const MAX_ORDER: u32 = 4;

    /// Checks that every order is small enough.
    pub fn new(plan: &CensusPlan) -> Result<Self> {
        let mut orders = plan.orders.clone();
        orders.sort();
        orders.dedup();
        let Some(&largest) = orders.last() else {
            refuse!(BadPlan, "a census needs an order from 1 to {}", Self::MAX_ORDER)
        };
        check_size(largest)?;
        let asked = plan.measures.iter().copied().collect();
        let design = Design {
            kind: Kind::Census,
            seed: 0,
            measures: with_those_needed(asked, [&plan.condition, &plan.keep]),
            condition: plan.condition.clone(),
            rows: plan.keep.clone(),
            span: every_number(largest),
            shard: None,
            flip_shares: Vec::new(),
        };
        let point = |order| Point::new(Family::Coins(Coins::new(order, Probability::FAIR)));
        let points = orders.into_iter().map(point).collect();
        Ok(Self(Study::new(design, points)))
    }

    /// The census that counts the keys of a finished one again.
    pub fn again(census: &Study) -> Self {
        Self(census.blank())
    }

    /// The census with nothing done.
    pub fn study(&self) -> &Study {
        &self.0
    }

    /// Checks that the engines take every order, and that the rows will not be far too many.
    pub fn on(self, mut engines: Engines) -> Result<CensusJob> {
        for point in &self.0.points {
            engines.info_for(point.order(), self.0.design.measures)?;
            check_rows(&self.0.design, point, &mut engines)?;
        }
        Ok(CensusJob { blank: self.0, engines })
    }
}

/// A census is too quick to be saved on the way. Each order is one step.
impl Job for CensusJob {
    type Work = Study;

    fn blank(&self) -> Result<Study> {
        Ok(self.blank.clone())
    }

    fn admit(&mut self, earlier: &Study, place: &dyn Display) -> Result<()> {
        let is_same = earlier.first_difference(&self.blank, Caller::Rust).is_none()
            && earlier.places() == self.blank.places();
        // One that kept too many keys has left only its settings, since it was never saved.
        let is_void = earlier.design.kind == Kind::Census
            && earlier.design.rows.is_some()
            && earlier.keys() == 0;
        (is_same || is_void).then_some(()).ok_or_else(|| another_study(place))
    }

    fn take_up(&mut self, study: &mut Study, _: Option<&Study>) -> Result<()> {
        if study.keys() == 0 {
            study.clone_from(&self.blank);
        }
        Ok(())
    }

    fn advance(&mut self, study: &mut Study, watcher: &mut dyn Watcher) -> Result<bool> {
        let Some(at) = study.points.iter().position(|point| point.keys() == 0) else {
            return Ok(false);
        };
        count(study, at, &mut self.engines, watcher).map(|()| true)
    }
}

fn check_size(order: Order) -> Result<()> {
    match order.get() {
        ..=Census::MAX_ORDER => Ok(()),
        CoverageCensus::MAX_ORDER => refuse!(
            TooLarge,
            "order {order} has 2^{} keys, too many for a `Study`; `coverage_census` counts them by coverage alone, and for the rest use {SAMPLE} for the bulk, or {TAILS} for rare keys",
            order.digits(),
        ),
        _ => Err(too_many_keys(order)),
    }
}

fn every_number(order: Order) -> IndexRange {
    IndexRange::starting_at(0).take(1 << order.digits())
}

fn check_rows(design: &Design, point: &Point, engines: &mut Engines) -> Result<()> {
    let all_keys = every_number(point.order()).count();
    let Some(keep) = design.rows.as_ref().filter(|_| all_keys > CensusPlan::MAX_ROWS) else {
        return Ok(());
    };
    let (query, mut keys) = (design.query(point), KeyBatch::new(point.order()));
    (0..TRIAL_KEYS).for_each(|index| keys.push(&query.dice().key(index)));
    let scores = engines.evaluate(&keys, design.measures)?;
    let kept = scores.iter().filter(|score| query.counts(score) && keep.keeps(score)).count();
    let rows = kept as f64 * (all_keys / TRIAL_KEYS) as f64;
    if rows > TRIAL_MARGIN * CensusPlan::MAX_ROWS as f64 {
        return Err(too_many_rows(point.order(), &format!("about {}", abbreviated(rows, ""))));
    }
    Ok(())
}

fn too_many_rows(order: Order, rows: &str) -> Error {
    refusal!(
        TooLarge,
        "a census lists up to {} keys, and {KEEP} passes {rows} at order {order}; narrow it, or only count them with {WHERE}",
        grouped(CensusPlan::MAX_ROWS)
    )
}

/// Gives one point its exact tally, and its rows.
fn count(
    study: &mut Study,
    at: usize,
    engines: &mut Engines,
    watcher: &mut dyn Watcher,
) -> Result<()> {
    let total = study.points.iter().map(|point| 1u128 << point.order().digits()).sum();
    let (order, measures, mut done) = (study.points[at].order(), study.measures(), study.keys());
    watcher.progress(done, total);
    let (mut run, started) = (EngineRun::begin(engines.info_for(order, measures)?), Instant::now());
    run.note_kernel(engines.kernel_for(order, measures));

    let (symmetries, tail_digits) = (Symmetries::new(order), order.edges_per_dimension());
    let numbers = |orbit: &Orbit| (orbit.head << tail_digits..=u32::MAX).take(1 << tail_digits);
    let mut counter = Counter::new(&study.design, order, &symmetries);
    for orbits in symmetries.orbits().chunks(ORBITS_PER_BATCH) {
        if watcher.should_stop() {
            return Err(Error::Interrupted);
        }
        let mut keys = KeyBatch::new(order);
        orbits.iter().flat_map(numbers).for_each(|number| keys.push(&numbered_key(order, number)));
        let scores = engines.evaluate(&keys, counter.symmetric_measures())?;
        for (&orbit, scores) in orbits.iter().zip(scores.chunks(1 << tail_digits)) {
            counter.add(orbit, scores);
            if counter.rows.len() as u64 > CensusPlan::MAX_ROWS {
                return Err(too_many_rows(order, "more"));
            }
            done += u128::from(orbit.size) << tail_digits;
        }
        watcher.progress(done, total);
    }

    let (tally, rows) = counter.finish();
    for measure in measures.iter() {
        check_counts(measure, order, study.condition(), &tally.histogram(measure))
            .map_err(EngineError::WrongAnswer)?;
    }
    let point = &mut study.points[at];
    point.mark_finished(CountedRange { range: every_number(order), rows: rows.len() as u64 });
    (point.tally, point.rows) = (tally, rows);
    let seconds = started.elapsed().as_secs_f64();
    study.engine_runs.push(EngineRun { keys: point.keys(), seconds, ..run });
    Ok(())
}
