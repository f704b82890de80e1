//! Sampling: plans, the driver and its audits, the census, and statistics. It touches no files.

mod census;
mod checks;
mod design;
mod driver;
mod engines;
mod plan;
mod point;
mod sampling;
mod shard;
mod stats;
mod stint;
mod study;
mod trial;
mod turns;
mod writing;

pub(crate) use census::count as count_census;
pub use census::{Census, CoverageCensus};
pub(crate) use checks::{check_ends, check_possible, confirm_extremes};
pub(crate) use design::{Design, Kind, first_difference};
pub(crate) use driver::{Driver, Step};
pub use engines::Engines;
pub use plan::Plan;
pub use point::Point;
pub(crate) use point::Stretch;
pub(crate) use sampling::Sampling;
pub use shard::Shard;
pub use stats::{Estimate, Moments, Summary, clopper_pearson, correlation, exact_mean, exact_sd};
pub(crate) use stats::{never_varies, quantiles};
pub use stint::Stint;
pub use study::{Bin, Study};
pub(crate) use trial::{Trial, trials};
pub(crate) use turns::{Turns, keys_for};
pub(crate) use writing::Writing;
