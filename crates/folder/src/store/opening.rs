//! Finds the best work that a folder has: finished, saved, or as it was before an extension.

use std::path::Path;

use starmaze_core::job::{Error, Result};
use starmaze_core::refusal;
use starmaze_core::text::grouped;

use super::layout::{LATEST, RUN_JSON, UNFINISHED, earlier_path, record_path, unfinished_path};
use super::record::{AnyKind, Record};
use super::replay::{Restored, restore};
use super::spool::Mark;
use super::stored::{Held, Stored};
use crate::earlier;
use crate::error::damaged;

/// What a folder held when it was opened.
pub(crate) enum Found<W> {
    Nothing,
    /// As it was last saved.
    Unfinished(Held<W>),
    /// Only its outline: the counts are not read yet.
    Finished(Held<W>),
}

/// The state of the checkpoint, as opening found it.
#[derive(Default)]
pub(super) struct Recovery {
    pub(super) has_journal: bool,
    pub(super) spool: Mark,
    /// The finished work is the one that was set aside.
    pub(super) is_fallback: bool,
    /// What to tell the user, if later work is gone.
    pub(super) loss: Option<String>,
}

/// What `run.json` alone tells, and how much it says was done.
pub(crate) fn read_outline<W: Stored>(folder: &Path) -> Result<Option<(Held<W>, u128)>> {
    let outline = |record| Held::outline(record, &folder.join(RUN_JSON));
    Record::read(folder, W::KINDS)?.map(outline).transpose()
}

/// The outline of the finished work that an extension has set aside.
pub(super) fn set_aside<W: Stored>(folder: &Path) -> Option<Held<W>> {
    let (held, _) = read_outline(&earlier_path(folder)).ok()??;
    held.is_finished().then_some(held)
}

/// Finding changes nothing in the folder.
pub(super) fn find<W: Stored>(folder: &Path) -> Result<(Found<W>, Recovery)> {
    let record = match read_outline::<W>(folder) {
        Ok(Some((held, _))) if held.is_finished() => {
            return Ok((Found::Finished(held), Recovery::default()));
        }
        Ok(unfinished) => Ok(unfinished),
        // A checkpoint has a copy of the record, so it can stand in for a damaged one.
        Err(damage @ Error::Damaged { .. }) => Err(damage),
        Err(other) => return Err(other),
    };
    let recorded = record.as_ref().ok().and_then(Option::as_ref).map(|&(_, done)| done);
    let Restored { work, damage } = restore::<W>(folder)?;
    let cause = |otherwise: &str| match &damage {
        Some(damage) => damage.to_string(),
        None => format!("{}: {otherwise}", unfinished_path(folder, LATEST).display()),
    };

    if let Some((held, spool)) = work {
        // A kill can tear a save, but the record then does not know of that save either.
        let loss = recorded.map_or(damage.is_some(), |done| done > held.work.done()).then(|| {
            let (cause, done) = (cause("it was cut short"), grouped(held.work.done()));
            format!(
                "{cause}; going on from the checkpoint before it, with {done} {}",
                W::WORDS.units
            )
        });
        return Ok((
            Found::Unfinished(held),
            Recovery { has_journal: true, spool, loss, is_fallback: false },
        ));
    }
    if let Some(held) = set_aside(folder) {
        let loss = (recorded != Some(0)).then(|| {
            format!("{}; going back to {}", cause("it is missing"), W::WORDS.before_extension)
        });
        return Ok((
            Found::Finished(held),
            Recovery { loss, is_fallback: true, ..Recovery::default() },
        ));
    }
    if let Some(Error::Damaged { path, problem }) = damage {
        let unfinished = folder.join(UNFINISHED);
        let fix = format!(
            "restore {} from a backup, or move it away to start over",
            unfinished.display()
        );
        return Err(damaged(&path, format!("{problem}, and no sound checkpoint is left; {fix}")));
    }
    let record = record.map_err(|damage| {
        refusal!(Unsound, "{damage}; restore it, or choose another folder with {OUT}")
    })?;
    // With no checkpoint nothing is done, but the record still has the seed.
    let loss = recorded.filter(|&done| done > 0).map(|done| {
        format!(
            "the checkpoint of {done} {} is gone; starting over with the same seed",
            W::WORDS.units
        )
    });
    let found = record
        .map_or(Found::Nothing, |(held, _)| Found::Unfinished(Held::new(held.work.emptied())));
    Ok((found, Recovery { loss, ..Recovery::default() }))
}

/// The files of finished work that are in a folder, as far as starmaze put them there.
pub(super) fn own_files<W: Stored>(folder: &Path, work: &W) -> Vec<String> {
    let Ok(Some(header)) = Record::<AnyKind>::read(folder, W::KINDS) else {
        return Vec::new();
    };
    // A kill can leave files beside a parked record.
    let is_parked = record_path(folder) != folder.join(RUN_JSON);
    let was_left = |name: &str| {
        header.sha256.is_empty()
            && (is_parked || earlier::may_lie_beside_unfinished(header.format_version, name))
    };
    let mut names = file_names(work);
    names.retain(|name| {
        (was_left(name) || header.sha256.contains_key(name)) && folder.join(name).exists()
    });
    names
}

pub(super) fn file_names<W: Stored>(work: &W) -> Vec<String> {
    work.tables().into_iter().map(|table| table.name).collect()
}
