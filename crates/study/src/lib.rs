//! Monte Carlo studies of hypercube puzzle keys: plans, audited runs, and the folders they write.
//!
//! The `starmaze` crate is the easier way in: it chooses the engines, and needs no folder.
//!
//! ```
//! use starmaze_core::{Measure, Reference};
//! use starmaze_study::{Engines, Plan, Run, Unwatched};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let folder = scratch.path();
//! let mut plan = Plan::default();
//! (plan.keys, plan.seed) = (100, Some(1));
//! let study = Run::open(folder, &plan)?.finish(Engines::only(Reference), &mut Unwatched)?;
//! let coverage = study.summary(&study.points()[0], Measure::Coverage).unwrap();
//! assert_eq!(coverage.keys, 100);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod first_release;
mod folders;
mod formats;
mod provenance;
mod refusal;
mod sampler;
mod store;
mod tails;
mod threads;
mod watcher;

pub use error::StudyError;
pub use first_release::{merge, recompute, verify};
pub use folders::{Run, TailsRun};
pub use refusal::{Refusal, RefusalKind};
pub use sampler::{
    Bin, Census, CoverageCensus, Engines, Plan, Point, Shard, Stint, Study, Summary,
};
pub use store::FORMAT_VERSION;
pub use tails::{Budget, Convergence, Kept, KeptMean, Status, Tails, TailsPlan};
pub use watcher::{Unwatched, Watcher};

// For the `starmaze` crate. Hidden items may change in any release.
#[doc(hidden)]
pub use {
    folders::{Forecast, merge_into, recompute as recomputed, verified},
    formats::{Tables, is_part_of_a_study},
    provenance::new_seed,
    refusal::Setting,
    sampler::{Estimate, Moments, clopper_pearson, correlation, exact_mean, exact_sd},
    store::sync,
    watcher::Saving,
};
