//! Which keys to draw again.

use std::fs::File;
use std::path::{Path, PathBuf};

use starmaze_core::job::{Error, Result};
use starmaze_folder::{has_rows_in_memory, rows_file};
use starmaze_sampler::{Point, Study};

pub(super) struct Indices<'a> {
    study: &'a Study,
    source: Source,
}

enum Source {
    /// Every key that was drawn. Any that were kept must be found again.
    Ranges,
    /// The rows of a study that kept only some keys.
    Memory,
    /// Or its `keys.csv`.
    File(Box<csv::StringRecordsIntoIter<File>>, PathBuf),
}

impl<'a> Indices<'a> {
    pub(super) fn of(study: &'a Study, home: Option<&Path>) -> Result<Self> {
        if study.filter().is_none() {
            return Ok(Self { study, source: Source::Ranges });
        } else if has_rows_in_memory(study) {
            return Ok(Self { study, source: Source::Memory });
        }
        let Some(path) = home.and_then(|folder| rows_file(study, folder).ok()) else {
            return Ok(Self { study, source: Source::Ranges });
        };
        let failure = |cause: csv::Error| Error::Io {
            action: "read",
            path: path.clone(),
            cause: cause.into(),
        };
        let rows = csv::Reader::from_path(&path).map_err(failure)?.into_records();
        Ok(Self { study, source: Source::File(Box::new(rows), path) })
    }

    /// Over all the points.
    pub(super) fn count(&self) -> u128 {
        let are_known = !matches!(self.source, Source::Ranges);
        self.study.rows().filter(|_| are_known).map_or(self.study.keys(), u128::from)
    }

    /// The points must be asked for in their order.
    pub(super) fn at<'s>(
        &'s mut self,
        point: &'s Point,
    ) -> Box<dyn Iterator<Item = Result<u64>> + 's> {
        let (rows, path) = match &mut self.source {
            Source::Ranges => {
                return Box::new(point.ranges().flat_map(|range| range.indices()).map(Ok));
            }
            Source::Memory => return Box::new(point.rows().map(|(index, _)| Ok(index))),
            Source::File(rows, path) => (rows, path),
        };
        let was_drawn = |index: &u64| point.ranges().any(|range| range.indices().contains(index));
        let mut last = None;
        let index = move |row: csv::Result<csv::StringRecord>| {
            let index = row.ok().and_then(|row| row.get(2)?.parse().ok()).filter(was_drawn);
            last = index.filter(|&index| Some(index) > last);
            last.ok_or_else(|| Error::Damaged {
                path: path.clone(),
                problem: format!("it has a row that is not of {point}"),
            })
        };
        Box::new(rows.take(self.study.rows_to_export(point) as usize).map(index))
    }
}
