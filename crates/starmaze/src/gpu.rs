//! All that the library needs of GPUs. `no_gpu.rs` stands in for this file without the `gpu` feature.

use starmaze_core::{Engine, EngineError, EngineInfo, Family, Measures, Order};
use starmaze_gpu::{Adapter, AdapterKind, GpuEngine, GpuError};

use starmaze_core::job::Result;

pub(crate) use starmaze_gpu::guard_exit;
pub use starmaze_gpu::wait_for_drivers;

/// An adapter of this machine.
#[derive(Clone, Copy)]
pub struct Card(&'static Adapter);

pub(crate) fn check(order: Order, measures: Measures) -> Result<(), EngineError> {
    GpuEngine::supports(order, measures)
}

pub(crate) fn check_family(family: &Family) -> Result<(), EngineError> {
    GpuEngine::supports_family(family)
}

/// Every adapter, best first. The first call loads the graphics drivers.
pub fn adapters() -> Vec<Card> {
    Adapter::all().iter().map(Card).collect()
}

/// The best adapter, or why there is none.
pub(crate) fn best() -> Result<Card> {
    Ok(Card(Adapter::find(None)?))
}

pub(crate) fn named(names: &str) -> Result<Vec<Card>> {
    Ok(Adapter::select(names)?.into_iter().map(Card).collect())
}

/// Whether this process is a fork of one that had loaded the drivers. If not, this loads them.
pub(crate) fn is_forked() -> bool {
    matches!(Adapter::find(None), Err(GpuError::Forked))
}

/// If no adapter is hardware: the likely cause, and the next step.
pub fn why_no_hardware() -> Option<&'static str> {
    Adapter::why_no_hardware()
}

/// Each hardware card, once.
pub(crate) fn hardware() -> Vec<Card> {
    Adapter::distinct()
        .filter(|adapter| adapter.kind() != AdapterKind::Software)
        .map(Card)
        .collect()
}

impl Card {
    /// It opens its device when it first needs it.
    pub fn engine(&self) -> Box<dyn Engine> {
        Box::new(GpuEngine::unopened(self.0))
    }

    /// An open engine for each form of the kernels.
    pub(crate) fn every_form(
        self,
    ) -> impl Iterator<Item = (EngineInfo, Result<Box<dyn Engine>, EngineError>)> {
        GpuEngine::every_form(self.0)
            .map(|gpu| (gpu.info(), gpu.opened().map(|gpu| Box::new(gpu) as _)))
    }

    pub(crate) fn caveat(&self) -> Option<String> {
        self.0.caveat().map(|caveat| format!("{} {caveat}", self.0.info().device))
    }

    /// The name that the driver gives.
    pub fn name(&self) -> &str {
        self.0.name()
    }

    /// Such as `discrete` or `software`.
    pub fn kind(&self) -> String {
        self.0.kind().to_string()
    }

    /// The PCI address, if the driver gives one.
    pub fn pci_address(&self) -> Option<&str> {
        self.0.pci_address()
    }

    /// The number of an earlier adapter that is the same card.
    pub fn same_card_as(&self) -> Option<usize> {
        self.0.same_card_as()
    }
}
