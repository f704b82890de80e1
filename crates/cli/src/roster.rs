//! Every engine on this machine, for the commands that go through them all.

use std::time::{Duration, Instant};

use anyhow::Result;
use starmaze_core::{Engine, EngineError, EngineInfo, Reference};
use starmaze_cpu::{CpuEngine, Simd};
use starmaze_gpu::{Adapter, GpuEngine, GpuError};

use crate::backend::{Backend, BackendFlags};

pub(crate) struct Member {
    pub(crate) info: EngineInfo,
    /// An adapter's device may fail to open.
    pub(crate) engine: Result<Box<dyn Engine>, EngineError>,
    /// The time to start threads, or to load drivers and open the device.
    pub(crate) start_up: Duration,
}

/// Starts the engines that the flags leave in: with `auto`, all of them. Each instruction set comes
/// once for each number of threads, and each card once for each form of the kernels.
pub(crate) fn assemble(flags: &BackendFlags, thread_counts: &[usize]) -> Result<Vec<Member>> {
    let wanted = |backend| [Backend::Auto, backend].contains(&flags.backend);
    let mut members = Vec::new();
    if wanted(Backend::Reference) {
        members.push(Member {
            info: Reference.info(),
            engine: Ok(Box::new(Reference)),
            start_up: Duration::ZERO,
        });
    }
    if wanted(Backend::Cpu) {
        for simd in flags.simd.map_or_else(|| Simd::available().collect(), |simd| vec![simd]) {
            for &threads in thread_counts {
                let started = Instant::now();
                let cpu = CpuEngine::new(Some(simd), Some(threads))?;
                members.push(Member {
                    info: cpu.info(),
                    engine: Ok(Box::new(cpu)),
                    start_up: started.elapsed(),
                });
            }
        }
    }
    if wanted(Backend::Gpu) {
        let started = Instant::now();
        let adapters = match flags.adapter.as_deref() {
            Some(names) => Adapter::select(names)?,
            None if flags.backend == Backend::Gpu && Adapter::all().is_empty() => {
                return Err(GpuError::NoAdapter.into());
            }
            None => Adapter::distinct().collect(),
        };
        let loading_drivers = started.elapsed();
        for gpu in adapters.into_iter().flat_map(GpuEngine::every_form) {
            let (info, started) = (gpu.info(), Instant::now());
            let engine = gpu.opened().map(|gpu| Box::new(gpu) as Box<dyn Engine>);
            members.push(Member { info, engine, start_up: loading_drivers + started.elapsed() });
        }
    }
    Ok(members)
}

/// The CPU's model name, or its architecture if the system gives none.
pub(crate) fn cpu_model() -> String {
    let mut system = sysinfo::System::new();
    system.refresh_cpu_list(sysinfo::CpuRefreshKind::nothing());
    let brand =
        system.cpus().first().map(|cpu| cpu.brand().trim()).filter(|brand| !brand.is_empty());
    brand.unwrap_or(std::env::consts::ARCH).into()
}
