//! The rows of `keys.csv`. Each point's go to an append-only part, and the parts are joined at the end.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use starmaze_core::{Dice, Row};

use super::tables::{point_cells, point_columns};
use crate::error::{IoContext, Result, damaged, refuse, unless_missing};
use crate::formats::names::{KEYS_CSV, ROWS_PREFIX};
use crate::sampler::{Design, Point, Stretch, Study};
use crate::store::{Folder, PART, unfinished_path};

pub(crate) fn header(study: &Study) -> String {
    let design = &study.design;
    let measures: String = design.measures.iter().map(|measure| format!(",{measure}")).collect();
    let key = if design.keep().is_some() { ",key" } else { "" };
    format!("{},index{measures}{key}\n", point_columns(study))
}

/// The lines for these rows.
pub(crate) fn format(design: &Design, dice: &Dice, rows: &[Row]) -> Vec<u8> {
    let start = point_cells(dice.family()) + ",";
    let measures: Vec<_> = design.measures.iter().collect();
    let with_keys = design.keep().is_some();
    let mut text = Vec::with_capacity(rows.len() * (start.len() + 12 + 4 * measures.len()));
    let mut number = itoa::Buffer::new();
    for row in rows {
        text.extend(start.as_bytes());
        text.extend(number.format(row.index).as_bytes());
        for &measure in &measures {
            text.push(b',');
            text.extend(number.format(row.score[measure]).as_bytes());
        }
        if with_keys {
            text.extend(format!(",{}", dice.key(row.index)).as_bytes());
        }
        text.push(b'\n');
    }
    text
}

/// Refuses a study whose rows cannot fit. At the end they exist twice: as parts, and joined.
pub(crate) fn check_room(folder: &Folder, study: &Study) -> Result<()> {
    let design = &study.design;
    if design.rows.is_none() || design.keep().is_some() {
        return Ok(());
    }
    // A killed run may have left most of a joined file.
    folder.unstage(KEYS_CSV)?;
    let range = design.range()?;
    let (mut whole, mut written) = (0u128, 0u128);
    for point in &study.points {
        let middle = range.first().midpoint(range.last());
        let values = design.measures.iter().map(|measure| measure.ceiling(point.order()) / 4);
        let values: String = values.map(|typical| format!(",{typical}")).collect();
        let line = format!("{},{middle}{values}\n", point_cells(&point.family));
        whole += line.len() as u128 * u128::from(range.count());
        written +=
            part_path(folder.path(), point).metadata().map_or(0, |part| u128::from(part.len()));
    }
    let needed = (2 * whole).saturating_sub(written);
    // Where the free space is unknown, a full disk will still stop the run with its progress saved.
    let free = fs4::available_space(folder.path()).unwrap_or(u64::MAX);
    if needed > free.into() {
        let gigabytes = |bytes: u128| format!("{:.3} GB", bytes as f64 / 1e9);
        refuse!(
            TooLarge,
            "{Rows} would write about {} and needs {} while it does, but {} has {} free; use fewer {Keys}, {Keep}, or another {Out}",
            gigabytes(whole),
            gigabytes(needed),
            folder.path().display(),
            gigabytes(free.into()),
        );
    }
    Ok(())
}

fn part_path(folder: &Path, point: &Point) -> PathBuf {
    let (order, place) = point.place();
    unfinished_path(folder, &format!("{ROWS_PREFIX}{order}-{place}{PART}"))
}

/// The part that a point's rows are being added to.
pub(crate) struct Part {
    file: File,
    path: PathBuf,
}

impl Part {
    /// Opens a point's part, and cuts off whatever the checkpoint does not know of.
    pub(crate) fn open(folder: &Folder, point: &Point) -> Result<Self> {
        let path = part_path(folder.path(), point);
        let attempt = || {
            folder.create_unfinished()?;
            let mut file = File::options().create(true).write(true).truncate(false).open(&path)?;
            file.set_len(point.row_bytes())?;
            file.seek(SeekFrom::End(0))?;
            Ok(file)
        };
        Ok(Self { file: attempt().during("write", &path)?, path })
    }

    /// Adds rows, and returns the part's new CRC, given the old.
    pub(crate) fn append(&mut self, text: &[u8], crc: u32) -> Result<u32> {
        self.file.write_all(text).during("write", &self.path)?;
        let mut hasher = crc32fast::Hasher::new_with_initial(crc);
        hasher.update(text);
        Ok(hasher.finalize())
    }

    pub(crate) fn sync(&self) -> Result<()> {
        self.file.sync_data().during("write", &self.path)
    }
}

/// Checks that a point's part starts with the rows that its checkpoint recorded.
pub(crate) fn check_part(folder: &Path, point: &Point) -> Result<()> {
    let segment = Segment::of_part(folder, point);
    match unless_missing(segment.crc()).during("read", &segment.path)? {
        Some((bytes, crc)) if (bytes, crc) == (segment.bytes, point.rows_crc) => Ok(()),
        _ => Err(damaged(&segment.path, "it no longer has the rows that were saved")),
    }
}

/// Cuts a finished study's `keys.csv` back into parts, so that each point can grow.
pub(crate) fn split_into_parts(folder: &Folder, study: &mut Study) -> Result<()> {
    if study.design.rows.is_none() {
        return Ok(());
    }
    let segments = Segment::all_of(folder.path(), study);
    for (point, segments) in study.points.iter_mut().zip(segments) {
        let mut part = Part::open(folder, &point.blank())?;
        for (_, segment) in segments {
            segment.copy_to(&mut part.file).during("write", &part.path)?;
        }
        part.sync()?;
        point.rows_crc = Segment::of_part(folder.path(), point).crc().during("read", &part.path)?.1;
    }
    Ok(())
}

/// Some whole rows in a file.
pub(crate) struct Segment {
    path: PathBuf,
    offset: u64,
    bytes: u64,
}

impl Segment {
    pub(crate) fn of_part(folder: &Path, point: &Point) -> Self {
        Self { path: part_path(folder, point), offset: 0, bytes: point.row_bytes() }
    }

    /// For each point of a finished study, where each stretch's rows lie in its `keys.csv`.
    pub(crate) fn all_of(folder: &Path, study: &Study) -> Vec<Vec<(Stretch, Self)>> {
        let mut end = header(study).len() as u64;
        let mut locate = |&stretch: &Stretch| {
            let offset = end;
            end = end.saturating_add(stretch.row_bytes);
            (stretch, Self { path: folder.join(KEYS_CSV), offset, bytes: stretch.row_bytes })
        };
        study.points.iter().map(|point| point.finished.iter().map(&mut locate).collect()).collect()
    }

    /// Copies as much of the segment as there is, and returns how much that was.
    fn copy_available(&self, out: &mut dyn Write) -> io::Result<u64> {
        if self.bytes == 0 {
            return Ok(0);
        }
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(self.offset))?;
        io::copy(&mut io::BufReader::with_capacity(1 << 20, file.take(self.bytes)), out)
    }

    pub(crate) fn copy_to(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.copy_available(out)? < self.bytes {
            return Err(io::Error::other(format!("{} was cut short", self.path.display())));
        }
        Ok(())
    }

    fn crc(&self) -> io::Result<(u64, u32)> {
        struct Crc(crc32fast::Hasher);
        impl Write for Crc {
            fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
                self.0.update(bytes);
                Ok(bytes.len())
            }

            fn flush(&mut self) -> io::Result<()> {
                Ok(())
            }
        }
        let mut crc = Crc(crc32fast::Hasher::new());
        Ok((self.copy_available(&mut crc)?, crc.0.finalize()))
    }
}
