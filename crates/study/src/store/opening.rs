//! Finds the best work that a folder has: finished, saved, or as it was before an extension.

use std::path::Path;

use starmaze_core::text::grouped;

use super::header::{Header, read_run_json};
use super::layout::{LATEST, RUN_JSON, UNFINISHED, earlier_path, record_path, unfinished_path};
use super::replay::{Restored, restore};
use super::spool::Mark;
use super::stored::{Recorded, Stored, read_record};
use crate::error::{Result, StudyError, damaged, refusal};

/// What a folder held when it was opened.
pub(crate) enum Found<W> {
    Nothing,
    /// As it was last saved.
    Unfinished(W),
    /// Its results are not read yet. They are in [`Store::results`](super::Store::results).
    Finished(W),
}

/// What else was learnt on the way.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) has_journal: bool,
    pub(super) spool: Mark,
    /// The finished work is the one that was set aside.
    pub(super) is_fallback: bool,
    /// What to tell the user, if later work is gone.
    pub(super) loss: Option<String>,
}

/// It changes nothing in the folder.
pub(super) fn find<W: Stored>(folder: &Path) -> Result<(Found<W>, Findings)> {
    let record = match read_record(folder) {
        Ok(Some(Recorded::Finished(work))) => {
            return Ok((Found::Finished(work), Findings::default()));
        }
        Ok(Some(Recorded::Unfinished(blank, done))) => Ok(Some((blank, done))),
        Ok(None) => Ok(None),
        // A checkpoint has a copy of the record, so it can stand in for a damaged one.
        Err(damage @ StudyError::Damaged { .. }) => Err(damage),
        Err(other) => return Err(other),
    };
    let recorded = record.as_ref().ok().and_then(Option::as_ref).map(|&(_, done)| done);
    let Restored { work, damage } = restore::<W>(folder)?;
    let cause = |otherwise: &str| match &damage {
        Some(damage) => damage.to_string(),
        None => format!("{}: {otherwise}", unfinished_path(folder, LATEST).display()),
    };

    if let Some((work, spool)) = work {
        // A kill can tear a save, but the record then does not know of that save either.
        let loss = recorded.map_or(damage.is_some(), |done| done > work.done()).then(|| {
            let (cause, done) = (cause("it was cut short"), grouped(work.done()));
            format!("{cause}; going on from the checkpoint before it, with {done} {}", W::UNITS)
        });
        return Ok((
            Found::Unfinished(work),
            Findings { has_journal: true, spool, loss, is_fallback: false },
        ));
    }
    if let Ok(Some(Recorded::Finished(work))) = read_record(&earlier_path(folder)) {
        let loss = Some(format!("{}; going back to {}", cause("it is missing"), W::LESSER));
        return Ok((
            Found::Finished(work),
            Findings { loss, is_fallback: true, ..Findings::default() },
        ));
    }
    if let Some(StudyError::Damaged { path, problem }) = damage {
        let unfinished = folder.join(UNFINISHED);
        let fix = format!(
            "restore {} from a backup, or move it away to start over",
            unfinished.display()
        );
        return Err(damaged(&path, format!("{problem}, and no sound checkpoint is left; {fix}")));
    }
    let record = record.map_err(|damage| {
        refusal!(Unsound, "{damage}; restore it, or choose another folder with {Out}")
    })?;
    // With no checkpoint nothing is done, but the record still has the seed.
    let loss = recorded.filter(|&done| done > 0).map(|done| {
        format!("the checkpoint of {done} {} is gone; starting over with the same seed", W::UNITS)
    });
    let found = record.map_or(Found::Nothing, |(blank, _)| Found::Unfinished(blank));
    Ok((found, Findings { loss, ..Findings::default() }))
}

/// The files of finished work that are in a folder, as far as starmaze put them there.
pub(super) fn own_files<W: Stored>(folder: &Path, work: &W) -> Vec<String> {
    let Ok(Some(header)) = read_run_json::<Header>(folder, W::check_kind) else {
        return Vec::new();
    };
    // A kill can leave files beside a parked record, and in format 1 beside any unfinished one.
    let is_parked = record_path(folder) != folder.join(RUN_JSON);
    let was_left = |name: &str| {
        header.sha256.is_empty()
            && (is_parked || header.format_version == 1 && W::is_of_format_1(name))
    };
    let mut names = work.file_names();
    names.retain(|name| {
        (was_left(name) || header.sha256.contains_key(name)) && folder.join(name).exists()
    });
    names
}
