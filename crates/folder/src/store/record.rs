//! `run.json`, as far as it is the same whichever command wrote it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use starmaze_core::job::{PROGRAM_VERSION, Result};
use starmaze_core::{STREAM_VERSION, refuse};

use super::layout::record_path;
use crate::error::{IoContext, damaged};

/// The version of `run.json`, the checkpoint and the CSV files together. Every folder is written
/// in this one, finished or not, and all earlier ones are read.
pub const FORMAT_VERSION: u32 = 3;

/// Far more than the record of the largest merge.
const MAX_RECORD_BYTES: u64 = 1 << 28;

/// The SHA-256 of each file, by name.
pub(crate) type Sums = BTreeMap<String, String>;

/// What a folder holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Sample,
    Census,
    CoverageCensus,
    Tails,
}

impl Kind {
    /// What a folder of this kind is, to a caller who wanted another.
    fn unlike(self, wanted: Self) -> &'static str {
        match (self, wanted) {
            (_, Self::CoverageCensus) => "another study, not to a census of order 5",
            (Self::Sample, _) => "a sample, not to a run of tails",
            (Self::Census, _) => "a census, not to a run of tails",
            (Self::CoverageCensus, Self::Tails) => "a coverage census, not to a run of tails",
            (Self::CoverageCensus, _) => {
                "a census that counts coverage alone, and is no study of single keys"
            }
            (Self::Tails, _) => "a run of tails, which has no counts",
        }
    }
}

/// `T` has the fields of one kind of work.
#[derive(Serialize, Deserialize)]
pub struct Record<T> {
    pub(crate) format_version: u32,
    stream_version: u32,
    program_version: String,
    pub(crate) command: String,
    pub(crate) complete: bool,
    pub(crate) kind: Kind,
    #[serde(flatten)]
    pub(crate) own: T,
    pub(crate) sha256: Sums,
}

/// For reading a record of any kind.
#[derive(Deserialize)]
pub(crate) struct AnyKind {}

impl<T> Record<T> {
    /// With checksums, the record says that the work is complete.
    pub(crate) fn new(kind: Kind, command: &str, own: T, sha256: Sums) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            stream_version: STREAM_VERSION,
            program_version: PROGRAM_VERSION.into(),
            command: command.into(),
            complete: !sha256.is_empty(),
            kind,
            own,
            sha256,
        }
    }
}

impl<T: DeserializeOwned> Record<T> {
    /// The folder's `run.json`, if it has one. It must be of one of `kinds`, unless none is given.
    pub(crate) fn read(folder: &Path, kinds: &[Kind]) -> Result<Option<Self>> {
        let path = record_path(folder);
        if !path.is_file() {
            return Ok(None);
        }
        if fs::metadata(&path).during("read", &path)?.len() > MAX_RECORD_BYTES {
            return Err(damaged(&path, "it is over 256 MiB, which no study's record is"));
        }
        let json = fs::read(&path).during("read", &path)?;
        Self::parse(json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&json), kinds, &path)
            .map(Some)
    }

    /// A later format may differ in all but its versions, so those are looked at first.
    pub(crate) fn parse(json: &[u8], kinds: &[Kind], path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versions {
            format_version: u32,
            stream_version: u32,
        }
        #[derive(Deserialize)]
        struct Label {
            kind: Kind,
        }

        let (shown, unreadable) = (path.display(), |error| {
            damaged(path, format!("it is not a study's record ({error})"))
        });
        let Versions { format_version, stream_version } =
            serde_json::from_slice(json).map_err(unreadable)?;
        if format_version > FORMAT_VERSION {
            refuse!(
                OtherVersion,
                "{shown} has format version {format_version}, and this starmaze reads up to {FORMAT_VERSION}; install a newer starmaze"
            );
        } else if stream_version != STREAM_VERSION {
            refuse!(
                OtherVersion,
                "{shown} has key stream version {stream_version}, and this starmaze has only {STREAM_VERSION}; use the starmaze that wrote it"
            );
        } else if format_version == 0 {
            return Err(damaged(path, "there is no format version 0"));
        }
        let Label { kind } = serde_json::from_slice(json).map_err(unreadable)?;
        if let Some(wanted) = kinds.first().filter(|_| !kinds.contains(&kind)) {
            refuse!(OtherStudy, "{shown} belongs to {}; name another folder", kind.unlike(*wanted));
        }

        let record: Self = serde_json::from_slice(json).map_err(unreadable)?;
        let is_sha256 =
            |text: &String| text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        if record.complete == record.sha256.is_empty() || !record.sha256.values().all(is_sha256) {
            let problem = "its checksums are not those of a complete study, nor absent from an unfinished one";
            return Err(damaged(path, problem));
        }
        Ok(record)
    }
}
