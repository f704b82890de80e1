//! Reads numbers, lists and times as people write them. Each error names what to write instead.

mod duration;
mod lists;
mod numbers;

pub use self::duration::duration;
pub use self::lists::{List, orders, probabilities};
pub use self::numbers::{count, order, probability};
