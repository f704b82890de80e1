//! Reads a finished study back from its folder.

use std::collections::HashMap;
use std::path::Path;

use starmaze_core::{Measure, Tally, Witness};

use super::tables::{Table, file_names};
use crate::error::{Result, StudyError, damaged, no_study};
use crate::formats::names::KEYS_CSV;
use crate::sampler::{Point, Study, check_possible};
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
}

/// The files that a complete study's record lists, and its folder lacks.
pub(crate) fn lost_files(folder: &Path, study: &Study) -> Vec<String> {
    let mut names = file_names(&study.design);
    names.retain(|name| study.files.contains_key(name) && !folder.join(name).exists());
    names
}

/// Fills in the tallies of a complete study from its CSV files. It needs only those that hold the
/// counts, and checks all that are there. Without `extremes.csv` the tallies have no extremes.
pub(crate) fn with_counts(folder: &Path, mut study: Study) -> Result<Study> {
    let lost = lost_files(folder, &study);
    let extras = study.design.measures.extras().map(Table::Histogram);
    let mut sources: Vec<_> = [Table::Joint].into_iter().chain(extras).collect();
    sources.extend((!lost.contains(&Table::Extremes.file_name())).then_some(Table::Extremes));
    // The first release did not write these.
    let newer = [Table::Moments, Table::Points].map(Table::file_name);
    let is_due = |name: &String| study.files.contains_key(name) || !newer.contains(name);
    for name in file_names(&study.design).into_iter().filter(is_due) {
        let is_source = sources.iter().any(|table| table.file_name() == name);
        match (is_source || !lost.contains(&name)).then(|| check_sum(folder, &name, &study.files)) {
            Some(Err(StudyError::Damaged { path, problem })) if !is_source && name != KEYS_CSV => {
                return Err(damaged(
                    &path,
                    format!("{problem}, or move it away to have it written again"),
                ));
            }
            checked => checked.unwrap_or(Ok(()))?,
        }
    }
    for table in sources {
        let path = folder.join(table.file_name());
        read_table(&path, table, &mut study).map_err(|problem| damaged(&path, problem))?;
    }
    Ok(study)
}

fn read_table(path: &Path, table: Table, study: &mut Study) -> Result<(), String> {
    let mut counted = vec![0u64; study.points.len()];
    let cells = |point: &Point| [point.order().to_string(), point.family.axis().1];
    let cells: Vec<_> = study.points.iter().map(cells).collect();
    let points: HashMap<_, _> =
        cells.iter().enumerate().map(|(at, [order, value])| ((&**order, &**value), at)).collect();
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
