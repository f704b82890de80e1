//! The account of who did a study's work.

use serde::{Deserialize, Serialize};
use starmaze_core::EngineInfo;
use starmaze_core::job::{PROGRAM_VERSION, now};

/// One engine's work in one run of the program.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EngineRun {
    /// The version of starmaze.
    pub program_version: String,
    /// When the work began, in UTC.
    pub started: String,
    /// `reference`, `cpu` or `gpu`.
    pub backend: String,
    /// The instruction set and threads, or the adapter's name.
    pub device: String,
    /// The graphics API and driver of a GPU.
    pub driver: Option<String>,
    /// Whether the "GPU" was a program on the CPU.
    pub software: bool,
    /// The kernels that did its keys. Each order has its own.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kernels: Vec<String>,
    /// The keys that went into the study.
    pub keys: u64,
    /// The keys among those that a second engine also computed, with the same result.
    pub audited_keys: u64,
    /// Time spent compiling shaders and checking known answers.
    pub setup_seconds: f64,
    /// Time spent on keys and their rows.
    pub seconds: f64,
    /// Each failure or wrong answer. The work that it touched was done again.
    pub faults: Vec<String>,
}

impl EngineRun {
    pub(crate) fn begin(engine: EngineInfo) -> Self {
        Self {
            program_version: PROGRAM_VERSION.into(),
            started: now(),
            backend: engine.backend.into(),
            device: engine.device,
            driver: engine.driver,
            software: engine.software,
            kernels: Vec::new(),
            keys: 0,
            audited_keys: 0,
            setup_seconds: 0.0,
            seconds: 0.0,
            faults: Vec::new(),
        }
    }

    pub(crate) fn note_kernel(&mut self, kernel: Option<&str>) {
        let new = kernel.filter(|kernel| !self.kernels.iter().any(|known| known == kernel));
        self.kernels.extend(new.map(String::from));
    }
}
