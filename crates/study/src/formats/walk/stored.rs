//! A walk, as work that a folder can hold.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::json::StoredWalk;
use super::record::Record;
use super::tables;
use crate::error::refuse;
use crate::error::{Result, damaged};
use crate::formats::names::{COVERAGE_CENSUS_KIND, WALK_JSON, is_own_file};
use crate::store::{Recorded, Stored};
use crate::tails::Progress;

#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    record: Record,
    walk: StoredWalk,
}

impl Stored for Progress {
    type Record = Record;
    type Checkpoint = Checkpoint;
    /// Every step changes all of a walk, so it has no parts.
    type Part = ();
    const LESSER: &str = "the shorter walk";
    const UNITS: &str = "steps";

    fn is_own_file(name: &str) -> bool {
        is_own_file(name)
    }

    fn check_kind(kind: &str, path: &Path) -> Result<()> {
        if matches!(kind, "sample" | "census" | COVERAGE_CENSUS_KIND) {
            let kind = kind.replace('_', " ");
            refuse!(
                OtherStudy,
                "{} belongs to a {kind}, not to a run of tails; name another folder",
                path.display()
            );
        }
        Ok(())
    }

    fn from_record(record: Record, path: &Path) -> Result<Recorded<Self>> {
        let blank = Self::begin(record.target(path)?, &record.command);
        Ok(if record.complete {
            Recorded::Finished(blank)
        } else {
            Recorded::Unfinished(blank, record.steps.into())
        })
    }

    fn from_checkpoint(
        Checkpoint { record, walk }: Checkpoint,
        _: BTreeMap<usize, ()>,
        _: &Path,
        path: &Path,
    ) -> Result<Self> {
        let walk =
            walk.into_walk(record.target(path)?).map_err(|problem| damaged(path, problem))?;
        Ok(Self { walk, history: record.history, command: record.command })
    }

    fn record(&self) -> Record {
        Record::unfinished(self)
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint { record: self.record(), walk: StoredWalk::of(&self.walk) }
    }

    fn revisions(&self) -> Vec<u64> {
        Vec::new()
    }

    fn part(&self, _: usize) {}

    fn done(&self) -> u128 {
        self.record().steps.into()
    }

    fn file_names(&self) -> Vec<String> {
        let tables = tables::of(&self.walk.target).iter().map(|&(name, _)| name);
        tables.chain([WALK_JSON]).map(String::from).collect()
    }
}
