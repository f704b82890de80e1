//! `starmaze bench`: times every engine of this machine.

mod files;
mod timing;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use starmaze_core::{Dice, Measures, Order, Probability, Query};

use self::files::Row;
use self::timing::{Settings, Timing, best_cpu, is_gpu};
use crate::cli::backend::BackendFlags;
use crate::cli::hardware::cpu_model;
use crate::cli::output::{Style, cells, note, rounded, table};
use crate::cli::values::{self, List};
use crate::engines::Workload;
use crate::{Plan, machine};

const SEED: u64 = 1;

/// Measure the speed of every engine and kernel form that this machine has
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
    /// The chance that a coin is 1: one, a list, or a range a:b:step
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

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        self.keys.map(|keys| starmaze_core::IndexRange::new(0, keys)).transpose()?;
        let mut thread_counts =
            self.backend.threads.map_or(vec![1, machine::threads()], |threads| vec![threads]);
        thread_counts.dedup();
        // These come first, because they time the loading of drivers, which happens only once.
        let (options, mut plan) = (self.backend.options(), Plan::default());
        let mut candidates = machine::candidates(&options, &thread_counts)?;
        for &order in &self.order.0 {
            plan.orders = vec![order];
            options.check_kernels(Workload::Queries(&plan.check()?.study().queries()))?;
        }
        let folder = files::claim_folder(self.out.as_deref())?;
        let cpu = cpu_model();
        self.style.say(format!("{cpu}; median of {} timings, taken in turns\n", self.repeats))?;
        if cfg!(debug_assertions) {
            note("warning: this is a debug build; for real speeds, build with --release");
        }
        self.backend.note_missing_hardware();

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
            let timings = timing::measure(&mut candidates, &query, &settings)
                .with_context(|| format!("order {order}, p = {p}"))?;
            let case: Vec<_> = timings
                .iter()
                .map(|timing| Row::new(&query, timing, &timings, self.repeats, &cpu))
                .collect();
            self.style.say(format!(
                "\nOrder {order}, p = {p}: all tallies agree\n{}{}",
                as_table(&timings),
                verdicts(&timings)
            ))?;
            rows.extend(case);
        }
        files::write(&folder, &rows)?;
        let report = serde_json::json!({ "folder": folder.to_string_lossy(), "results": rows });
        self.style.print(&report, || format!("\nResults and chart: {}\n", folder.display()))
    }
}

fn as_table(timings: &[Timing]) -> String {
    let seconds = |time: Duration| format!("{:.3} s", time.as_secs_f64());
    let row = |t: &Timing| {
        cells![
            t.engine,
            t.kernel.unwrap_or_default(),
            rounded(t.median),
            rounded(t.min),
            rounded(t.max),
            seconds(t.start_up),
            seconds(t.preparation)
        ]
    };
    let header = cells!["engine", "kernel", "keys/s", "min", "max", "set-up", "compile"];
    table(&std::iter::once(header).chain(timings.iter().map(row)).collect::<Vec<_>>(), 2)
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
