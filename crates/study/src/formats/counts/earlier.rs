//! How the tables and rows of formats 1 and 2 differ from today's.
//!
//! They have `0` and `1` for a whole p or slope, and give every standard error by its plain formula,
//! however few keys it rests on. A study keeps its format until it is extended or merged.

use std::io::{self, Write};
use std::path::Path;

use starmaze_core::{Family, Measure};

use super::segment::Segment;
use crate::sampler::{Point, Stretch, Study, Summary};

const DECIMAL_POINT: &str = ".0";

/// What a point's cells were, given what they are today.
pub(super) fn point_cells(today: &str) -> &str {
    today.strip_suffix(DECIMAL_POINT).unwrap_or(today)
}

pub(super) fn summary(study: &Study, point: &Point, measure: Measure) -> Option<Summary> {
    match study.seed() {
        Some(_) => Summary::of_sample(&point.tally.histogram(measure)),
        None => study.summary(point, measure),
    }
}

/// Whether a study's rows at this point lack the decimal point of their second cell.
pub(super) fn lacks_decimal_point(study: &Study, family: &Family) -> bool {
    study.earlier_format.is_some() && family.axis().1.ends_with(DECIMAL_POINT)
}

/// The size of such rows once they have it.
pub(super) fn widened(stretch: Stretch) -> Stretch {
    let added = stretch.rows.saturating_mul(DECIMAL_POINT.len() as u64);
    Stretch { row_bytes: stretch.row_bytes.saturating_add(added), ..stretch }
}

/// Where the rows of an unfinished point lie, if they are to be spooled again. Format 1 kept them in
/// a file for each point.
pub(super) fn rows_to_convert(folder: &Path, study: &Study, point: &Point) -> Vec<Segment> {
    let lacks_point = lacks_decimal_point(study, &point.family);
    let segments = if point.row_bytes() > 0 && point.spooled.is_empty() {
        vec![Segment::of_format_1_part(folder, point)]
    } else if lacks_point {
        point.spooled.iter().map(|piece| Segment::of_spool(folder, piece.clone())).collect()
    } else {
        Vec::new()
    };
    segments.into_iter().map(|segment| segment.lacking_decimal_point(lacks_point)).collect()
}

/// Passes whole rows on, with a decimal point at the end of their second cell.
pub(super) struct Widening<W> {
    out: W,
    commas: u32,
}

impl<W> Widening<W> {
    pub(super) fn new(out: W) -> Self {
        Self { out, commas: 0 }
    }
}

impl<W: Write> Write for Widening<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut wider = Vec::with_capacity(2 * bytes.len());
        for &byte in bytes {
            self.commas = if byte == b'\n' { 0 } else { self.commas + u32::from(byte == b',') };
            if byte == b',' && self.commas == 2 {
                wider.extend(DECIMAL_POINT.as_bytes());
            }
            wider.push(byte);
        }
        self.out.write_all(&wider).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}
