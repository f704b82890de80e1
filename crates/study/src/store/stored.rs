//! What the store needs to know of the work that it holds.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::header::read_run_json;
use super::layout::RUN_JSON;
use crate::error::Result;

/// Work that a folder can hold.
pub(crate) trait Stored: Sized {
    /// What `run.json` holds.
    type Record: Serialize + DeserializeOwned;
    /// What every save writes. Its field `record` is a `Record`.
    type Checkpoint: Serialize + DeserializeOwned;
    /// What a save writes only if it has changed. A part stands alone: any of its states is sound
    /// beside any state of the others.
    type Part: Serialize + DeserializeOwned;
    /// What finished work is called while it is being extended.
    const LESSER: &str;
    /// What `done` counts.
    const UNITS: &str;

    /// Whether starmaze may have written a file of this name, for work of any kind.
    fn is_own_file(name: &str) -> bool;
    /// Whether the first release wrote this one of [`Stored::file_names`].
    fn is_of_format_1(_name: &str) -> bool {
        true
    }
    /// Refuses a record whose `kind` belongs to other work.
    fn check_kind(kind: &str, path: &Path) -> Result<()>;
    /// `path` is the file that the record came from.
    fn from_record(record: Self::Record, path: &Path) -> Result<Recorded<Self>>;
    /// `path` is the checkpoint's file. A part that is absent has nothing done.
    fn from_checkpoint(
        checkpoint: Self::Checkpoint,
        parts: BTreeMap<usize, Self::Part>,
        folder: &Path,
        path: &Path,
    ) -> Result<Self>;
    /// The record of unfinished work.
    fn record(&self) -> Self::Record;
    fn checkpoint(&self) -> Self::Checkpoint;
    /// For each part, a number that changes when it does. It is 0 while nothing is done there.
    fn revisions(&self) -> Vec<u64>;
    fn part(&self, at: usize) -> Self::Part;
    fn done(&self) -> u128;
    /// The files of finished work, apart from `run.json`.
    fn file_names(&self) -> Vec<String>;
}

/// What `run.json` alone tells. The results are in other files.
pub(crate) enum Recorded<W> {
    Finished(W),
    /// The work with nothing done, and how much the record says was done.
    Unfinished(W, u128),
}

pub(crate) fn read_record<W: Stored>(folder: &Path) -> Result<Option<Recorded<W>>> {
    let record = read_run_json(folder, W::check_kind)?;
    record.map(|record| W::from_record(record, &folder.join(RUN_JSON))).transpose()
}
