//! Checks a finished study against itself, and against a fresh computation.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use starmaze_core::{Measures, Tally};

use crate::census;
use crate::checks::{check_ends, confirm_extremes};
use crate::checksum::Hashing;
use crate::compare::compare_table;
use crate::design::Kind;
use crate::driver::Driver;
use crate::engines::Engines;
use crate::error::{IoContext, Result, damaged};
use crate::folder::RUN_JSON;
use crate::rows::{self, KEYS_CSV};
use crate::study::Study;
use crate::tables::Table;
use crate::watcher::Watcher;

/// Checks a study's checksums and totals, has the reference score its extreme keys, and checks
/// that every table follows from the counts. An error names the file at fault.
pub fn verify(folder: &Path) -> Result<Study> {
    let study = Study::open(folder)?;
    let extremes = folder.join(Table::Extremes.file_name());
    compare_tables(folder, &study, "the counts and run.json give")?;
    for point in &study.points {
        for measure in Measures::PLAIN.iter() {
            let was_counted = |index| point.ranges().any(|range| range.indices().contains(&index));
            check_ends(measure, &point.tally, &point.tally.histogram(measure), was_counted)
                .map_err(|problem| damaged(&extremes, format!("at {point}, {problem}")))?;
        }
        confirm_extremes(&point.tally, |index| study.design.key(point, index).ok())
            .map_err(|problem| damaged(&extremes, format!("at {point}, {problem}")))?;
    }
    if study.design.rows.is_some() {
        check_size_of_rows(&folder.join(KEYS_CSV), &study)?;
    }
    Ok(study)
}

/// Merging and extending cut `keys.csv` by the sizes in the record, so those must be right.
fn check_size_of_rows(path: &Path, study: &Study) -> Result<()> {
    let mut file = BufReader::new(File::open(path).during("read", path)?);
    // Whether the next `bytes` bytes are `rows` whole lines.
    let mut holds = |rows: u64, bytes: u64| -> io::Result<bool> {
        let (mut part, mut line, mut lines) = ((&mut file).take(bytes), Vec::new(), 0);
        while part.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            lines += 1;
            line.clear();
        }
        Ok(lines == rows && line.is_empty() && part.limit() == 0)
    };
    let mut fits = holds(1, rows::header(&study.design).len() as u64).during("read", path)?;
    for stretch in study.points.iter().flat_map(|point| &point.finished) {
        fits &= holds(stretch.rows, stretch.row_bytes).during("read", path)?;
    }
    if fits && file.fill_buf().during("read", path)?.is_empty() {
        Ok(())
    } else {
        Err(damaged(path, format!("it does not have the rows and bytes that {RUN_JSON} gives it")))
    }
}

/// Computes every key of a study again, and checks that its files hold the result. `study` is
/// what [`verify`] returned for the folder.
pub fn recompute(
    folder: &Path,
    study: &Study,
    mut engines: Engines,
    watcher: &mut dyn Watcher,
) -> Result<()> {
    let mut fresh = study.clone();
    if study.design.kind == Kind::Census {
        census::count(&mut fresh, &mut engines, watcher)?;
        return compare_tables(folder, &fresh, "recomputing gives");
    }
    let work = |point| Ok((study.design.query(point)?, point.ranges().collect()));
    let work = study.points.iter().map(work).collect::<Result<_>>()?;
    let (mut driver, mut done) = (Driver::start(engines, work), 0);
    let mut rows_hash = Hashing::new(io::sink());
    let mut hash = |text: &[u8]| rows_hash.write_all(text).during("hash", folder);
    hash(rows::header(&study.design).as_bytes())?;
    fresh.points.iter_mut().for_each(|point| point.tally = Tally::default());
    watcher.progress(0, study.keys());
    while let Some(step) = driver.next(watcher)? {
        fresh.points[step.point()].tally.add(&step.outcome.tally);
        hash(&rows::format(&study.design, step.query().dice(), &step.outcome.rows))?;
        done += u128::from(step.range().count());
        watcher.progress(done, study.keys());
    }
    compare_tables(folder, &fresh, "recomputing gives")?;
    if study.files.get(KEYS_CSV).is_some_and(|recorded| *recorded != rows_hash.sha256()) {
        return Err(damaged(&folder.join(KEYS_CSV), "recomputing gives other rows"));
    }
    Ok(())
}

/// Compares each table in the folder with what the study's tallies give.
pub(crate) fn compare_tables(folder: &Path, study: &Study, authority: &str) -> Result<()> {
    Table::all(study.design.measures).try_for_each(|table| {
        compare_table(&folder.join(table.file_name()), authority, |out| table.write(study, out))
    })
}
