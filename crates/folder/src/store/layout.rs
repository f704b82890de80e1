//! Where things are in a folder, apart from the work's own files.

use std::path::{Path, PathBuf};

pub(crate) const RUN_JSON: &str = "run.json";
pub(crate) const FIGURES: &str = "figures";
pub(super) const LOCK: &str = ".lock";
/// Holds all that is not final. The names below are in there.
pub(super) const UNFINISHED: &str = "checkpoint";
/// The journal, and the one that it replaced.
pub(super) const LATEST: &str = "latest";
pub(super) const PREVIOUS: &str = "previous";
/// The record of unfinished work, while files move in or out.
pub(super) const PARKED: &str = "run.json.parked";
/// Ends the name of a file that is being written.
pub(super) const STAGED: &str = ".new";
pub(super) const SPOOL: &str = "rows.part";
const EARLIER: &str = "earlier";

/// The place of a file that is not final.
pub(crate) fn unfinished_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(UNFINISHED).join(name)
}

pub(crate) fn spool_path(folder: &Path) -> PathBuf {
    unfinished_path(folder, SPOOL)
}

/// Where finished work stays whole while it is being extended.
pub(crate) fn earlier_path(folder: &Path) -> PathBuf {
    unfinished_path(folder, EARLIER)
}

/// `run.json`, unless it is parked.
pub(super) fn record_path(folder: &Path) -> PathBuf {
    let (usual, parked) = (folder.join(RUN_JSON), unfinished_path(folder, PARKED));
    if !usual.exists() && parked.exists() { parked } else { usual }
}

/// Whether work has begun in a folder, even if it was killed before it had a record.
pub(crate) fn has_begun(folder: &Path) -> bool {
    folder.join(LOCK).exists() || unfinished_path(folder, LATEST).exists()
}

/// Whether starmaze may have put a file of this name among the unfinished ones.
pub(super) fn is_working_file(name: &str, is_final: impl Fn(&str) -> bool) -> bool {
    name.strip_suffix(STAGED).is_some_and(|name| name == LATEST || name == SPOOL || is_final(name))
        || [LATEST, PREVIOUS, PARKED, SPOOL].contains(&name)
}
