//! What every `run.json` has, whichever command wrote it.

use std::fs;
use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use starmaze_core::STREAM_VERSION;

use super::checksum::Checksums;
use super::layout::record_path;
use crate::error::{IoContext, Result, damaged, refuse};

/// The version of `run.json`, the checkpoint and the CSV files together. Every folder is written
/// in this one, finished or not, and all earlier ones are read.
pub const FORMAT_VERSION: u32 = 3;

/// Far more than the record of the largest merge.
const MAX_RECORD_BYTES: u64 = 1 << 28;

/// Refuses a record, given its `kind` and its path, that belongs to other work.
pub(crate) type KindCheck = fn(&str, &Path) -> Result<()>;

/// The fields that every format version has.
#[derive(Deserialize)]
pub(crate) struct Header {
    pub(super) format_version: u32,
    stream_version: u32,
    #[serde(default)]
    kind: String,
    #[serde(default)]
    pub(super) sha256: Checksums,
}

impl Header {
    pub(crate) fn check(&self, path: &Path, check_kind: KindCheck) -> Result<()> {
        let Self { format_version, stream_version, kind, .. } = self;
        let shown = path.display();
        if *format_version > FORMAT_VERSION {
            refuse!(
                OtherVersion,
                "{shown} has format version {format_version}, and this starmaze reads up to {FORMAT_VERSION}; install a newer starmaze"
            );
        }
        if *stream_version != STREAM_VERSION {
            refuse!(
                OtherVersion,
                "{shown} has key stream version {stream_version}, and this starmaze has only {STREAM_VERSION}; use the starmaze that wrote it"
            );
        }
        if *format_version == 0 {
            return Err(damaged(path, "there is no format version 0"));
        }
        check_kind(kind, path)
    }
}

/// The folder's `run.json`, if it has one.
pub(crate) fn read_run_json<T: DeserializeOwned>(
    folder: &Path,
    check_kind: KindCheck,
) -> Result<Option<T>> {
    let path = record_path(folder);
    if !path.is_file() {
        return Ok(None);
    }
    if fs::metadata(&path).during("read", &path)?.len() > MAX_RECORD_BYTES {
        return Err(damaged(&path, "it is over 256 MiB, which no study's record is"));
    }
    let json = fs::read(&path).during("read", &path)?;
    let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json);
    let unreadable = |error| damaged(&path, format!("it is not a study's record ({error})"));
    serde_json::from_slice::<Header>(json).map_err(unreadable)?.check(&path, check_kind)?;
    serde_json::from_slice(json).map_err(unreadable)
}
