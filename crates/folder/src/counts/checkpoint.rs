//! What the checkpoint of a sample holds. A point's ranges and counts are in one entry, so they
//! cannot disagree.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde::{Deserialize, Serialize};
use starmaze_core::job::Result;
use starmaze_core::{IndexRange, Tally};
use starmaze_sampler::{CountedRange, Point, Study};

use super::tally::TallyRest;
use crate::earlier;
use crate::error::damaged;
use crate::store::layout::spool_path;
use crate::store::rows::{PointRows, RowPlaces, Segment};
use crate::store::stored::{Checkpointed, Held};

/// Today every count is in a part.
#[derive(Serialize, Deserialize)]
pub struct State {
    #[serde(skip_serializing)]
    counts: Option<Vec<earlier::Format1Point>>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedPoint {
    /// First index, keys, rows, bytes of rows.
    finished: Vec<(u64, u64, u64, u64)>,
    spooled: Vec<Range<u64>>,
    /// The packed table, in base64.
    joint: String,
    #[serde(flatten)]
    rest: TallyRest,
}

impl Checkpointed for Study {
    type State = State;
    type Part = SavedPoint;

    fn state(&self) -> State {
        State { counts: None }
    }

    fn restore(
        Held { work: study, rows, format, .. }: &mut Held<Self>,
        state: State,
        mut parts: BTreeMap<usize, SavedPoint>,
        folder: &Path,
        path: &Path,
    ) -> Result<()> {
        let (whole, has_condition) = (study.design().range()?, study.condition().is_some());
        let fits = match state.counts {
            Some(saved) => earlier::restore_format_1(study, rows, saved, folder)?,
            // After damage a point can be older than the record says.
            None => study.points_mut().iter_mut().enumerate().all(|(at, point)| {
                (*point, *rows.at(at)) = (point.blank(), PointRows::default());
                parts.remove(&at).is_none_or(|saved| {
                    saved.restore(point, rows.at(at), whole, has_condition, folder).is_some()
                })
            }),
        };
        earlier::convert_rows(study, rows, *format);
        fits.then_some(()).ok_or_else(|| damaged(path, "its counts do not fit its ranges"))
    }

    fn revisions(&self) -> Vec<u64> {
        self.points().iter().map(Point::keys).collect()
    }

    fn part(&self, places: &RowPlaces, at: usize) -> Option<SavedPoint> {
        let point = self.points().get(at)?;
        let finished = |&CountedRange { range, rows }: &CountedRange| {
            (range.first(), range.count(), rows, places.bytes(at, range))
        };
        let segments = places.0.get(&at).into_iter().flat_map(|rows| &rows.segments);
        Some(SavedPoint {
            finished: point.counted_ranges().iter().map(finished).collect(),
            spooled: segments
                .map(|segment| segment.offset..segment.offset + segment.bytes)
                .collect(),
            joint: BASE64.encode(point.tally().packed_joint()),
            rest: TallyRest::of(point.tally(), self.measures()),
        })
    }
}

impl SavedPoint {
    /// Fills a blank point, whose indices are to lie within `whole`.
    fn restore(
        self,
        point: &mut Point,
        places: &mut PointRows,
        whole: IndexRange,
        has_condition: bool,
        folder: &Path,
    ) -> Option<()> {
        let mut unplaced = 0u64;
        for (first, keys, rows, row_bytes) in self.finished {
            point.add_range(
                CountedRange { range: IndexRange::new(first, keys).ok()?, rows },
                whole,
            )?;
            places.bytes.insert(first, row_bytes);
            unplaced = unplaced.checked_add(row_bytes)?;
        }
        for piece in self.spooled {
            unplaced = unplaced.checked_sub(piece.end.checked_sub(piece.start)?)?;
            places.push(Segment::new(spool_path(folder), piece));
        }
        *point.tally_mut() = Tally::from_packed_joint(BASE64.decode(self.joint).ok()?)?;
        self.rest.restore(point, has_condition).filter(|()| unplaced == 0)
    }
}
