//! Probabilities too small to sample directly. `docs/tails.md` explains the method.
//!
//! Walkers turn one edge round at a time (`landscape`, `walker`), under weights that make rare
//! values common (`weights`, `walk`). The flips that they propose give the distribution
//! (`balance`, `estimate`). All floating-point work gives the same bits everywhere. It touches no files.

mod balance;
mod band;
mod convergence;
mod estimate;
mod landscape;
mod outcome;
mod plan;
mod progress;
mod target;
mod walk;
mod walker;
mod walking;
mod weights;

pub(crate) use band::Band;
pub use convergence::Convergence;
pub use estimate::Status;
pub use outcome::Tails;
pub(crate) use plan::MAX_STEPS;
pub use plan::{Budget, TailsPlan};
pub(crate) use progress::{History, Progress};
pub(crate) use target::{REPEATS, Target};
pub(crate) use walk::{Frozen, Learning, Walk};
pub(crate) use walker::{End, Walker};
pub(crate) use walking::Walking;
