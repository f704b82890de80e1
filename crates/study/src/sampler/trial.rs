//! Times an engine on a few keys at a few of a study's points.

use std::time::{Duration, Instant};

use starmaze_core::{Engine, IndexRange, Outcome, Query};

use super::point::Point;
use super::study::Study;
use crate::error::Result;

/// Shared among the trials. One at a large order takes longer, since it needs some keys.
const TRIAL_TIME: Duration = Duration::from_millis(500);
/// After this, an order that has had a trial gets no more.
const PATIENCE: Duration = Duration::from_secs(2);
/// Shared among the orders.
const MOST_TRIALS: usize = 24;
const MOST_ROWS: usize = 100_000;

pub(crate) struct Trial<'a> {
    pub(crate) point: &'a Point,
    /// How many of the study's points are taken to be like it.
    pub(crate) weight: f64,
    /// That of the last batch, which is the largest.
    pub(crate) outcome: Outcome,
    pub(crate) keys: f64,
    pub(crate) seconds_for_a_key: f64,
    /// What a point takes however few its keys are.
    pub(crate) least_seconds: f64,
}

/// Cuts each order's points into runs, and tries one of each run.
pub(crate) fn trials<'a>(study: &'a Study, engine: &mut dyn Engine) -> Result<Vec<Trial<'a>>> {
    let orders: Vec<_> = study.points.chunk_by(|a, b| a.order() == b.order()).collect();
    let per_order = (MOST_TRIALS / orders.len()).max(1);
    let runs = orders.iter().flat_map(|points| points.chunks(points.len().div_ceil(per_order)));
    let (time, started) = (TRIAL_TIME / runs.clone().count() as u32, Instant::now());
    let mut trials: Vec<Trial> = Vec::new();
    for run in runs {
        // The ends and the middle of a sweep are often special, as p = 0, 0.5 and 1 are.
        let (point, weight) = (&run[run.len() * 3 / 8], run.len() as f64);
        match trials.last_mut().filter(|last| last.point.order() == point.order()) {
            Some(last) if started.elapsed() > PATIENCE => last.weight += weight,
            _ => {
                let trial = Trial::run(point, &study.design.query(point), time, engine)?;
                trials.push(Trial { weight, ..trial });
            }
        }
    }
    Ok(trials)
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
