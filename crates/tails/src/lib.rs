//! Probabilities too small to sample directly. `docs/tails.md` explains the method.
//!
//! Walkers turn one edge round at a time (`tracker`, `walker`), under weights that make rare
//! values common (`weights`, `walk`). The flips that they propose give the distribution
//! (`balance`, `estimate`), and the keys that they pass through give a sample (`looks`, `kept`).
//! Coverage so low that those walkers would freeze is left to `phases`.
//! All floating-point work gives the same bits everywhere. It touches no files.

mod any_walk;
mod balance;
mod band;
mod convergence;
mod estimate;
mod kept;
mod law;
mod looks;
mod outcome;
mod outline;
mod phases;
mod plan;
mod progress;
mod spread;
mod state;
mod target;
mod tracker;
mod trips;
mod walk;
mod walker;
mod walking;
mod weighted;
mod weights;

pub use convergence::Convergence;
pub use estimate::Status;
pub use kept::{Kept, KeptMean};
pub use law::PhaseShare;
pub use outcome::Tails;
pub use outline::Outline;
pub use plan::{Budget, TailsPlan};
pub use state::WalkState;
pub use walking::Walking;
