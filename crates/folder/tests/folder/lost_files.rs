//! The command that made a folder gives it back any file that it has lost.

use std::fs;
use std::path::Path;
use std::time::Duration;

use starmaze_core::job::{Error, Unwatched};
use starmaze_core::{Measure, Measures, Order};
use starmaze_sampler::{CoverageCensus, Engines, Plan};
use starmaze_tails::Budget;
use tempfile::tempdir;

use crate::support::*;

fn finish(folder: &Path, plan: &Plan) -> Result<Vec<String>, Error> {
    let mut watcher = Witnessing::default();
    run(folder, plan, Engines::only(cpu()), &mut watcher).map(|_| watcher.warnings)
}

/// Makes a folder, and then makes it again without each of its tables in turn.
#[track_caller]
fn assert_gets_each_table_back(make: impl Fn(&Path)) {
    let folder = tempdir().unwrap();
    make(folder.path());
    let before = tables(folder.path());
    for name in before.keys() {
        fs::remove_file(folder.path().join(name)).unwrap();
        make(folder.path());
        assert!(
            tables(folder.path()) == before && !folder.path().join("checkpoint").exists(),
            "{name}"
        );
    }
    assert!(before.len() >= 3);
}

#[test]
fn a_sample_gets_each_table_back_whatever_ended_it() {
    let [mut by_se, mut by_time] = [(); 2].map(|()| plan());
    (by_se.keys, by_se.until_se) = (u64::MAX, Some(0.05));
    by_time.time = Some(Duration::from_millis(30));
    for plan in [plan(), by_se, by_time] {
        assert_gets_each_table_back(|folder| {
            finish(folder, &plan).unwrap();
            verify(folder).unwrap();
        });
    }
}

#[test]
fn a_merge_and_both_censuses_get_each_table_back() {
    let (part, orders) = (tempdir().unwrap(), [Order::new(3).unwrap()]);
    finish(part.path(), &plan()).unwrap();
    assert_gets_each_table_back(|folder| drop(merge(&[part.path().into()], folder).unwrap()));
    assert_gets_each_table_back(|folder| {
        run_census(folder, &orders, Measures::PLAIN.with(Measure::Uso));
    });
    assert_gets_each_table_back(|folder| {
        let job = CoverageCensus::blank(&orders).unwrap().on(None).unwrap();
        starmaze_folder::Run::open(folder, "", job).unwrap().finish(&mut Unwatched).unwrap();
    });
}

#[test]
fn only_lost_counts_need_the_keys_again_and_a_stop_on_the_way_loses_nothing() {
    let (folder, mut plan) = (tempdir().unwrap(), plan());
    finish(folder.path(), &plan).unwrap();
    let (before, lose) =
        (tables(folder.path()), |name| fs::remove_file(folder.path().join(name)).unwrap());
    lose("summary.csv");
    assert!(finish(folder.path(), &plan).unwrap()[0].ends_with("it has been written again"));

    lose("sinks.csv");
    assert!(verify(folder.path()).unwrap_err().to_string().contains("sinks.csv: it is missing"));
    assert!(run_steps(folder.path(), &plan, 1) < 30_000);
    plan.keys -= 1;
    assert!(finish(folder.path(), &plan).unwrap_err().to_string().contains("already holds more"));
    // A rule that is met at once must not leave less than there was.
    (plan.keys, plan.until_se) = (30_000, Some(10.0));
    finish(folder.path(), &plan).unwrap();
    assert!(tables(folder.path()) == before);

    lose("keys.csv");
    (plan.keys, plan.until_se) = (30_001, None);
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
}

#[test]
fn a_changed_table_is_never_replaced_for_the_sake_of_a_lost_one() {
    let folder = tempdir().unwrap();
    finish(folder.path(), &plan()).unwrap();
    fs::remove_file(folder.path().join("joint.csv")).unwrap();
    fs::write(folder.path().join("cycles.csv"), "my notes").unwrap();
    let before = snapshot(folder.path());
    assert!(finish(folder.path(), &plan()).unwrap_err().to_string().contains("move it away"));
    assert!(snapshot(folder.path()) == before);
}

#[test]
fn counts_that_come_out_otherwise_than_before_are_not_published() {
    let (folder, mut plan) = (tempdir().unwrap(), plan());
    plan.rows = None;
    finish(folder.path(), &plan).unwrap();
    fs::remove_file(folder.path().join("joint.csv")).unwrap();
    let wrong = faulty(|range, mut outcome| {
        let mut tally = starmaze_core::Tally::default();
        outcome
            .tally
            .joint()
            .for_each(|(coverage, cycles, keys)| tally.add_joint(coverage, cycles, keys));
        for measure in Measures::PLAIN.iter() {
            let ends = outcome.tally.extremes(measure).unwrap();
            [ends.min, ends.max].into_iter().for_each(|end| tally.add_witness(measure, end));
        }
        tally.add_extra(Measure::Sinks, 1, range.count());
        outcome.tally = tally;
        Ok(outcome)
    });
    let error =
        run(folder.path(), &plan, Engines::only(wrong), &mut Unwatched).unwrap_err().to_string();
    assert!(error.contains("sinks.csv") && error.contains("doing the work again gives"), "{error}");
}

#[test]
fn a_walk_is_taken_again_as_far_as_it_had_come_whatever_ended_it() {
    for budget in [Budget::Steps(400_000), Budget::Time(Duration::from_millis(50))] {
        let (folder, mut plan) = (tempdir().unwrap(), walk_plan(4, Measure::Coverage, 1));
        (plan.budget, plan.keep) = (budget, Some("coverage>=15".parse().unwrap()));
        walk(folder.path(), &plan).unwrap();
        let state = folder.path().join("walk.json");
        let before = (tables(folder.path()), fs::read(&state).unwrap());
        fs::remove_file(&state).unwrap();
        assert!(verify_walk(folder.path()).unwrap_err().to_string().contains("makes it again"));

        let mut watcher = Witnessing { steps_allowed: Some(1), ..Witnessing::default() };
        let stopped = open_walk(folder.path(), &plan).unwrap().finish(&mut watcher);
        assert!(matches!(stopped, Err(Error::Interrupted)));
        walk(folder.path(), &plan).unwrap();
        assert!((tables(folder.path()), fs::read(&state).unwrap()) == before);
    }
}
