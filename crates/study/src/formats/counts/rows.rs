//! The rows of `keys.csv`. They go to the folder's spool as they come, and are put in order at the end.

use std::io::{self, Write};

use starmaze_core::text::{abbreviated, size};
use starmaze_core::{Dice, Row};

use super::earlier;
use super::segment::{Segment, join};
use super::tables::{point_cells, point_columns};
use crate::error::{IoContext, Result, refuse};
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

/// Refuses a study whose rows cannot fit, if it is to have so many keys at each point. At the end
/// they exist twice: spooled, and in order.
pub(crate) fn check_room(store: &Store<Study>, study: &Study, keys: u64) -> Result<()> {
    // A killed run may have left most of a joined file.
    store.folder().unstage(KEYS_CSV)?;
    let design = &study.design;
    if design.rows.is_none() || design.keep().is_some() {
        return Ok(());
    }
    let middle = design.range()?.first().saturating_add(keys / 2);
    let line = |point: &Point| {
        let values = design.measures.iter().map(|measure| measure.ceiling(point.order()) / 4);
        let values: String = values.map(|typical| format!(",{typical}")).collect();
        format!("{},{middle}{values}\n", point_cells(&point.family)).len() as u128
    };
    let for_an_index: u128 = study.points.iter().map(line).sum();
    let (spooled, free) = room(store);
    let whole = for_an_index * u128::from(keys);
    if 2 * whole > spooled + free {
        let fitting = abbreviated(0.9 * ((spooled + free) / (2 * for_an_index)) as f64, "");
        let [whole, needed, free] =
            [whole, 2 * whole - spooled, free].map(|bytes| size(bytes as f64));
        refuse!(
            TooLarge,
            "{Rows} would write about {whole} and needs {needed} while it does, but {} has {free} free; use {Keys} {fitting} or fewer, {Keep}, or another {Out}",
            store.path().display(),
        );
    }
    Ok(())
}

/// Stops before so many more bytes of rows would leave no room to put them all in order. No one
/// knows beforehand how many a filter keeps.
pub(crate) fn check_room_for_more(store: &Store<Study>, bytes: usize) -> Result<()> {
    let (spooled, free) = room(store);
    if spooled + 2 * bytes as u128 > free {
        let [spooled, free] = [spooled, free].map(|bytes| size(bytes as f64));
        let cause = format!(
            "more rows would fill the disk, which has {free} free and must hold these {spooled} once more; make room"
        );
        let cause = io::Error::new(io::ErrorKind::StorageFull, cause);
        return Err(cause).during("write", &store.path().join(KEYS_CSV));
    }
    Ok(())
}

/// The bytes of the spool, and those that are free.
fn room(store: &Store<Study>) -> (u128, u128) {
    let spooled = spool_path(store.path()).metadata().map_or(0, |spool| spool.len());
    // Where the free space is unknown, a full disk will still stop the run with its progress saved.
    (spooled.into(), fs4::available_space(store.path()).unwrap_or(u64::MAX).into())
}

/// Adds to the spool the rows that come next at a point.
pub(crate) fn spool(
    store: &mut Store<Study>,
    point: &mut Point,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    store.spool(write).map(|piece| join(&mut point.spooled, piece))
}

/// Spools the rows of a finished study in today's format, so that each point can grow.
pub(crate) fn gather_published(store: &mut Store<Study>, study: &mut Study) -> Result<()> {
    let segments = Segment::all_of(store.path(), study)?;
    for (point, segments) in study.points.iter_mut().zip(segments) {
        for (_, segment) in segments.iter().filter(|(stretch, _)| stretch.rows > 0) {
            spool(store, point, |out| segment.copy_to(out))?;
        }
        point.finished = segments.into_iter().map(|(stretch, _)| stretch).collect();
    }
    study.earlier_format = None;
    Ok(())
}

/// Brings the rows of an unfinished study into the spool, and into today's format.
pub(crate) fn gather_saved(store: &mut Store<Study>, study: &mut Study) -> Result<()> {
    for at in 0..study.points.len() {
        let segments = earlier::rows_to_convert(store.path(), study, &study.points[at]);
        let lacks_point = earlier::lacks_decimal_point(study, &study.points[at].family);
        let point = &mut study.points[at];
        if !segments.is_empty() {
            point.spooled.clear();
        }
        for segment in segments {
            spool(store, point, |out| segment.copy_to(out))?;
        }
        if lacks_point {
            point.finished.iter_mut().for_each(|stretch| *stretch = earlier::widened(*stretch));
        }
    }
    study.earlier_format = None;
    Ok(())
}
