//! Exact counts over every key of an order.

mod symmetry;

use std::path::Path;
use std::time::Instant;

use starmaze_core::{
    Block, EngineError, IndexRange, Key, KeyBatch, Measure, Measures, Order, Probability, Score,
    Tally, Witness,
};

use self::symmetry::{Orbit, orbits};
use crate::checks::check_possible;
use crate::design::{Design, Kind};
use crate::engines::Engines;
use crate::error::{Result, StudyError, as_refusal, refuse};
use crate::folder::Folder;
use crate::load::{read_record, with_counts};
use crate::point::{Point, Stretch};
use crate::publish::publish;
use crate::record::Record;
use crate::record::Stint;
use crate::study::Study;
use crate::watcher::Watcher;

const ORBITS_PER_BATCH: usize = 512;

/// A request for exact counts over every key of some small orders.
#[derive(Clone, Debug)]
pub struct Census {
    design: Design,
    points: Vec<Point>,
}

impl Census {
    /// The largest order. It has 2^32 keys, and the next has 2^80.
    pub const MAX_ORDER: u32 = 4;

    /// Checks that every order is small enough.
    pub fn new(orders: &[Order], measures: Measures) -> Result<Self> {
        let mut orders = orders.to_vec();
        orders.sort();
        orders.dedup();
        let Some(&largest) = orders.last() else {
            refuse!("a census needs an order from 1 to {}", Self::MAX_ORDER)
        };
        check_size(largest)?;
        let design = Design {
            kind: Kind::Census,
            seed: 0,
            base: None,
            block: Block::ONE,
            measures,
            rows: None,
            span: every_number(largest),
            shard: None,
        };
        let points = orders.into_iter().map(|order| Point::new(order, Probability::FAIR)).collect();
        Ok(Self { design, points })
    }

    /// Counts, and writes the study folder. If that holds this census already, it does no work.
    /// `command` is for the record.
    pub fn run(
        self,
        path: &Path,
        command: &str,
        mut engines: Engines,
        watcher: &mut dyn Watcher,
    ) -> Result<Study> {
        for point in &self.points {
            engines.info_for(point.order, self.design.measures)?;
        }
        let folder = Folder::claim(path)?;
        let mut study = Study::new(self.design, self.points, command);
        if let Some(found) = read_record(path).map_err(as_refusal)? {
            let places = |study: &Study| study.points.iter().map(Point::place).collect::<Vec<_>>();
            if found.design != study.design || places(&found) != places(&study) {
                refuse!("{} holds another study; choose a new folder with --out", path.display());
            }
            if found.is_complete() {
                return with_counts(path, found);
            }
        }
        folder.write_record(&Record::of(&study))?;
        count(&mut study, &mut engines, watcher)?;
        publish(&folder, &mut study, &[])?;
        Ok(study)
    }
}

fn check_size(order: Order) -> Result<()> {
    if order.get() > Census::MAX_ORDER {
        refuse!(
            "order {order} has 2^{} keys, and a census goes up to order {}; use `starmaze sample` for the bulk, or `starmaze tails` for rare keys",
            order.digits(),
            Census::MAX_ORDER,
        );
    }
    Ok(())
}

fn every_number(order: Order) -> IndexRange {
    IndexRange::starting_at(0).take(1 << order.digits())
}

/// The key whose digits, first digit most significant, spell `number`.
pub(crate) fn numbered_key(order: Order, number: u32) -> Key {
    Key::from_words(order, vec![number.reverse_bits() >> 32usize.saturating_sub(order.digits())])
}

/// Sets every point's tally to the exact one.
pub(crate) fn count(
    study: &mut Study,
    engines: &mut Engines,
    watcher: &mut dyn Watcher,
) -> Result<()> {
    study.points.iter().try_for_each(|point| check_size(point.order))?;
    let total = study.points.iter().map(|point| 1u128 << point.order.digits()).sum();
    let (measures, mut done) = (study.design.measures, 0);
    watcher.progress(0, total);
    for point in &mut study.points {
        let engine = engines.info_for(point.order, measures)?;
        let (mut stint, started) = (Stint::begin(engine), Instant::now());
        stint.note_kernel(engines.kernel_for(point.order, measures));
        *point = Point::new(point.order, point.p);
        for orbits in orbits(point.order).chunks(ORBITS_PER_BATCH) {
            if watcher.should_stop() {
                return Err(StudyError::Interrupted);
            }
            let tally = count_orbits(engines, point.order, measures, orbits)?;
            done += u128::from(tally.keys());
            point.tally.add(&tally);
            watcher.progress(done, total);
        }
        if measures.contains(Measure::Ones) {
            count_ones(point);
        }
        point.mark_finished(Stretch::without_rows(every_number(point.order)));
        study.stints.push(Stint {
            keys: point.keys(),
            seconds: started.elapsed().as_secs_f64(),
            ..stint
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
    let digits = point.order.digits() as u32;
    let mut keys = 1;
    for ones in 0..=digits {
        point.tally.add_extra(Measure::Ones, ones, keys);
        keys = keys * u64::from(digits - ones) / u64::from(ones + 1);
    }
}
