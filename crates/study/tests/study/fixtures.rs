//! Folders written in each format version. Every later release must open and resume them, so
//! never regenerate one: add a folder for the new version instead.

use std::fs;
use std::path::Path;

use starmaze_core::{Block, Measure, Measures, Order, Probability, Reference};
use starmaze_study::{
    Budget, Engines, Plan, Run, StudyError, Tails, TailsRun, Unwatched, recompute, verify,
};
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

#[test]
fn a_finished_study_of_format_1_verifies_and_extends() {
    let folder = copy_of("format-1/finished");
    let study = verify(folder.path()).unwrap();
    recompute(folder.path(), &study, Engines::only(Reference), &mut Unwatched).unwrap();
    let mut larger = fixture_plan();
    larger.keys = 300;
    assert_eq!(Run::open(folder.path(), &larger).unwrap().keys_done(), 400);
    assert_ends_like_an_unbroken_run(folder.path(), &larger);
}

#[test]
fn an_unfinished_study_of_format_1_resumes_to_the_same_bytes() {
    let folder = copy_of("format-1/unfinished");
    let done = Run::open(folder.path(), &fixture_plan()).unwrap().keys_done();
    assert!((201..400).contains(&done), "{done}");
    assert_ends_like_an_unbroken_run(folder.path(), &fixture_plan());
    let mut resumed = tables(folder.path());
    assert!(resumed.remove("moments.csv").and(resumed.remove("points.csv")).is_some());
    assert!(resumed == tables(copy_of("format-1/finished").path()));
}

#[test]
fn format_1_resumes_after_a_stop_a_kill_among_its_tables_or_a_change_of_line_ends() {
    let finished = copy_of("format-1/finished");
    let folder = copy_of("format-1/unfinished");
    let done =
        Run::open(copy_of("format-1/unfinished").path(), &fixture_plan()).unwrap().keys_done();
    fs::copy(finished.path().join("joint.csv"), folder.path().join("joint.csv")).unwrap();
    convert_line_ends(folder.path());
    assert_eq!(run_steps(folder.path(), &fixture_plan(), 0), done);
    assert_ends_like_an_unbroken_run(folder.path(), &fixture_plan());
}

#[test]
fn a_walk_of_format_1_verifies_and_resumes_to_the_same_bytes() {
    let finished = copy_of("format-1/tails-finished");
    let tails = Tails::open(finished.path()).unwrap();
    tails.recompute(finished.path(), None, &mut Unwatched).unwrap();

    let unfinished = copy_of("format-1/tails-unfinished");
    let mut plan = walk_plan(3, Measure::Coverage, 320_000);
    plan.p = Probability::new(0.6).unwrap();
    assert!(TailsRun::open(unfinished.path(), &plan).unwrap().steps_done() > 0);
    walk(unfinished.path(), &plan).unwrap();
    assert!(tables(unfinished.path()) == tables(finished.path()));
    let fresh = tempfile::tempdir().unwrap();
    walk(fresh.path(), &plan).unwrap();
    let state = |folder: &TempDir| fs::read(folder.path().join("walk.json")).unwrap();
    assert!(tables(fresh.path()) == tables(finished.path()) && state(&fresh) == state(&finished));

    plan.budget = Budget::Steps(640_000);
    assert_eq!(TailsRun::open(finished.path(), &plan).unwrap().steps_done(), 320_000);
    assert_eq!(walk(finished.path(), &plan).unwrap().steps(), 640_000);
}

#[test]
fn a_study_of_format_1_that_lacks_an_exact_mean_verifies_merges_and_extends() {
    let (folder, mut plan) = (copy_of("format-1/loaded"), Plan::default());
    (plan.orders, plan.seed) = (vec![Order::new(4).unwrap()], Some(1));
    (plan.probabilities, plan.keys) = (vec![Probability::new(0.25).unwrap()], 100);
    let (before, study) = (tables(folder.path()), verify(folder.path()).unwrap());
    recompute(folder.path(), &study, Engines::only(Reference), &mut Unwatched).unwrap();
    assert!(
        Run::open(folder.path(), &plan).unwrap().is_finished() && tables(folder.path()) == before
    );

    let sum = tempfile::tempdir().unwrap();
    starmaze_study::merge(&[folder.path().into()], sum.path(), "").unwrap();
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
    assert_eq!(Tails::open(folder.path()).unwrap().status(42).name(), "unconverged");
    walk(folder.path(), &walk_plan(6, Measure::Coverage, 200_000)).unwrap();
    assert!(!estimates().contains(",estimated,") && estimates().contains(",2,exact,"));
    Tails::open(folder.path()).unwrap().recompute(folder.path(), None, &mut Unwatched).unwrap();
}

#[test]
fn a_newer_format_or_another_stream_is_refused() {
    use sha2::Digest;
    let refusal = |folder: &TempDir| match Run::open(folder.path(), &fixture_plan()).err() {
        Some(StudyError::Refused(why)) => why,
        other => panic!("{other:?}"),
    };
    for (field, expected) in
        [("format_version", "format version 3, and"), ("stream_version", "key stream version 3")]
    {
        let folder = copy_of("format-1/finished");
        let path = folder.path().join("run.json");
        let record = fs::read_to_string(&path).unwrap();
        fs::write(&path, record.replace(&format!("\"{field}\": 1"), &format!("\"{field}\": 3")))
            .unwrap();
        assert!(refusal(&folder).contains(expected));

        let folder = copy_of("format-1/unfinished");
        let path = folder.path().join("checkpoint/latest");
        let body = fs::read_to_string(&path).unwrap()[65..]
            .replace(&format!("\"{field}\":1"), &format!("\"{field}\":3"));
        let checksum: String =
            sha2::Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
        fs::write(&path, format!("{checksum}\n{body}")).unwrap();
        assert!(refusal(&folder).contains(expected));
    }
}
