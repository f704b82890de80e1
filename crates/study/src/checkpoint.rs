//! Saves unfinished work, and finds the latest save that is sound.
//!
//! A checkpoint is the SHA-256 of its body on one line, then the body: JSON whose `record` has the
//! fields of `run.json`.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::checksum::sha256;
use crate::error::{IoContext, Result, StudyError, damaged};
use crate::folder::{Folder, WORKSHOP, remove_if_present, sync_directory, unless_missing};
use crate::header::{Family, Header};

pub(crate) const LATEST: &str = "latest";
pub(crate) const PREVIOUS: &str = "previous";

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
    let (latest, previous) = (folder.workshop(LATEST), folder.workshop(PREVIOUS));
    unless_missing(fs::rename(&latest, &previous)).during("write", &previous)?;
    staged.install(&latest)?;
    sync_directory(&folder.path().join(WORKSHOP));
    Ok(())
}

/// Work as it was last saved.
pub(crate) struct Restored<T> {
    pub(crate) work: T,
    /// What to tell the user, if later work than this was lost.
    pub(crate) setback: Option<String>,
}

/// Reads the latest checkpoint that is sound and that `accept` takes, if there are any. It changes
/// nothing in the folder.
pub(crate) fn restore<Body: DeserializeOwned, T>(
    folder: &Folder,
    family: Family,
    accept: impl Fn(Body, &Path) -> Result<T>,
) -> Result<Option<Restored<T>>> {
    let mut passed_over = None;
    for name in [LATEST, PREVIOUS] {
        let path = folder.workshop(name);
        match read(&path, family).and_then(|body| body.map(|body| accept(body, &path)).transpose())
        {
            Ok(Some(work)) => {
                let setback = passed_over
                    .map(|damage| format!("{damage}; going on from the checkpoint before it"));
                return Ok(Some(Restored { work, setback }));
            }
            Ok(None) => {}
            Err(damage @ StudyError::Damaged { .. }) => passed_over = passed_over.or(Some(damage)),
            Err(other) => return Err(other),
        }
    }
    let Some(StudyError::Damaged { path, problem }) = passed_over else { return Ok(None) };
    let workshop = folder.path().join(WORKSHOP);
    let fix = format!("restore {} from a backup, or remove it to start over", workshop.display());
    Err(damaged(&path, format!("{problem}, and no sound checkpoint is left; {fix}")))
}

/// The refusal for a damaged `run.json` when there is no checkpoint to stand in for it.
pub(crate) fn without_fallback(damage: StudyError) -> StudyError {
    StudyError::Refused(format!("{damage}; restore it, or choose another folder with --out"))
}

/// Removes a latest checkpoint that was passed over, lest the next save make it the fallback.
pub(crate) fn discard_latest(folder: &Folder) -> Result<()> {
    remove_if_present(&folder.workshop(LATEST))
}

fn read<Body: DeserializeOwned>(path: &Path, family: Family) -> Result<Option<Body>> {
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
    serde_json::from_slice::<Envelope>(body).map_err(unreadable)?.record.check(path, family)?;
    serde_json::from_slice(body).map_err(unreadable)
}
