//! The folder of a walk: the same however it was made, and refused when it is not what was asked.

use std::fs;
use std::path::Path;
use std::time::Duration;

use sha2::Digest;
use starmaze_core::job::{Error, Unwatched};
use starmaze_core::{Measure, Order, Probability};
use starmaze_sampler::Engines;
use starmaze_tails::{Budget, Tails, TailsPlan};
use tempfile::{TempDir, tempdir};

use crate::support::*;

const FILES: [&str; 3] = ["tails.csv", "witnesses.csv", "walk.json"];

fn files(folder: &Path) -> [Vec<u8>; 3] {
    FILES.map(|name| fs::read(folder.join(name)).unwrap())
}

fn walked(plan: &TailsPlan) -> TempDir {
    let folder = tempdir().unwrap();
    walk(folder.path(), plan).unwrap();
    folder
}

/// Stops the walk after some more rounds, and returns what it was told.
fn interrupt(folder: &Path, plan: &TailsPlan, rounds: usize) -> Witnessing {
    let mut watcher = Witnessing { steps_allowed: Some(rounds), ..Witnessing::default() };
    let result = open_walk(folder, plan).unwrap().finish(&mut watcher);
    assert!(matches!(result, Err(Error::Interrupted)), "{:?}", result.err());
    assert!(tables(folder).is_empty());
    assert!(verify_walk(folder).unwrap_err().to_string().contains("unfinished"));
    watcher
}

#[track_caller]
fn assert_refused<T>(result: Result<T, Error>, expected: &str) {
    match result.err() {
        Some(Error::Refused(why)) => assert!(why.to_string().contains(expected), "{why}"),
        other => panic!("{other:?}"),
    }
}

#[test]
fn threads_stops_and_extensions_change_no_byte() {
    let mut plan = walk_plan(6, Measure::Coverage, 12_000_001);
    let expected = files(walked(&plan).path());
    for threads in [1, 3, 100] {
        plan.threads = Some(threads);
        assert!(files(walked(&plan).path()) == expected, "{threads} threads");
    }

    let stopped = tempdir().unwrap();
    for rounds in [0, 1, 20] {
        interrupt(stopped.path(), &plan, rounds);
    }
    let tails = walk(stopped.path(), &plan).unwrap();
    assert!(files(stopped.path()) == expected && !stopped.path().join("checkpoint").exists());

    // The first two budgets cut learning short, and the others do not.
    let extended = tempdir().unwrap();
    assert!((150_000..2_500_000).contains(&tails.learning_steps()));
    for steps in [100, 300_000, 5_000_000, 5_000_100] {
        walk(extended.path(), &walk_plan(6, Measure::Coverage, steps)).unwrap();
    }
    interrupt(extended.path(), &plan, 0);
    walk(extended.path(), &plan).unwrap();
    assert!(files(extended.path()) == expected);
    assert!(open_walk(extended.path(), &plan).unwrap().is_finished());
}

#[test]
fn a_timed_walk_can_be_taken_again_step_for_step() {
    let mut plan = walk_plan(7, Measure::Cycles, 1);
    plan.budget = Budget::Time(Duration::from_millis(50));
    let folder = walked(&plan);
    let tails = verify_walk(folder.path()).unwrap();
    assert!(tails.seconds() >= 0.05 && tails.steps() > tails.learning_steps());
    recompute_walk(folder.path()).unwrap();
    assert!(open_walk(folder.path(), &plan).unwrap().is_finished());
}

#[test]
fn a_damaged_checkpoint_falls_back_to_the_one_before() {
    let (plan, folder) = (walk_plan(5, Measure::Cycles, 2_000_000), tempdir().unwrap());
    interrupt(folder.path(), &plan, 3);
    interrupt(folder.path(), &plan, 3);
    fs::write(folder.path().join("checkpoint/latest"), "torn").unwrap();
    fs::write(folder.path().join("run.json"), "{").unwrap();
    let watcher = interrupt(folder.path(), &plan, 0);
    assert!(watcher.warnings[0].contains("the checkpoint before it") && watcher.progress[0] > 0);

    fs::remove_dir_all(folder.path().join("checkpoint")).unwrap();
    let mut unseeded = plan.clone();
    unseeded.seed = None;
    assert!(interrupt(folder.path(), &unseeded, 1).warnings[0].contains("starting over"));
    walk(folder.path(), &unseeded).unwrap();
    assert!(files(folder.path()) == files(walked(&plan).path()));
}

#[test]
fn another_walk_or_a_shorter_one_is_refused_and_nothing_is_lost() {
    let plan = walk_plan(4, Measure::Coverage, 320_000);
    let folder = walked(&plan);
    let before = files(folder.path());
    type Change = fn(&mut TailsPlan);
    let changes: [(Change, &str); 6] = [
        (|plan| plan.order = Order::new(5).unwrap(), "order 4 where this has order 5"),
        (|plan| plan.p = Probability::new(0.6).unwrap(), "p = 0.5 where"),
        (|plan| plan.measure = Measure::Cycles, "coverage 2 to 16 where this has cycles 0 to 16"),
        (|plan| plan.min = Some(4), "coverage 4 to 16"),
        (|plan| plan.seed = Some(2), "seed 1 where"),
        (|plan| plan.budget = Budget::Steps(300_000), "use `Budget::Steps` 320000 or more"),
    ];
    for (change, expected) in changes {
        let mut other = plan.clone();
        change(&mut other);
        assert_refused(walk(folder.path(), &other), expected);
    }
    assert!(files(folder.path()) == before);
}

#[test]
fn a_lost_table_is_written_again_and_an_edited_one_is_left_alone() {
    let mut plan = walk_plan(4, Measure::Coverage, 320_000);
    (plan.min, plan.max) = (Some(6), Some(14));
    let folder = walked(&plan);
    let (before, table) = (files(folder.path()), folder.path().join("tails.csv"));
    (plan.min, plan.max, plan.seed) = (None, None, None);
    fs::write(&table, "my notes").unwrap();
    assert!(walk(folder.path(), &plan).unwrap_err().to_string().contains("move it away"));
    assert_eq!(fs::read_to_string(&table).unwrap(), "my notes");
    fs::remove_file(&table).unwrap();
    assert!(verify_walk(folder.path()).unwrap_err().to_string().contains("missing"));
    walk(folder.path(), &plan).unwrap();
    assert!(files(folder.path()) == before);
}

#[test]
fn a_greatest_value_below_the_default_least_needs_no_least_value_again() {
    let mut plan = walk_plan(6, Measure::Coverage, 100_000);
    (plan.min, plan.max) = (Some(20), Some(30));
    let folder = walked(&plan);
    (plan.min, plan.budget) = (None, Budget::Steps(200_000));
    assert_eq!(walk(folder.path(), &plan).unwrap().range(), 20..=30);
    assert_refused(walk(tempdir().unwrap().path(), &plan), "give `min` too");
}

#[test]
fn going_back_to_learning_is_announced() {
    let folder = walked(&walk_plan(6, Measure::Coverage, 100_000));
    let watcher = interrupt(folder.path(), &walk_plan(6, Measure::Coverage, 10_000_000), 0);
    assert!(watcher.warnings[0].contains("sampling starts again"));
}

#[test]
fn walks_and_samples_keep_out_of_each_others_folders() {
    let (walk_plan, sample_plan) = (walk_plan(4, Measure::Coverage, 320_000), plan());
    let sample = |folder: &Path| run(folder, &sample_plan, Engines::only(cpu()), &mut Unwatched);
    let (of_walk, of_sample) = (tempdir().unwrap(), tempdir().unwrap());
    interrupt(of_walk.path(), &walk_plan, 1);
    run_steps(of_sample.path(), &sample_plan, 1);
    for folder in [&of_walk, &of_sample] {
        fs::remove_file(folder.path().join("run.json")).unwrap();
    }
    for _unfinished_then_finished in 0..2 {
        assert_refused(sample(of_walk.path()), "belongs to a run of tails");
        assert_refused(walk(of_sample.path(), &walk_plan), "belongs to a sample");
        walk(of_walk.path(), &walk_plan).unwrap();
        sample(of_sample.path()).unwrap();
    }
    assert_refused(read_study(of_walk.path()), "belongs to a run of tails");
}

/// Edits a file as someone would who also mends its checksum.
fn tampered(name: &str, edit: impl Fn(&str) -> String) -> TempDir {
    let folder = walked(&walk_plan(3, Measure::Coverage, 64_000));
    let (path, record) = (folder.path().join(name), folder.path().join("run.json"));
    let text = fs::read_to_string(&path).unwrap();
    assert_ne!(edit(&text), text);
    fs::write(&path, edit(&text)).unwrap();
    let [old, new] = [text.clone(), edit(&text)].map(|text| {
        sha2::Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect::<String>()
    });
    fs::write(&record, fs::read_to_string(&record).unwrap().replace(&old, &new)).unwrap();
    folder
}

fn with_json(pointer: &'static str, value: serde_json::Value) -> impl Fn(&str) -> String {
    move |text| {
        let mut json: serde_json::Value = serde_json::from_str(text).unwrap();
        *json.pointer_mut(pointer).unwrap() = value.clone();
        json.to_string()
    }
}

#[test]
fn opening_finds_what_checksums_cannot() {
    use serde_json::json;
    let cases = [
        (
            tampered("tails.csv", |text| text.replace("8,estimated,-0.", "8,estimated,-1.")),
            "log10_probability",
        ),
        (tampered("witnesses.csv", |text| text.replace(",8,", ",6,")), "witnesses.csv: line 6"),
        (tampered("walk.json", with_json("/witnesses/2", json!("3:0x000"))), "denies its witness"),
        (tampered("walk.json", with_json("/sampling/proposals/0/6/2", json!(u64::MAX))), "add up"),
        (tampered("walk.json", with_json("/learning/proposals/6", json!([1.0]))), "do not fit"),
        (tampered("walk.json", with_json("/learning/walkers/0/key", json!("2:0x0"))), "order 3"),
        (tampered("walk.json", with_json("/log_weights", json!([]))), "one weight"),
        (tampered("walk.json", with_json("/learning/steps_each", json!(u64::MAX))), "do not fit"),
        (tampered("run.json", with_json("/converged", json!(false))), "verdict"),
        (tampered("run.json", with_json("/r_hat", json!(1.0))), "verdict"),
        (tampered("run.json", with_json("/seed", json!("2"))), "not the walk of seed 2"),
        (tampered("run.json", with_json("/sampling_seconds", json!(-1e9))), "negative"),
        (tampered("run.json", with_json("/order", json!(20))), "orders 2 to 10"),
    ];
    for (folder, expected) in cases {
        let error = verify_walk(folder.path()).unwrap_err();
        assert!(
            matches!(error, Error::Damaged { .. }) && error.to_string().contains(expected),
            "{error}"
        );
    }
    let newer = tampered("run.json", with_json("/method_version", json!(4)));
    assert_refused(verify_walk(newer.path()), "method version 4");
    let folder = tampered("walk.json", with_json("/learning/walkers/0/random", json!(vec![1; 32])));
    let error = recompute_walk(folder.path());
    assert!(error.unwrap_err().to_string().contains("another walk"));
}

#[test]
fn a_walk_with_phases_has_the_same_bytes_however_it_was_made() {
    let planned = |steps, threads| {
        let mut plan = walk_plan(7, Measure::Coverage, steps);
        (plan.min, plan.max, plan.threads) = (Some(2), Some(20), Some(threads));
        plan
    };
    let all = |folder: &Path| (files(folder), fs::read(folder.join("phases.csv")).unwrap());
    let (plan, pieced) = (planned(12_000_000, 3), tempdir().unwrap());
    let expected = all(walked(&planned(12_000_000, 1)).path());
    interrupt(pieced.path(), &plan, 5);
    walk(pieced.path(), &planned(7_000_000, 2)).unwrap();
    interrupt(pieced.path(), &plan, 5);
    walk(pieced.path(), &plan).unwrap();
    assert!(all(pieced.path()) == expected);
    assert!(open_walk(pieced.path(), &plan).unwrap().is_finished());
    assert_refused(open_walk(pieced.path(), &planned(7_000_000, 1)), "a longer walk already");
    recompute_walk(pieced.path()).unwrap();
    for lost in ["phases.csv", "walk.json"] {
        fs::remove_file(pieced.path().join(lost)).unwrap();
        walk(pieced.path(), &plan).unwrap();
        assert!(all(pieced.path()) == expected, "{lost}");
    }
    // Every machine must give this, and a change to it needs a new method version.
    let hash = sha2::Sha256::digest(&expected.0[2]);
    assert_eq!(hash[..4], [128, 113, 107, 123]);
}

#[test]
fn the_published_whole_laws_verify_and_no_phase_would_matter_just_past_its_span() {
    let open = |order| {
        let folder =
            format!("{}/../../results/tails/whole-order-{order}", env!("CARGO_MANIFEST_DIR"));
        verify_walk(Path::new(&folder)).unwrap()
    };
    let laws = [7, 8, 9].map(open);
    let of_all = |tails: &Tails, coverage| tails.status(coverage).log10_probability().unwrap();
    let of_phase = |tails: &Tails, coverage, cells| {
        let phase = tails.phases(coverage).iter().find(|it| it.locked_cells == cells)?;
        Some(phase.log10_probability)
    };
    for tails in &laws {
        assert!(tails.convergence().converged);
        for (coverage, cells) in
            (13..tails.range().end() - 2).flat_map(|it| (0..9).map(move |cells| (it, cells)))
        {
            for [past, within] in [[coverage - 1, coverage + 1], [coverage + 1, coverage - 1]] {
                let logs = [past, coverage, within].map(|it| of_phase(tails, it, cells));
                if let [None, Some(end), Some(within)] = logs {
                    // A straight line through the phase's last two values.
                    assert!(2.0 * end - within < of_all(tails, past) - 3.0, "{past}, {cells}");
                }
            }
        }
    }
    // From a separate program, whose liquid seldom finds two locked cells.
    for (coverage, log10, error) in
        [(16, -456.544, 0.001), (17, -466.94, 0.01), (64, -295.58, 0.001), (128, -188.16, 0.01)]
    {
        let status = laws[2].status(coverage);
        assert!(
            (status.log10_probability().unwrap() - log10).abs()
                < 3.0 * status.se().unwrap().hypot(error)
        );
    }
    let pairs = 10f64.powf(of_phase(&laws[1], 61, 2).unwrap() - of_all(&laws[1], 61));
    assert!((0.03..0.2).contains(&pairs), "{pairs}");
}
