//! What the command makes of a card's faults.

use std::path::Path;

use serde_json::Value;

use super::{MANIFEST, events, on_mock};
use crate::support::{Ended, Scratch, with_gpu};

const STUDY: &str = "sample --order 4 --keys 200k --seed 1 --keep 'coverage>=16'";

fn run(scratch: &Scratch, settings: &str, arguments: &str) -> Option<Ended> {
    Some(on_mock(scratch.command(arguments), settings)?.output().unwrap().into())
}

/// The study must meet these events and faults, and still end with the CPU's tables.
#[track_caller]
fn assert_survives(settings: &str, expected_events: &str, faults: &[&str]) {
    let scratch = Scratch::new();
    let Some(ended) = run(&scratch, settings, &format!("{STUDY} --backend gpu --out gpu")) else {
        return;
    };
    assert_eq!((ended.code, events(&ended).as_str()), (Some(0), expected_events), "{ended:#?}");
    let recorded = scratch.record("gpu")["runs"][0]["faults"].to_string();
    assert!(faults.iter().all(|fault| recorded.contains(fault)), "{recorded}");
    scratch.ok(&format!("{STUDY} --backend cpu --out cpu"));
    assert!(scratch.tables("gpu") == scratch.tables("cpu"));
}

#[test]
fn a_dropped_submission_is_done_again() {
    assert_survives("DROP_AT=3", "open compile dropped open compile", &["dropped a batch"]);
}

/// The first submission has the known answers, which must not get the card called a liar.
#[test]
fn dropped_known_answers_are_asked_for_again() {
    assert_survives("DROP_AT=1", "open compile dropped open compile", &["dropped a batch"]);
}

#[test]
fn a_reset_that_outlasts_the_first_pause_is_waited_out() {
    assert_survives("LOSE_AT=3 RESET_MS=2000", "open compile lost open compile", &["lost"]);
}

#[test]
fn a_card_whose_adapter_died_with_it_is_listed_again() {
    assert_survives("LOSE_AT=3 DEAD_ADAPTER=1", "open compile lost open compile", &["lost"]);
}

#[test]
fn a_lost_device_that_could_not_be_closed_aborts_nothing() {
    assert_survives("LOSE_AT=3 IDLE_ERROR=-2", "open compile lost open compile", &["lost"]);
}

#[test]
fn given_keys_outlast_a_reset_too() {
    let scratch = Scratch::new();
    let settings = "LOSE_AT=2 RESET_MS=500 IDLE_ERROR=-2";
    let Some(ended) = run(&scratch, settings, "census --order 3 --backend gpu --out gpu") else {
        return;
    };
    assert_eq!(
        (ended.code, &*events(&ended)),
        (Some(0), "open compile lost open compile"),
        "{ended:#?}"
    );
    scratch.ok("census --order 3 --backend cpu --out cpu");
    assert!(scratch.tables("gpu") == scratch.tables("cpu"));
}

#[test]
fn a_hidden_driver_is_named_with_the_variable_that_shows_it() {
    const ALLOW: &str = "WGPU_ALLOW_UNDERLYING_NONCOMPLIANT_ADAPTER";
    let (scratch, advice) = (Scratch::new(), format!("set {ALLOW}=1"));
    let Some(mut devices) = on_mock(scratch.command("devices"), "UNCERTIFIED=1") else { return };
    let hidden = Ended::from(devices.output().unwrap()).stdout;
    assert!(hidden.contains("Mock card is hidden") && hidden.contains(&advice), "{hidden}");
    run(&scratch, "UNCERTIFIED=1", "sample --backend gpu").unwrap().assert_error(1, &advice);
    let shown = Ended::from(devices.env(ALLOW, "1").output().unwrap()).stdout;
    assert!(shown.contains("discrete") && !shown.contains(ALLOW), "{shown}");
}

/// Runs a command that sees lavapipe as itself, and the mock too if `has_card`.
fn beside_lavapipe(has_card: bool, arguments: &str) -> Option<Ended> {
    let (scratch, mock) = (Scratch::new(), with_gpu().then(|| &*MANIFEST)?);
    scratch.write(
        "lavapipe.json",
        std::fs::read_to_string(mock).unwrap().replace("./mock_card.so", "libvulkan_lvp.so"),
    );
    let lavapipe = scratch.path("lavapipe.json");
    let drivers: &[&Path] = if has_card { &[&lavapipe, mock] } else { &[&lavapipe] };
    let drivers = std::env::join_paths(drivers).unwrap();
    let mut command = scratch.command(arguments);
    command.envs([("VK_DRIVER_FILES", &drivers), ("VK_ICD_FILENAMES", &drivers)]);
    let ended = Ended::from(command.output().unwrap());
    assert_eq!(ended.code, Some(0), "{ended:#?}");
    Some(ended)
}

const BENCH: &str = "bench --backend gpu --order 2 --p 0.5 --repeats 1 --keys 100 --json";

#[test]
fn lavapipe_does_not_silence_the_advice_and_a_card_does() {
    for arguments in ["devices", "devices --json", "sample --order 2 --keys 9 --backend gpu", BENCH]
    {
        let Some(Ended { stdout, stderr, .. }) = beside_lavapipe(false, arguments) else { return };
        assert_eq!((stdout + &stderr).matches("VK_LOADER_DEBUG=error").count(), 1, "{arguments}");
    }
    assert!(!beside_lavapipe(true, "devices").unwrap().stdout.contains("VK_LOADER_DEBUG"));
}

/// `selftest` takes its engines from the same list.
#[test]
fn beside_a_card_software_is_timed_only_if_it_is_named() {
    for (flags, is_software) in [("", false), ("--adapter lavapipe", true)] {
        let Some(ended) = beside_lavapipe(true, &format!("{BENCH} {flags}")) else { return };
        let report: Value = serde_json::from_str(&ended.stdout).unwrap();
        let timed = report["results"].as_array().unwrap().iter().map(|row| &row["software"]);
        assert_eq!(timed.collect::<Vec<_>>(), [is_software; 2], "{report}");
    }
}
