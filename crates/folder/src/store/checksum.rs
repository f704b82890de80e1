//! The checksums of a study's files.

use std::io::{self, Write};
use std::path::Path;

use sha2::{Digest, Sha256};
use starmaze_core::job::Result;

use super::layout::RUN_JSON;
use super::record::Sums;
use super::text::open_text;
use crate::error::{IoContext, damaged, lost, unless_missing};

/// What a folder's record said of its files at one time.
#[derive(Clone, Debug, Default)]
pub(crate) struct Checksums(pub(crate) Sums);

impl Checksums {
    /// Fails unless the folder has this file, just as it was then.
    pub(crate) fn check(&self, folder: &Path, name: &str) -> Result<()> {
        let unlisted = || damaged(&folder.join(RUN_JSON), format!("it has no checksum for {name}"));
        let (path, expected) = (&folder.join(name), self.0.get(name).ok_or_else(unlisted)?);
        let found = unless_missing(sha256_of_text(path)).during("read", path)?;
        let problem = "it was changed, perhaps by a spreadsheet or an editor; restore the original, or move it away and run the command that made the folder again";
        let changed =
            || damaged(path, format!("its SHA-256 is not the one in {RUN_JSON}: {problem}"));
        (found.ok_or_else(|| lost(folder, name))? == *expected).then_some(()).ok_or_else(changed)
    }

    pub(crate) fn lists(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

pub(crate) fn sha256_of_text(path: &Path) -> io::Result<String> {
    let mut hashing = Hashing::new(io::sink());
    io::copy(&mut open_text(path, 0)?, &mut hashing).map(|_| hashing.sha256())
}

/// Passes bytes on and takes their SHA-256.
pub(crate) struct Hashing<W> {
    inner: W,
    hasher: Sha256,
}

impl<W> Hashing<W> {
    pub(crate) fn new(inner: W) -> Self {
        Self { inner, hasher: Sha256::new() }
    }

    pub(crate) fn sha256(self) -> String {
        hex(&self.hasher.finalize())
    }
}

impl<W: Write> Write for Hashing<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

/// Passes bytes on, counts them and takes their CRC-32.
pub(crate) struct Crc<W> {
    inner: W,
    bytes: u64,
    hasher: crc32fast::Hasher,
}

impl<W> Crc<W> {
    /// Goes on from the CRC of earlier bytes, which is 0 for none.
    pub(crate) fn after(crc32: u32, inner: W) -> Self {
        Self { inner, bytes: 0, hasher: crc32fast::Hasher::new_with_initial(crc32) }
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.bytes
    }

    pub(crate) fn crc32(self) -> u32 {
        self.hasher.finalize()
    }
}

impl<W: Write> Write for Crc<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.hasher.update(&bytes[..written]);
        self.bytes += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
