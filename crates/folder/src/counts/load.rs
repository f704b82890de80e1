//! Reads the counts of a finished study back from its tables.

use std::collections::HashMap;
use std::path::Path;

use starmaze_core::job::Result;
use starmaze_core::{Measure, Measures, Tally, Witness};
use starmaze_sampler::{Study, check_counts};

use super::tables::{EXTREMES_CSV, JOINT_CSV};
use crate::earlier;
use crate::error::damaged;
use crate::law_tables::point_cells;
use crate::store::layout::RUN_JSON;

/// A table that the tallies are read from.
#[derive(Clone, Copy)]
enum Source {
    Joint,
    Histogram(Measure),
    Extremes,
}

/// Without `extremes.csv` the tallies have no extremes.
pub(super) fn read_counts(folder: &Path, study: &mut Study, format: u32) -> Result<()> {
    let histograms = study
        .measures()
        .extras()
        .map(|measure| (format!("{measure}.csv"), Source::Histogram(measure)));
    let extremes =
        folder.join(EXTREMES_CSV).exists().then(|| (EXTREMES_CSV.into(), Source::Extremes));
    for (name, source) in
        [(JOINT_CSV.into(), Source::Joint)].into_iter().chain(histograms).chain(extremes)
    {
        let path = folder.join(name);
        read_table(&path, source, study, format).map_err(|problem| damaged(&path, problem))?;
    }
    Ok(())
}

fn read_table(path: &Path, source: Source, study: &mut Study, format: u32) -> Result<(), String> {
    let condition = study.condition().cloned();
    let points = study.points_mut();
    let cells: Vec<_> = points.iter().map(|point| point_cells(point.family())).collect();
    let cells =
        cells.iter().filter_map(|today| earlier::cells_as_written(today, format).split_once(','));
    let (places, mut counted): (HashMap<_, usize>, _) =
        (cells.zip(0..).collect(), vec![0u64; points.len()]);
    let mut reader = csv::Reader::from_path(path).map_err(|error| error.to_string())?;
    let mut last = 0;
    for (line, row) in (2..).zip(reader.records()) {
        let row = row.map_err(|error| error.to_string())?;
        let mut add_row = || {
            let at = *places.get(&(row.get(0)?, row.get(1)?))?;
            if at != last {
                points[std::mem::replace(&mut last, at)].tally_mut().pack();
            }
            add_to_tally(source, &row, points[at].tally_mut(), &mut counted[at])
        };
        add_row().ok_or_else(|| format!("line {line} is not a row of this study"))?;
    }
    let measures: Vec<_> = match source {
        Source::Joint => Measures::PLAIN.iter().collect(),
        Source::Histogram(measure) => vec![measure],
        Source::Extremes => return Ok(()),
    };
    for (point, counted) in points.iter().zip(counted) {
        // The joint table is read first, and alone says how many keys passed a condition.
        let (keys, authority) = match point.tally().keys() {
            passed if condition.is_some() && passed <= point.keys() => (passed, JOINT_CSV),
            _ => (point.keys(), RUN_JSON),
        };
        if counted != keys {
            return Err(format!(
                "it counts {counted} keys at {point}, but {authority} says {keys}"
            ));
        }
        for &measure in &measures {
            check_counts(
                measure,
                point.order(),
                condition.as_ref(),
                &point.tally().histogram(measure),
            )?;
        }
    }
    Ok(())
}

fn add_to_tally(
    source: Source,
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
    match source {
        Source::Joint => tally.add_joint(value(2)?, value(3)?, count(4)?),
        Source::Histogram(measure) => tally.add_extra(measure, value(2)?, count(3)?),
        Source::Extremes => tally.add_witness(
            row.get(2)?.parse().ok()?,
            Witness { value: value(4)?, index: number(5)? },
        ),
    }
    Some(())
}
