//! An adapter of this machine, as the library sees it.

use starmaze_core::{Engine, EngineError, EngineInfo};

/// An engine that was to be opened, and what it runs on.
pub(crate) type Opened = (EngineInfo, Result<Box<dyn Engine>, EngineError>);

/// A GPU as one driver offers it, or a program that poses as one.
#[non_exhaustive]
pub struct Adapter {
    /// The name that the driver gives.
    pub name: String,
    /// Such as `discrete` or `software`.
    pub kind: String,
    /// The PCI address, if the driver gives one.
    pub pci_address: Option<String>,
    /// The number of an earlier adapter that is the same card.
    pub same_card_as: Option<usize>,
    /// What to tell a user who is about to run on it.
    pub(crate) caveat: Option<String>,
    /// Makes an engine, which opens the device when it first needs it.
    pub(crate) engine: Box<dyn Fn() -> Box<dyn Engine> + Send + Sync>,
    /// Opens an engine for each form of the kernels, one at a time.
    pub(crate) every_form: Box<dyn Fn() -> Box<dyn Iterator<Item = Opened>> + Send + Sync>,
}
