//! Probabilities too small to sample directly. `docs/tails.md` explains the method.
//!
//! Walkers turn one edge round at a time (`landscape`, `walker`), under weights that make rare
//! values common (`weights`, `walk`). The flips that they propose give the distribution
//! (`balance`, `estimate`), and the keys that they pass through give a sample (`looks`, `kept`).
//! All floating-point work gives the same bits everywhere. It touches no files.

mod balance;
mod band;
mod convergence;
mod estimate;
mod kept;
mod landscape;
mod looks;
mod outcome;
mod plan;
mod progress;
mod target;
mod trips;
mod walk;
mod walker;
mod walking;
mod weighted;
mod weights;

pub(crate) use band::Band;
pub use convergence::Convergence;
pub use estimate::Status;
pub use kept::{Kept, KeptMean};
pub(crate) use looks::{Look, Looks, Series};
pub use outcome::Tails;
pub use plan::{Budget, TailsPlan};
pub(crate) use plan::{MAX_STEPS, thread_pool};
pub(crate) use progress::{History, Progress};
pub(crate) use target::{REPEATS, Target};
pub(crate) use trips::Trips;
pub(crate) use walk::{Extent, Frozen, Learning, Walk};
pub(crate) use walker::Walker;
pub(crate) use walking::Walking;
