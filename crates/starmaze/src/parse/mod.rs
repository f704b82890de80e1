//! Reads numbers, lists and times as people write them. Each error names what to write instead.

mod duration;
#[cfg(feature = "figures")]
mod figures;
mod lists;
mod numbers;
mod settings;

pub use self::duration::duration;
#[cfg(feature = "figures")]
pub use self::figures::{axis_range, dpi, scale};
pub use self::lists::{List, flips, orders, probabilities, slopes};
pub use self::numbers::{count, flip_count, identifier, order, probability, slope, standard_error};
pub use self::settings::{block, millimetres, shard, simd, threads, value};
