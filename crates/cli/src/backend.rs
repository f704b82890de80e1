//! The back-end flags, and the choice of engine that they lead to.

use anyhow::{Result, anyhow};
use starmaze_core::{Engine, EngineError, Measures, Order, Query, Reference};
use starmaze_cpu::{CpuEngine, Simd};
use starmaze_gpu::{Adapter, AdapterKind, GpuEngine};
use starmaze_study::Engines;

use crate::exit::bad_input;
use crate::output::note;
use crate::{race, values};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Backend {
    /// The CPU, unless a hardware GPU would finish sooner
    Auto,
    /// SIMD kernels on all threads; orders 2 to 16
    Cpu,
    /// Any adapter, even a software one; orders 2 to 12
    Gpu,
    /// The plain definitions, on one thread; orders 1 to 20
    Reference,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Back end")]
pub(crate) struct BackendFlags {
    /// Which engine to use. All give the same numbers
    #[arg(long, value_enum, default_value = "auto")]
    pub(crate) backend: Backend,
    /// The CPU's instruction set [default: the best it has]
    #[arg(long, value_parser = values::simd())]
    pub(crate) simd: Option<Simd>,
    /// CPU threads [default: all that this process may use]
    #[arg(long, value_name = "N", value_parser = values::threads, allow_negative_numbers = true)]
    pub(crate) threads: Option<usize>,
    /// The GPU, by its number in `starmaze devices`, its PCI address or part of its name [default: the best]
    #[arg(long, value_name = "NAME")]
    pub(crate) adapter: Option<String>,
}

/// A back end whose flags have been checked, but whose device is not open yet.
pub(crate) struct Choice {
    backend: Backend,
    cpu: CpuEngine,
    /// Set if the flags ask for a GPU, or name one.
    adapter: Option<&'static Adapter>,
}

impl BackendFlags {
    /// Checks that the back end takes keys of these orders. It loads no driver, and gives the CPU engine.
    pub(crate) fn check_kernels(&self, orders: &[Order], measures: Measures) -> Result<CpuEngine> {
        let cpu = CpuEngine::new(self.simd, self.threads)?;
        for &order in orders {
            match self.backend {
                Backend::Cpu => cpu.check(order, measures).map_err(with_fix)?,
                Backend::Gpu => GpuEngine::supports(order, measures).map_err(with_fix)?,
                Backend::Auto | Backend::Reference => {}
            }
        }
        Ok(cpu)
    }

    /// Also checks that this machine has the adapter.
    pub(crate) fn check(&self, orders: &[Order], measures: Measures) -> Result<Choice> {
        let cpu = self.check_kernels(orders, measures)?;
        let wants_adapter = match self.backend {
            Backend::Gpu => true,
            Backend::Auto => self.adapter.is_some(),
            Backend::Cpu | Backend::Reference => false,
        };
        if self.adapter.is_some() && !wants_adapter {
            note("warning: --adapter has no effect on this back end");
        }
        let adapter = wants_adapter.then(|| Adapter::find(self.adapter.as_deref())).transpose()?;
        Ok(Choice { backend: self.backend, cpu, adapter })
    }
}

/// Adds the fix to an engine's refusal of an order or a measure.
pub(crate) fn with_fix(refusal: EngineError) -> anyhow::Error {
    bad_input(format!("{refusal}; use --backend auto"))
}

impl Choice {
    /// Starts the engines. `auto` weighs `work`: each query with the number of keys to draw. Given
    /// keys take longer to read than to score, so for them it is empty and `auto` takes the CPU.
    pub(crate) fn start(mut self, work: &[(Query, u64)]) -> Result<Engines> {
        Ok(match (self.backend, self.adapter) {
            (Backend::Reference, _) => Engines::only(Reference),
            (Backend::Cpu, _) => Engines::only(self.cpu),
            (Backend::Gpu, Some(adapter)) => {
                let info = adapter.info();
                if info.software {
                    note(format!(
                        "note: {} is a software adapter, which runs on the CPU",
                        info.device
                    ));
                }
                let gpu = GpuEngine::new(adapter)
                    .map_err(|error| anyhow!("{info}: {error}; use --backend cpu"))?;
                Engines::audited(gpu, self.cpu)
            }
            (_, named) => match race::faster_gpu(&mut self.cpu, work, || open_hardware(named)) {
                Some(gpu) => Engines::audited(gpu, self.cpu).with_fallback(),
                None => {
                    if named.is_some() {
                        note(
                            "note: the CPU is faster for this job; --backend gpu insists on the adapter",
                        );
                    }
                    Engines::only(self.cpu).with_fallback()
                }
            },
        })
    }
}

fn open_hardware(named: Option<&Adapter>) -> Option<Result<GpuEngine, EngineError>> {
    let adapter = named.or_else(|| Adapter::all().first());
    adapter.filter(|adapter| adapter.kind() != AdapterKind::Software).map(GpuEngine::new)
}
