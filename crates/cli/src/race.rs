//! Decides by short trials whether a job gains from the GPU.

use std::time::{Duration, Instant};

use starmaze_core::{Engine, EngineError, IndexRange, Query};
use starmaze_gpu::GpuEngine;

use crate::output::note;

/// Below this [`effort`], a job takes well under a second on any CPU, and needs no trial.
const TRIVIAL_EFFORT: f64 = 1e9;
/// An allowance for loading drivers and compiling shaders. A job that the CPU finishes sooner
/// never touches the GPU.
const GPU_START_UP_SECONDS: f64 = 2.0;
const TRIAL: Duration = Duration::from_millis(20);

/// The GPU, if there is one and it would finish `work` before the CPU.
pub(crate) fn faster_gpu<G: Engine>(
    cpu: &mut dyn Engine,
    work: &[(Query, u64)],
    open_gpu: impl FnOnce() -> Option<Result<G, EngineError>>,
) -> Option<G> {
    let suits_gpu = |(query, _): &&(Query, u64)| {
        GpuEngine::supports(query.dice().order(), query.measures()).is_ok()
    };
    let efforts =
        work.iter().filter(suits_gpu).map(|(query, keys)| (query, effort(query) * *keys as f64));
    let total: f64 = efforts.clone().map(|(_, effort)| effort).sum();
    let (heaviest, _) =
        efforts.max_by(|a, b| a.1.total_cmp(&b.1)).filter(|_| total > TRIVIAL_EFFORT)?;

    // The seconds that an engine would take, if each point is like the heaviest.
    let points = work.iter().filter(suits_gpu).count() as f64;
    let seconds = |engine: &mut dyn Engine| -> Result<f64, EngineError> {
        let speed = keys_per_second(engine, heaviest, TRIAL)?;
        // Shaders are compiled by now, so this is what each further point costs before its first key.
        let mut preparing = Duration::ZERO;
        if points > 1.0 {
            let dice = heaviest.dice().clone().with_seed(!heaviest.dice().seed());
            preparing = time(engine, &Query::new(dice, heaviest.measures()), 1)?;
        }
        Ok(total / effort(heaviest) / speed + (points - 1.0) * preparing.as_secs_f64())
    };
    let on_cpu = seconds(cpu).ok().filter(|&on_cpu| on_cpu >= GPU_START_UP_SECONDS)?;
    let trial = open_gpu()?.and_then(|mut gpu| Ok((seconds(&mut gpu)?, gpu)));
    let (on_gpu, gpu) =
        trial.inspect_err(|fault| note(format!("warning: not using the GPU: {fault}"))).ok()?;
    (on_gpu < on_cpu).then_some(gpu)
}

fn effort(query: &Query) -> f64 {
    query.dice().order().effort() as f64
}

/// Samples ever more keys until that takes at least `trial`, and gives the last speed.
pub(crate) fn keys_per_second(
    engine: &mut dyn Engine,
    query: &Query,
    trial: Duration,
) -> Result<f64, EngineError> {
    engine.prepare(query)?;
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
pub(crate) fn time(
    engine: &mut dyn Engine,
    query: &Query,
    keys: u64,
) -> Result<Duration, EngineError> {
    let started = Instant::now();
    engine.sample(query, IndexRange::starting_at(0).take(keys))?;
    Ok(started.elapsed())
}

#[cfg(test)]
mod tests {
    use starmaze_core::*;

    use super::*;

    /// Takes this long for each key, or fails if `None`. The speeds in these tests lie a thousand
    /// times apart, so that a busy machine cannot change the winner.
    struct Paced(Option<Duration>);

    const SLOW: Option<Duration> = Some(Duration::from_millis(20));
    const FAST: Option<Duration> = Some(Duration::from_nanos(10));

    impl Engine for Paced {
        fn info(&self) -> EngineInfo {
            Reference.info()
        }

        fn check(&self, _: Order, _: Measures) -> Result<(), EngineError> {
            Ok(())
        }

        fn sample(&mut self, _: &Query, range: IndexRange) -> Result<Outcome, EngineError> {
            let each = self.0.ok_or(EngineError::WrongAnswer("known keys".into()))?;
            std::thread::sleep(each * range.count() as u32);
            Ok(Outcome::default())
        }

        fn evaluate(
            &mut self,
            keys: &KeyBatch,
            measures: Measures,
        ) -> Result<Vec<Score>, EngineError> {
            Reference.evaluate(keys, measures)
        }
    }

    fn work(keys: u64, measures: Measures) -> [(Query, u64); 1] {
        [(Query::new(Dice::new(Order::new(9).unwrap(), Probability::FAIR, 1), measures), keys)]
    }

    #[test]
    fn a_large_job_goes_to_a_gpu_only_if_it_is_faster_and_right() {
        let takes_gpu = |cpu, gpu| {
            faster_gpu(&mut Paced(cpu), &work(1 << 40, Measures::PLAIN), || Some(Ok(Paced(gpu))))
                .is_some()
        };
        assert!(takes_gpu(SLOW, FAST));
        assert!(!takes_gpu(FAST, SLOW));
        assert!(!takes_gpu(SLOW, None));
    }

    #[test]
    fn a_small_job_or_a_graph_measure_never_starts_the_gpu() {
        for work in [work(1000, Measures::PLAIN), work(1 << 40, Measures::ALL)] {
            assert!(
                faster_gpu::<Paced>(&mut Paced(SLOW), &work, || panic!("it was started")).is_none()
            );
        }
    }
}
