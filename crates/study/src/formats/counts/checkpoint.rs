//! What the checkpoint of a sample holds. A point's ranges and counts are in one entry, so they
//! cannot disagree.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};
use starmaze_core::{IndexRange, Measure, Measures, Tally, Witness};

use super::record::Record;
use super::segment::Segment;
use crate::error::{Result, damaged};
use crate::sampler::{Point, Stretch, Study};

#[derive(Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    record: Record,
    /// Format 1 has all the points here.
    #[serde(skip_serializing)]
    counts: Option<Vec<Format1Point>>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedPoint {
    /// First index, keys, rows, bytes of rows.
    finished: Vec<(u64, u64, u64, u64)>,
    spooled: Vec<Range<u64>>,
    /// The packed table, in base64.
    joint: String,
    #[serde(flatten)]
    further: Further,
}

#[derive(Deserialize)]
struct Format1Point {
    /// Coverage, cycles, keys.
    joint: Vec<(u32, u32, u64)>,
    rows_crc32: u32,
    #[serde(flatten)]
    further: Further,
}

/// All of a tally but its joint table.
#[derive(Serialize, Deserialize)]
struct Further {
    /// For each further measure: value, keys.
    histograms: BTreeMap<String, Vec<(u32, u64)>>,
    /// Measure, value, index.
    witnesses: Vec<(String, u32, String)>,
}

impl Further {
    fn of(tally: &Tally, measures: Measures) -> Self {
        let histogram = |m: Measure| (m.to_string(), tally.histogram(m).into_iter().collect());
        let witnesses = |measure: Measure| {
            let ends = tally.extremes(measure).into_iter().flat_map(|ends| [ends.min, ends.max]);
            ends.map(move |end| (measure.to_string(), end.value, end.index.to_string()))
        };
        Self {
            histograms: measures.extras().map(histogram).collect(),
            witnesses: Measures::PLAIN.iter().flat_map(witnesses).collect(),
        }
    }

    /// Completes a point that has its ranges and its joint table.
    fn restore(self, point: &mut Point) -> Option<()> {
        for (measure, bins) in self.histograms {
            let measure = measure.parse().ok()?;
            bins.into_iter().for_each(|(value, keys)| point.tally.add_extra(measure, value, keys));
        }
        for (measure, value, index) in self.witnesses {
            let witness = Witness { value, index: index.parse().ok()? };
            point.tally.add_witness(measure.parse().ok()?, witness);
        }
        (point.tally.keys() == point.keys()).then_some(())
    }
}

impl SavedPoint {
    pub(super) fn of(point: &Point, measures: Measures) -> Self {
        let stretch = |&Stretch { range, rows, row_bytes }: &Stretch| {
            (range.first(), range.count(), rows, row_bytes)
        };
        Self {
            finished: point.finished.iter().map(stretch).collect(),
            spooled: point.spooled.clone(),
            joint: BASE64.encode(point.tally.packed_joint()),
            further: Further::of(&point.tally, measures),
        }
    }

    /// Fills a blank point, whose indices are to lie within `whole`.
    fn restore(self, point: &mut Point, whole: IndexRange) -> Option<()> {
        for (first, keys, rows, row_bytes) in self.finished {
            let range = IndexRange::new(first, keys).ok()?;
            let is_inside = whole.first() <= range.first() && range.last() <= whole.last();
            (is_inside && point.overlap(range).is_none()).then_some(())?;
            point.mark_finished(Stretch { range, rows, row_bytes });
        }
        let add =
            |sum: u64, piece: &Range<u64>| sum.checked_add(piece.end.checked_sub(piece.start)?);
        (self.spooled.iter().try_fold(0, add)? == point.row_bytes()).then_some(())?;
        point.spooled = self.spooled;
        point.tally = Tally::from_packed_joint(BASE64.decode(self.joint).ok()?)?;
        self.further.restore(point)
    }
}

impl Checkpoint {
    pub(super) fn of(study: &Study) -> Self {
        Self { record: Record::of(study, Default::default()), counts: None }
    }

    /// `path` is the checkpoint's file.
    pub(super) fn into_study(
        self,
        mut saved: BTreeMap<usize, SavedPoint>,
        folder: &Path,
        path: &Path,
    ) -> Result<Study> {
        let mut study = self.record.into_study(path)?;
        let (whole, misfit) =
            (study.design.range()?, || damaged(path, "its counts do not fit its ranges"));
        let mut format_1 = self.counts.map(Vec::into_iter);
        for (at, point) in study.points.iter_mut().enumerate() {
            if let Some(points) = &mut format_1 {
                let Format1Point { joint, rows_crc32, further } =
                    points.next().ok_or_else(misfit)?;
                for (coverage, cycles, keys) in joint {
                    point.tally.add_joint(coverage, cycles, keys);
                }
                point.tally.pack();
                further.restore(point).ok_or_else(misfit)?;
                Segment::of_format_1_part(folder, point).check(rows_crc32)?;
            } else {
                // After damage a point can be older than the record says.
                *point = point.blank();
                let restore = |saved: SavedPoint| saved.restore(point, whole);
                saved.remove(&at).map_or(Some(()), restore).ok_or_else(misfit)?;
            }
        }
        Ok(study)
    }
}
