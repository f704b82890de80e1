//! The SHA-256 of a study's files.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::Path;

use sha2::{Digest, Sha256};

use super::header::RUN_JSON;
use crate::error::{IoContext, Result, damaged, unless_missing};

/// The SHA-256 of each file, by name.
pub(crate) type Checksums = BTreeMap<String, String>;

/// Checks one file of a folder against the checksums in its record.
pub(crate) fn check_sum(folder: &Path, name: &str, checksums: &Checksums) -> Result<()> {
    let unlisted = || damaged(&folder.join(RUN_JSON), format!("it has no checksum for {name}"));
    let (path, expected) = (&folder.join(name), checksums.get(name).ok_or_else(unlisted)?);
    let file = unless_missing(File::open(path)).during("read", path)?;
    let file = file.ok_or_else(|| damaged(path, "it is missing"))?;
    let mut hashing = Hashing::new(io::sink());
    io::copy(&mut BufReader::with_capacity(1 << 20, file), &mut hashing).during("read", path)?;
    if hashing.sha256() == *expected {
        return Ok(());
    }
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(256).read_to_end(&mut start))
        .during("read", path)?;
    let was_resaved =
        start.contains(&b'\r') || (name.ends_with(".csv") && !start.starts_with(b"order,p,"));
    let cause = if was_resaved {
        "a spreadsheet, an editor or git has rewritten it"
    } else {
        "it was changed"
    };
    Err(damaged(
        path,
        format!("its SHA-256 is not the one in {RUN_JSON}: {cause}; restore the original"),
    ))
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

pub(crate) fn sha256(bytes: &[u8]) -> String {
    hex(&Sha256::digest(bytes))
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
