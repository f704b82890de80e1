//! Where a study's rows lie: in `keys.csv`, in the spool, or in the parts of format 1.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::earlier::{Widening, lacks_decimal_point, widened};
use super::rows::header;
use crate::error::{IoContext, Result, damaged, unless_missing};
use crate::formats::names::KEYS_CSV;
use crate::sampler::{Point, Stretch, Study};
use crate::store::{Crc, RUN_JSON, open_text, spool_path, unfinished_path};

/// Some whole rows in a file.
pub(crate) struct Segment {
    path: PathBuf,
    offset: u64,
    /// Their size with LF line ends, whatever the file has.
    bytes: u64,
    /// They are of an earlier format, and gain a decimal point as they are copied.
    lacks_decimal_point: bool,
}

impl Segment {
    fn new(path: PathBuf, offset: u64, bytes: u64) -> Self {
        Self { path, offset, bytes, lacks_decimal_point: false }
    }

    pub(super) fn lacking_decimal_point(self, lacks_decimal_point: bool) -> Self {
        Self { lacks_decimal_point, ..self }
    }

    pub(super) fn of_spool(folder: &Path, piece: Range<u64>) -> Self {
        Self::new(spool_path(folder), piece.start, piece.end - piece.start)
    }

    /// The rows of an unfinished study, in order.
    pub(crate) fn all_spooled(folder: &Path, study: &Study) -> Vec<Self> {
        let mut pieces = Vec::new();
        for piece in study.points.iter().flat_map(|point| &point.spooled) {
            join(&mut pieces, piece.clone());
        }
        pieces.into_iter().map(|piece| Self::of_spool(folder, piece)).collect()
    }

    pub(super) fn of_format_1_part(folder: &Path, point: &Point) -> Self {
        let (order, place) = point.place();
        let path = unfinished_path(folder, &format!("rows-{order}-{place}.part"));
        Self::new(path, 0, point.row_bytes())
    }

    /// For each point of a finished study, where each stretch's rows lie in its `keys.csv`. The
    /// stretches have the sizes that the rows are copied at.
    pub(crate) fn all_of(folder: &Path, study: &Study) -> Result<Vec<Vec<(Stretch, Self)>>> {
        let (path, header) = (folder.join(KEYS_CSV), header(study).len() as u64);
        let mut returns = 0;
        if let Some(rows) = study.rows() {
            let written =
                study.points.iter().map(Point::row_bytes).fold(header, u64::saturating_add);
            let length = path.metadata().during("read", &path)?.len();
            returns = u64::from(length != written);
            if length != written.saturating_add(returns * rows.saturating_add(1)) {
                let problem =
                    format!("its size does not fit {RUN_JSON}, or its line ends are mixed");
                return Err(damaged(&path, problem));
            }
        }
        let mut end = header + returns;
        let mut locate = |stretch: Stretch, lacks_point| {
            let offset = end;
            end = end.saturating_add(stretch.row_bytes).saturating_add(returns * stretch.rows);
            let segment = Self::new(path.clone(), offset, stretch.row_bytes);
            (
                if lacks_point { widened(stretch) } else { stretch },
                segment.lacking_decimal_point(lacks_point),
            )
        };
        let of_point = |point: &Point| {
            let lacks_point = lacks_decimal_point(study, &point.family);
            point.finished.iter().map(|&stretch| locate(stretch, lacks_point)).collect()
        };
        Ok(study.points.iter().map(of_point).collect())
    }

    /// Copies as much of the segment as there is, and returns how much that was.
    fn copy_available(&self, out: &mut dyn Write) -> io::Result<u64> {
        if self.bytes == 0 {
            return Ok(0);
        }
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        let copied = io::copy(&mut open_text(&self.path, self.offset)?.take(self.bytes), &mut out)?;
        out.flush().map(|()| copied)
    }

    pub(crate) fn copy_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let copied = match self.lacks_decimal_point {
            true => self.copy_available(&mut Widening::new(out)),
            false => self.copy_available(out),
        };
        if unless_missing(copied)? != Some(self.bytes) {
            return Err(io::Error::other(format!("{} was cut short", self.path.display())));
        }
        Ok(())
    }

    pub(super) fn check(&self, crc32: u32) -> Result<()> {
        let mut crc = Crc::after(0, io::sink());
        unless_missing(self.copy_available(&mut crc)).during("read", &self.path)?;
        let lost = || damaged(&self.path, "it no longer has the rows that were saved");
        ((crc.bytes(), crc.crc32()) == (self.bytes, crc32)).then_some(()).ok_or_else(lost)
    }
}

/// Adds a piece of the spool to a list, as part of the last if it follows on.
pub(super) fn join(pieces: &mut Vec<Range<u64>>, piece: Range<u64>) {
    match pieces.last_mut() {
        Some(last) if last.end == piece.start => last.end = piece.end,
        _ => pieces.push(piece),
    }
}
