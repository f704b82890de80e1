//! Times an engine on a few keys at a few of a study's points.

use std::time::{Duration, Instant};

use starmaze_core::job::Result;
use starmaze_core::{Engine, IndexRange, Outcome, Query};

use crate::point::Point;
use crate::study::Study;

/// Shared among the trials. One at a large order takes longer, since it needs some keys.
const TRIAL_TIME: Duration = Duration::from_millis(500);
/// Shared among the orders.
const MOST_TRIALS: usize = 64;
/// Bounds the trials at a large order, where each takes long: there is one at order 20, and the ends.
const MOST_EFFORT: u64 = 1 << 22;
const MOST_ROWS: usize = 100_000;

/// How an engine did at one point, in a brief trial.
pub struct Trial<'a> {
    /// Where it was tried.
    pub point: &'a Point,
    /// How many of the study's points are taken to be like that one.
    pub weight: f64,
    /// The outcome of the last batch, which is the largest.
    pub outcome: Outcome,
    /// The size of that batch.
    pub keys: f64,
    /// That batch's time for each key.
    pub seconds_for_a_key: f64,
    /// What a point takes however few its keys are.
    pub least_seconds: f64,
}

/// Cuts each order's points into runs, and tries one of each run.
pub(crate) fn trials<'a>(study: &'a Study, engine: &mut dyn Engine) -> Result<Vec<Trial<'a>>> {
    let orders: Vec<_> = study.points.chunk_by(|a, b| a.order() == b.order()).collect();
    let runs = orders.iter().flat_map(|points| runs(points, MOST_TRIALS / orders.len()));
    let time = TRIAL_TIME / runs.clone().count() as u32;
    let trial = |run: &'a [Point]| {
        // The very middle of a sweep is often special, as p = 0.5 is.
        let point = &run[run.len() * 3 / 8];
        let trial = Trial::run(point, &study.design.query(point), time, engine)?;
        Ok(Trial { weight: run.len() as f64, ..trial })
    };
    runs.map(trial).collect()
}

/// The ends of a sweep stand alone, since they are seldom like their neighbours.
fn runs(points: &[Point], most: usize) -> Vec<&[Point]> {
    let [first, inner @ .., last] = points else { return vec![points] };
    let affordable = (MOST_EFFORT / first.order().effort()) as usize;
    let length = inner.len().div_ceil(affordable.min(most - 2).max(1)).max(1);
    [first, last].map(std::slice::from_ref).into_iter().chain(inner.chunks(length)).collect()
}

impl<'a> Trial<'a> {
    /// Doubles its batch until the time is up and the threads are all busy, which shows in a batch
    /// that takes far longer than the one before.
    fn run(
        point: &'a Point,
        query: &Query,
        time: Duration,
        engine: &mut dyn Engine,
    ) -> Result<Self> {
        let (mut range, mut times) = (IndexRange::starting_at(0).take(1), Vec::<f64>::new());
        loop {
            let started = Instant::now();
            let outcome = engine.sample(query, range)?;
            let seconds = started.elapsed().as_secs_f64();
            let is_busy = times.last().is_some_and(|before| seconds > 1.5 * before);
            times.push(seconds);
            if is_busy && seconds > time.as_secs_f64() / 4.0 || outcome.rows.len() > MOST_ROWS {
                let (keys, least_seconds) =
                    (range.count() as f64, times.into_iter().fold(seconds, f64::min));
                let seconds_for_a_key = seconds / keys;
                return Ok(Self {
                    point,
                    weight: 1.0,
                    outcome,
                    keys,
                    seconds_for_a_key,
                    least_seconds,
                });
            }
            range = IndexRange::starting_at(0).take(2 * range.count());
        }
    }
}
