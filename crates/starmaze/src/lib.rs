//! A research engine for directed hypercubes, after John Cartan's puzzles.
//!
//! A [`Key`] directs every edge of a cube. Its *coverage* is the number of distinct patterns of
//! outgoing edges, and its *cycles* are the squares that run in a circle.
//!
//! ```
//! use starmaze::{Measure, Measures, Plan, parse_key};
//!
//! let mut plan = Plan::default();
//! (plan.keys, plan.seed) = (100_000, Some(1));
//! let study = starmaze::sample(&plan)?;
//! let coverage = study.summary(&study.points()[0], Measure::Coverage).unwrap();
//! assert!((coverage.mean - 325.5).abs() < 0.1);
//!
//! let scores = starmaze::score(&[parse_key("starmaze")?], Measures::PLAIN)?;
//! assert_eq!(scores[0][Measure::Coverage], 512);
//! # Ok::<(), starmaze::Error>(())
//! ```
//!
//! These functions take the best engines, and write nothing. [`Options`] has the same calls with a
//! choice of back end, a folder to write to and resume from, and a [`Watcher`] for progress and
//! cancelling.
//!
//! | Feature, all on by default | Adds |
//! |---|---|
//! | `gpu` | The shaders, through wgpu |
//! | `figures` | The `plot` and `figures` modules |
//! | `parquet` | Parquet files from [`export()`] |
//! | `cli` | The `starmaze` command |

mod adapter;
mod captions;
mod compare;
mod engines;
mod export;
#[cfg_attr(not(feature = "gpu"), path = "no_gpu.rs")]
mod gpu;
mod jobs;
pub mod json;
pub mod machine;
mod options;
pub mod parse;
#[cfg(feature = "figures")]
pub mod plot;
mod scorer;
mod selftest;
mod settings;
mod whole_file;

// The command is in the library only so that Python's wheel can hold it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;

use std::path::Path;

pub use captions::describe_finished as describe;
pub use compare::{
    Aspect, Dependence, LawTest, PointName, Verdict, compare, empty_points, unmatched_points,
};
pub use options::{Backend, Options};
pub use scorer::Scorer;
pub use settings::{BadSetting, Settings};
pub use starmaze_core::job::{Caller, Error, Refusal, RefusalKind, Result, Saving, Watcher};
pub use starmaze_core::{
    Block, Dice, EngineError, EngineInfo, Extremes, Family, Filter, FitnessError, FlipShare,
    Histogram, IndexRange, InputError, Key, KeyBatch, Measure, Measures, Order, Probability, Score,
    Tally, Ties, Witness,
};
pub use starmaze_cpu::Simd;
/// Drawings of a key, and maps of a starmaze.
#[cfg(feature = "figures")]
pub use starmaze_figures as figures;
pub use starmaze_folder::{
    Finished, Forecast, command_of, has_rows_in_memory, load_rows, rows_file,
};
/// One key at a time: its notations and formats, the ways through it, and starmazes.
pub use starmaze_puzzle as puzzle;
pub use starmaze_puzzle::{Inspection, KeyError, KeyReader, NamedKey, parse_key};
pub use starmaze_sampler::{
    Bin, CensusPlan, CoverageCensus, EngineRun, Passed, Plan, Point, Shard, Study, Summary,
};
pub use starmaze_tails::{
    Budget, Convergence, Kept, KeptMean, PhaseShare, Status, Tails, TailsPlan,
};

/// Draws the plan's random keys, and counts them by their measures.
pub fn sample(plan: &Plan) -> Result<Study> {
    Options::new().sample(plan)
}

/// Measures keys of any orders, and gives their scores in the same order.
pub fn score(keys: &[Key], measures: Measures) -> Result<Vec<Score>> {
    Options::new().score(keys, measures)
}

/// Counts every key of these orders, which go up to 4.
pub fn census(orders: &[Order], measures: Measures) -> Result<Study> {
    Options::new().census(orders, measures)
}

/// Like [`census`], with the plan's condition and rows.
pub fn census_with(plan: &CensusPlan) -> Result<Study> {
    Options::new().census_with(plan)
}

/// Counts the keys of every coverage at orders 3 to 5. Order 5 takes a few minutes of one core.
pub fn coverage_census(orders: &[Order]) -> Result<CoverageCensus> {
    Options::new().coverage_census(orders)
}

/// Estimates probabilities far too small to sample. Look at the result's
/// [`convergence`](Tails::convergence) before you use its numbers.
pub fn tails(plan: &TailsPlan) -> Result<Tails> {
    Options::new().tails(plan)
}

/// Reads a finished sample, census or merge, and checks its checksums and totals. It needs only
/// `run.json`, `joint.csv` and the tables of any further measures.
pub fn open(folder: impl AsRef<Path>) -> Result<Study> {
    Ok(starmaze_folder::read(folder.as_ref())?.work)
}

/// Reads the folder of [`tails`], and checks its checksums, its witnesses and its verdict.
pub fn open_tails(folder: impl AsRef<Path>) -> Result<Tails> {
    Ok(starmaze_folder::read(folder.as_ref())?.work)
}

/// Reads the folder of [`coverage_census`], and checks its checksums, its total and its moments.
pub fn open_coverage_census(folder: impl AsRef<Path>) -> Result<CoverageCensus> {
    Ok(starmaze_folder::read(folder.as_ref())?.work)
}

/// Like [`open`], but needs every file. It derives each table again, and has the reference score the extreme keys.
pub fn verify(folder: impl AsRef<Path>) -> Result<Study> {
    Ok(starmaze_folder::verify(folder.as_ref())?.work)
}

/// Like [`open_tails`], but needs every file, and derives each table again.
pub fn verify_tails(folder: impl AsRef<Path>) -> Result<Tails> {
    Ok(starmaze_folder::verify(folder.as_ref())?.work)
}

/// Writes a finished sample's rows with their keys, as Parquet or CSV. See [`Options::export`].
pub fn export(folder: impl AsRef<Path>, file: impl AsRef<Path>) -> Result<u64> {
    Options::new().export(folder, file)
}

/// Runs known answers on every engine of this machine, and fails at the first that is wrong.
pub fn selftest() -> Result<()> {
    for mut candidate in machine::candidates(&Options::new(), &[machine::threads()])? {
        let engine = candidate.info.clone();
        for (check, result) in selftest::run(&mut candidate) {
            result.map_err(|problem| {
                EngineError::WrongAnswer(format!("{engine}: {check}: {problem}"))
            })?;
        }
    }
    Ok(())
}
