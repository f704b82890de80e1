//! Hypercube puzzle keys, their measures and the key stream, straight from the definitions.
//!
//! This crate is the reference: it is written to be checked by eye, and every fast [`Engine`]
//! must equal it exactly.
//!
//! ```
//! use starmaze_core::{Dice, Measure, Measures, Order, Probability, Score};
//!
//! let dice = Dice::new(Order::new(9)?, Probability::FAIR, 1);
//! let score = Score::of(&dice.key(0), Measures::PLAIN);
//! assert_eq!((score[Measure::Coverage], score[Measure::Cycles]), (323, 587));
//! # Ok::<(), starmaze_core::InputError>(())
//! ```

mod cube;
mod dice;
mod engine;
mod error;
mod filter;
mod graph;
mod key;
mod measure;
mod order;
mod range;
mod reference;
mod stream;
mod tally;

pub use dice::{Block, Dice, Probability};
pub use engine::{Engine, EngineInfo, Outcome, Query, Row};
pub use error::{EngineError, InputError};
pub use filter::{Comparison, Filter, Relation};
pub use key::{Key, KeyBatch};
pub use measure::{Measure, Measures, Score};
pub use order::Order;
pub use range::IndexRange;
pub use reference::Reference;
pub use stream::STREAM_VERSION;
pub use tally::{Extremes, Histogram, Tally, Witness};
