//! Saves unfinished work by adding what has changed to a journal.
//!
//! An entry is two lines: the SHA-256 of the second, and JSON. A save is an entry for each part of
//! the work that changed, and then one with the `record`, which commits them. An entry holds its
//! part whole, so the last sound one is all that `replay` needs.

use std::fs::{self, File};
use std::io::{self, BufWriter, Seek, SeekFrom, Write};

use serde::Serialize;
use starmaze_core::job::Result;

use super::checksum::sha256;
use super::disk::{sync, sync_directory};
use super::layout::{LATEST, PREVIOUS, UNFINISHED};
use super::locked::Folder;
use super::spool::Mark;
use super::stored::{Held, Stored};
use crate::error::{IoContext, unless_missing};

/// A journal this small is not worth tidying.
const SLACK_BYTES: u64 = 1 << 20;

#[derive(Serialize)]
struct PartEntry<T> {
    part: usize,
    #[serde(flatten)]
    state: T,
}

#[derive(Serialize)]
struct Commit<R, T> {
    record: R,
    #[serde(flatten)]
    state: T,
    spool: Mark,
}

/// What the journal on the disk holds.
#[derive(Clone, Default)]
pub(super) struct Journal {
    bytes: u64,
    /// For each part: its revision, and the size of its last entry.
    parts: Vec<(u64, u64)>,
    commit_bytes: u64,
}

impl Journal {
    /// Starts a journal with all the work, and keeps the one before it as a second copy.
    pub(super) fn start<W: Stored>(folder: &Folder, held: &Held<W>, spool: Mark) -> Result<Self> {
        let mut journal = Self::default();
        let (latest, previous) = (folder.prepare(LATEST)?, folder.prepare(PREVIOUS)?);
        let staged =
            folder.stage_for(latest.clone(), LATEST, |out| journal.write(out, held, spool))?;
        unless_missing(fs::rename(&latest, &previous)).during("write", &previous)?;
        staged.install()?;
        sync_directory(&folder.path().join(UNFINISHED));
        Ok(journal)
    }

    pub(super) fn save<W: Stored>(
        &mut self,
        folder: &Folder,
        held: &Held<W>,
        spool: Mark,
    ) -> Result<()> {
        let path = folder.prepare(LATEST)?;
        // A journal that was removed or cut short lacks parts that are not going to change.
        if self.bytes == 0 || !path.metadata().is_ok_and(|file| file.len() >= self.bytes) {
            return Self::start(folder, held, spool).map(|journal| *self = journal);
        }
        let mut grown = self.clone();
        let mut attempt = || {
            let mut file = File::options().write(true).open(&path)?;
            file.seek(SeekFrom::Start(self.bytes))?;
            let mut out = BufWriter::with_capacity(1 << 16, &file);
            grown.write(&mut out, held, spool)?;
            out.flush().and_then(|()| sync(&file))
        };
        attempt().during("write", &path)?;
        *self = grown;
        Ok(())
    }

    /// Whether over half of it is out of date. Starting anew then at most doubles the cost of saving.
    pub(super) fn is_untidy(&self) -> bool {
        let current: u64 = self.parts.iter().map(|&(_, bytes)| bytes).sum();
        self.bytes > 2 * (current + self.commit_bytes) + SLACK_BYTES
    }

    fn write<W: Stored>(
        &mut self,
        out: &mut dyn Write,
        held: &Held<W>,
        spool: Mark,
    ) -> io::Result<()> {
        let revisions = held.work.revisions();
        self.parts.resize(revisions.len(), (0, 0));
        for (part, revision) in revisions.into_iter().enumerate() {
            if self.parts[part].0 != revision {
                let bytes =
                    write_entry(out, &PartEntry { part, state: held.work.part(&held.rows, part) })?;
                (self.parts[part], self.bytes) = ((revision, bytes), self.bytes + bytes);
            }
        }
        let commit =
            Commit { record: held.record(Default::default()), state: held.work.state(), spool };
        self.commit_bytes = write_entry(out, &commit)?;
        self.bytes += self.commit_bytes;
        Ok(())
    }
}

/// Returns its size.
fn write_entry(out: &mut dyn Write, body: &impl Serialize) -> io::Result<u64> {
    let body = serde_json::to_vec(body)?;
    let checksum = sha256(&body);
    let pieces = [checksum.as_bytes(), b"\n", &body, b"\n"];
    pieces.iter().try_for_each(|piece| out.write_all(piece))?;
    Ok(pieces.iter().map(|piece| piece.len() as u64).sum())
}
