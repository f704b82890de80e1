//! Figures with axes: a file for each kind, and the parts that they share.

mod axis;
mod benchmark;
mod curves;
mod frame;
mod heat_map;
mod histogram;
mod lattice;
pub(crate) mod legend;
mod number;
mod tails;

pub use axis::Scale;
pub use benchmark::Speed;
pub use curves::{Along, Curves, Series, Value};
pub use frame::Heading;
pub use histogram::{Frequency, Highlight};
pub use tails::{SampleBins, TailEstimate, WalkEstimates};
