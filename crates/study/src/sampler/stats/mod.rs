//! Intervals, summaries and exact means. `docs/statistics.md` explains the methods.
//!
//! Study files must be the same bytes on every platform. So this module uses only integers, the
//! operations that IEEE 754 rounds exactly (`+ - * /` and `sqrt`), and the `libm` crate.

mod fair_coverage;
mod families;
mod interval;
mod summary;
mod theory;

pub(crate) use interval::clopper_pearson;
pub use summary::Summary;
pub(crate) use theory::exact_mean;
