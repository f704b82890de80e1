//! The chart of the speeds that `starmaze bench` measured.

use std::path::Path;

use serde::Deserialize;
use starmaze_core::job::{Error, RefusalKind, Result};
use starmaze_core::{Coins, Family, Order, Probability};
use starmaze_figures::{Figure, Speed};

use super::request::Request;
use crate::captions::{counted, parameter};

/// The table in the folder that `starmaze bench` writes.
pub const BENCH_CSV: &str = "bench.csv";

/// The columns that the chart needs.
#[derive(Deserialize)]
struct Timing {
    order: u32,
    p: f64,
    backend: String,
    device: String,
    /// Text, since spreadsheets write it in capitals.
    software: String,
    repeats: u32,
    median_keys_per_second: f64,
    min_keys_per_second: f64,
    max_keys_per_second: f64,
    cpu: String,
}

impl Timing {
    fn speed(&self) -> Result<(Family, Speed), Box<dyn std::error::Error>> {
        let family = Family::Coins(Coins::new(Order::new(self.order)?, Probability::new(self.p)?));
        let speed = Speed {
            case: format!("order {}, {}", self.order, parameter(&family)),
            engine: format!("{}: {}", self.backend, self.device),
            software: (self.software.to_lowercase().parse())
                .map_err(|_| "software is neither true nor false")?,
            median: self.median_keys_per_second,
            min: self.min_keys_per_second,
            max: self.max_keys_per_second,
        };
        if ![f64::MIN_POSITIVE, speed.min, speed.median, speed.max, f64::MAX].is_sorted() {
            return Err("its speeds are not above 0, with the median from min to max".into());
        }
        Ok((family, speed))
    }
}

fn read(file: &Path) -> Result<Vec<(Timing, Family, Speed)>> {
    let refuse = |problem: String| {
        let advice = "restore it, or run bench again";
        let message = format!("cannot read {}: {problem}; {advice}", file.display());
        Error::refused(RefusalKind::NoStudy, message)
    };
    let reader = csv::ReaderBuilder::new().trim(csv::Trim::All).flexible(true).from_path(file);
    let mut reader = reader.map_err(|cause| refuse(cause.to_string()))?;
    let header = reader.byte_headers().map_err(|cause| refuse(cause.to_string()))?.clone();
    // A device's name in another encoding costs only its odd letters.
    let header = csv::StringRecord::from_byte_record_lossy(header);
    if !header.iter().any(|name| name.trim() == "order") {
        return Err(refuse(
            "its first line is not bench's names of columns, with commas between".into(),
        ));
    }
    let mut rows = Vec::new();
    for (record, number) in reader.byte_records().zip(1..) {
        let record = record.map_err(|cause| refuse(cause.to_string()))?;
        let record = csv::StringRecord::from_byte_record_lossy(record);
        if record.iter().all(str::is_empty) {
            continue;
        }
        let timing: Timing =
            record.deserialize(Some(&header)).map_err(|cause| match cause.kind() {
                csv::ErrorKind::Deserialize { err, .. } => {
                    let column = err.field().and_then(|at| header.get(at as usize));
                    let column = column.map(|name| format!(", {name}")).unwrap_or_default();
                    refuse(format!("row {number}{column}: {}", err.kind()))
                }
                _ => refuse(cause.to_string()),
            })?;
        let (family, speed) = timing.speed().map_err(|it| refuse(format!("row {number}: {it}")))?;
        rows.push((timing, family, speed));
    }
    if rows.is_empty() { Err(refuse("it has no speeds".into())) } else { Ok(rows) }
}

/// Whether a file is one that `bench` wrote, and not the numbers of an earlier chart.
pub(super) fn holds_speeds(file: &Path) -> bool {
    read(file).is_ok()
}

/// The speeds in one or more folders of `starmaze bench`, case by case.
pub fn bench(folders: &[impl AsRef<Path>], request: &Request) -> Result<Figure> {
    request.check(folders.len())?;
    let (mut speeds, mut machines) = (Vec::new(), Vec::new());
    for (number, folder) in folders.iter().enumerate() {
        let is_named = folders.len() > 1 || !request.labels.is_empty();
        let name = if is_named { request.label(number) + ", " } else { String::new() };
        let mut rows = read(&folder.as_ref().join(BENCH_CSV))?;
        rows.retain(|(_, family, _)| request.picks(family));
        if rows.is_empty() {
            let folder = folder.as_ref().display();
            let message =
                format!("{folder} has no such case; {BENCH_CSV} lists its orders and values of p");
            return Err(Error::refused(RefusalKind::BadPlan, message));
        }
        for (Timing { cpu, repeats, .. }, _, speed) in rows {
            let machine = format!("{name}{cpu}, {} of each engine", counted(repeats, "run"));
            machines.extend((!machines.contains(&machine)).then_some(machine));
            speeds.push(Speed { engine: format!("{name}{}", speed.engine), ..speed });
        }
    }
    let design = request.design("Sampling speed".into(), machines.join("; "));
    request.at_its_dpi(Figure::benchmark(&design, &speeds)?)
}
