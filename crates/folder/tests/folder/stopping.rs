//! Studies that a time or a standard error ends. No test here depends on how long anything takes.

use std::time::Duration;

use starmaze_core::job::{Error, Unwatched};
use starmaze_core::{Block, Filter, Measure, Measures, Order, Probability, Reference};
use starmaze_sampler::{Engines, Plan, Shard, Study};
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

fn largest(study: &Study, of: fn(starmaze_sampler::Summary) -> Option<f64>) -> f64 {
    let value = |point| of(study.summary(point, Measure::Coverage).unwrap()).unwrap();
    study.points().iter().map(value).fold(0.0, f64::max)
}

/// Checks that the folder is what a plain run with as many keys writes, and gives their number.
#[track_caller]
fn assert_ordinary(folder: &TempDir) -> u64 {
    let mut plain = open_plan();
    plain.keys = read_study(folder.path()).unwrap().points()[0].tally().keys();
    assert!(open_run(folder.path(), &plain).unwrap().is_finished());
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
        assert!(open_run(folder.path(), &until(se)).unwrap().is_finished());
    }
}

/// A study of one point at order 5.
fn at_order_5(family: impl Fn(&mut Plan)) -> Plan {
    let mut plan = Plan::default();
    (plan.orders, plan.seed) = (vec![Order::new(5).unwrap()], Some(1));
    family(&mut plan);
    plan
}

fn with_p(p: f64) -> Plan {
    at_order_5(|plan| plan.probabilities = vec![Probability::new(p).unwrap()])
}

/// The seeds of 100 at which two standard errors hold the mean.
fn held(plan: &Plan, measure: Measure, exact: Option<f64>) -> usize {
    let holds = |&seed: &u64| {
        let mut plan = plan.clone();
        plan.seed = Some(seed);
        let study = sample(&plan).unwrap();
        let point = &study.points()[0];
        let summary = study.summary(point, measure).unwrap();
        assert!(plan.until_se.is_none_or(|se| summary.se.unwrap() <= se));
        let exact = exact.or(study.exact_mean(point, measure)).unwrap();
        (summary.mean - exact).abs() <= 2.0 * summary.se.unwrap()
    };
    (0..100).filter(holds).count()
}

#[test]
fn the_error_at_which_a_rule_stops_holds_however_alike_the_keys_are() {
    let mut plans: Vec<_> =
        [1e-5, 3e-4, 0.001, 0.003, 0.02, 0.5, 0.999].map(|p| (with_p(p), None)).into();
    let others: [fn(&mut Plan); 4] = [
        |plan| plan.flips = vec![2],
        |plan| plan.flips_per_cell = vec![15],
        |plan| plan.slopes = vec![0.95],
        |plan| {
            (plan.probabilities, plan.block) =
                (vec![Probability::new(0.001).unwrap()], Block::new(8).unwrap())
        },
    ];
    // Theory gives these no mean, so a sample hundreds of times as large stands in.
    for mut plan in others.map(at_order_5) {
        (plan.keys, plan.seed) = (2_000_000, Some(1000));
        let study = sample(&plan).unwrap();
        plans
            .push((plan, Some(study.summary(&study.points()[0], Measure::Coverage).unwrap().mean)));
    }
    for (mut plan, exact) in plans {
        (plan.keys, plan.until_se) = (u64::MAX, Some(0.03));
        let held = held(&plan, Measure::Coverage, exact);
        assert!(held >= 90, "{held}: {plan:?}");
    }
}

#[test]
fn the_error_of_a_fixed_sample_holds_however_few_keys_are_odd() {
    // From 0.1 to 30 keys have less than full coverage.
    for keys in [100, 1000, 3200, 5000, 10_000, 30_000] {
        let mut plan = with_p(0.002);
        plan.keys = keys;
        for measure in Measures::PLAIN.iter() {
            let held = held(&plan, measure, None);
            assert!(held >= 90, "{held}: {measure} of {keys}");
        }
    }
}

#[test]
fn a_point_with_no_spread_ends_at_the_first_look_with_no_error() {
    let one_flip = at_order_5(|plan| plan.flips = vec![1]);
    let steep = at_order_5(|plan| plan.slopes = vec![1.0]);
    for mut plan in [with_p(0.0), with_p(1.0), one_flip, steep] {
        (plan.keys, plan.until_se) = (u64::MAX, Some(1e-9));
        let study = sample(&plan).unwrap();
        assert_eq!((study.keys(), largest(&study, |summary| summary.se)), (32, 0.0));
    }
}

#[test]
fn a_rule_whose_rows_would_fill_the_disk_stops_early_and_can_be_capped() {
    for mut plan in [until(1e-9), within(Duration::from_secs(1 << 40))] {
        let folder = tempdir().unwrap();
        let error = run(folder.path(), &plan, Engines::only(cpu()), &mut Unwatched).unwrap_err();
        assert!(error.to_string().contains("would write about"), "{error}");
        plan.keys = open_run(folder.path(), &plan).unwrap().done() as u64;
        finish(&folder, &plan);
        assert_eq!(assert_ordinary(&folder), plan.keys);
    }
}

#[test]
fn rows_of_keys_that_are_alike_so_far_are_not_refused_on_a_guess() {
    let mut plan = with_p(0.0002);
    (plan.keys, plan.until_se, plan.rows) = (50_000, Some(1e-12), Some(Filter::EVERY_KEY));
    let mut uncapped = plan.clone();
    uncapped.keys = u64::MAX;
    let folder = tempdir().unwrap();
    assert!(run_steps(folder.path(), &uncapped, 3) > 32);
    assert_eq!(finish(&folder, &plan).keys(), 50_000);
}

#[test]
fn a_time_too_short_for_one_key_a_point_is_refused_before_any_work() {
    let (folder, mut plan) = (tempdir().unwrap(), within(Duration::from_secs(1)));
    plan.orders = vec![Order::new(20).unwrap()];
    let in_memory = |mut plan: Plan| {
        plan.rows = None;
        sample(&plan).err()
    };
    for error in [open_run(folder.path(), &plan).err(), in_memory(plan)] {
        assert!(error.unwrap().to_string().contains("raise `time` to 5 s or more"));
    }
    assert!(snapshot(folder.path()).is_empty());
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
    while let Err(Error::Interrupted) = {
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
    assert!(watcher.warnings[0].starts_with("the keys ran out"), "{:?}", watcher.warnings);
    assert!(open_run(folder.path(), &plan).unwrap().is_finished());
}

#[test]
fn a_time_gives_an_ordinary_study_which_only_more_time_extends() {
    let (folder, instant) = (tempdir().unwrap(), within(Duration::from_nanos(1)));
    finish(&folder, &instant);
    assert_eq!(assert_ordinary(&folder), 1);
    assert!(open_run(folder.path(), &instant).unwrap().is_finished());

    let mut brief = within(Duration::from_millis(300));
    brief.keys = 100_000;
    finish(&folder, &brief);
    let keys = assert_ordinary(&folder);
    assert!(open_run(folder.path(), &brief).unwrap().is_finished());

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
        plan.check().err().unwrap().to_string()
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
