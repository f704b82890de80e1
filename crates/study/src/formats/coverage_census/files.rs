//! Writes the folder of a finished census of coverage, and reads it back.

use std::path::Path;

use super::record::Record;
use super::tables::{COVERAGE_CSV, TABLES, Table};
use crate::error::{Result, StudyError, damaged, no_study};
use crate::formats::compare::compare_table;
use crate::sampler::CoverageCensus;
use crate::store::{Recorded, Staged, Store, Stored, check_sum, read_record, read_run_json};

const AUTHORITY: &str = "the counts give";

pub(crate) fn publish(store: &Store<CoverageCensus>, census: &mut CoverageCensus) -> Result<()> {
    let staged = stage(store, census, &TABLES)?;
    census.files = store.publish(staged, |checksums| Record::of(census, checksums))?;
    store.clear_unfinished()
}

/// Whether the finished census that a store found has lost its counts, and is to be counted again.
pub(crate) fn must_recount(
    store: &mut Store<CoverageCensus>,
    found: &CoverageCensus,
) -> Result<bool> {
    if store.results().join(COVERAGE_CSV).exists() || !store.is_writable() {
        return Ok(false);
    }
    store.begin_remaking(&[COVERAGE_CSV.into()], &found.files).map(|()| true)
}

/// Reads and accepts the finished census that a store found, and writes its lost tables again.
pub(crate) fn accept(
    store: &mut Store<CoverageCensus>,
    found: CoverageCensus,
) -> Result<CoverageCensus> {
    let folder = store.results();
    let (present, lost) = present_and_lost(&folder);
    let mut census = with_counts(&folder, found, &present)?;
    store.accept_finished(&census)?;
    if !lost.is_empty() && store.is_writable() {
        let staged = stage(store, &census, &lost)?;
        census.files = store.repair(staged, &census.files, |sums| Record::of(&census, sums))?;
    }
    Ok(census)
}

pub(crate) fn compare_tables(
    folder: &Path,
    census: &CoverageCensus,
    authority: &str,
) -> Result<()> {
    TABLES.into_iter().try_for_each(|(name, write)| {
        compare_table(&folder.join(name), authority, |out| write(census, out))
    })
}

impl CoverageCensus {
    /// Reads a finished census, and checks its checksums, counts and tables.
    #[doc(hidden)]
    pub fn read(folder: &Path) -> Result<Self> {
        Self::read_with(folder, &TABLES)
    }

    /// The same, but it needs no table other than the counts.
    #[doc(hidden)]
    pub fn read_counts(folder: &Path) -> Result<Self> {
        Self::read_with(folder, &present_and_lost(folder).0)
    }

    fn read_with(folder: &Path, tables: &[Table]) -> Result<Self> {
        match read_record::<Self>(folder)?.ok_or_else(|| no_study(folder))? {
            Recorded::Finished(census) => with_counts(folder, census, tables),
            Recorded::Unfinished(Self { command, .. }, _) => {
                Err(StudyError::Unfinished { folder: folder.into(), command })
            }
        }
    }

    /// Whether the folder's `run.json` is that of a census of coverage.
    #[doc(hidden)]
    pub fn is_in(folder: &Path) -> bool {
        matches!(read_run_json::<serde_json::Value>(folder, Self::check_kind), Ok(Some(_)))
    }
}

/// The counts cannot be done without, so they are never merely lost.
fn present_and_lost(folder: &Path) -> (Vec<Table>, Vec<Table>) {
    TABLES.into_iter().partition(|(name, _)| *name == COVERAGE_CSV || folder.join(name).exists())
}

fn stage<'a>(
    store: &'a Store<CoverageCensus>,
    census: &CoverageCensus,
    tables: &[Table],
) -> Result<Vec<Staged<'a>>> {
    tables
        .iter()
        .map(|(name, write)| store.folder().stage(name, |out| write(census, out)))
        .collect()
}

fn with_counts(
    folder: &Path,
    mut census: CoverageCensus,
    tables: &[Table],
) -> Result<CoverageCensus> {
    tables.iter().try_for_each(|(name, _)| check_sum(folder, name, &census.files))?;
    let path = folder.join(COVERAGE_CSV);
    let mut reader = csv::Reader::from_path(&path).map_err(|error| damaged(&path, error))?;
    for (line, row) in (2..).zip(reader.records()) {
        let row = row.map_err(|error| damaged(&path, error))?;
        let mut add_row = || {
            let order: u32 = row.get(0)?.parse().ok()?;
            let (_, law) = census.laws.iter_mut().find(|law| law.0.get() == order)?;
            *law.get_mut(row.get(2)?.parse::<usize>().ok()?)? = row.get(3)?.parse().ok()?;
            Some(())
        };
        add_row()
            .ok_or_else(|| damaged(&path, format!("line {line} is not a row of this census")))?;
    }
    if let Some(problem) = census.fault()? {
        return Err(damaged(&path, problem));
    }
    for (name, write) in tables {
        compare_table(&folder.join(name), AUTHORITY, |out| write(&census, out))?;
    }
    Ok(census)
}
