//! Lavapipe, SwiftShader and the CPU on one study.
#![cfg(unix)]

use std::process::Command;

use serde_json::Value;

use crate::running::{Running, keys_done, wait_until};
use crate::support::{Ended, Scratch};

/// A scratch folder whose commands see both software drivers.
struct TwoAdapters(Scratch, String);

impl TwoAdapters {
    /// `None` without `STARMAZE_SWIFTSHADER`; `scripts/test` sets it, or reports that it cannot.
    fn new() -> Option<Self> {
        Some(Self(Scratch::new(), std::env::var("STARMAZE_SWIFTSHADER").ok()?))
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = self.0.command(arguments);
        command.env("VK_ADD_DRIVER_FILES", &self.1);
        command
    }

    fn run(&self, arguments: &str) -> Ended {
        self.command(arguments).output().unwrap().into()
    }

    /// The entries of `run.json` that have keys, from the entry with this number on.
    fn workers(&self, from: usize) -> Vec<Value> {
        if !self.0.path("study/run.json").exists() {
            return Vec::new();
        }
        let record = self.0.record("study");
        let runs = record["runs"].as_array().unwrap().iter().skip(from);
        runs.filter(|run| run["keys"] != 0).cloned().collect()
    }
}

/// Runs on all three engines, stops, goes on with the two adapters, stops again, and finishes.
fn assert_a_shared_study_is_like_the_cpus(flags: &str) {
    let Some(machine) = TwoAdapters::new() else { return };
    let (scratch, study) = (&machine.0, format!("sample --order 10 --seed 3 {flags}"));
    let shared = format!("{study} --adapter lavapipe,swiftshader --simd portable --threads 1");
    let mut entries = 0;
    for (backend, engines) in [("auto", 3), ("gpu", 2)] {
        let command = format!("{shared} --backend {backend} --keys 40M --out study");
        let running = Running::of(machine.command(&command));
        wait_until(|| machine.workers(entries).len() == engines);
        let ended = running.end_with("INT");
        assert_eq!(ended.code, Some(130), "{ended:#?}");
        for run in machine.workers(entries) {
            assert_eq!(run["audited_keys"] != 0, run["backend"] == "gpu", "{run}");
        }
        entries += engines;
    }

    let keys = keys_done(scratch, "study") + 3000;
    let ended = machine.run(&format!("{shared} --keys {keys} --out study"));
    for name in ["cpu: portable", "gpu: llvmpipe", "gpu: SwiftShader"] {
        assert!(ended.code == Some(0) && ended.stdout.contains(name), "{ended:#?}");
    }
    let credited: u64 = machine.workers(0).iter().map(|run| run["keys"].as_u64().unwrap()).sum();
    assert_eq!(credited, keys);
    scratch.ok(&format!("{study} --keys {keys} --backend cpu --out alone"));
    assert!(scratch.read("alone/keys.csv").lines().count() > 10);
    assert!(scratch.tables("study") == scratch.tables("alone"));
}

#[test]
fn three_engines_with_stops_and_resumes_write_the_cpus_rows() {
    assert_a_shared_study_is_like_the_cpus("--rows");
}

#[test]
fn three_engines_with_stops_and_resumes_keep_the_cpus_keys() {
    assert_a_shared_study_is_like_the_cpus("--keep 'coverage>=680 and sinks>0'");
}

#[test]
fn a_list_names_each_adapter_once_and_a_wrong_name_is_refused() {
    let Some(machine) = TwoAdapters::new() else { return };
    let notes = |names: &str| {
        let ended =
            machine.run(&format!("sample --order 3 --keys 99 --backend gpu --adapter {names}"));
        assert_eq!(ended.code, Some(0), "{ended:#?}");
        ended.stderr.matches("is a software adapter").count()
    };
    assert_eq!([notes("lavapipe,llvmpipe"), notes("swiftshader,lavapipe")], [1, 2]);
    let devices: Value = serde_json::from_str(&machine.run("devices --json").stdout).unwrap();
    let has_hardware = devices["adapters"][0]["software"] == false;
    assert_eq!(notes("all"), if has_hardware { 0 } else { 2 });
    machine
        .run("sample --adapter lavapipe,nothing")
        .assert_error(2, "no adapter matches 'nothing'");
}

/// The jobs grow, so that their ends fall on each stage of opening a device and compiling for it.
#[test]
fn a_job_that_ends_while_drivers_compile_exits_cleanly() {
    let Some(machine) = TwoAdapters::new() else { return };
    for keys in ["1M", "1.5M", "2.5M"] {
        let mut command = machine.command(&format!(
            "sample --p 0.9 --keys {keys} --simd portable --threads 1 --adapter lavapipe,swiftshader --json"
        ));
        let ended: Ended =
            command.env("MESA_SHADER_CACHE_DISABLE", "true").output().unwrap().into();
        let is_quiet = ended.stderr.lines().all(|line| line.contains("is a software adapter"));
        assert!(ended.code == Some(0) && is_quiet, "{ended:#?}");
        assert!(serde_json::from_str::<Value>(&ended.stdout).unwrap()["runs"][0]["keys"] != 0);
    }
}
