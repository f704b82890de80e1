//! Turns a choice of back end into engines.

use starmaze_core::job::Result;
use starmaze_core::{Engine, EngineError, Family, Measures, Order, Query, Reference};
use starmaze_cpu::CpuEngine;
use starmaze_sampler::Engines;

use crate::adapter::Adapter;
use crate::gpu;
use crate::options::{Backend, Options};

/// What a job will ask of its engines.
#[derive(Clone, Copy)]
pub(crate) enum Workload<'a> {
    /// To draw keys.
    Queries(&'a [Query]),
    /// To score keys of these orders.
    GivenKeys(&'a [Order], Measures),
}

impl Workload<'_> {
    /// An engine's verdict on each part of the work.
    fn verdicts(
        self,
        check: impl Fn(Order, Measures) -> Result<(), EngineError>,
        check_family: impl Fn(&Family) -> Result<(), EngineError>,
    ) -> Vec<Result<(), EngineError>> {
        let of_query = |query: &Query| {
            check(query.dice().order(), query.measures()).and(check_family(query.dice().family()))
        };
        match self {
            Self::Queries(queries) => queries.iter().map(of_query).collect(),
            Self::GivenKeys(orders, measures) => {
                orders.iter().map(|&n| check(n, measures)).collect()
            }
        }
    }

    fn verdicts_of_a_gpu(self) -> Vec<Result<(), EngineError>> {
        self.verdicts(gpu::check, gpu::check_family)
    }
}

impl Options<'_> {
    /// Checks that the back end takes the work. It loads no driver.
    pub(crate) fn check_kernels(&self, workload: Workload) -> Result<CpuEngine> {
        let cpu = CpuEngine::new(self.simd, self.threads)?;
        let verdicts = match self.backend {
            Backend::Cpu => workload.verdicts(|n, of| cpu.check(n, of), |of| cpu.check_family(of)),
            Backend::Gpu => workload.verdicts_of_a_gpu(),
            Backend::Auto | Backend::Reference => Vec::new(),
        };
        verdicts.into_iter().collect::<Result<(), _>>()?;
        Ok(cpu)
    }

    /// Also checks that this machine has the adapters. No device is open yet.
    pub(crate) fn engines(&mut self, workload: Workload) -> Result<Engines> {
        let (backend, cpu) = (self.backend, self.check_kernels(workload)?);
        let mut adapters = match (backend, self.adapter.as_deref()) {
            (Backend::Auto, Some(_)) if gpu::is_forked() => Vec::new(),
            (Backend::Gpu | Backend::Auto, Some(names)) => gpu::named(names)?,
            (Backend::Gpu, None) => vec![gpu::best()?],
            _ => Vec::new(),
        };
        // Given keys take longer to hand over than to score.
        let draws_keys = matches!(workload, Workload::Queries(_));
        let suits_gpu = draws_keys && workload.verdicts_of_a_gpu().iter().any(Result::is_ok);
        if !draws_keys {
            adapters.truncate(1);
        }
        if backend == Backend::Gpu || suits_gpu {
            let mut caveats: Vec<_> =
                adapters.iter().filter_map(|adapter| adapter.caveat.clone()).collect();
            if let Some(last) = caveats.last_mut().filter(|_| backend == Backend::Gpu) {
                last.extend(
                    gpu::why_no_hardware().map(|why| format!(". No hardware GPU was found: {why}")),
                );
            }
            caveats.iter().for_each(|caveat| self.watcher.note(caveat));
        } else if !adapters.is_empty() {
            self.watcher.note("this job gains nothing from a GPU, so it uses no adapter");
        }
        let engines_of =
            |adapters: Vec<Adapter>| adapters.iter().map(|adapter| (adapter.engine)()).collect();
        Ok(match backend {
            Backend::Reference => Engines::only(Reference),
            Backend::Cpu => Engines::only(cpu),
            Backend::Gpu => Engines::all_audited(engines_of(adapters), cpu),
            Backend::Auto if suits_gpu => Engines::only(cpu).with_fallback().joined_by(move || {
                engines_of(if adapters.is_empty() { gpu::hardware() } else { adapters })
            }),
            Backend::Auto => Engines::only(cpu).with_fallback(),
        })
    }
}
