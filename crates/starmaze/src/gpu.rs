//! All that the library needs of GPUs. `no_gpu.rs` stands in for this file without the `gpu` feature.

use starmaze_core::job::Result;
use starmaze_core::{Engine, EngineError, Family, Measures, Order};
pub(crate) use starmaze_gpu::guard_exit;
pub use starmaze_gpu::wait_for_drivers;
use starmaze_gpu::{AdapterKind, GpuEngine, GpuError};

use crate::adapter::Adapter;

pub(crate) fn check(order: Order, measures: Measures) -> Result<(), EngineError> {
    GpuEngine::supports(order, measures)
}

pub(crate) fn check_family(family: &Family) -> Result<(), EngineError> {
    GpuEngine::supports_family(family)
}

/// Every adapter, best first. The first call loads the graphics drivers.
pub fn adapters() -> Vec<Adapter> {
    starmaze_gpu::Adapter::all().iter().map(described).collect()
}

/// The best adapter, or why there is none.
pub(crate) fn best() -> Result<Adapter> {
    Ok(described(starmaze_gpu::Adapter::find(None)?))
}

pub(crate) fn named(names: &str) -> Result<Vec<Adapter>> {
    Ok(starmaze_gpu::Adapter::select(names)?.into_iter().map(described).collect())
}

/// Whether this process is a fork of one that had loaded the drivers. If not, this loads them.
pub(crate) fn is_forked() -> bool {
    matches!(starmaze_gpu::Adapter::find(None), Err(GpuError::Forked))
}

/// If no adapter is hardware: the likely cause, and the next step.
pub fn why_no_hardware() -> Option<&'static str> {
    starmaze_gpu::Adapter::why_no_hardware()
}

/// Each hardware card, once.
pub(crate) fn hardware() -> Vec<Adapter> {
    starmaze_gpu::Adapter::distinct()
        .filter(|adapter| adapter.kind() != AdapterKind::Software)
        .map(described)
        .collect()
}

fn described(adapter: &'static starmaze_gpu::Adapter) -> Adapter {
    let opened = |gpu: GpuEngine| (gpu.info(), gpu.opened().map(|gpu| Box::new(gpu) as _));
    Adapter {
        name: adapter.name().into(),
        kind: adapter.kind().to_string(),
        pci_address: adapter.pci_address().map(Into::into),
        same_card_as: adapter.same_card_as(),
        caveat: adapter.caveat().map(|caveat| format!("{} {caveat}", adapter.info().device)),
        engine: Box::new(|| Box::new(GpuEngine::unopened(adapter))),
        every_form: Box::new(move || Box::new(GpuEngine::every_form(adapter).map(opened))),
    }
}
