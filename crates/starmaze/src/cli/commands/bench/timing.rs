//! How engines are timed: check, warm up, then take turns.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use starmaze_core::{Engine, EngineError, EngineInfo, IndexRange, Query, Reference};

use crate::cli::output::note;
use crate::machine::Candidate;

/// The tallies are compared on this much work: 3,276 keys at order 9.
const CHECKED_EFFORT: u64 = 1 << 23;

pub(super) struct Settings {
    pub(super) repeats: u32,
    /// The keys in each timing, or `None` for as many as take `duration`.
    pub(super) keys: Option<u64>,
    pub(super) duration: Duration,
}

/// One engine's speeds, in keys a second.
pub(super) struct Timing {
    pub(super) engine: EngineInfo,
    pub(super) kernel: Option<&'static str>,
    pub(super) keys: u64,
    pub(super) median: f64,
    pub(super) min: f64,
    pub(super) max: f64,
    pub(super) start_up: Duration,
    /// Compiling shaders, and running known answers through them.
    pub(super) preparation: Duration,
}

impl Timing {
    /// The number of keys from which this engine finishes before `other`, counting from a cold start.
    pub(super) fn wins_from(&self, other: &Self) -> Option<u64> {
        let overhead = |timing: &Self| timing.start_up + timing.preparation;
        let handicap = overhead(self).saturating_sub(overhead(other)).as_secs_f64();
        (self.median > other.median)
            .then(|| (handicap / (1.0 / other.median - 1.0 / self.median)).ceil() as u64)
    }
}

pub(super) fn is_gpu(timing: &Timing) -> bool {
    timing.engine.backend == "gpu"
}

pub(super) fn best_cpu(timings: &[Timing]) -> Option<&Timing> {
    timings
        .iter()
        .filter(|timing| timing.engine.backend == "cpu")
        .max_by(|a, b| a.median.total_cmp(&b.median))
}

/// Times the engines that take this query.
pub(super) fn measure(
    candidates: &mut [Candidate],
    query: &Query,
    settings: &Settings,
) -> Result<Vec<Timing>> {
    let order = query.dice().order();
    let checked = IndexRange::starting_at(0).take(CHECKED_EFFORT / order.effort());
    let expected = Reference.sample(query, checked)?;

    let mut entrants: Vec<(&mut dyn Engine, Timing, Vec<f64>)> = Vec::new();
    for Candidate { info, engine, start_up } in candidates {
        let usable = engine.as_mut().map_err(|unopened| unopened.clone());
        let engine = match usable.and_then(|engine| engine.check_query(query).map(|()| engine)) {
            Ok(engine) => engine.as_mut(),
            Err(reason) => {
                note(format!("note: leaving out {info}: {reason}"));
                continue;
            }
        };
        let started = Instant::now();
        engine.prepare(query).with_context(|| info.to_string())?;
        let preparation = started.elapsed();
        ensure!(
            engine.sample(query, checked)? == expected,
            "{info} disagrees with the reference, so nothing was timed"
        );

        // Finding the number of keys is also the warm-up.
        let fitting = keys_per_second(engine, query, settings.duration / 3)?
            * settings.duration.as_secs_f64();
        let keys = settings.keys.unwrap_or(fitting.ceil() as u64);
        let timing = Timing {
            engine: info.clone(),
            kernel: engine.kernel(order),
            keys,
            median: 0.0,
            min: 0.0,
            max: 0.0,
            start_up: *start_up,
            preparation,
        };
        entrants.push((engine, timing, Vec::new()));
    }

    // Taking turns spreads a busy spell of the machine over all the engines.
    for _ in 0..settings.repeats {
        for (engine, timing, speeds) in &mut entrants {
            speeds.push(timing.keys as f64 / time(*engine, query, timing.keys)?.as_secs_f64());
        }
    }
    let summarise = |(_, timing, mut speeds): (_, Timing, Vec<f64>)| {
        speeds.sort_by(f64::total_cmp);
        let last = speeds.len() - 1;
        Timing {
            median: speeds[last / 2].midpoint(speeds[last.div_ceil(2)]),
            min: speeds[0],
            max: speeds[last],
            ..timing
        }
    };
    Ok(entrants.into_iter().map(summarise).collect())
}

/// Samples ever more keys until that takes at least `trial`, and gives the last speed.
fn keys_per_second(
    engine: &mut dyn Engine,
    query: &Query,
    trial: Duration,
) -> Result<f64, EngineError> {
    let mut keys = 1;
    loop {
        let mut elapsed = time(engine, query, keys)?;
        if elapsed >= trial {
            // One stall of a shared device must not decide.
            elapsed = elapsed.min(time(engine, query, keys)?);
        }
        if elapsed >= trial {
            return Ok(keys as f64 / elapsed.as_secs_f64());
        }
        keys = keys.saturating_mul(if elapsed < trial / 8 { 8 } else { 2 });
    }
}

/// How long the first `keys` keys take.
fn time(engine: &mut dyn Engine, query: &Query, keys: u64) -> Result<Duration, EngineError> {
    let started = Instant::now();
    engine.sample(query, IndexRange::starting_at(0).take(keys))?;
    Ok(started.elapsed())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faster_engine_wins_once_it_has_repaid_its_start_up() {
        let timing = |median, seconds| Timing {
            engine: Reference.info(),
            kernel: None,
            keys: 1,
            median,
            min: median,
            max: median,
            start_up: Duration::from_secs(seconds),
            preparation: Duration::from_secs(seconds),
        };
        // 2048 keys take 4 s at 512 a second, and 2 s + 2 s at 1024 a second.
        assert_eq!(timing(1024.0, 1).wins_from(&timing(512.0, 0)), Some(2048));
        assert_eq!(timing(256.0, 1).wins_from(&timing(512.0, 0)), None);
    }
}
