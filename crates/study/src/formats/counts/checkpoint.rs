//! What the checkpoint of a sample holds. Ranges and counts are in one file, so they cannot disagree.

use std::collections::BTreeMap;
use std::path::Path;

use serde::{Deserialize, Serialize};
use starmaze_core::{Measure, Measures, Witness};

use super::record::Record;
use super::rows;
use crate::error::{Result, damaged};
use crate::sampler::{Point, Study};

#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    record: Record,
    counts: Vec<Counts>,
}

#[derive(Serialize, Deserialize)]
struct Counts {
    /// Coverage, cycles, keys.
    joint: Vec<(u32, u32, u64)>,
    /// For each further measure: value, keys.
    histograms: BTreeMap<String, Vec<(u32, u64)>>,
    /// Measure, value, index.
    witnesses: Vec<(String, u32, String)>,
    rows_crc32: u32,
}

impl Counts {
    fn of(point: &Point, measures: Measures) -> Self {
        let tally = &point.tally;
        let histogram = |m: Measure| (m.to_string(), tally.histogram(m).into_iter().collect());
        let witnesses = |measure: Measure| {
            let ends = tally.extremes(measure).into_iter().flat_map(|ends| [ends.min, ends.max]);
            ends.map(move |end| (measure.to_string(), end.value, end.index.to_string()))
        };
        Self {
            joint: tally.joint().collect(),
            histograms: measures.extras().map(histogram).collect(),
            witnesses: Measures::PLAIN.iter().flat_map(witnesses).collect(),
            rows_crc32: point.rows_crc,
        }
    }

    fn restore(self, point: &mut Point) -> Option<()> {
        for (coverage, cycles, keys) in self.joint {
            point.tally.add_joint(coverage, cycles, keys);
        }
        for (measure, bins) in self.histograms {
            let measure = measure.parse().ok()?;
            bins.into_iter().for_each(|(value, keys)| point.tally.add_extra(measure, value, keys));
        }
        for (measure, value, index) in self.witnesses {
            point
                .tally
                .add_witness(measure.parse().ok()?, Witness { value, index: index.parse().ok()? });
        }
        point.rows_crc = self.rows_crc32;
        (point.tally.keys() == point.keys()).then_some(())
    }
}

impl Checkpoint {
    /// The study's rows must be synced already.
    pub(super) fn of(study: &Study) -> Self {
        let counts = study.points.iter().map(|point| Counts::of(point, study.design.measures));
        Self { record: Record::of(study, Default::default()), counts: counts.collect() }
    }

    /// Also checks that the folder still has the rows. `path` is the checkpoint's file.
    pub(super) fn into_study(self, folder: &Path, path: &Path) -> Result<Study> {
        let mut study = self.record.into_study(path)?;
        let mut counts = self.counts.into_iter();
        for point in &mut study.points {
            let restored = counts.next().and_then(|counts| counts.restore(point));
            restored.ok_or_else(|| damaged(path, "its counts do not fit its ranges"))?;
            rows::check_part(folder, point)?;
        }
        Ok(study)
    }
}
