//! Exact counts over every key of an order.

use std::fmt::Display;
use std::time::Instant;

use starmaze_core::job::{Error, Job, Result, Watcher};
use starmaze_core::{
    Coins, EngineError, Family, IndexRange, KeyBatch, Measure, Measures, Order, Probability, Score,
    Tally, Witness, refuse,
};

use super::coverage::{CoverageCensus, another_study, too_many_keys};
use super::symmetry::{Orbit, orbits};
use crate::checks::check_possible;
use crate::design::{Design, Kind, numbered_key};
use crate::engine_run::EngineRun;
use crate::engines::Engines;
use crate::point::{CountedRange, Point};
use crate::study::Study;

const ORBITS_PER_BATCH: usize = 512;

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
    pub fn new(orders: &[Order], measures: Measures) -> Result<Self> {
        let mut orders = orders.to_vec();
        orders.sort();
        orders.dedup();
        let Some(&largest) = orders.last() else {
            refuse!(BadPlan, "a census needs an order from 1 to {}", Self::MAX_ORDER)
        };
        check_size(largest)?;
        let design = Design {
            kind: Kind::Census,
            seed: 0,
            measures,
            rows: None,
            span: every_number(largest),
            shard: None,
        };
        let point = |order| Point::new(Family::Coins(Coins::new(order, Probability::FAIR)));
        let points = orders.into_iter().map(point).collect();
        Ok(Self(Study::new(design, points)))
    }

    /// Checks that the engines take every order.
    pub fn on(self, mut engines: Engines) -> Result<CensusJob> {
        for point in &self.0.points {
            engines.info_for(point.order(), self.0.design.measures)?;
        }
        Ok(CensusJob { blank: self.0, engines })
    }
}

/// A census is too quick to be saved on the way, so it is one step.
impl Job for CensusJob {
    type Work = Study;

    fn blank(&self) -> Result<Study> {
        Ok(self.blank.clone())
    }

    fn admit(&mut self, earlier: &Study, place: &dyn Display) -> Result<()> {
        let is_same =
            earlier.design == self.blank.design && earlier.places() == self.blank.places();
        is_same.then_some(()).ok_or_else(|| another_study(place))
    }

    fn advance(&mut self, study: &mut Study, watcher: &mut dyn Watcher) -> Result<bool> {
        count(study, &mut self.engines, watcher).map(|()| false)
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

/// Sets every point's tally to the exact one.
fn count(study: &mut Study, engines: &mut Engines, watcher: &mut dyn Watcher) -> Result<()> {
    let total = study.points.iter().map(|point| 1u128 << point.order().digits()).sum();
    let (measures, mut done) = (study.design.measures, 0);
    watcher.progress(0, total);
    for point in &mut study.points {
        let engine = engines.info_for(point.order(), measures)?;
        let (mut run, started) = (EngineRun::begin(engine), Instant::now());
        run.note_kernel(engines.kernel_for(point.order(), measures));
        *point = point.blank();
        for orbits in orbits(point.order()).chunks(ORBITS_PER_BATCH) {
            if watcher.should_stop() {
                return Err(Error::Interrupted);
            }
            let tally = count_orbits(engines, point.order(), measures, orbits)?;
            done += u128::from(tally.keys());
            point.tally.add(&tally);
            watcher.progress(done, total);
        }
        if measures.contains(Measure::Ones) {
            count_ones(point);
        }
        point.mark_finished(CountedRange { range: every_number(point.order()), rows: 0 });
        study.engine_runs.push(EngineRun {
            keys: point.keys(),
            seconds: started.elapsed().as_secs_f64(),
            ..run
        });
    }
    Ok(())
}

fn count_orbits(
    engines: &mut Engines,
    order: Order,
    measures: Measures,
    orbits: &[Orbit],
) -> Result<Tally> {
    let tail_digits = order.edges_per_dimension();
    let numbers =
        |orbit: Orbit| (0..1 << tail_digits).map(move |tail| orbit.head << tail_digits | tail);
    let mut keys = KeyBatch::new(order);
    for number in orbits.iter().copied().flat_map(numbers) {
        keys.push(&numbered_key(order, number));
    }
    let symmetric: Measures = measures.iter().filter(|&measure| measure != Measure::Ones).collect();
    let scores = engines.evaluate(&keys, symmetric)?;

    let mut bins = DenseBins::new(symmetric);
    for (&orbit, scores) in orbits.iter().zip(scores.chunks(1 << tail_digits)) {
        for (number, score) in numbers(orbit).zip(scores) {
            bins.add(number, score, orbit.size);
        }
    }
    let tally = bins.into_tally();
    for measure in symmetric.iter() {
        check_possible(measure, order, &tally.histogram(measure))
            .map_err(EngineError::WrongAnswer)?;
    }
    Ok(tally)
}

/// No measure here exceeds 16, so the last bin takes only an engine's wrong answers.
const VALUES: usize = 32;

/// A tally without a map look-up for each key.
struct DenseBins {
    joint: [[u64; VALUES]; VALUES],
    extras: Vec<(Measure, [u64; VALUES])>,
    witnesses: Tally,
}

impl DenseBins {
    fn new(measures: Measures) -> Self {
        let extras = measures.extras().map(|measure| (measure, [0; VALUES])).collect();
        Self { joint: [[0; VALUES]; VALUES], extras, witnesses: Tally::default() }
    }

    /// Keys must come by rising number, so that the first in a bin is its least.
    fn add(&mut self, number: u32, score: &Score, weight: u64) {
        let bin = |measure| (score[measure] as usize).min(VALUES - 1);
        let keys = &mut self.joint[bin(Measure::Coverage)][bin(Measure::Cycles)];
        if *keys == 0 {
            for measure in Measures::PLAIN.iter() {
                self.witnesses
                    .add_witness(measure, Witness { value: score[measure], index: number.into() });
            }
        }
        *keys += weight;
        for (measure, bins) in &mut self.extras {
            bins[bin(*measure)] += weight;
        }
    }

    fn into_tally(self) -> Tally {
        let mut tally = self.witnesses;
        for (coverage, row) in (0..).zip(self.joint) {
            (0..).zip(row).for_each(|(cycles, keys)| tally.add_joint(coverage, cycles, keys));
        }
        for (measure, bins) in self.extras {
            (0..).zip(bins).for_each(|(value, keys)| tally.add_extra(measure, value, keys));
        }
        tally
    }
}

/// Symmetries change the number of ones, but over every key it follows Pascal's triangle.
fn count_ones(point: &mut Point) {
    let digits = point.order().digits() as u32;
    let mut keys = 1;
    for ones in 0..=digits {
        point.tally.add_extra(Measure::Ones, ones, keys);
        keys = keys * u64::from(digits - ones) / u64::from(ones + 1);
    }
}
