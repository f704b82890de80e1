//! One file that only grows, for rows. Each save records its length and CRC.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::checksum::Crc;
use super::disk::sync;
use super::folder::Folder;
use super::layout::{SPOOL, spool_path};
use super::text::{Text, open_text};
use crate::error::{IoContext, Result, damaged, unless_missing};

/// How much of the spool a save counts on.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Mark {
    bytes: u64,
    crc32: u32,
}

#[derive(Default)]
pub(super) struct Spool {
    /// Opened by the first write.
    file: Option<File>,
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
            folder.stage(SPOOL, copy)?.install(&path)?;
        }
        Ok(Self { file: None, mark })
    }

    /// Adds what `write` writes, and says where it lies.
    pub(super) fn append(
        &mut self,
        folder: &Folder,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Range<u64>> {
        let (path, start) = (folder.prepare(SPOOL)?, self.mark);
        let attempt = || {
            let file = match self.file.take() {
                Some(file) => file,
                None => {
                    let file =
                        File::options().create(true).write(true).truncate(false).open(&path)?;
                    // This cuts off what no save knows of.
                    file.set_len(start.bytes).map(|()| file)?
                }
            };
            let file = self.file.insert(file);
            file.seek(SeekFrom::Start(start.bytes))?;
            let mut out = Crc::after(start.crc32, file);
            write(&mut out).map(|()| Mark { bytes: start.bytes + out.bytes(), crc32: out.crc32() })
        };
        self.mark = attempt().during("write", &path)?;
        Ok(start.bytes..self.mark.bytes)
    }

    /// Makes all that was added survive a power cut.
    pub(super) fn sync(&self, folder: &Folder) -> Result<Mark> {
        self.file.as_ref().map_or(Ok(()), sync).during("write", &spool_path(folder.path()))?;
        Ok(self.mark)
    }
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
