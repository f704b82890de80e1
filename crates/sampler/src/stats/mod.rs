//! Intervals, summaries, moments and exact values. `docs/statistics.md` explains the methods.
//!
//! Study files must be the same bytes on every platform. So this module uses only integers, the
//! operations that IEEE 754 rounds exactly (`+ - * /` and `sqrt`), and the `libm` crate.

mod alike;
mod fair_coverage;
mod fair_spread;
mod families;
mod interval;
mod loaded_coverage;
mod moments;
mod summary;
mod theory;

pub(crate) use alike::OddKeys;
pub use interval::clopper_pearson;
pub use moments::{Estimate, Moments, correlation};
pub use summary::Summary;
pub(crate) use summary::quantiles;
pub(crate) use theory::is_fixed;
pub use theory::{exact_mean, exact_sd};
