//! Folders written in each format version. Every later release must open and resume them, so
//! never regenerate one: add a folder for the new version instead.

use std::fs;
use std::path::Path;

use starmaze_core::job::{Error, Unwatched};
use starmaze_core::{Block, Measure, Measures, Order, Probability};
use starmaze_sampler::{Engines, Plan, Shard};
use starmaze_tails::Budget;
use tempfile::TempDir;

use crate::support::*;

/// The study in both folders. The unfinished one was stopped within its second point.
fn fixture_plan() -> Plan {
    let mut plan = Plan::default();
    plan.orders = vec![Order::new(3).unwrap()];
    plan.probabilities = [0.25, 0.5].map(|p| Probability::new(p).unwrap()).into();
    (plan.first, plan.keys, plan.seed) = (4_294_967_200, 200, Some(u64::MAX));
    (plan.base, plan.block) = (Some("3:0x653".parse().unwrap()), Block::new(2).unwrap());
    plan.measures = Measures::PLAIN.with(Measure::Uso);
    plan.rows = Some("cycles>=2".parse().unwrap());
    plan
}

fn copy_of(fixture: &str) -> TempDir {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            let (from, to) = (entry.path(), to.join(entry.file_name()));
            if from.is_dir() { copy(&from, &to) } else { fs::copy(from, to).map(drop).unwrap() }
        }
    }
    let folder = tempfile::tempdir().unwrap();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(fixture), folder.path());
    folder
}

/// Standard errors may have changed since the fixture, and a whole p has gained its decimal point.
#[track_caller]
fn assert_has_counts_of(folder: &Path, fixture: &str) {
    let (found, before) = (tables(folder), tables(copy_of(fixture).path()));
    for name in ["joint.csv", "coverage.csv", "cycles.csv", "extremes.csv", "keys.csv"] {
        let widened = |line: &str| {
            let mut cells: Vec<_> = line.split(',').map(String::from).collect();
            if cells[1].parse::<u32>().is_ok() {
                cells[1] += ".0";
            }
            cells.join(",") + "\n"
        };
        let expected: String =
            str::from_utf8(&before[name]).unwrap().lines().map(widened).collect();
        assert!(found[name] == expected.as_bytes(), "{name}");
    }
}

#[test]
fn a_finished_study_of_format_1_verifies_and_extends() {
    let folder = copy_of("format-1/finished");
    recompute(folder.path()).unwrap();
    let mut larger = fixture_plan();
    larger.keys = 300;
    assert_eq!(open_run(folder.path(), &larger).unwrap().done(), 400);
    assert_ends_like_an_unbroken_run(folder.path(), &larger);
}

#[test]
fn an_unfinished_study_of_format_1_resumes_to_the_same_bytes() {
    let folder = copy_of("format-1/unfinished");
    let done = open_run(folder.path(), &fixture_plan()).unwrap().done();
    assert!((201..400).contains(&done), "{done}");
    assert_ends_like_an_unbroken_run(folder.path(), &fixture_plan());
    assert_has_counts_of(folder.path(), "format-1/finished");
}

#[test]
fn format_1_resumes_after_a_stop_a_kill_among_its_tables_or_a_change_of_line_ends() {
    let finished = copy_of("format-1/finished");
    let folder = copy_of("format-1/unfinished");
    let done = open_run(copy_of("format-1/unfinished").path(), &fixture_plan()).unwrap().done();
    fs::copy(finished.path().join("joint.csv"), folder.path().join("joint.csv")).unwrap();
    fs::write(folder.path().join("points.csv"), "not of format 1").unwrap();
    assert!(open_run(folder.path(), &fixture_plan()).is_err());
    fs::remove_file(folder.path().join("points.csv")).unwrap();
    convert_line_ends(folder.path());
    assert_eq!(run_steps(folder.path(), &fixture_plan(), 0), done);
    assert_ends_like_an_unbroken_run(folder.path(), &fixture_plan());
}

/// The study of each folder of format 2, but for its family.
fn plan_of_format_2() -> Plan {
    let mut plan = Plan::default();
    plan.orders = vec![Order::new(3).unwrap(), Order::new(5).unwrap()];
    (plan.first, plan.keys, plan.seed) = (4_294_967_250, 96, Some(u64::MAX));
    plan.measures = [Measure::Unique, Measure::Multiplicity].into_iter().collect();
    plan.rows = Some("multiplicity>=4".parse().unwrap());
    plan
}

#[test]
fn a_finished_study_of_each_family_verifies_and_extends() {
    let [mut flips, mut per_cell, mut slope] = [(); 3].map(|()| plan_of_format_2());
    (flips.flips, flips.base) = (vec![2, 41], Some("5:0x0123456789abcdef0123".parse().unwrap()));
    flips.orders.remove(0);
    per_cell.flips_per_cell = vec![2];
    slope.slopes = vec![0.0, 0.3];
    for (name, mut plan) in [("flips", flips), ("flips-per-cell", per_cell), ("slope", slope)] {
        let folder = copy_of(&format!("format-2/{name}"));
        let study = verify(folder.path()).unwrap();
        recompute(folder.path()).unwrap();
        plan.keys = 150;
        assert_eq!(open_run(folder.path(), &plan).unwrap().done(), study.keys());
        assert_ends_like_an_unbroken_run(folder.path(), &plan);
    }
}

/// The fixture met its row limit within the round that was to bring each point to 64 keys.
#[test]
fn an_unfinished_study_of_format_2_resumes_its_turns_to_the_same_bytes() {
    let (folder, mut plan) = (copy_of("format-2/unfinished"), plan_of_format_2());
    (plan.slopes, plan.until_se) = (vec![0.0, 0.3], Some(0.1));
    let done = open_run(folder.path(), &plan).unwrap().done();
    assert!((4 * 48 + 1..4 * 64).contains(&done), "{done}");
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
    assert_has_counts_of(folder.path(), "format-2/slope");
}

/// The fixture's rows and tables have `0` and `1` for p, and errors that rest on two odd keys.
fn plan_with_whole_p() -> Plan {
    let mut plan = Plan::default();
    plan.probabilities = [0.0, 0.03, 1.0].map(|p| Probability::new(p).unwrap()).into();
    (plan.orders, plan.keys, plan.seed) = (vec![Order::new(3).unwrap()], 40, Some(1));
    plan.rows = Some("coverage>=7".parse().unwrap());
    plan
}

#[test]
fn a_whole_p_of_format_2_verifies_as_it_is_and_gains_its_decimal_point_when_it_grows() {
    for has_returns in [false, true] {
        let [old, unfinished] =
            ["whole-p", "whole-p-unfinished"].map(|name| copy_of(&format!("format-2/{name}")));
        let (mut plan, before) = (plan_with_whole_p(), snapshot(old.path()));
        assert!(
            open_run(old.path(), &plan).unwrap().is_finished() && snapshot(old.path()) == before
        );
        let mut watcher = Witnessing::default();
        open_run(old.path(), &plan).unwrap().finish(&mut watcher).unwrap();
        assert!(watcher.warnings[0].contains("to bring the folder up to date"));
        if has_returns {
            convert_line_ends(old.path());
            convert_line_ends(unfinished.path());
        }
        recompute(old.path()).unwrap();

        let sum = tempfile::tempdir().unwrap();
        merge(&[old.path().into()], sum.path()).unwrap();
        assert!((81..120).contains(&run_steps(unfinished.path(), &plan, 0)));
        for folder in [&sum, &unfinished] {
            assert_ends_like_an_unbroken_run(folder.path(), &plan);
            assert_has_counts_of(folder.path(), "format-2/whole-p");
        }
        plan.keys = 70;
        assert_eq!(open_run(old.path(), &plan).unwrap().done(), 120);
        assert_ends_like_an_unbroken_run(old.path(), &plan);
    }
}

#[test]
fn a_folder_of_an_earlier_format_that_has_lost_a_table_is_made_again_in_todays() {
    for (fixture, plan) in
        [("format-1/finished", fixture_plan()), ("format-2/whole-p", plan_with_whole_p())]
    {
        for lost in ["joint.csv", "summary.csv"] {
            let folder = copy_of(fixture);
            fs::remove_file(folder.path().join(lost)).unwrap();
            assert_ends_like_an_unbroken_run(folder.path(), &plan);
            assert_has_counts_of(folder.path(), fixture);
        }
    }
}

#[test]
fn a_walk_of_the_second_method_verifies_and_keeps_its_keys_when_it_goes_on() {
    let folder = copy_of("format-2/tails-kept");
    let keys = || fs::read_to_string(folder.path().join("keys.csv")).unwrap();
    recompute_walk(folder.path()).unwrap();
    let (before, mut plan) = (keys(), walk_plan(3, Measure::Coverage, 64_000));
    fs::remove_file(folder.path().join("walk.json")).unwrap();
    walk(folder.path(), &plan).unwrap();
    assert!(keys().lines().map(|line| line.rsplit_once(',').unwrap().0).eq(before.lines()));

    plan.budget = Budget::Steps(200_000);
    assert_eq!(open_walk(folder.path(), &plan).unwrap().done(), 64_000);
    assert!(walk(folder.path(), &plan).unwrap().kept().unwrap().mean_of(Measure::Cycles).is_some());
    recompute_walk(folder.path()).unwrap();
}

/// The first release reads no further than this field, and then asks for a newer starmaze.
#[test]
fn a_new_family_is_never_written_as_format_1() {
    let (folder, mut plan) = (tempfile::tempdir().unwrap(), plan_of_format_2());
    plan.flips = vec![2];
    let version = || {
        let record = fs::read_to_string(folder.path().join("run.json")).unwrap();
        serde_json::from_str::<serde_json::Value>(&record).unwrap()["format_version"].as_u64()
    };
    run_steps(folder.path(), &plan, 1);
    assert!(version() >= Some(2));
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
    assert!(version() >= Some(2));
}

#[test]
fn a_finished_study_of_format_1_merges_with_new_shards() {
    let (old, scratch) = (copy_of("format-1/finished"), tempfile::tempdir().unwrap());
    let (mut parts, mut plan) = (vec![old.path().to_owned()], fixture_plan());
    plan.first += plan.keys;
    for index in 0..2 {
        plan.shard = Some(Shard { index, count: 2 });
        let part = scratch.path().join(index.to_string());
        run(&part, &plan, Engines::only(cpu()), &mut Unwatched).unwrap();
        parts.push(part);
    }
    let (sum, mut whole) = (scratch.path().join("sum"), fixture_plan());
    whole.keys *= 2;
    assert_eq!(merge(&parts, &sum).unwrap().keys(), 800);
    assert_ends_like_an_unbroken_run(&sum, &whole);
}

#[test]
fn a_walk_of_format_1_verifies_and_resumes_to_the_same_bytes() {
    let finished = copy_of("format-1/tails-finished");
    recompute_walk(finished.path()).unwrap();

    let unfinished = copy_of("format-1/tails-unfinished");
    let mut plan = walk_plan(3, Measure::Coverage, 320_000);
    plan.p = Probability::new(0.6).unwrap();
    assert!(open_walk(unfinished.path(), &plan).unwrap().done() > 0);
    walk(unfinished.path(), &plan).unwrap();
    assert!(tables(unfinished.path()) == tables(finished.path()));
    let fresh = tempfile::tempdir().unwrap();
    walk(fresh.path(), &plan).unwrap();
    let state = |folder: &TempDir| fs::read(folder.path().join("walk.json")).unwrap();
    assert!(tables(fresh.path()) == tables(finished.path()) && state(&fresh) == state(&finished));

    plan.budget = Budget::Steps(640_000);
    assert_eq!(open_walk(finished.path(), &plan).unwrap().done(), 320_000);
    assert_eq!(walk(finished.path(), &plan).unwrap().steps(), 640_000);
}

#[test]
fn a_study_of_format_1_that_lacks_an_exact_mean_verifies_merges_and_extends() {
    let (folder, mut plan) = (copy_of("format-1/loaded"), Plan::default());
    (plan.orders, plan.seed) = (vec![Order::new(4).unwrap()], Some(1));
    (plan.probabilities, plan.keys) = (vec![Probability::new(0.25).unwrap()], 100);
    let before = tables(folder.path());
    recompute(folder.path()).unwrap();
    assert!(
        open_run(folder.path(), &plan).unwrap().is_finished() && tables(folder.path()) == before
    );

    let sum = tempfile::tempdir().unwrap();
    merge(&[folder.path().into()], sum.path()).unwrap();
    assert!(tables(sum.path())["summary.csv"] != before["summary.csv"]);
    assert_ends_like_an_unbroken_run(sum.path(), &plan);
    plan.keys = 150;
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
}

#[test]
fn an_unconverged_walk_of_the_first_method_verifies_and_is_marked_when_it_goes_on() {
    let folder = copy_of("format-1/tails-unconverged");
    let estimates = || fs::read_to_string(folder.path().join("tails.csv")).unwrap();
    assert!(estimates().contains(",estimated,"));
    assert_eq!(verify_walk(folder.path()).unwrap().status(42).name(), "unconverged");
    walk(folder.path(), &walk_plan(6, Measure::Coverage, 200_000)).unwrap();
    assert!(!estimates().contains(",estimated,") && estimates().contains(",2,exact,"));
    recompute_walk(folder.path()).unwrap();
}

#[test]
fn a_newer_format_or_another_stream_is_refused() {
    use sha2::Digest;
    let refusal = |folder: &TempDir| match open_run(folder.path(), &fixture_plan()).err() {
        Some(Error::Refused(why)) => why.to_string(),
        other => panic!("{other:?}"),
    };
    for (field, expected) in
        [("format_version", "format version 4, and"), ("stream_version", "key stream version 4")]
    {
        let folder = copy_of("format-1/finished");
        let path = folder.path().join("run.json");
        let record = fs::read_to_string(&path).unwrap();
        fs::write(&path, record.replace(&format!("\"{field}\": 1"), &format!("\"{field}\": 4")))
            .unwrap();
        assert!(refusal(&folder).contains(expected));

        let folder = copy_of("format-1/unfinished");
        let path = folder.path().join("checkpoint/latest");
        let body = fs::read_to_string(&path).unwrap()[65..]
            .replace(&format!("\"{field}\":1"), &format!("\"{field}\":4"));
        let checksum: String =
            sha2::Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
        fs::write(&path, format!("{checksum}\n{body}")).unwrap();
        assert!(refusal(&folder).contains(expected));
    }
}
