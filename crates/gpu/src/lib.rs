//! Measures the keys of hypercube puzzles on a GPU, through Vulkan, Metal or DirectX 12.
//!
//! [`GpuEngine`] is an [`Engine`](starmaze_core::Engine) that draws, measures and counts keys on
//! an [`Adapter`]. Hand it to `starmaze-sampler`, with a CPU engine to audit it.
//!
//! ```
//! use starmaze_core::Engine;
//! use starmaze_gpu::{Adapter, GpuEngine};
//!
//! # if std::env::var_os("STARMAZE_SKIP_GPU").is_some() { return Ok(()); } // scripts/test says so
//! let best = Adapter::find(None)?;
//! assert_eq!(GpuEngine::new(best)?.info(), Adapter::all()[0].info());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The manual's `docs/gpu-kernels.md` explains the shaders.

mod adapter;
mod advice;
mod cards;
mod device;
mod drivers;
mod engine;
mod error;
mod parameters;
mod planes;
mod poison;
mod results;
mod session;
mod submission;
mod workload;

pub use adapter::{Adapter, AdapterKind};
pub use drivers::{guard_exit, wait_for_drivers};
pub use engine::GpuEngine;
pub use error::GpuError;
