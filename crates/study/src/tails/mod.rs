//! Probabilities too small to sample directly. `docs/tails.md` explains the method.
//!
//! Walkers turn one edge round at a time (`landscape`, `walker`), under weights that make rare
//! values common (`weights`, `walk`). The flips that they propose give the distribution
//! (`balance`, `estimate`). As in `stats`, all floating-point work gives the same bits everywhere.

mod balance;
mod band;
mod convergence;
mod estimate;
mod files;
mod landscape;
mod outcome;
mod plan;
mod record;
mod run;
mod stored;
mod target;
mod walk;
mod walker;
mod weights;

pub use convergence::Convergence;
pub use estimate::Status;
pub(crate) use files::FILES;
pub use outcome::Tails;
pub use plan::{Budget, TailsPlan};
pub use run::TailsRun;
