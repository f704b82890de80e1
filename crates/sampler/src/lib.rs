//! Samples and censuses of hypercube puzzle keys, with their statistics and theory. It knows no files.
//!
//! A [`Plan`] is checked once, and with [`Engines`] becomes a [`Sampling`]. That job adds to a
//! [`Study`] a step at a time. The `starmaze` crate is the way in, and the only one with a promise.

mod admission;
mod census;
mod checks;
mod design;
mod driver;
mod engine_run;
mod engines;
mod finishing;
mod keys_within_set;
mod law;
mod plan;
mod point;
mod sampling;
mod shard;
mod stats;
mod study;
mod trial;
mod turns;
mod until_se;

pub use census::{Census, CensusJob, CensusPlan, CoverageCensus, CoverageCensusJob};
pub use checks::{check_counts, check_ends};
pub use design::{Design, Kind};
pub use engine_run::EngineRun;
pub use engines::Engines;
pub use finishing::FinishingCost;
pub use law::{Counts, Law, Share};
pub use plan::Plan;
pub use point::{CountedRange, Point};
pub use sampling::{CheckedPlan, Sampling};
pub use shard::Shard;
pub use stats::{Estimate, Moments, Summary, clopper_pearson, correlation, exact_mean, exact_sd};
pub use study::{Bin, Passed, Study};
pub use trial::Trial;
pub use until_se::keys_for;
