//! Starmazes: puzzles with one centre cell, circled by alternating yin and yang cells.
//!
//! Cells count from 1 in public items and from 0 in the others.

mod error;
mod limits;
mod random_walk;
pub(crate) mod ring;
mod search;
mod seven_phase;
mod starmaze;
mod wheel;

pub use error::MazeError;
pub use random_walk::RandomWalk;
pub use search::ShortestSolutions;
pub use seven_phase::Phase;
pub use starmaze::Starmaze;
