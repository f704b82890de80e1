//! Reads the journals back. Damage costs only what the damaged entries alone held.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::value::RawValue;
use starmaze_core::job::{Error, Result};

use super::checksum::sha256;
use super::layout::{LATEST, PREVIOUS, unfinished_path};
use super::record::Record;
use super::spool::{Mark, Marks};
use super::stored::{Held, Stored};
use super::text::open_text;
use crate::error::{IoContext, damaged, unless_missing};

pub(super) struct Restored<W> {
    /// `None` if no save is sound, or there is none.
    pub(super) work: Option<(Held<W>, Mark)>,
    /// The last fault that was passed over.
    pub(super) damage: Option<Error>,
}

/// Restoring changes nothing in the folder.
pub(super) fn restore<W: Stored>(folder: &Path) -> Result<Restored<W>> {
    let mut damage = None;
    // A save can be whole and still of no use, as when it has lost some of its rows.
    for journals in [&[PREVIOUS, LATEST][..], &[PREVIOUS]] {
        let mut replay = Replay::<W> {
            marks: Marks::of(folder),
            parts: BTreeMap::new(),
            pending: Vec::new(),
            commit: None,
            damage: None,
        };
        journals.iter().try_for_each(|name| replay.read(&unfinished_path(folder, name)))?;
        damage = damage.or(replay.damage);
        let Some(Commit { record, state, spool: mark, path }) = replay.commit else { break };
        let restored = Held::outline(record, &path).and_then(|(mut held, _)| {
            W::restore(&mut held, state, replay.parts, folder, &path).map(|()| held)
        });
        match restored {
            Ok(work) => return Ok(Restored { work: Some((work, mark)), damage }),
            Err(fault @ Error::Damaged { .. }) => damage = damage.or(Some(fault)),
            Err(other) => return Err(other),
        }
    }
    Ok(Restored { work: None, damage })
}

struct Commit<W: Stored> {
    record: Record<W::Fields>,
    state: W::State,
    spool: Mark,
    path: PathBuf,
}

struct Replay<W: Stored> {
    marks: Marks,
    parts: BTreeMap<usize, W::Part>,
    /// The parts that wait for their commit.
    pending: Vec<(usize, W::Part)>,
    commit: Option<Commit<W>>,
    damage: Option<Error>,
}

impl<W: Stored> Replay<W> {
    fn read(&mut self, path: &Path) -> Result<()> {
        let Some(text) = unless_missing(open_text(path, 0)).during("read", path)? else {
            return Ok(());
        };
        let (mut checksum, mut unsound_lines, mut is_empty) = (Vec::new(), 0, true);
        for line in text.split(b'\n') {
            let line = line.during("read", path)?;
            is_empty = false;
            if checksum.len() != 64 || checksum != sha256(&line).as_bytes() {
                (checksum, unsound_lines) = (line, unsound_lines + 1);
                continue;
            }
            (checksum, unsound_lines) = (Vec::new(), unsound_lines - 1);
            match self.take(&line, path) {
                Err(fault @ Error::Damaged { .. }) => self.damage = Some(fault),
                other => other?,
            }
        }
        if unsound_lines > 0 || is_empty {
            self.damage = Some(damaged(path, "its checksum does not match"));
        }
        self.pending.clear();
        Ok(())
    }

    fn take(&mut self, entry: &[u8], path: &Path) -> Result<()> {
        #[derive(Deserialize)]
        struct Envelope<'a> {
            part: Option<usize>,
            #[serde(borrow)]
            record: Option<&'a RawValue>,
            #[serde(default)]
            spool: Mark,
        }

        let unreadable = |error| damaged(path, error);
        let Envelope { part, record, spool } = serde_json::from_slice(entry).map_err(unreadable)?;
        if let Some(part) = part {
            self.pending.push((part, serde_json::from_slice(entry).map_err(unreadable)?));
            return Ok(());
        }
        let changed = std::mem::take(&mut self.pending);
        let record = Record::parse(record.map_or("", RawValue::get).as_bytes(), W::KINDS, path)?;
        self.marks.check(spool)?;
        let state = serde_json::from_slice(entry).map_err(unreadable)?;
        self.commit = Some(Commit { record, state, spool, path: path.into() });
        self.parts.extend(changed);
        Ok(())
    }
}
