//! Reads a finished study back from its folder.

use std::fs::{self, File};
use std::io::{self, BufReader, Read};
use std::path::Path;

use starmaze_core::{Measure, Tally, Witness};

use crate::checks::check_possible;
use crate::error::{IoContext, Result, damaged, refuse};
use crate::folder::{Hashing, RUN_JSON, unless_missing};
use crate::record::Record;
use crate::study::Study;
use crate::tables::{Table, file_names};

/// Far more than the record of the largest merge.
const MAX_RECORD_BYTES: u64 = 1 << 28;

impl Study {
    /// Reads a finished study, and checks its checksums and totals.
    pub fn open(folder: &Path) -> Result<Self> {
        let Some(study) = read_record(folder)? else {
            refuse!("{} is not a study folder: it has no {RUN_JSON}", folder.display());
        };
        if !study.is_complete() {
            return Err(damaged(
                folder,
                format!(
                    "the study is unfinished; finish it with its command, --out naming this folder: {}",
                    study.command
                ),
            ));
        }
        with_counts(folder, study)
    }
}

/// The study that `run.json` describes, with empty tallies, if the folder has one.
pub(crate) fn read_record(folder: &Path) -> Result<Option<Study>> {
    let path = folder.join(RUN_JSON);
    if !path.is_file() {
        return Ok(None);
    }
    if fs::metadata(&path).during("read", &path)?.len() > MAX_RECORD_BYTES {
        return Err(damaged(&path, "it is over 256 MiB, which no study's record is"));
    }
    Record::parse(&fs::read(&path).during("read", &path)?, &path).map(Some)
}

/// Fills in the tallies of a complete study from its CSV files.
pub(crate) fn with_counts(folder: &Path, mut study: Study) -> Result<Study> {
    for name in file_names(study.design.measures, study.design.rows.is_some()) {
        let unlisted = || damaged(&folder.join(RUN_JSON), format!("it has no checksum for {name}"));
        check_sha256(&folder.join(&name), study.files.get(&name).ok_or_else(unlisted)?)?;
    }
    let extras = study.design.measures.extras().map(Table::Histogram);
    for table in [Table::Joint, Table::Extremes].into_iter().chain(extras) {
        let path = folder.join(table.file_name());
        read_table(&path, table, &mut study).map_err(|problem| damaged(&path, problem))?;
    }
    Ok(study)
}

fn check_sha256(path: &Path, expected: &str) -> Result<()> {
    let file = unless_missing(File::open(path)).during("read", path)?;
    let file = file.ok_or_else(|| damaged(path, "it is missing"))?;
    let mut hashing = Hashing::new(io::sink());
    io::copy(&mut BufReader::with_capacity(1 << 20, file), &mut hashing).during("read", path)?;
    if hashing.sha256() == expected {
        return Ok(());
    }
    let mut start = Vec::new();
    File::open(path)
        .and_then(|file| file.take(256).read_to_end(&mut start))
        .during("read", path)?;
    let was_resaved = start.contains(&b'\r') || !start.starts_with(b"order,p,");
    let cause = if was_resaved {
        "a spreadsheet, an editor or git has rewritten it"
    } else {
        "it was changed"
    };
    Err(damaged(
        path,
        format!("its SHA-256 is not the one in {RUN_JSON}: {cause}; restore the original"),
    ))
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
