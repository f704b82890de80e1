//! Studies that a time or a standard error ends. No test here depends on how long anything takes.

use std::time::Duration;

use starmaze_core::{Measure, Order, Probability, Reference};
use starmaze_study::{Engines, Plan, Run, Shard, Study, StudyError, Unwatched};
use tempfile::{TempDir, tempdir};

use crate::support::*;

/// Three points, with rows and no cap. The first has no spread, and the others an sd near 2.
fn open_plan() -> Plan {
    let mut plan = plan();
    plan.probabilities.push(Probability::new(0.0).unwrap());
    (plan.first, plan.keys) = (7, u64::MAX);
    plan
}

fn until(se: f64) -> Plan {
    let mut plan = open_plan();
    plan.until_se = Some(se);
    plan
}

fn within(time: Duration) -> Plan {
    let mut plan = open_plan();
    plan.time = Some(time);
    plan
}

fn finish(folder: &TempDir, plan: &Plan) -> Study {
    run(folder.path(), plan, Engines::only(cpu()), &mut Unwatched).unwrap()
}

fn largest(study: &Study, of: fn(starmaze_study::Summary) -> Option<f64>) -> f64 {
    let value = |point| of(study.summary(point, Measure::Coverage).unwrap()).unwrap();
    study.points().iter().map(value).fold(0.0, f64::max)
}

/// Checks that the folder is what a plain run with as many keys writes, and gives their number.
#[track_caller]
fn assert_ordinary(folder: &TempDir) -> u64 {
    let mut plain = open_plan();
    plain.keys = Study::open(folder.path()).unwrap().points()[0].tally().keys();
    assert!(Run::open(folder.path(), &plain).unwrap().is_finished());
    assert_ends_like_an_unbroken_run(folder.path(), &plain);
    plain.keys
}

#[test]
fn a_standard_error_is_reached_with_under_twice_the_keys_needed() {
    for se in [0.3, 0.1, 0.07, 0.05, 0.02] {
        let folder = tempdir().unwrap();
        let study = finish(&folder, &until(se));
        let needed = (largest(&study, |summary| summary.sd) / se).powi(2);
        let keys = assert_ordinary(&folder) as f64;
        assert!(largest(&study, |summary| summary.se) <= se && keys < 2.0 * needed, "{se}");
        assert!(Run::open(folder.path(), &until(se)).unwrap().is_finished());
    }
}

#[test]
fn keys_that_are_all_alike_do_not_end_a_study_at_once() {
    let mut plan = until(0.001);
    (plan.probabilities, plan.rows) = (vec![Probability::new(0.0).unwrap()], None);
    assert_eq!(plan.sample(Engines::only(cpu()), &mut Unwatched).unwrap().keys(), 2048);
}

#[test]
fn engines_stops_and_a_looser_start_do_not_change_where_it_ends() {
    let [unbroken, audited, stopped, tightened] = [(); 4].map(|()| tempdir().unwrap());
    let plan = until(0.05);
    finish(&unbroken, &plan);
    let card = faulty(|_, outcome| Ok(outcome));
    run(audited.path(), &plan, Engines::audited(card, Reference), &mut Unwatched).unwrap();
    // Two steps at a time fall at every place in a round of three.
    let mut stops = 0;
    while let Err(StudyError::Interrupted) = {
        let mut watcher = Witnessing { steps_allowed: Some(2), ..Witnessing::default() };
        run(stopped.path(), &plan, Engines::only(cpu()), &mut watcher)
    } {
        stops += 1;
    }
    assert!(stops > 10);
    finish(&tightened, &until(0.1));
    finish(&tightened, &plan);
    for folder in [audited, stopped, tightened] {
        assert!(tables(folder.path()) == tables(unbroken.path()));
    }
}

#[test]
fn keys_are_a_cap_and_a_shortfall_is_reported() {
    let (folder, mut plan, mut watcher) = (tempdir().unwrap(), until(0.001), Witnessing::default());
    (plan.keys, plan.time) = (5000, Some(Duration::from_secs(86_400)));
    run(folder.path(), &plan, Engines::only(cpu()), &mut watcher).unwrap();
    assert_eq!(assert_ordinary(&folder), 5000);
    assert!(watcher.notices[0].starts_with("the keys ran out"), "{:?}", watcher.notices);
    assert!(Run::open(folder.path(), &plan).unwrap().is_finished());
}

#[test]
fn a_time_gives_an_ordinary_study_which_only_more_time_extends() {
    let (folder, instant) = (tempdir().unwrap(), within(Duration::from_nanos(1)));
    finish(&folder, &instant);
    assert_eq!(assert_ordinary(&folder), 1);
    assert!(Run::open(folder.path(), &instant).unwrap().is_finished());

    let mut brief = within(Duration::from_millis(300));
    brief.keys = 100_000;
    finish(&folder, &brief);
    let keys = assert_ordinary(&folder);
    assert!(Run::open(folder.path(), &brief).unwrap().is_finished());

    let mut long = within(Duration::from_secs(86_400));
    long.keys = keys + 1000;
    finish(&folder, &long);
    assert_eq!(assert_ordinary(&folder), long.keys);
}

#[test]
fn a_run_with_no_time_left_only_brings_its_points_level() {
    let folder = tempdir().unwrap();
    // One round of a key each, and then one step of the next.
    let done = run_steps(folder.path(), &within(Duration::from_secs(86_400)), 4);
    finish(&folder, &within(Duration::from_nanos(1)));
    assert_eq!(u128::from(assert_ordinary(&folder)), done - 2);
}

#[test]
fn contradictory_plans_are_refused() {
    let refusal = |change: fn(&mut Plan)| {
        let mut plan = Plan::default();
        (plan.orders, plan.seed) = (vec![Order::new(3).unwrap()], Some(1));
        change(&mut plan);
        plan.queries().unwrap_err().to_string()
    };
    let shard = |plan: &mut Plan| {
        (plan.until_se, plan.shard) = (Some(0.1), Some(Shard { index: 0, count: 2 }));
    };
    assert!(refusal(shard).contains("`shard` cannot go with"));
    assert!(refusal(|plan| plan.until_se = Some(f64::NAN)).contains("above 0"));
    assert!(refusal(|plan| plan.time = Some(Duration::ZERO)).contains("no time"));
    assert!(refusal(|plan| plan.slopes = vec![-1.0]).contains("the slope -1"));
    let two = |plan: &mut Plan| (plan.flips, plan.slopes) = (vec![1], vec![0.0]);
    assert!(refusal(two).contains("leave out `flips` or `slopes`"));
    let with_p = |plan: &mut Plan| {
        (plan.flips, plan.probabilities) = (vec![1], vec![Probability::new(0.9).unwrap()]);
    };
    assert!(refusal(with_p).contains("leave out `flips` or `probabilities`"));
}
