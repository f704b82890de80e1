//! Figures with axes: a file for each kind, and the parts that they share.
//!
//! A histogram, a sweep and a walk are each a list of layers. `plot.rs` makes the picture, the legend
//! and the table from that one list.

mod axis;
mod benchmark;
mod clip;
mod curves;
mod design;
pub(crate) mod frame;
mod heat_map;
mod hidden;
mod histogram;
mod lattice;
mod layer;
pub(crate) mod legend;
mod number;
mod plot;
mod tails;
mod ticks;

pub use benchmark::Speed;
pub use curves::{Along, Curves, Series};
pub use design::{AxisOptions, Design, Scale};
pub use histogram::{Highlight, Histogram};
pub use layer::Value;
pub use tails::{SampleBins, WalkEstimates};
