//! Which keys to draw again.

use std::fs::File;
use std::path::{Path, PathBuf};

use starmaze_core::job::{Error, Result};
use starmaze_sampler::{Point, Study};

pub(super) struct Indices<'a> {
    study: &'a Study,
    /// The `keys.csv` of a study that kept only some keys. Without it they must be found again.
    kept: Option<(csv::StringRecordsIntoIter<File>, PathBuf)>,
}

impl<'a> Indices<'a> {
    pub(super) fn of(study: &'a Study, folder: &Path) -> Result<Self> {
        let path = folder.join("keys.csv");
        if study.filter().is_none() || !path.exists() {
            return Ok(Self { study, kept: None });
        }
        let failure = |cause: csv::Error| Error::Io {
            action: "read",
            path: path.clone(),
            cause: cause.into(),
        };
        let rows = csv::Reader::from_path(&path).map_err(failure)?.into_records();
        Ok(Self { study, kept: Some((rows, path)) })
    }

    /// Over all the points.
    pub(super) fn count(&self) -> u128 {
        self.study.rows().filter(|_| self.kept.is_some()).map_or(self.study.keys(), u128::from)
    }

    /// The points must be asked for in their order.
    pub(super) fn at<'s>(
        &'s mut self,
        point: &'s Point,
    ) -> Box<dyn Iterator<Item = Result<u64>> + 's> {
        let Some((rows, path)) = &mut self.kept else {
            return Box::new(point.ranges().flat_map(|range| range.indices()).map(Ok));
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
