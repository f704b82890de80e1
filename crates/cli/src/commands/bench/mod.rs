//! `starmaze bench`: times every engine of this machine.

mod timing;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::Serialize;
use starmaze_core::{Dice, Measures, Order, Probability, Query};
use starmaze_cpu::CpuEngine;
use starmaze_figures::{Figure, Heading, Speed};

use self::timing::{Settings, Timing};
use super::plot;
use crate::backend::BackendFlags;
use crate::exit::bad_input;
use crate::job::out_folder;
use crate::output::{Style, cells, note, print, rounded, table};
use crate::roster;
use crate::values::{self, List};

const SEED: u64 = 1;
const CSV: &str = "bench.csv";

/// Time the reference, each instruction set on one thread and on all, and each adapter
///
/// Every engine draws the same keys, from index 0 of seed 1, and must first give the reference's
/// tally. The back-end flags narrow the choice. Writes bench.csv and a chart.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze bench
  starmaze bench --order 5:16 --p 0.5 --backend cpu --threads 1")]
pub(crate) struct Args {
    /// Dimensions of the cube: one, a list a,b,c or a range a:b
    #[arg(long, value_name = "LIST", default_value = "9", value_parser = values::orders)]
    order: List<Order>,
    /// The dice
    #[arg(long, value_name = "LIST", default_value = "0.5,0.9", value_parser = values::probabilities)]
    p: List<Probability>,
    /// Timings of each engine, taken in turns
    #[arg(long, value_name = "N", default_value_t = 7, value_parser = clap::value_parser!(u32).range(1..=1000))]
    repeats: u32,
    /// Keys in each timing [default: as many as take each engine 0.3 s]
    #[arg(long, value_name = "N", value_parser = values::count)]
    keys: Option<u64>,
    /// The folder for the results [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
    #[command(flatten)]
    backend: BackendFlags,
}

/// One line of `bench.csv`.
#[derive(Serialize)]
struct Row {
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
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        self.keys.map(|keys| starmaze_core::IndexRange::new(0, keys)).transpose()?;
        let mut thread_counts = self
            .backend
            .threads
            .map_or(vec![1, CpuEngine::default_threads()], |threads| vec![threads]);
        thread_counts.dedup();
        // The roster comes first, because it times the loading of drivers, which happens only once.
        let mut members = roster::assemble(&self.backend, &thread_counts)?;
        self.backend.check(&self.order.0, Measures::PLAIN)?;
        let folder = self.claim_folder()?;
        let cpu = roster::cpu_model();
        let say = |text: String| if self.style.json { Ok(()) } else { print(text) };
        say(format!("{cpu}; median of {} timings, taken in turns\n", self.repeats))?;
        if cfg!(debug_assertions) {
            note("warning: this is a debug build; for real speeds, build with --release");
        }

        let settings = Settings {
            repeats: self.repeats,
            keys: self.keys,
            duration: Duration::from_millis(300),
        };
        let mut rows = Vec::new();
        for (&order, &p) in
            self.order.0.iter().flat_map(|order| self.p.0.iter().map(move |p| (order, p)))
        {
            let query = Query::new(Dice::new(order, p, SEED), Measures::PLAIN);
            let timings = timing::measure(&mut members, &query, &settings)
                .with_context(|| format!("order {order}, p = {p}"))?;
            let case: Vec<_> =
                timings.iter().map(|timing| self.row(&query, timing, &timings, &cpu)).collect();
            say(format!(
                "\nOrder {order}, p = {p}: all tallies agree\n{}{}",
                as_table(&timings),
                verdicts(&timings)
            ))?;
            rows.extend(case);
        }
        write_files(&folder, &rows, &cpu)?;
        let report = serde_json::json!({ "folder": folder.to_string_lossy(), "results": rows });
        self.style.print(&report, || format!("\nResults and chart: {}\n", folder.display()))
    }

    fn claim_folder(&self) -> Result<PathBuf> {
        let folder = out_folder(self.out.as_deref(), "bench")?;
        let refuse = |cause: String| {
            bad_input(format!(
                "cannot write to the folder '{}': {cause}; choose another with --out",
                folder.display()
            ))
        };
        std::fs::create_dir_all(&folder).map_err(|cause| refuse(cause.to_string()))?;
        if let Some(name) =
            [CSV, "bench.svg", "bench.png"].into_iter().find(|name| folder.join(name).exists())
        {
            return Err(refuse(format!("it has a {name} already")));
        }
        let probe = folder.join(CSV);
        std::fs::write(&probe, "")
            .and_then(|()| std::fs::remove_file(&probe))
            .map_err(|cause| refuse(cause.to_string()))?;
        Ok(folder)
    }

    fn row(&self, query: &Query, timing: &Timing, all: &[Timing], cpu: &str) -> Row {
        Row {
            order: query.dice().order().get(),
            p: query.dice().p().get(),
            backend: timing.engine.backend,
            device: timing.engine.device.clone(),
            software: timing.engine.software,
            keys: timing.keys,
            repeats: self.repeats,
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
        }
    }
}

fn is_gpu(timing: &Timing) -> bool {
    timing.engine.backend == "gpu"
}

fn best_cpu(timings: &[Timing]) -> Option<&Timing> {
    timings
        .iter()
        .filter(|timing| timing.engine.backend == "cpu")
        .max_by(|a, b| a.median.total_cmp(&b.median))
}

fn as_table(timings: &[Timing]) -> String {
    let seconds = |time: Duration| format!("{:.3} s", time.as_secs_f64());
    let row = |t: &Timing| {
        cells![
            t.engine,
            rounded(t.median),
            rounded(t.min),
            rounded(t.max),
            seconds(t.start_up),
            seconds(t.preparation)
        ]
    };
    let header = cells!["engine", "keys/s", "min", "max", "set-up", "compile"];
    table(&std::iter::once(header).chain(timings.iter().map(row)).collect::<Vec<_>>(), 1)
}

fn verdicts(timings: &[Timing]) -> String {
    let Some(cpu) = best_cpu(timings) else { return String::new() };
    let verdict = |gpu: &Timing| match gpu.wins_from(cpu) {
        _ if gpu.engine.software => {
            format!("{} is software: its speed says nothing about a GPU.\n", gpu.engine.device)
        }
        Some(keys) => format!(
            "{} wins from about {} keys, start-up included.\n",
            gpu.engine.device,
            rounded(keys as f64)
        ),
        None => format!("{} is slower than the CPU at any number of keys.\n", gpu.engine.device),
    };
    timings.iter().filter(|timing| is_gpu(timing)).map(verdict).collect()
}

fn write_files(folder: &Path, rows: &[Row], cpu: &str) -> Result<()> {
    let mut csv = csv::Writer::from_writer(Vec::new());
    rows.iter().try_for_each(|row| csv.serialize(row))?;
    let path = folder.join(CSV);
    std::fs::write(&path, csv.into_inner()?)
        .with_context(|| format!("cannot write {}", path.display()))?;

    let speed = |row: &Row| Speed {
        case: format!("order {}, p = {}", row.order, row.p),
        engine: format!("{}: {}", row.backend, row.device),
        software: row.software,
        median: row.median_keys_per_second,
        min: row.min_keys_per_second,
        max: row.max_keys_per_second,
    };
    let speeds: Vec<_> = rows.iter().map(speed).collect();
    plot::save(&Figure::benchmark(&Heading::new("Sampling speed", cpu), &speeds), folder, "bench")
        .map(drop)
}
