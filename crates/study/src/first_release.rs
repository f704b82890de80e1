//! The calls of the first release. Each wraps the one that `starmaze` makes, and gives a refusal as
//! the plain [`StudyError::Refused`] that its callers match on.

use std::path::{Path, PathBuf};

use starmaze_core::{Measures, Order};

use crate::error::{Result, StudyError, damaged};
use crate::folders::{Run, TailsRun, merge_into, verified};
use crate::sampler::{Census, Engines, Plan, Study};
use crate::tails::{Tails, TailsPlan};
use crate::watcher::{Unwatched, Watcher};

fn untyped(error: StudyError) -> StudyError {
    match error {
        StudyError::Refusal(refusal) => StudyError::Refused(refusal.to_string()),
        StudyError::Unfinished { folder, command } => damaged(
            &folder,
            format!("the study is unfinished; finish it in this folder: {command}"),
        ),
        other => other,
    }
}

impl Study {
    /// Reads a finished study, and checks its checksums and totals.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::read(folder).map_err(untyped)
    }
}

impl Tails {
    /// Reads a finished walk. It checks the checksums, has the reference score each witness, and
    /// checks that the tables and the verdict follow from the counts.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::read(folder).map_err(untyped)
    }
}

impl Run {
    /// Checks the plan and the folder, which it creates if need be. If the folder has the same
    /// study already, the run goes on from there.
    pub fn open(folder: &Path, plan: &Plan) -> Result<Self> {
        Self::claim(folder, plan).map_err(untyped)
    }
}

impl TailsRun {
    /// Checks the plan and the folder, which it creates if need be. If the folder has the same
    /// walk already, the run goes on from there.
    pub fn open(folder: &Path, plan: &TailsPlan) -> Result<Self> {
        Self::claim(folder, plan).map_err(untyped)
    }
}

impl Census {
    /// Checks that every order is small enough.
    pub fn new(orders: &[Order], measures: Measures) -> Result<Self> {
        Self::of(orders, measures).map_err(untyped)
    }

    /// Counts, and writes the study folder. If that holds this census already, it does no work.
    /// `command` is for the record.
    pub fn run(
        self,
        path: &Path,
        command: &str,
        engines: Engines,
        watcher: &mut dyn Watcher,
    ) -> Result<Study> {
        self.count_into(path, command, engines, watcher).map_err(untyped)
    }
}

/// Adds shards, further index ranges, or further points of a sweep, and writes the sum to `out`.
///
/// The order of `parts` makes no difference. Each must pass [`verify`], and is only read.
/// `command` is for the record.
pub fn merge(parts: &[PathBuf], out: &Path, command: &str) -> Result<Study> {
    merge_into(parts, out, command, &mut Unwatched).map_err(untyped)
}

/// Checks a study's checksums and totals, has the reference score its extreme keys, and checks
/// that every table follows from the counts. An error names the file at fault.
pub fn verify(folder: &Path) -> Result<Study> {
    verified(folder).map_err(untyped)
}

/// Computes every key of a study again, and checks that its files hold the result. `study` is
/// what [`verify`] returned for the folder.
pub fn recompute(
    folder: &Path,
    study: &Study,
    engines: Engines,
    watcher: &mut dyn Watcher,
) -> Result<()> {
    crate::folders::recompute(folder, study, engines, watcher).map_err(untyped)
}
