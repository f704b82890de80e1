//! One file that only grows, for rows. Each save records its length and CRC.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use same_file::Handle;
use serde::{Deserialize, Serialize};
use starmaze_core::job::Result;

use super::checksum::Crc;
use super::disk::sync;
use super::layout::{SPOOL, spool_path};
use super::locked::Folder;
use super::text::{Text, open_text};
use crate::error::{IoContext, damaged, unless_missing};

/// How much of the spool a save counts on.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    bytes: u64,
    crc32: u32,
}

#[derive(Default)]
pub(super) struct Spool {
    /// There is none until there are rows.
    file: Option<Handle>,
    mark: Mark,
}

impl Spool {
    /// Goes on from a mark that was checked.
    pub(super) fn resume(folder: &Folder, mark: Mark) -> Result<Self> {
        // Rows are found by their offsets, so line ends that git has changed must be changed back.
        let (path, mut line) = (spool_path(folder.path()), Vec::new());
        if mark.bytes > 0 {
            let file = File::open(&path).during("read", &path)?;
            BufReader::new(file).read_until(b'\n', &mut line).during("read", &path)?;
        }
        if line.ends_with(b"\r\n") {
            let copy = |out: &mut dyn Write| io::copy(&mut open_text(&path, 0)?, out).map(drop);
            folder.stage_for(path.clone(), SPOOL, copy)?.install()?;
        }
        let file =
            (mark.bytes > 0).then(|| open(&path, mark)).transpose().during("write", &path)?;
        Ok(Self { file, mark })
    }

    /// Adds what `write` writes, and says where it lies.
    pub(super) fn append(
        &mut self,
        folder: &Folder,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Range<u64>> {
        let (path, start) = (folder.prepare(SPOOL)?, self.mark);
        let attempt = || {
            let file = self.file.take().map_or_else(|| open(&path, start), Ok)?;
            let file = self.file.insert(file).as_file_mut();
            file.seek(SeekFrom::Start(start.bytes))?;
            let mut out = Crc::after(start.crc32, file);
            write(&mut out).map(|()| Mark { bytes: start.bytes + out.bytes(), crc32: out.crc32() })
        };
        self.mark = attempt().during("write", &path)?;
        Ok(start.bytes..self.mark.bytes)
    }

    /// Makes all that was added survive a power cut.
    pub(super) fn sync(&mut self, folder: &Folder) -> Result<Mark> {
        let (Some(file), path) = (&mut self.file, spool_path(folder.path())) else {
            return Ok(self.mark);
        };
        // If someone has removed it, only this process still has the rows.
        if !unless_missing(Handle::from_path(&path))
            .during("read", &path)?
            .is_some_and(|named| named == *file)
        {
            let mut rows = file.as_file();
            let copy = |out: &mut dyn Write| {
                rows.rewind().and_then(|()| io::copy(&mut rows, out)).map(drop)
            };
            folder.stage_for(path.clone(), SPOOL, copy)?.install()?;
            *file = open(&path, self.mark).during("write", &path)?;
        }
        sync(file.as_file()).during("write", &path).map(|()| self.mark)
    }
}

/// Cuts off whatever comes after the mark.
fn open(path: &Path, mark: Mark) -> io::Result<Handle> {
    let file = File::options().create(true).read(true).write(true).truncate(false).open(path)?;
    file.set_len(mark.bytes).and_then(|()| Handle::from_file(file))
}

/// Checks marks against the spool. Rising marks take one pass over it.
pub(super) struct Marks {
    path: PathBuf,
    text: Option<Text>,
    read: Mark,
}

impl Marks {
    pub(super) fn of(folder: &Path) -> Self {
        Self { path: spool_path(folder), text: None, read: Mark::default() }
    }

    pub(super) fn check(&mut self, mark: Mark) -> Result<()> {
        if self.text.is_none() || mark.bytes < self.read.bytes {
            self.text = unless_missing(open_text(&self.path, 0)).during("read", &self.path)?;
            self.read = Mark::default();
        }
        if let Some(text) = &mut self.text {
            let mut crc = Crc::after(self.read.crc32, io::sink());
            io::copy(&mut text.take(mark.bytes - self.read.bytes), &mut crc)
                .during("read", &self.path)?;
            self.read = Mark { bytes: self.read.bytes + crc.bytes(), crc32: crc.crc32() };
        }
        let lost = || damaged(&self.path, "it no longer has the rows that were saved");
        (self.read == mark).then_some(()).ok_or_else(lost)
    }
}
