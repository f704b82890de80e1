//! Reads a finished study back from its folder.

use std::collections::HashMap;
use std::path::Path;

use starmaze_core::{Measure, Tally, Witness};

use super::tables::{Table, cells_in, file_names};
use crate::error::{Result, StudyError, damaged, lost, no_study};
use crate::formats::names::KEYS_CSV;
use crate::sampler::{Study, check_possible};
use crate::store::{RUN_JSON, Recorded, check_sum, read_record};

impl Study {
    /// [`Study::open`], with typed refusals.
    #[doc(hidden)]
    pub fn read(folder: &Path) -> Result<Self> {
        match read_record::<Self>(folder)?.ok_or_else(|| no_study(folder))? {
            Recorded::Finished(study) => with_counts(folder, study),
            Recorded::Unfinished(Self { command, .. }, _) => {
                Err(StudyError::Unfinished { folder: folder.into(), command })
            }
        }
    }

    /// Fails unless the `keys.csv` in a folder is the one that this study was finished with.
    pub fn check_rows(&self, folder: &Path) -> Result<()> {
        check_sum(folder, KEYS_CSV, &self.files)
    }
}

/// The files that a complete study's record lists, and its folder lacks.
pub(crate) fn lost_files(folder: &Path, study: &Study) -> Vec<String> {
    let mut names = file_names(&study.design);
    names.retain(|name| study.files.contains_key(name) && !folder.join(name).exists());
    names
}

/// The lost files that the counts cannot give again. Only the keys can.
pub(crate) fn lost_counts(folder: &Path, study: &Study) -> Vec<String> {
    let sources: Vec<_> = sources(study).map(Table::file_name).collect();
    let mut names = lost_files(folder, study);
    names.retain(|name| name == KEYS_CSV || sources.contains(name));
    names
}

/// The tables from which the tallies are read.
fn sources(study: &Study) -> impl Iterator<Item = Table> + use<> {
    let extras = study.design.measures.extras().map(Table::Histogram);
    [Table::Joint].into_iter().chain(extras).chain([Table::Extremes])
}

/// Checks each of a finished study's files that is not lost.
fn check_sums(folder: &Path, study: &Study) -> Result<()> {
    let lost = lost_files(folder, study);
    // The first release did not write these.
    let newer = [Table::Moments, Table::Points].map(Table::file_name);
    let is_due = |name: &String| study.files.contains_key(name) || !newer.contains(name);
    let mut names =
        file_names(&study.design).into_iter().filter(|name| is_due(name) && !lost.contains(name));
    names.try_for_each(|name| check_sum(folder, &name, &study.files))
}

/// Fills in the tallies of a complete study from its CSV files. It needs only those that hold the
/// counts, and checks all that are there. Without `extremes.csv` the tallies have no extremes.
pub(crate) fn with_counts(folder: &Path, mut study: Study) -> Result<Study> {
    let lost_files = lost_files(folder, &study);
    let is_lost = |table: &Table| lost_files.contains(&table.file_name());
    if let Some(table) = sources(&study).filter(is_lost).find(|&table| table != Table::Extremes) {
        return Err(lost(folder, &table.file_name()));
    }
    check_sums(folder, &study)?;
    for table in sources(&study).filter(|table| !is_lost(table)) {
        let path = folder.join(table.file_name());
        read_table(&path, table, &mut study).map_err(|problem| damaged(&path, problem))?;
    }
    Ok(study)
}

fn read_table(path: &Path, table: Table, study: &mut Study) -> Result<(), String> {
    let mut counted = vec![0u64; study.points.len()];
    let cells: Vec<_> = study.points.iter().map(|point| cells_in(study, point)).collect();
    let points: HashMap<_, _> =
        cells.iter().filter_map(|cells| cells.split_once(',')).zip(0..).collect();
    let mut reader = csv::Reader::from_path(path).map_err(|error| error.to_string())?;
    let mut last = 0;
    for (line, row) in (2..).zip(reader.records()) {
        let row = row.map_err(|error| error.to_string())?;
        let mut add_row = || {
            let at = *points.get(&(row.get(0)?, row.get(1)?))?;
            if at != last {
                study.points[std::mem::replace(&mut last, at)].tally.pack();
            }
            add_to_tally(table, &row, &mut study.points[at].tally, &mut counted[at])
        };
        add_row().ok_or_else(|| format!("line {line} is not a row of this study"))?;
    }
    if table == Table::Extremes {
        return Ok(());
    }
    for (point, counted) in study.points.iter().zip(counted) {
        if counted != point.keys() {
            return Err(format!(
                "it counts {counted} keys at {point}, but {RUN_JSON} says {}",
                point.keys()
            ));
        }
        let measures = match table {
            Table::Histogram(measure) => vec![measure],
            _ => vec![Measure::Coverage, Measure::Cycles],
        };
        for measure in measures {
            check_possible(measure, point.order(), &point.tally.histogram(measure))?;
        }
    }
    Ok(())
}

fn add_to_tally(
    table: Table,
    row: &csv::StringRecord,
    tally: &mut Tally,
    counted: &mut u64,
) -> Option<()> {
    let value = |column| row.get(column)?.parse::<u32>().ok();
    let number = |column| row.get(column)?.parse::<u64>().ok();
    let mut count = |column| {
        *counted = counted.checked_add(number(column)?)?;
        number(column)
    };
    match table {
        Table::Joint => tally.add_joint(value(2)?, value(3)?, count(4)?),
        Table::Histogram(measure) => tally.add_extra(measure, value(2)?, count(3)?),
        Table::Extremes => tally.add_witness(
            row.get(2)?.parse().ok()?,
            Witness { value: value(4)?, index: number(5)? },
        ),
        Table::Summary | Table::Moments | Table::Points => {}
    }
    Some(())
}
