//! The `run.json` of a census of coverage, which makes it work that a folder can hold.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use starmaze_core::{Order, STREAM_VERSION};

use super::tables::TABLES;
use crate::error::{Result, damaged, refuse};
use crate::formats::names::{COVERAGE_CENSUS_KIND, is_own_file};
use crate::provenance::PROGRAM_VERSION;
use crate::sampler::CoverageCensus;
use crate::store::{Checksums, FORMAT_VERSION, Recorded, Stored};

#[derive(Serialize, Deserialize)]
pub(crate) struct Record {
    format_version: u32,
    stream_version: u32,
    program_version: String,
    command: String,
    complete: bool,
    kind: String,
    orders: Vec<u32>,
    seconds: f64,
    sha256: Checksums,
}

impl Record {
    /// With `checksums` the record says that the census is complete.
    pub(super) fn of(census: &CoverageCensus, checksums: Checksums) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            stream_version: STREAM_VERSION,
            program_version: PROGRAM_VERSION.into(),
            command: census.command.clone(),
            complete: !checksums.is_empty(),
            kind: COVERAGE_CENSUS_KIND.into(),
            orders: census.orders().map(Order::get).collect(),
            seconds: census.seconds,
            sha256: checksums,
        }
    }
}

/// It takes a minute or so, and is never saved on the way.
impl Stored for CoverageCensus {
    type Record = Record;
    type Checkpoint = ();
    type Part = ();
    const LESSER: &str = "the earlier census";
    const UNITS: &str = "keys";

    fn is_own_file(name: &str) -> bool {
        is_own_file(name)
    }

    fn check_kind(kind: &str, path: &Path) -> Result<()> {
        if kind != COVERAGE_CENSUS_KIND {
            refuse!(
                OtherStudy,
                "{} belongs to another study, not to a census of order {}; name another folder",
                path.display(),
                Self::MAX_ORDER
            );
        }
        Ok(())
    }

    fn from_record(record: Record, path: &Path) -> Result<Recorded<Self>> {
        let orders: Result<Vec<_>, _> = record.orders.into_iter().map(Order::new).collect();
        let orders = orders.map_err(|problem| damaged(path, problem))?;
        let mut census =
            Self::of(&orders, &record.command).map_err(|problem| damaged(path, problem))?;
        (census.seconds, census.files) = (record.seconds, record.sha256);
        Ok(if record.complete {
            Recorded::Finished(census)
        } else {
            Recorded::Unfinished(census, 0)
        })
    }

    fn from_checkpoint((): (), _: BTreeMap<usize, ()>, _: &Path, path: &Path) -> Result<Self> {
        Err(damaged(path, "a census has no checkpoint"))
    }

    fn record(&self) -> Record {
        Record::of(self, Checksums::new())
    }

    fn checkpoint(&self) {}

    fn revisions(&self) -> Vec<u64> {
        Vec::new()
    }

    fn part(&self, _: usize) {}

    fn done(&self) -> u128 {
        0
    }

    fn file_names(&self) -> Vec<String> {
        TABLES.map(|(name, _)| name.into()).into()
    }
}
