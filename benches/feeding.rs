//! How much of a fast card's rate a whole study reaches. The card and the CPU are **simulated**: they
//! sleep for as long as real ones would work. The driver, its checks and the files are real.

use std::collections::VecDeque;
use std::error::Error;
use std::time::{Duration, Instant};

use starmaze_core::job::Unwatched;
use starmaze_core::{
    Engine, EngineError, EngineInfo, IndexRange, KeyBatch, Measure, Measures, Order, Outcome,
    Probability, Query, Reference, Score,
};
use starmaze_cpu::CpuEngine;
use starmaze_folder::Run;
use starmaze_sampler::{Engines, Plan};

const CARD_KEYS_PER_SECOND: f64 = 2e9;
const CARD_LATENCY: Duration = Duration::from_millis(1);
const CPU_KEYS_PER_SECOND: f64 = 1e7;
/// As in the GPU engine, the reference scores this many keys for each new query.
const KNOWN_KEYS: u64 = 32;
/// A batch's first keys are really scored, so that the reference can confirm its extremes.
const REAL_KEYS: u64 = 8192;
const ROUNDS: usize = 3;

struct Simulated {
    name: &'static str,
    keys_per_second: f64,
    latency: Duration,
    busy_until: Instant,
    /// When each batch that is begun will be back.
    due: VecDeque<Instant>,
    query: Option<Query>,
    real: CpuEngine,
}

impl Simulated {
    fn new(name: &'static str, keys_per_second: f64, latency: Duration) -> Self {
        let real = CpuEngine::new(None, Some(1)).expect("one thread can start");
        let (busy_until, due) = (Instant::now(), VecDeque::new());
        Self { name, keys_per_second, latency, busy_until, due, query: None, real }
    }

    fn queue(&mut self, keys: u64) -> Instant {
        let work = Duration::from_secs_f64(keys as f64 / self.keys_per_second);
        self.busy_until = self.busy_until.max(Instant::now()) + work;
        self.busy_until + self.latency
    }

    /// Spreads the keys that are not really scored over the bins between the extremes, in the
    /// shape of a bell. That makes the tally about as large, and as costly, as a real one.
    fn invent(query: &Query, range: IndexRange, mut outcome: Outcome) -> Outcome {
        let [coverage, cycles] = [Measure::Coverage, Measure::Cycles].map(|measure| {
            let ends = outcome.tally.extremes(measure).expect("there is at least one key");
            let (least, most) = (f64::from(ends.min.value), f64::from(ends.max.value));
            let distance = |value| (f64::from(value) - least.midpoint(most)) / (most - least + 1.0);
            let values = (ends.min.value..=ends.max.value)
                .filter(|&value| !measure.is_impossible(query.dice().order(), value));
            let bell: Vec<_> = values.map(|v| (v, (-30.0 * distance(v).powi(2)).exp())).collect();
            let total: f64 = bell.iter().map(|(_, height)| height).sum();
            bell.into_iter().map(|(value, height)| (value, height / total)).collect::<Vec<_>>()
        });
        let invented = range.count().saturating_sub(REAL_KEYS);
        let mut left = invented;
        for &(coverage, row_share) in &coverage {
            for &(cycles, column_share) in &cycles {
                let keys = ((invented as f64 * row_share * column_share) as u64).min(left);
                outcome.tally.add_joint(coverage, cycles, keys);
                left -= keys;
            }
        }
        outcome.tally.add_joint(coverage[coverage.len() / 2].0, cycles[cycles.len() / 2].0, left);
        outcome
    }
}

impl Engine for Simulated {
    fn info(&self) -> EngineInfo {
        EngineInfo { backend: self.name, device: "simulated".into(), driver: None, software: true }
    }

    fn check(&self, _: Order, _: Measures) -> Result<(), EngineError> {
        Ok(())
    }

    fn begin(&mut self, query: &Query, range: IndexRange) -> Result<IndexRange, EngineError> {
        if self.query.replace(query.clone()).as_ref() != Some(query) {
            Reference.sample(query, range.take(KNOWN_KEYS))?;
        }
        let due = self.queue(range.count());
        self.due.push_back(due);
        Ok(range)
    }

    fn sample(&mut self, query: &Query, range: IndexRange) -> Result<Outcome, EngineError> {
        let due = self.due.pop_front().unwrap_or_else(|| self.queue(range.count()));
        let scored = self.real.sample(query, range.take(REAL_KEYS))?;
        std::thread::sleep(due.saturating_duration_since(Instant::now()));
        // This stands for reading the report, which a real host cannot start any sooner either.
        Ok(Self::invent(query, range, scored))
    }

    fn evaluate(&mut self, keys: &KeyBatch, measures: Measures) -> Result<Vec<Score>, EngineError> {
        self.real.evaluate(keys, measures)
    }
}

/// From opening the folder to its finished files.
fn share_of_the_card(points: u32, keys: u64) -> Result<f64, Box<dyn Error>> {
    let (folder, mut plan) = (tempfile::tempdir()?, Plan::default());
    let p = |point| Probability::new(f64::from(point + 1) / f64::from(points + 1));
    plan.probabilities = (0..points).map(p).collect::<Result<_, _>>()?;
    (plan.keys, plan.seed) = (keys, Some(1));
    let engines = Engines::audited(
        Simulated::new("gpu", CARD_KEYS_PER_SECOND, CARD_LATENCY),
        Simulated::new("cpu", CPU_KEYS_PER_SECOND, Duration::ZERO),
    );
    let started = Instant::now();
    let study = Run::open(folder.path(), "", plan.check()?.on(engines))?.finish(&mut Unwatched)?;
    Ok(study.keys() as f64 / started.elapsed().as_secs_f64() / CARD_KEYS_PER_SECOND)
}

fn main() -> Result<(), Box<dyn Error>> {
    println!(
        "SIMULATED: a card of {CARD_KEYS_PER_SECOND:e} keys/s and {CARD_LATENCY:?} of latency,"
    );
    println!("audited by one core of {CPU_KEYS_PER_SECOND:e} keys/s. Order 9; {ROUNDS} rounds.");
    for (points, keys, target) in [(49, 1e7, 50), (49, 1e8, 85), (1, 2e10, 97)] {
        let shares = (0..ROUNDS).map(|_| share_of_the_card(points, keys as u64));
        let mut shares = shares.collect::<Result<Vec<_>, _>>()?;
        shares.sort_by(f64::total_cmp);
        let [least, median, most] = [0, ROUNDS / 2, ROUNDS - 1].map(|at| 100.0 * shares[at]);
        println!(
            "{points:>2} x {keys:e} keys: {median:.1}% of the card's rate ({least:.1} to {most:.1}); target {target}%"
        );
    }
    Ok(())
}
