//! Finished work as bytes, for another process. They hold what a checkpoint holds.
//!
//! A line with the SHA-256 of the rest comes first, then a line of JSON, then any rows.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use starmaze_core::job::Result;

use crate::counts::loose_rows;
use crate::error::damaged;
use crate::finished::Finished;
use crate::store::checksum::sha256;
use crate::store::record::{AnyKind, Kind, Record, Sums};
use crate::store::rows::RowPlaces;
use crate::store::stored::{Held, Stored};

/// What an error names in place of a file.
const NAME: &str = "the packed study";

#[derive(Serialize, Deserialize)]
struct Packed<R, S, P> {
    record: R,
    state: S,
    parts: P,
}

impl Finished {
    /// All that it holds, with any rows that are in memory. [`Finished::from_bytes`] reads it back.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let body = match self {
            Self::Counts(study) => [pack(study)?, loose_rows::text(study)].concat(),
            Self::Coverage(census) => pack(census)?,
            Self::Walk(tails) => pack(tails)?,
        };
        Ok([sha256(&body).as_bytes(), b"\n", &body].concat())
    }

    /// Reads what [`Finished::to_bytes`] gave.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (checksum, body) = first_line(bytes);
        if checksum != sha256(body).as_bytes() {
            return Err(damaged(NAME.as_ref(), "its checksum does not match"));
        }
        let (json, rows) = first_line(body);
        let packed: Packed<&RawValue, &RawValue, &RawValue> = parse(json)?;
        let record = Record::<AnyKind>::parse(packed.record.get().as_bytes(), &[], NAME.as_ref())?;
        Ok(match record.kind {
            Kind::Sample | Kind::Census => {
                let mut study = unpack(&packed)?;
                if !rows.is_empty() {
                    loose_rows::read(&mut study, rows).map_err(|it| damaged(NAME.as_ref(), it))?;
                }
                Self::Counts(study)
            }
            Kind::CoverageCensus => Self::Coverage(unpack(&packed)?),
            Kind::Tails => Self::Walk(unpack(&packed)?),
        })
    }
}

fn pack<W: Stored>(work: &W) -> Result<Vec<u8>> {
    let no_files = RowPlaces::default();
    let (kind, fields) = work.fields(&no_files, false);
    let part = |at| Some((at, work.part(&no_files, at)?));
    let packed = Packed {
        record: Record::new(kind, "", fields, Sums::new()),
        state: work.state(),
        parts: (0..work.revisions().len()).filter_map(part).collect::<BTreeMap<_, _>>(),
    };
    let mut line = serde_json::to_vec(&packed).map_err(|error| damaged(NAME.as_ref(), error))?;
    line.push(b'\n');
    Ok(line)
}

fn unpack<W: Stored>(packed: &Packed<&RawValue, &RawValue, &RawValue>) -> Result<W> {
    let [record, state, parts] =
        [packed.record, packed.state, packed.parts].map(|json| json.get().as_bytes());
    let name = Path::new(NAME);
    let (mut held, _) = Held::outline(Record::parse(record, W::KINDS, name)?, name)?;
    W::restore(&mut held, parse(state)?, parse(parts)?, name, name).map(|()| held.work)
}

fn parse<'a, T: Deserialize<'a>>(json: &'a [u8]) -> Result<T> {
    serde_json::from_slice(json).map_err(|error| damaged(NAME.as_ref(), error))
}

fn first_line(bytes: &[u8]) -> (&[u8], &[u8]) {
    memchr::memchr(b'\n', bytes).map_or((bytes, &[]), |end| (&bytes[..end], &bytes[end + 1..]))
}
