//! Monte Carlo studies of hypercube puzzle keys: plans, audited runs, and the folders they write.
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

mod census;
mod checkpoint;
mod checks;
mod checksum;
mod compare;
mod design;
mod driver;
mod engines;
mod error;
mod folder;
mod header;
mod load;
mod merge;
mod plan;
mod point;
mod publish;
mod record;
mod rows;
mod run;
mod stats;
mod study;
mod tables;
mod tails;
mod verify;
mod watcher;

pub use census::Census;
pub use engines::Engines;
pub use error::StudyError;
pub use header::FORMAT_VERSION;
pub use merge::merge;
pub use plan::{Plan, Shard};
pub use point::Point;
pub use record::Stint;
pub use run::Run;
pub use stats::Summary;
pub use study::{Bin, Study};
pub use tails::{Budget, Convergence, Status, Tails, TailsPlan, TailsRun};
pub use verify::{recompute, verify};
pub use watcher::{Unwatched, Watcher};
