//! Exact counts: of every key up to order 4, and of every coverage up to order 5.

mod classes;
mod counter;
mod coverage;
mod every_key;
mod symmetry;

pub use self::coverage::{CoverageCensus, CoverageCensusJob};
pub use self::every_key::{Census, CensusJob, CensusPlan};
