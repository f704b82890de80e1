//! Reads the journals back. Damage costs only what the damaged entries alone held.

use std::collections::BTreeMap;
use std::io::BufRead;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::checksum::sha256;
use super::header::Header;
use super::layout::{LATEST, PREVIOUS, unfinished_path};
use super::spool::{Mark, Marks};
use super::stored::Stored;
use super::text::open_text;
use crate::error::{IoContext, Result, StudyError, damaged, unless_missing};

pub(super) struct Restored<W> {
    /// `None` if no save is sound, or there is none.
    pub(super) work: Option<(W, Mark)>,
    /// The last fault that was passed over.
    pub(super) damage: Option<StudyError>,
}

/// It changes nothing in the folder.
pub(super) fn restore<W: Stored>(folder: &Path) -> Result<Restored<W>> {
    let mut damage = None;
    // A save can be whole and still of no use, as when format 1 has lost some of its rows.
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
        let Some((checkpoint, mark, path)) = replay.commit else { break };
        match W::from_checkpoint(checkpoint, replay.parts, folder, &path) {
            Ok(work) => return Ok(Restored { work: Some((work, mark)), damage }),
            Err(fault @ StudyError::Damaged { .. }) => damage = damage.or(Some(fault)),
            Err(other) => return Err(other),
        }
    }
    Ok(Restored { work: None, damage })
}

struct Replay<W: Stored> {
    marks: Marks,
    parts: BTreeMap<usize, W::Part>,
    /// The parts that wait for their commit.
    pending: Vec<(usize, W::Part)>,
    commit: Option<(W::Checkpoint, Mark, PathBuf)>,
    damage: Option<StudyError>,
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
                Err(fault @ StudyError::Damaged { .. }) => self.damage = Some(fault),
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
        struct Envelope {
            part: Option<usize>,
            record: Option<Header>,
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
        record.map_or(Ok(()), |record| record.check(path, W::check_kind))?;
        self.marks.check(spool)?;
        self.commit =
            Some((serde_json::from_slice(entry).map_err(unreadable)?, spool, path.into()));
        self.parts.extend(changed);
        Ok(())
    }
}
