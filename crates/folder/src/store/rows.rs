//! Where the rows of `keys.csv` lie: in the spool as they come, or in a finished file.

use std::collections::BTreeMap;
use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use starmaze_core::IndexRange;
use starmaze_core::job::Result;
use starmaze_core::text::size;

use super::layout::spool_path;
use super::text::open_text;
use crate::error::{IoContext, unless_missing};

/// The rows that a point has gained.
pub struct NewRows {
    pub(crate) point: usize,
    /// The first index of the range that they belong to.
    pub(crate) first: u64,
    pub(crate) text: Vec<u8>,
}

/// By the number of their point.
#[derive(Default)]
pub struct RowPlaces(pub(crate) BTreeMap<usize, PointRows>);

#[derive(Default)]
pub(crate) struct PointRows {
    /// In order.
    pub(crate) segments: Vec<Segment>,
    /// The size of the rows of each range, by its first index.
    pub(crate) bytes: BTreeMap<u64, u64>,
}

/// Passes text on to a writer, changed.
pub(crate) type Conversion = for<'a> fn(&'a mut dyn Write) -> Box<dyn Write + 'a>;

/// Some whole rows in a file.
#[derive(Clone)]
pub(crate) struct Segment {
    pub(crate) path: PathBuf,
    pub(crate) offset: u64,
    /// Their size with LF line ends, whatever the file has.
    pub(crate) bytes: u64,
    pub(crate) conversion: Option<Conversion>,
}

impl RowPlaces {
    pub(crate) fn at(&mut self, point: usize) -> &mut PointRows {
        self.0.entry(point).or_default()
    }

    pub(crate) fn bytes(&self, point: usize, range: IndexRange) -> u64 {
        let within =
            self.0.get(&point).into_iter().flat_map(|rows| rows.bytes.range(range.indices()));
        within.fold(0, |sum, (_, &bytes)| sum.saturating_add(bytes))
    }

    /// Writes all the rows, in order.
    pub(crate) fn copy_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut all = PointRows::default();
        self.0.values().flat_map(|rows| &rows.segments).for_each(|next| all.push(next.clone()));
        all.segments.iter().try_for_each(|segment| segment.copy_to(out))
    }
}

impl PointRows {
    /// Adds a segment, as part of the last if it follows on.
    pub(crate) fn push(&mut self, next: Segment) {
        match self.segments.last_mut() {
            Some(last) if last.is_followed_by(&next) => last.bytes += next.bytes,
            _ => self.segments.push(next),
        }
    }
}

impl Segment {
    pub(crate) fn new(path: PathBuf, place: Range<u64>) -> Self {
        Self { path, offset: place.start, bytes: place.end - place.start, conversion: None }
    }

    fn is_followed_by(&self, next: &Self) -> bool {
        let are_plain = self.conversion.is_none() && next.conversion.is_none();
        are_plain && self.offset + self.bytes == next.offset && self.path == next.path
    }

    /// Copies as much of the segment as there is, unconverted, and returns how much that was.
    pub(crate) fn copy_available(&self, out: &mut dyn Write) -> io::Result<u64> {
        if self.bytes == 0 {
            return Ok(0);
        }
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        let copied = io::copy(&mut open_text(&self.path, self.offset)?.take(self.bytes), &mut out)?;
        out.flush().map(|()| copied)
    }

    pub(crate) fn copy_to(&self, out: &mut dyn Write) -> io::Result<()> {
        let copied = match self.conversion {
            Some(converting) => self.copy_available(&mut converting(out)),
            None => self.copy_available(out),
        };
        if unless_missing(copied)? != Some(self.bytes) {
            return Err(io::Error::other(format!("{} was cut short", self.path.display())));
        }
        Ok(())
    }
}

/// The space that a folder has for rows. At the end they exist twice: spooled, and in order.
pub struct Room<'a> {
    pub(crate) folder: &'a Path,
    pub(crate) spooled: u128,
    pub(crate) free: u128,
}

impl<'a> Room<'a> {
    pub(crate) fn of(folder: &'a Path) -> Self {
        let spooled = spool_path(folder).metadata().map_or(0, |spool| spool.len()).into();
        // Where the free space is unknown, a full disk will still stop the run with its progress saved.
        Self { folder, spooled, free: fs4::available_space(folder).unwrap_or(u64::MAX).into() }
    }

    /// Stops before so many more bytes of rows would leave no room to put them all in order. No one
    /// knows beforehand how many a filter keeps.
    pub(crate) fn check_for_more(&self, bytes: u64) -> Result<()> {
        if self.spooled + 2 * u128::from(bytes) > self.free {
            let [spooled, free] = [self.spooled, self.free].map(|bytes| size(bytes as f64));
            let cause = format!(
                "more rows would fill the disk, which has {free} free and must hold these {spooled} once more; make room"
            );
            return Err(io::Error::new(io::ErrorKind::StorageFull, cause))
                .during("write", self.folder);
        }
        Ok(())
    }
}
