//! Saves unfinished work, and finds the latest save that is sound.
//!
//! A checkpoint is the SHA-256 of its body on one line, then the body: JSON whose `record` has the
//! fields of `run.json`.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::checksum::sha256;
use super::folder::{
    Folder, LATEST, PREVIOUS, UNFINISHED, remove_if_present, sync_directory, unfinished_path,
};
use super::header::{Header, KindCheck};
use crate::error::{IoContext, Result, StudyError, damaged, unless_missing};

const SAVE_EVERY: Duration = Duration::from_secs(5);
/// Work at least this many times as long as a save takes, which keeps its cost under 1%.
const WORK_PER_SAVE: u32 = 150;

/// When to save next.
pub(crate) struct Schedule {
    last_save: Instant,
    cost: Duration,
}

impl Schedule {
    /// The schedule that follows a save which began at `started` and has just ended.
    pub(crate) fn after_save(started: Instant) -> Self {
        Self { last_save: Instant::now(), cost: started.elapsed() }
    }

    pub(crate) fn unsaved(&self) -> Duration {
        self.last_save.elapsed()
    }

    pub(crate) fn is_due(&self) -> bool {
        self.unsaved() >= SAVE_EVERY.max(self.cost * WORK_PER_SAVE)
    }
}

/// Makes `body` the latest checkpoint, and the one before it the fallback.
pub(crate) fn save(folder: &Folder, body: &impl Serialize) -> Result<()> {
    let staged = folder.stage(LATEST, |out| {
        let body = serde_json::to_vec(body)?;
        writeln!(out, "{}", sha256(&body))?;
        out.write_all(&body)
    })?;
    let (latest, previous) =
        (unfinished_path(folder.path(), LATEST), unfinished_path(folder.path(), PREVIOUS));
    unless_missing(fs::rename(&latest, &previous)).during("write", &previous)?;
    staged.install(&latest)?;
    sync_directory(&folder.path().join(UNFINISHED));
    Ok(())
}

/// Reads the latest checkpoint that is sound and that `accept` takes, if there are any. With it
/// comes what to tell the user, if a later one was passed over. It changes nothing in the folder.
pub(crate) fn restore<Body: DeserializeOwned, T>(
    folder: &Path,
    check_kind: KindCheck,
    accept: impl Fn(Body, &Path) -> Result<T>,
) -> Result<Option<(T, Option<String>)>> {
    let mut passed_over = None;
    for name in [LATEST, PREVIOUS] {
        let path = unfinished_path(folder, name);
        match read(&path, check_kind)
            .and_then(|body| body.map(|body| accept(body, &path)).transpose())
        {
            Ok(Some(work)) => {
                let lost_work = passed_over
                    .map(|damage| format!("{damage}; going on from the checkpoint before it"));
                return Ok(Some((work, lost_work)));
            }
            Ok(None) => {}
            Err(damage @ StudyError::Damaged { .. }) => passed_over = passed_over.or(Some(damage)),
            Err(other) => return Err(other),
        }
    }
    let Some(StudyError::Damaged { path, problem }) = passed_over else { return Ok(None) };
    let unfinished = folder.join(UNFINISHED);
    let fix = format!("restore {} from a backup, or remove it to start over", unfinished.display());
    Err(damaged(&path, format!("{problem}, and no sound checkpoint is left; {fix}")))
}

/// Removes a latest checkpoint that was passed over, lest the next save make it the fallback.
pub(crate) fn discard_latest(folder: &Folder) -> Result<()> {
    remove_if_present(&unfinished_path(folder.path(), LATEST))
}

fn read<Body: DeserializeOwned>(path: &Path, check_kind: KindCheck) -> Result<Option<Body>> {
    #[derive(Deserialize)]
    struct Envelope {
        record: Header,
    }

    let Some(bytes) = unless_missing(fs::read(path)).during("read", path)? else { return Ok(None) };
    let (line, body) = bytes.split_at(bytes.len().min(65));
    if line != format!("{}\n", sha256(body)).as_bytes() {
        return Err(damaged(path, "its checksum does not match"));
    }
    let unreadable = |error| damaged(path, error);
    serde_json::from_slice::<Envelope>(body).map_err(unreadable)?.record.check(path, check_kind)?;
    serde_json::from_slice(body).map_err(unreadable)
}
