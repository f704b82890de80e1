//! The wgpu engine of starmaze. `docs/algorithms.md` explains how it works.
//!
//! Keys are drawn, measured and counted on the device, within wgpu's default limits.

mod adapter;
mod device;
mod engine;
mod job;
mod pacer;
mod planes;
mod report;
mod session;
mod submission;

pub use adapter::{Adapter, AdapterKind, GpuError};
pub use engine::GpuEngine;
