//! The back-end flags, and the choice of engine that they lead to.

use anyhow::Result;
use starmaze_core::{Engine, EngineError, Measures, Order, Reference};
use starmaze_cpu::{CpuEngine, Simd};
use starmaze_gpu::{Adapter, AdapterKind, GpuEngine};
use starmaze_study::Engines;

use crate::exit::bad_input;
use crate::output::note;
use crate::values;

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub(crate) enum Backend {
    /// The CPU at once, joined by each hardware GPU when it is ready
    Auto,
    /// SIMD kernels on all threads; orders 2 to 16
    Cpu,
    /// Any adapters, even software ones; orders 2 to 12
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
    /// The GPUs: all, or a list of numbers in `starmaze devices`, PCI addresses or parts of names [default: the best; with auto, all the hardware]
    #[arg(long, value_name = "LIST")]
    pub(crate) adapter: Option<String>,
}

/// A back end whose flags have been checked, but whose device is not open yet.
pub(crate) struct Choice {
    backend: Backend,
    cpu: CpuEngine,
    /// The adapters that the flags ask for or name.
    adapters: Vec<&'static Adapter>,
    /// Whether a GPU could take any of the work.
    suits_gpu: bool,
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

    /// Also checks that this machine has the adapters.
    pub(crate) fn check(&self, orders: &[Order], measures: Measures) -> Result<Choice> {
        let cpu = self.check_kernels(orders, measures)?;
        let adapters = match (self.backend, self.adapter.as_deref()) {
            (Backend::Gpu | Backend::Auto, Some(names)) => Adapter::select(names)?,
            (Backend::Gpu, None) => vec![Adapter::find(None)?],
            (_, Some(_)) => {
                note("warning: --adapter has no effect on this back end");
                Vec::new()
            }
            (_, None) => Vec::new(),
        };
        let suits_gpu = orders.iter().any(|&order| GpuEngine::supports(order, measures).is_ok());
        Ok(Choice { backend: self.backend, cpu, adapters, suits_gpu })
    }
}

/// Adds the fix to an engine's refusal of an order or a measure.
pub(crate) fn with_fix(refusal: EngineError) -> anyhow::Error {
    bad_input(format!("{refusal}; use --backend auto"))
}

impl Choice {
    /// The engines for keys that are given. Those take longer to read than to score, so `auto`
    /// takes the CPU, and `gpu` the first adapter.
    pub(crate) fn for_given_keys(mut self) -> Engines {
        self.adapters.truncate(1);
        Self { suits_gpu: false, ..self }.for_sampling()
    }

    /// The engines for keys that are drawn. No device is opened until the work starts.
    pub(crate) fn for_sampling(self) -> Engines {
        let Self { backend, cpu, adapters, suits_gpu } = self;
        match backend {
            Backend::Reference => Engines::only(Reference),
            Backend::Cpu => Engines::only(cpu),
            Backend::Gpu => {
                note_caveats(&adapters);
                Engines::all_audited(engines(adapters), cpu)
            }
            Backend::Auto if suits_gpu => {
                note_caveats(&adapters);
                let is_hardware = |adapter: &&Adapter| adapter.kind() != AdapterKind::Software;
                Engines::only(cpu).with_fallback().joined_by(move || match adapters[..] {
                    [] => engines(Adapter::distinct().filter(is_hardware)),
                    _ => engines(adapters),
                })
            }
            Backend::Auto => {
                if !adapters.is_empty() {
                    note("note: this job gains nothing from a GPU, so --adapter has no effect");
                }
                Engines::only(cpu).with_fallback()
            }
        }
    }
}

fn engines(adapters: impl IntoIterator<Item = &'static Adapter>) -> Vec<Box<dyn Engine>> {
    adapters.into_iter().map(|adapter| Box::new(GpuEngine::unopened(adapter)) as _).collect()
}

fn note_caveats(adapters: &[&Adapter]) {
    for adapter in adapters {
        if let Some(caveat) = adapter.caveat() {
            note(format!("note: {} {caveat}", adapter.info().device));
        }
    }
}
