//! A study of counts, as work that a folder can hold.

use std::collections::BTreeMap;
use std::path::Path;

use super::checkpoint::{Checkpoint, SavedPoint};
use super::record::Record;
use super::tables::{Table, file_names};
use crate::error::Result;
use crate::error::refuse;
use crate::formats::names::{COVERAGE_CENSUS_KIND, TAILS_KIND, is_own_file};
use crate::sampler::{Point, Study};
use crate::store::{Recorded, Stored};

impl Stored for Study {
    type Record = Record;
    type Checkpoint = Checkpoint;
    type Part = SavedPoint;
    const LESSER: &str = "the smaller study";
    const UNITS: &str = "keys";

    fn is_own_file(name: &str) -> bool {
        is_own_file(name)
    }

    fn is_of_format_1(name: &str) -> bool {
        ![Table::Moments, Table::Points].iter().any(|table| table.file_name() == name)
    }

    fn check_kind(kind: &str, path: &Path) -> Result<()> {
        if kind == TAILS_KIND {
            refuse!(
                OtherStudy,
                "{} belongs to a run of tails, which has no counts; name another folder",
                path.display()
            );
        }
        if kind == COVERAGE_CENSUS_KIND {
            refuse!(
                OtherStudy,
                "{} belongs to a census that counts coverage alone, and is no study of single keys; name another folder",
                path.display()
            );
        }
        Ok(())
    }

    fn from_record(record: Record, path: &Path) -> Result<Recorded<Self>> {
        let study = record.into_study(path)?;
        Ok(if study.is_published() {
            Recorded::Finished(study)
        } else {
            Recorded::Unfinished(study.blank(), study.keys())
        })
    }

    fn from_checkpoint(
        checkpoint: Checkpoint,
        points: BTreeMap<usize, SavedPoint>,
        folder: &Path,
        path: &Path,
    ) -> Result<Self> {
        checkpoint.into_study(points, folder, path)
    }

    fn record(&self) -> Record {
        Record::of(self, Default::default())
    }

    fn checkpoint(&self) -> Checkpoint {
        Checkpoint::of(self)
    }

    fn revisions(&self) -> Vec<u64> {
        self.points.iter().map(Point::keys).collect()
    }

    fn part(&self, at: usize) -> SavedPoint {
        SavedPoint::of(&self.points[at], self.design.measures)
    }

    fn done(&self) -> u128 {
        self.keys()
    }

    fn file_names(&self) -> Vec<String> {
        file_names(&self.design)
    }
}
