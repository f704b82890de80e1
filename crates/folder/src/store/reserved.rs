//! The places in a study's folder that nothing else may write to.

use std::iter::successors;
use std::path::{self, Path};

use super::layout::{LATEST, LOCK, RUN_JSON, UNFINISHED, record_path, unfinished_path};

/// Links may run in a circle, and no system follows more.
const MOST_LINKS: usize = 64;

/// Whether a path leads to a name that some study needs, or into a folder of such a name.
/// `is_result` knows the names of finished work's files.
///
/// Each link on the way counts, since a study's file may itself be a link to another disk.
pub(crate) fn is_reserved(path: &Path, is_result: impl Fn(&str) -> bool) -> bool {
    let is_needed = |place: &Path| {
        // The usual file systems of Windows and macOS ignore case.
        let name = place.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        (is_result(&name) || [RUN_JSON, LOCK, UNFINISHED].contains(&&*name))
            && place.parent().is_some_and(holds_a_study)
    };
    let follow = |link: &path::PathBuf| Some(link.with_file_name(link.read_link().ok()?));
    successors(path::absolute(path).ok(), follow).take(MOST_LINKS).any(|step| {
        let real = step.ancestors().find_map(|existing| existing.canonicalize().ok());
        step.ancestors().chain(real.iter().flat_map(|real| real.ancestors())).any(is_needed)
    })
}

fn holds_a_study(folder: &Path) -> bool {
    record_path(folder).exists() || unfinished_path(folder, LATEST).exists()
}
