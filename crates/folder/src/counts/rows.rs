//! The rows of a study's `keys.csv`: their text, their size, and their places in the finished file.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use starmaze_core::job::Result;
use starmaze_core::text::{abbreviated, size};
use starmaze_core::{IndexRange, Row, refuse};
use starmaze_sampler::{Design, Point, Study};

use crate::error::{IoContext, damaged};
use crate::law_tables::{point_cells, point_columns};
use crate::store::layout::RUN_JSON;
use crate::store::rows::{NewRows, Room, RowPlaces, Segment};
use crate::store::text::open_text;

pub(super) const KEYS_CSV: &str = "keys.csv";

fn header(study: &Study) -> String {
    let measures: String = study.measures().iter().map(|measure| format!(",{measure}")).collect();
    let key = if study.filter().is_some() { ",key" } else { "" };
    format!("{},index{measures}{key}\n", point_columns(study.points()[0].family()))
}

/// The lines for these rows.
pub(crate) fn format(design: &Design, point: &Point, rows: &[Row]) -> Vec<u8> {
    let start = point_cells(point.family()) + ",";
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
            text.extend(format!(",{}", design.key(point, row.index)).as_bytes());
        }
        text.push(b'\n');
    }
    text
}

pub(super) fn write_from_memory(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    out.write_all(header(study).as_bytes())?;
    study.points().iter().try_for_each(|point| {
        let rows: Vec<_> = point.rows().map(|(index, score)| Row { index, score }).collect();
        out.write_all(&format(study.design(), point, &rows))
    })
}

pub(super) fn take_new(study: &mut Study) -> Vec<NewRows> {
    let design = study.design().clone();
    let new_rows = |(at, point): (usize, &mut Point)| {
        let rows = point.take_rows();
        // Only a merge has several ranges at a point.
        let of_range = |range: IndexRange| {
            let start = rows.partition_point(|row| row.index < range.first());
            let rows = &rows[start..rows.partition_point(|row| row.index <= range.last())];
            let text = || format(&design, point, rows);
            (!rows.is_empty()).then(|| NewRows { point: at, first: range.first(), text: text() })
        };
        point.ranges().filter_map(of_range).collect::<Vec<_>>()
    };
    let points = study.points_mut().iter_mut().take_while(|_| design.rows.is_some());
    points.enumerate().flat_map(new_rows).collect()
}

/// Refuses a study with a row for every key, if those could not fit once it has so many keys in all.
pub(super) fn check_room(study: &Study, all_keys: u128, room: &Room) -> Result<()> {
    let design = study.design();
    if design.rows.is_none() || design.keep().is_some() || design.condition.is_some() {
        return Ok(());
    }
    let keys = all_keys / study.points().len() as u128;
    let middle = u128::from(design.range()?.first()) + keys / 2;
    let line = |point: &Point| {
        let values = design.measures.iter().map(|measure| measure.ceiling(point.order()) / 4);
        let values: String = values.map(|typical| format!(",{typical}")).collect();
        format!("{},{middle}{values}\n", point_cells(point.family())).len() as u128
    };
    let for_an_index: u128 = study.points().iter().map(line).sum();
    let (whole, &Room { folder, spooled, free }) = (for_an_index * keys, room);
    if 2 * whole > spooled + free {
        let fitting = abbreviated(0.9 * ((spooled + free) / (2 * for_an_index)) as f64, "");
        let [whole, needed, free] =
            [whole, 2 * whole - spooled, free].map(|bytes| size(bytes as f64));
        refuse!(
            TooLarge,
            "{ROWS} would write about {whole} and needs {needed} while it does, but {} has {free} free; use {KEYS} {fitting} or fewer, {KEEP}, or another {OUT}",
            folder.display(),
        );
    }
    Ok(())
}

/// Gives each counted range a segment of the finished file. Merging and extending cut the file by
/// the sizes in the record, so this checks those too.
pub(super) fn locate(folder: &Path, study: &Study, places: &mut RowPlaces) -> Result<()> {
    let path = folder.join(KEYS_CSV);
    let mut file = open_text(&path, 0).during("read", &path)?;
    // Whether the next `bytes` bytes are `rows` whole lines.
    let mut holds = |rows: u64, bytes: u64| -> io::Result<bool> {
        let (mut part, mut line, mut lines) = ((&mut file).take(bytes), Vec::new(), 0);
        while part.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            lines += 1;
            line.clear();
        }
        Ok(lines == rows && line.is_empty() && part.limit() == 0)
    };
    let (header, mut ranges) = (header(study).len() as u64, Vec::new());
    let mut fits = holds(1, header).during("read", &path)?;
    for (at, point) in study.points().iter().enumerate() {
        for counted in point.counted_ranges() {
            let bytes = places.bytes(at, counted.range);
            fits &= holds(counted.rows, bytes).during("read", &path)?;
            ranges.push((at, counted.rows, bytes));
        }
    }
    if !fits || !file.fill_buf().during("read", &path)?.is_empty() {
        return Err(damaged(
            &path,
            format!("it does not have the rows and bytes that {RUN_JSON} gives it"),
        ));
    }

    // Git may have put a carriage return on every line.
    let written = header + ranges.iter().map(|&(_, _, bytes)| bytes).sum::<u64>();
    let returns = path.metadata().during("read", &path)?.len().saturating_sub(written);
    if returns != 0 && Some(returns - 1) != study.rows() {
        return Err(damaged(
            &path,
            format!("its size does not fit {RUN_JSON}, or its line ends are mixed"),
        ));
    }
    let (returns_a_row, mut offset) = (returns.min(1), header + returns.min(1));
    for (at, rows, bytes) in ranges {
        places.at(at).segments.push(Segment::new(path.clone(), offset..offset + bytes));
        offset += bytes + returns_a_row * rows;
    }
    Ok(())
}
