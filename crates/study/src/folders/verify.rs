//! Checks a finished study against itself, and against a fresh computation.

use std::io::{self, BufRead, Read, Write};
use std::path::Path;

use starmaze_core::{Measures, Tally};

use crate::error::{IoContext, Result, damaged, lost};
use crate::formats::counts::{Segment, Table, compare_tables, lost_counts, lost_files, rows};
use crate::formats::{KEYS_CSV, WALK_JSON};
use crate::sampler::{
    Driver, Engines, Kind, Point, Study, check_ends, confirm_extremes, count_census,
};
use crate::store::{Hashing, RUN_JSON, open_text};
use crate::tails::Tails;
use crate::watcher::Watcher;

/// [`verify`](crate::verify), with typed refusals.
pub fn verified(folder: &Path) -> Result<Study> {
    let study = sound(folder)?;
    match lost_files(folder, &study).first() {
        Some(name) => Err(lost(folder, name)),
        None => Ok(study),
    }
}

/// Checks a study that is to be built on. It may lack the tables that follow from its counts.
pub(super) fn sound(folder: &Path) -> Result<Study> {
    let study = Study::read(folder)?;
    if let Some(name) = lost_counts(folder, &study).first() {
        return Err(lost(folder, name));
    }
    let extremes = folder.join(Table::Extremes.file_name());
    compare_tables(folder, &study, "the counts and run.json give")?;
    for point in &study.points {
        for measure in Measures::PLAIN.iter() {
            let was_counted = |index| point.ranges().any(|range| range.indices().contains(&index));
            check_ends(measure, &point.tally, &point.tally.histogram(measure), was_counted)
                .map_err(|problem| damaged(&extremes, format!("at {point}, {problem}")))?;
        }
        confirm_extremes(&point.tally, |index| study.design.key(point, index))
            .map_err(|problem| damaged(&extremes, format!("at {point}, {problem}")))?;
    }
    if study.design.rows.is_some() {
        check_size_of_rows(&folder.join(KEYS_CSV), &study)?;
    }
    Ok(study)
}

/// Merging and extending cut `keys.csv` by the sizes in the record, so those must be right.
fn check_size_of_rows(path: &Path, study: &Study) -> Result<()> {
    let mut file = open_text(path, 0).during("read", path)?;
    // Whether the next `bytes` bytes are `rows` whole lines.
    let mut holds = |rows: u64, bytes: u64| -> io::Result<bool> {
        let (mut part, mut line, mut lines) = ((&mut file).take(bytes), Vec::new(), 0);
        while part.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            lines += 1;
            line.clear();
        }
        Ok(lines == rows && line.is_empty() && part.limit() == 0)
    };
    let mut fits = holds(1, rows::header(study).len() as u64).during("read", path)?;
    for stretch in study.points.iter().flat_map(|point| &point.finished) {
        fits &= holds(stretch.rows, stretch.row_bytes).during("read", path)?;
    }
    if fits && file.fill_buf().during("read", path)?.is_empty() {
        Ok(())
    } else {
        Err(damaged(path, format!("it does not have the rows and bytes that {RUN_JSON} gives it")))
    }
}

/// [`recompute`](crate::recompute), with typed refusals.
pub fn recompute(
    folder: &Path,
    study: &Study,
    mut engines: Engines,
    watcher: &mut dyn Watcher,
) -> Result<()> {
    let mut fresh = study.clone();
    if study.design.kind == Kind::Census {
        count_census(&mut fresh, &mut engines, watcher)?;
        return compare_tables(folder, &fresh, "recomputing gives");
    }
    let work = |point: &Point| (study.design.query(point), point.ranges().collect());
    let work = study.points.iter().map(work).collect();
    let (mut driver, mut done) = (Driver::start(engines, work), 0);
    let mut rows_hash = Hashing::new(io::sink());
    let mut hash = |text: &[u8]| rows_hash.write_all(text).during("hash", folder);
    fresh.points.iter_mut().for_each(|point| point.tally = Tally::default());
    watcher.progress(0, study.keys());
    while let Some(step) = driver.next(watcher)? {
        fresh.points[step.point()].tally.add(&step.outcome.tally);
        hash(&rows::format(&study.design, step.query().dice(), &step.outcome.rows))?;
        done += u128::from(step.range().count());
        watcher.progress(done, study.keys());
    }
    compare_tables(folder, &fresh, "recomputing gives")?;
    let (path, mut stored) = (folder.join(KEYS_CSV), Hashing::new(io::sink()));
    for (_, segment) in Segment::all_of(folder, study)?.iter().flatten() {
        segment.copy_to(&mut stored).during("read", &path)?;
    }
    if stored.sha256() != rows_hash.sha256() {
        return Err(damaged(&path, "recomputing gives other rows"));
    }
    Ok(())
}

impl Tails {
    /// Takes every step again, and checks that this gives the walk that was read from `folder`.
    #[doc(hidden)]
    pub fn recompute(
        &self,
        folder: &Path,
        threads: Option<usize>,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let differs = || damaged(&folder.join(WALK_JSON), "recomputing gives another walk");
        self.replays(threads, watcher)?.then_some(()).ok_or_else(differs)
    }
}
