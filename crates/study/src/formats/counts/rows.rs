//! The rows of `keys.csv`. They go to the folder's spool as they come, and are put in order at the end.

use std::io::{self, Write};

use starmaze_core::text::size;
use starmaze_core::{Dice, Row};

use super::segment::{Segment, join};
use super::tables::{point_cells, point_columns};
use crate::error::{Result, refuse};
use crate::formats::names::KEYS_CSV;
use crate::sampler::{Design, Point, Study};
use crate::store::{Store, spool_path};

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

/// Refuses a study whose rows cannot fit. At the end they exist twice: spooled, and in order.
pub(crate) fn check_room(store: &Store<Study>, study: &Study) -> Result<()> {
    let design = &study.design;
    if design.rows.is_none() || design.keep().is_some() {
        return Ok(());
    }
    // A killed run may have left most of a joined file.
    store.folder().unstage(KEYS_CSV)?;
    let range = design.range()?;
    let mut whole = 0u128;
    for point in &study.points {
        let middle = range.first().midpoint(range.last());
        let values = design.measures.iter().map(|measure| measure.ceiling(point.order()) / 4);
        let values: String = values.map(|typical| format!(",{typical}")).collect();
        let line = format!("{},{middle}{values}\n", point_cells(&point.family));
        whole += line.len() as u128 * u128::from(range.count());
    }
    let written = spool_path(store.path()).metadata().map_or(0, |spool| u128::from(spool.len()));
    let needed = (2 * whole).saturating_sub(written);
    // Where the free space is unknown, a full disk will still stop the run with its progress saved.
    let free = fs4::available_space(store.path()).unwrap_or(u64::MAX);
    if needed > free.into() {
        let [whole, needed, free] = [whole, needed, free.into()].map(|bytes| size(bytes as f64));
        refuse!(
            TooLarge,
            "{Rows} would write about {whole} and needs {needed} while it does, but {} has {free} free; use fewer {Keys}, {Keep}, or another {Out}",
            store.path().display(),
        );
    }
    Ok(())
}

/// Adds to the spool the rows that come next at a point.
pub(crate) fn spool(
    store: &mut Store<Study>,
    point: &mut Point,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    store.spool(write).map(|piece| join(&mut point.spooled, piece))
}

/// Spools the rows of a finished study, so that each point can grow.
pub(crate) fn gather_published(store: &mut Store<Study>, study: &mut Study) -> Result<()> {
    let segments = Segment::all_of(store.path(), study)?;
    for (point, segments) in study.points.iter_mut().zip(segments) {
        for (_, segment) in segments.iter().filter(|(stretch, _)| stretch.rows > 0) {
            spool(store, point, |out| segment.copy_to(out))?;
        }
    }
    Ok(())
}

/// Spools the rows that a checkpoint of format 1 kept in a file for each point.
pub(crate) fn gather_format_1(store: &mut Store<Study>, study: &mut Study) -> Result<()> {
    let is_elsewhere = |point: &&mut Point| point.row_bytes() > 0 && point.spooled.is_empty();
    for point in study.points.iter_mut().filter(is_elsewhere) {
        let part = Segment::of_format_1_part(store.path(), point);
        spool(store, point, |out| part.copy_to(out))?;
    }
    Ok(())
}
