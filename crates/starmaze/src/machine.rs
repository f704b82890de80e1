//! What this machine can compute on, for the jobs that go through every engine.

use std::time::{Duration, Instant};

use starmaze_core::job::Result;
use starmaze_core::{Engine, EngineError, EngineInfo, Reference};
use starmaze_cpu::{CpuEngine, Simd};

pub use crate::adapter::Adapter;
use crate::gpu;
pub use crate::gpu::{adapters, wait_for_drivers, why_no_hardware};
use crate::options::{Backend, Options};

/// An engine that is to be tested or timed.
pub struct Candidate {
    /// What it runs on.
    pub info: EngineInfo,
    /// An adapter's device may fail to open.
    pub engine: Result<Box<dyn Engine>, EngineError>,
    /// The time to start threads, or to load drivers and open the device.
    pub start_up: Duration,
}

/// The threads that this process may use.
pub fn threads() -> usize {
    CpuEngine::default_threads()
}

/// Starts the engines that the options leave in: with `Auto`, all of them. Each CPU kernel comes
/// once for each number of threads, and each card once for each form of its kernels.
///
/// Software adapters come only if they are named or there is no card. Windows always lists one, and
/// its compiler takes minutes over a self-test.
pub fn candidates(options: &Options, thread_counts: &[usize]) -> Result<Vec<Candidate>> {
    let wanted = |backend| [Backend::Auto, backend].contains(&options.backend);
    let ready = |engine: Box<dyn Engine>, start_up| Candidate {
        info: engine.info(),
        engine: Ok(engine),
        start_up,
    };
    let mut candidates = Vec::new();
    if wanted(Backend::Reference) {
        candidates.push(ready(Box::new(Reference), Duration::ZERO));
    }
    if wanted(Backend::Cpu) {
        for simd in options.simd.map_or_else(|| Simd::available().collect(), |simd| vec![simd]) {
            for &threads in thread_counts {
                let started = Instant::now();
                let engines = CpuEngine::every_kernel(simd, threads)?;
                let start_up = started.elapsed() / engines.len() as u32;
                candidates.extend(engines.into_iter().map(|cpu| ready(Box::new(cpu), start_up)));
            }
        }
    }
    if wanted(Backend::Gpu) {
        let started = Instant::now();
        let adapters = match options.adapter.as_deref() {
            Some(names) => gpu::named(names)?,
            None if options.backend == Backend::Auto && adapters().is_empty() => Vec::new(),
            None => gpu::named("all")?,
        };
        let loading_drivers = started.elapsed();
        for adapter in adapters {
            // The forms share one device, and each would have to open it if it were alone.
            let started = Instant::now();
            let forms: Vec<_> = (adapter.every_form)().collect();
            let start_up = loading_drivers + started.elapsed();
            candidates.extend(forms.into_iter().map(|(info, engine)| Candidate {
                info,
                engine,
                start_up,
            }));
        }
    }
    Ok(candidates)
}

/// The instruction sets and back ends that the options ask for, but this machine lacks.
pub fn absent(options: &Options) -> Vec<&'static str> {
    let mut absent = Vec::new();
    if matches!(options.backend, Backend::Auto | Backend::Cpu) && options.simd.is_none() {
        absent.extend(Simd::ALL.iter().filter(|simd| !simd.is_available()).map(|simd| simd.name()));
    }
    if options.backend == Backend::Auto && adapters().is_empty() {
        absent.push("gpu");
    }
    absent
}
