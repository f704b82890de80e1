//! `bench.csv` and its chart.

use std::path::{Path, PathBuf};

use anyhow::Result;
use serde::Serialize;
use starmaze_core::Query;

use super::timing::{Timing, best_cpu, is_gpu};
use crate::cli::exit::bad_input;
use crate::cli::out_folder::out_folder;
use crate::plot::{self, BENCH_CSV as CSV, Request};
use crate::whole_file::{draft, write_whole};

/// One line of `bench.csv`.
#[derive(Serialize)]
pub(super) struct Row {
    order: u32,
    p: f64,
    backend: &'static str,
    device: String,
    software: bool,
    keys: u64,
    repeats: u32,
    median_keys_per_second: f64,
    min_keys_per_second: f64,
    max_keys_per_second: f64,
    setup_seconds: f64,
    compile_seconds: f64,
    /// For a GPU that is faster than the best CPU engine: the keys that repay its start-up.
    wins_from_keys: Option<u64>,
    driver: Option<String>,
    cpu: String,
    system: String,
    version: &'static str,
    kernel: Option<&'static str>,
}

impl Row {
    pub(super) fn new(
        query: &Query,
        timing: &Timing,
        all: &[Timing],
        repeats: u32,
        cpu: &str,
    ) -> Self {
        Self {
            order: query.dice().order().get(),
            p: query.dice().p().get(),
            backend: timing.engine.backend,
            device: timing.engine.device.clone(),
            software: timing.engine.software,
            keys: timing.keys,
            repeats,
            median_keys_per_second: timing.median,
            min_keys_per_second: timing.min,
            max_keys_per_second: timing.max,
            setup_seconds: timing.start_up.as_secs_f64(),
            compile_seconds: timing.preparation.as_secs_f64(),
            wins_from_keys: best_cpu(all)
                .filter(|_| is_gpu(timing))
                .and_then(|cpu| timing.wins_from(cpu)),
            driver: timing.engine.driver.clone(),
            cpu: cpu.into(),
            system: format!("{} {}", std::env::consts::OS, std::env::consts::ARCH),
            version: env!("CARGO_PKG_VERSION"),
            kernel: timing.kernel,
        }
    }
}

/// Makes sure, before any timing, that the files can be written and replace nothing.
pub(super) fn claim_folder(out: Option<&Path>) -> Result<PathBuf> {
    let folder = out_folder(out, "bench")?;
    let refuse = |cause: String| {
        bad_input(format!(
            "cannot write to the folder '{}': {cause}; choose another with --out",
            folder.display()
        ))
    };
    if starmaze_folder::is_part_of_a_study(&folder) {
        return Err(refuse("that place belongs to the study around it".into()));
    }
    std::fs::create_dir_all(&folder).map_err(|cause| refuse(cause.to_string()))?;
    if let Some(name) =
        [CSV, "bench.svg", "bench.png"].into_iter().find(|name| folder.join(name).exists())
    {
        return Err(refuse(format!("it has a {name} already")));
    }
    draft(&folder.join(CSV)).map_err(|cause| refuse(cause.to_string()))?;
    Ok(folder)
}

pub(super) fn write(folder: &Path, rows: &[Row]) -> Result<()> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| csv.serialize(row))?;
    write_whole(&folder.join(CSV), &csv.into_inner()?)?;
    plot::save_both(&plot::bench(&[folder], &Request::default())?, folder, "bench")?;
    Ok(())
}
