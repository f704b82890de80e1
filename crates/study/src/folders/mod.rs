//! The jobs that work in a folder. Each joins `sampler` or `tails` to a `store::Store`.

mod census;
mod forecast;
mod merge;
mod sample;
mod verify;
mod walk;

pub use forecast::Forecast;
pub use merge::merge_into;
pub use sample::Run;
pub use verify::{recompute, verified};
pub use walk::TailsRun;
