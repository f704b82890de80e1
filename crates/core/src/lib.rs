//! The keys of John Cartan's hypercube puzzles, and what can be measured on them.
//!
//! A [`Key`] gives a direction to every edge of a cube with [`Order`] dimensions. Its *coverage*
//! is the number of distinct patterns of outgoing edges among the corners, and its *cycles* are
//! the squares whose edges run in a circle; [`Measure`] lists the rest. [`Dice`] draw random keys
//! that are the same on every machine.
//!
//! ```
//! use starmaze_core::{Dice, Measure, Measures, Order, Probability, Score};
//!
//! let dice = Dice::new(Order::new(9)?, Probability::FAIR, 1);
//! let score = Score::of(&dice.key(0), Measures::PLAIN);
//! assert_eq!((score[Measure::Coverage], score[Measure::Cycles]), (323, 587));
//! # Ok::<(), starmaze_core::InputError>(())
//! ```
//!
//! An [`Engine`] measures many keys, and counts them in a [`Tally`]. This crate's [`Reference`]
//! is written to be checked by eye. The engines of `starmaze-cpu` and `starmaze-gpu` are far
//! faster, and give exactly its answers.

mod batch;
mod coin;
mod cube;
mod dice;
mod engine;
mod engine_error;
mod error;
mod family;
mod filter;
mod fitness;
mod graph;
pub mod job;
mod joint;
mod key;
mod measure;
mod order;
mod pacer;
mod pipeline;
mod range;
mod reference;
mod stream;
mod tally;
pub mod text;

pub use batch::KeyBatch;
pub use coin::{Block, Probability};
pub use dice::Dice;
pub use engine::{Engine, EngineInfo, Outcome, Query, Row};
pub use engine_error::EngineError;
pub use error::InputError;
pub use family::{Coins, Family, FlipShare, Flips, Landscape, Scope};
pub use filter::{Allowed, Comparison, Filter, Relation};
pub use fitness::{FitnessError, Ties};
pub use key::Key;
pub use measure::{Count, Measure, Measures, Method, Score, Search};
pub use order::Order;
pub use pacer::Pacer;
pub use pipeline::Pipeline;
pub use range::IndexRange;
pub use reference::Reference;
pub use stream::STREAM_VERSION;
pub use tally::{Extremes, Histogram, Tally, Witness};
