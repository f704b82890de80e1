//! Signals and kills, sent to real processes.
#![cfg(unix)]

use std::process::Command;
use std::time::Instant;

use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro128PlusPlus;

use crate::running::{Running, keys_done, wait_until};
use crate::support::Scratch;

#[test]
fn a_signal_saves_progress_and_prints_the_command_that_resumes() {
    // If these tests run under `nohup`, a handler keeps children from inheriting that.
    for signal in [signal_hook::consts::SIGHUP, signal_hook::consts::SIGUSR1] {
        let heeded = std::sync::Arc::new(true.into());
        signal_hook::flag::register_conditional_default(signal, heeded).unwrap();
    }
    for signal in ["INT", "TERM", "HUP", "USR1"] {
        let scratch = Scratch::new();
        let running = Running::start(
            &scratch,
            "sample --order 6 --keys 1T --backend cpu --keep 'coverage>=52'",
        );
        wait_until(|| scratch.path("runs").exists() && !scratch.names("runs").is_empty());
        let folder = format!("runs/{}", scratch.names("runs")[0]);
        wait_until(|| scratch.path(&format!("{folder}/checkpoint/rows.part")).exists());
        let ended = running.end_with(signal);
        assert_eq!((ended.code, ended.stdout.as_str()), (Some(130), ""), "{ended:#?}");
        let command = format!(
            "sample --order 6 --keys 1T --backend cpu --keep 'coverage>=52' --out {folder}"
        );
        assert!(ended.stderr.ends_with(&format!("run: starmaze {command}\n")), "{ended:#?}");
        assert!(scratch.record(&folder)["complete"] == false && scratch.tables(&folder).is_empty());

        // The seed was left to the system. Finish with a number of keys that is within reach.
        let keys = (keys_done(&scratch, &folder) + 1000).to_string();
        assert!(scratch.run(&command.replace("1T", &keys)).stderr.starts_with("Resuming"));
        let seed = scratch.record(&folder)["seed"].as_str().unwrap().to_owned();
        scratch.ok(&format!(
            "sample --order 6 --keys {keys} --keep 'coverage>=52' --seed {seed} --out unbroken"
        ));
        assert_eq!(scratch.tables(&folder), scratch.tables("unbroken"));
    }
}

#[test]
fn a_signal_that_was_ignored_at_the_start_stays_ignored() {
    let scratch = Scratch::new();
    let mut shell = Command::new("sh");
    let study =
        "trap '' HUP USR1; exec \"$0\" sample --keys 1T --backend cpu --threads 1 --out study";
    shell.args(["-c", study, env!("CARGO_BIN_EXE_starmaze")]).current_dir(scratch.path("."));
    let running = Running::of(shell);
    wait_until(|| scratch.path("study/run.json").exists());
    for signal in ["HUP", "USR1"] {
        running.send(signal);
    }
    // A stop would save once, and this is a second save.
    wait_until(|| keys_done(&scratch, "study") > 0);
    let first = keys_done(&scratch, "study");
    wait_until(|| keys_done(&scratch, "study") > first);
    assert_eq!(running.end_with("TERM").code, Some(130));
}

#[test]
fn a_running_study_keeps_others_out_saves_by_itself_and_leaves_no_stale_lock() {
    let scratch = Scratch::new();
    let study = "sample --order 14 --seed 1 --rows --backend cpu --threads 1 --out study";
    let running = Running::start(&scratch, &format!("{study} --keys 10M"));
    wait_until(|| scratch.path("study/run.json").exists());
    scratch.refused(&format!("{study} --keys 10M"), "another starmaze is working in study");
    wait_until(|| keys_done(&scratch, "study") > 0);
    assert_eq!(running.end_with("KILL").code, None);

    let keys = keys_done(&scratch, "study") + 1;
    assert!(scratch.run(&format!("{study} --keys {keys}")).stderr.starts_with("Resuming"));
    scratch.ok("verify study --full");
}

/// Each run extends the study, so the kills land in reopening, sampling and publishing alike.
#[test]
fn kills_at_random_moments_leave_the_files_of_an_unbroken_run() {
    let scratch = Scratch::new();
    let study = |keys| {
        format!("sample --order 4,6 --p 0.5,0.8 --seed 5 --rows --measure sinks --keys {keys}")
    };
    let started = Instant::now();
    scratch.ok(&format!("{} --out unbroken", study(12_000)));
    let whole_run = started.elapsed();

    let mut cut_short = 0;
    let mut random = Xoshiro128PlusPlus::seed_from_u64(5);
    for keys in (8100..=12_000).step_by(100) {
        let running = Running::start(&scratch, &format!("{} --out killed", study(keys)));
        std::thread::sleep(whole_run.mul_f64(random.random_range(0.0..1.5)));
        let ended = running.end_with("KILL");
        assert!(matches!(ended.code, None | Some(0)), "{ended:#?}");
        cut_short += u32::from(ended.code.is_none());
        match scratch.path("killed/run.json").exists().then(|| scratch.record("killed")) {
            Some(record) if record["complete"] == true => drop(scratch.ok("verify killed")),
            Some(_) => assert!(scratch.tables("killed").is_empty()),
            None => {}
        }
    }
    assert!(cut_short > 0, "every run ended before its kill");
    scratch.ok(&format!("{} --out killed", study(12_000)));
    assert_eq!(scratch.tables("killed"), scratch.tables("unbroken"));
    assert_eq!(scratch.names("killed"), scratch.names("unbroken"));
}

#[test]
fn an_interrupted_walk_resumes_to_the_files_of_an_unbroken_one() {
    let scratch = Scratch::new();
    let running = Running::start(&scratch, "tails --order 4 --steps 1T --out cut");
    wait_until(|| scratch.path("cut/run.json").exists());
    let ended = running.end_with("INT");
    assert_eq!((ended.code, ended.stdout.as_str()), (Some(130), ""), "{ended:#?}");
    assert!(ended.stderr.ends_with("run: starmaze tails --order 4 --steps 1T --out cut\n"));
    let record = scratch.record("cut");
    assert!(record["complete"] == false && scratch.tables("cut").is_empty());

    let steps = record["steps"].as_u64().unwrap() + 8_000_000;
    let seed = record["seed"].as_str().unwrap();
    scratch.ok(&format!("tails --order 4 --steps {steps} --out cut"));
    scratch.ok(&format!("tails --order 4 --steps {steps} --seed {seed} --out whole"));
    assert_eq!(scratch.tables("cut"), scratch.tables("whole"));
}
