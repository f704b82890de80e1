//! Reads a finished study back from its folder.

use std::path::Path;

use starmaze_core::{Measure, Tally, Witness};

use crate::checks::check_possible;
use crate::checksum;
use crate::error::{Result, damaged, no_study, unfinished};
use crate::folder::RUN_JSON;
use crate::header::{Family, read_run_json};
use crate::record::Record;
use crate::study::Study;
use crate::tables::{Table, file_names};

impl Study {
    /// Reads a finished study, and checks its checksums and totals.
    pub fn open(folder: &Path) -> Result<Self> {
        let study = read_record(folder)?.ok_or_else(|| no_study(folder))?;
        if !study.is_complete() {
            return Err(unfinished(folder, &study.command));
        }
        with_counts(folder, study)
    }
}

/// The study that `run.json` describes, with empty tallies, if the folder has one.
pub(crate) fn read_record(folder: &Path) -> Result<Option<Study>> {
    let record = read_run_json::<Record>(folder, Family::Counts)?;
    record.map(|record| record.into_study(&folder.join(RUN_JSON))).transpose()
}

/// Fills in the tallies of a complete study from its CSV files.
pub(crate) fn with_counts(folder: &Path, mut study: Study) -> Result<Study> {
    for name in file_names(study.design.measures, study.design.rows.is_some()) {
        checksum::check(folder, &name, &study.files)?;
    }
    let extras = study.design.measures.extras().map(Table::Histogram);
    for table in [Table::Joint, Table::Extremes].into_iter().chain(extras) {
        let path = folder.join(table.file_name());
        read_table(&path, table, &mut study).map_err(|problem| damaged(&path, problem))?;
    }
    Ok(study)
}

fn read_table(path: &Path, table: Table, study: &mut Study) -> Result<(), String> {
    let mut counted = vec![0u64; study.points.len()];
    let mut reader = csv::Reader::from_path(path).map_err(|error| error.to_string())?;
    for (line, row) in (2..).zip(reader.records()) {
        let row = row.map_err(|error| error.to_string())?;
        let mut add_row = || {
            let place = (row.get(0)?.parse().ok()?, row.get(1)?.parse::<f64>().ok()?);
            let at =
                study.points.partition_point(|point| (point.order.get(), point.p.get()) < place);
            let point = study
                .points
                .get_mut(at)
                .filter(|point| (point.order.get(), point.p.get()) == place)?;
            add_to_tally(table, &row, &mut point.tally, &mut counted[at])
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
            check_possible(measure, point.order, &point.tally.histogram(measure))?;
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
        Table::Summary => {}
    }
    Some(())
}
