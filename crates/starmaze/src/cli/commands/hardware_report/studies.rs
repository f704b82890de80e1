//! The report's whole studies: a long run and a sweep on each back end, whose tables must agree.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs;
use std::path::Path;

use anyhow::ensure;

use super::runner::{Runner, Verdict};
use super::speeds::{Dice, Speeds};
use crate::cli::output::rounded;

const STUDIES: u32 = 6;
const WEIGHT: u32 = 5;
pub(super) const WEIGHTS: u32 = STUDIES * WEIGHT;
/// Keys a second where none were measured. It is low, so that the study still ends.
const GUESSED_SPEED: f64 = 50_000.0;

struct Shape {
    name: &'static str,
    p: &'static str,
    points: u32,
}

const LONG: Shape = Shape { name: "long", p: "0.5", points: 1 };
const SWEEP: Shape = Shape { name: "sweep", p: "0.1:0.9:0.1", points: 9 };

pub(super) fn run(runner: &mut Runner, speeds: &Speeds, adapter: Option<&str>) {
    // Each has room to be three times slower than planned.
    let seconds = (runner.time_left() / (3 * STUDIES)).as_secs_f64().clamp(0.1, 15.0);
    let keys_in_that_time = |runner: &Runner, dice: Dice| {
        [("CPU", speeds.of_the_cpu(dice)), ("GPU", speeds.of_all_cards(dice))].map(|(engine, speed)| {
            if speed.is_none() {
                runner.say(format!(
                    "No speed was measured for {} dice on the {engine}, so its run is sized for {GUESSED_SPEED} keys/s.",
                    dice.name()
                ));
            }
            speed.unwrap_or(GUESSED_SPEED) * seconds
        })
    };

    // A card may be hundreds of times faster than the CPU, so each has keys of its own.
    let [cpu, gpu] = keys_in_that_time(runner, Dice::Fair);
    let (faster, most) = if adapter.is_some() && gpu >= cpu { ("gpu", gpu) } else { ("cpu", cpu) };
    for (backend, keys) in [("cpu", cpu), ("gpu", gpu), ("auto", most)] {
        LONG.sample(runner, backend, keys, adapter);
    }
    LONG.compare(runner, "auto", faster);

    // The sweep is the same for all three, which tests a fast card on short points.
    let [cpu, gpu] = keys_in_that_time(runner, Dice::Loaded);
    for backend in ["cpu", "gpu", "auto"] {
        SWEEP.sample(runner, backend, cpu.min(gpu), adapter);
    }
    SWEEP.compare(runner, "gpu", "cpu");
    SWEEP.compare(runner, "auto", "cpu");
}

impl Shape {
    fn sample(&self, runner: &mut Runner, backend: &str, all_keys: f64, adapter: Option<&str>) {
        let (Self { p, points, .. }, name) = (self, format!("{}-{backend}", self.name));
        let keys = (all_keys / f64::from(*points)).ceil();
        // Left to itself, auto takes every card, and that is how users run it.
        let adapter =
            adapter.filter(|&list| backend == "gpu" || backend == "auto" && list != "all");
        let arguments = format!(
            "sample --p {p} --keys {keys} --seed 1 --backend {backend} --json --out {name}"
        );
        runner.starmaze(&name, WEIGHT, &arguments, adapter, |output, run| {
            // A study can outlive a card's fault, but that is what the report is for.
            let mut runs = output["runs"].as_array().into_iter().flatten();
            let fault = runs.find_map(|run| run["faults"][0].as_str());
            ensure!(fault.is_none(), "a GPU had faults: {}", fault.unwrap_or_default());
            let (seconds, speed) = (run.seconds, keys * f64::from(*points) / run.seconds);
            Ok(format!(
                "{seconds:.2} s for {points} x {} keys: {} keys/s",
                rounded(keys),
                rounded(speed)
            ))
        });
    }

    fn compare(&self, runner: &mut Runner, first: &str, second: &str) {
        let [a, b] = [first, second]
            .map(|backend| tables(&runner.folder().join(format!("{}-{backend}", self.name))));
        let (verdict, detail) = if a.is_empty() || b.is_empty() {
            (Verdict::NotRun, "a run left no tables")
        } else if a == b {
            (Verdict::Ok, "the tables are the same bytes")
        } else {
            (Verdict::Failed, "the tables differ")
        };
        runner.note(format!("{}-{first}={second}", self.name), (verdict, detail.into()));
    }
}

fn tables(study: &Path) -> BTreeMap<OsString, Vec<u8>> {
    let files = fs::read_dir(study).into_iter().flatten().flatten();
    let tables = files.filter(|file| file.path().extension().is_some_and(|it| it == "csv"));
    tables.filter_map(|file| Some((file.file_name(), fs::read(file.path()).ok()?))).collect()
}
