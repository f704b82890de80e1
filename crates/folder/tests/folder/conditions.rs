//! Studies that count only the keys that pass a condition.

use starmaze_core::job::{Job, Unwatched};
use starmaze_core::{Filter, Key, Measure, Measures, Order, Probability, Score, Tally};
use starmaze_folder::Run;
use starmaze_sampler::{Census, CensusPlan, Engines, Plan, Shard, Study};
use tempfile::tempdir;

use crate::support::*;

/// With rows. No key passes at its first point, where each has a sink.
fn sinkless() -> Plan {
    let mut plan = plan();
    plan.probabilities.push(Probability::new(0.0).unwrap());
    plan.condition = Some("sinks=0 and cycles!=9".parse().unwrap());
    plan
}

fn until(order: u32, condition: &str, se: f64) -> Plan {
    let mut plan = Plan::default();
    (plan.orders, plan.seed) = (vec![Order::new(order).unwrap()], Some(1));
    (plan.keys, plan.until_se) = (u64::MAX, Some(se));
    plan.condition = Some(condition.parse().unwrap());
    plan
}

fn census(plan: &CensusPlan) -> Study {
    Census::new(plan).unwrap().on(Engines::only(cpu())).unwrap().run(&mut Unwatched).unwrap()
}

fn watched(plan: &Plan) -> (Study, Vec<String>) {
    let (job, mut watcher) =
        (plan.check().unwrap().on(Engines::only(cpu())), Witnessing::default());
    (job.run(&mut watcher).unwrap(), watcher.warnings)
}

#[test]
fn the_counts_and_rows_are_those_of_the_plain_study_s_rows_that_pass() {
    let (mut plain, condition) = (sinkless(), sinkless().condition.unwrap());
    plain.condition = None;
    let (all, some) = (sample(&plain).unwrap(), sample(&sinkless()).unwrap());
    for (whole, point) in all.points().iter().zip(some.points()) {
        let rows: Vec<_> = whole.rows().filter(|(_, score)| condition.keeps(score)).collect();
        let mut tally = Tally::default();
        rows.iter().for_each(|(index, score)| tally.add_key(*index, score, all.measures()));
        assert!(point.rows().eq(rows) && *point.tally() == tally, "{point}");
        assert_eq!((some.passed(point).drawn, some.passed(point).passed), (30_000, tally.keys()));
        assert_eq!(some.exact_mean(point, Measure::Coverage), None);
    }
    let sinks = some.summary(&some.points()[1], Measure::Sinks).unwrap();
    assert_eq!((sinks.mean, sinks.se), (0.0, Some(0.0)));
}

#[test]
fn stops_extensions_and_shards_give_the_files_of_an_unbroken_run() {
    let [stopped, merged, parts] = [(); 3].map(|()| tempdir().unwrap());
    let mut smaller = sinkless();
    smaller.keys = 1000;
    run(stopped.path(), &smaller, Engines::only(cpu()), &mut Unwatched).unwrap();
    for _ in 0..2 {
        run_steps(stopped.path(), &sinkless(), 1);
    }
    assert_ends_like_an_unbroken_run(stopped.path(), &sinkless());
    recompute(stopped.path()).unwrap();

    let spellings = ["sinks<1 and cycles!=9", "cycles != 9 AND sinks<=0 and cycles>=0"];
    let shard = |(index, spelling): (u32, &str)| {
        let (mut plan, path) = (sinkless(), parts.path().join(index.to_string()));
        (plan.shard, plan.condition) = (Some(Shard { index, count: 2 }), spelling.parse().ok());
        run(&path, &plan, Engines::only(cpu()), &mut Unwatched).map(|_| path).unwrap()
    };
    merge(&(0..).zip(spellings).map(shard).collect::<Vec<_>>(), merged.path()).unwrap();
    assert!(tables(merged.path()) == tables(stopped.path()));
}

#[test]
fn another_condition_is_another_study() {
    let (first, mut plan) = (tempdir().unwrap(), sinkless());
    plan.keys = 100;
    run(first.path(), &plan, Engines::only(cpu()), &mut Unwatched).unwrap();
    for other in [None, Some("sinks=0"), Some("sinks>=0")] {
        let [second, out] = [(); 2].map(|()| tempdir().unwrap());
        (plan.condition, plan.first) = (other.map(|text| text.parse().unwrap()), 0);
        let resumed = open_run(first.path(), &plan).err();
        plan.first = 100;
        run(second.path(), &plan, Engines::only(cpu()), &mut Unwatched).unwrap();
        let merged = merge(&[first.path().into(), second.path().into()], out.path()).err();
        for error in [resumed, merged].map(|error| error.unwrap().to_string()) {
            assert!(error.contains("`condition` 'cycles!=9 and sinks=0'"), "{error}");
        }
    }
}

#[test]
fn an_engine_that_counts_a_key_that_fails_is_caught() {
    let careless = faulty(|range, mut outcome| {
        let score = Score::from_fn(Measures::ALL, |_| 8);
        outcome.tally.add_key(range.first(), &score, sinkless().measures);
        Ok(outcome)
    });
    let job = sinkless().check().unwrap().on(Engines::only(careless));
    let error = job.run(&mut Unwatched).unwrap_err().to_string();
    assert!(error.contains("sinks 8, which fail"), "{error}");
}

#[test]
fn a_census_equals_brute_force_even_where_symmetries_change_the_measure() {
    let orders = [1, 2, 3].map(|order| Order::new(order).unwrap());
    let every_key = |order: Order| {
        let key =
            move |number| Key::from_fn(order, |j| number >> (order.digits() - 1 - j) & 1 == 1);
        (0..1u64 << order.digits()).map(move |at| (at, Score::of(&key(at), Measures::ALL)))
    };
    let scores = orders.map(|order| every_key(order).collect::<Vec<_>>());
    let filters = ["acyclic=1", "ones>=9", "ones!=6 and ones<8 and sinks=1", "coverage=7"];
    let filters = || filters.iter().map(|text| text.parse::<Filter>().ok()).chain([None]);
    for (condition, keep) in filters().flat_map(|a| filters().map(move |b| (a.clone(), b))) {
        let mut plan = CensusPlan::new(&orders, Measures::ALL.iter());
        (plan.condition, plan.keep) = (condition, keep);
        for (point, scores) in census(&plan).points().iter().zip(&scores) {
            let mut passing = scores.clone();
            passing.retain(|(_, score)| plan.condition.iter().all(|it| it.keeps(score)));
            let mut tally = Tally::default();
            passing.iter().for_each(|(at, score)| tally.add_key(*at, score, Measures::ALL));
            passing.retain(|(_, score)| plan.keep.as_ref().is_some_and(|it| it.keeps(score)));
            assert!(*point.tally() == tally && point.rows().eq(passing), "{point}: {plan:?}");
        }
    }
}

#[test]
fn a_census_that_lists_a_little_too_many_keys_leaves_its_folder_free() {
    // C(32, 8) = 10,518,300 is too near the limit for a trial to tell.
    let (folder, mut plan) = (tempdir().unwrap(), CensusPlan::new(&[Order::new(4).unwrap()], []));
    plan.keep = "ones=8".parse().ok();
    let job = |plan: &CensusPlan| Census::new(plan)?.on(Engines::only(cpu()));
    drop(Run::open(folder.path(), "", job(&plan).unwrap()).unwrap());
    plan.keep = "ones=9".parse().ok();
    assert!(job(&plan).err().unwrap().to_string().contains("narrow it"));
    plan.orders = vec![Order::new(3).unwrap()];
    Run::open(folder.path(), "", job(&plan).unwrap()).unwrap().finish(&mut Unwatched).unwrap();
    assert_eq!(verify(folder.path()).unwrap().rows(), Some(220));
}

#[test]
fn the_errors_of_the_keys_that_pass_hold_against_the_census() {
    // From 45% of keys down to 1 in 73, and from a wide spread to keys that are nearly all alike.
    let cases = [
        ("acyclic=1", 0.05),
        ("sinks=0", 0.5),
        ("ones>=10", 0.1),
        ("ones<=2 and cycles=0", 0.05),
        ("sinks=3", 0.2),
    ];
    for (condition, se) in cases {
        let mut plan = until(3, condition, se);
        let mut exact = CensusPlan::new(&plan.orders, []);
        exact.condition = plan.condition.clone();
        let exact = census(&exact);
        let truth = exact.summary(&exact.points()[0], Measure::Coverage).unwrap().mean;
        let share = exact.passed(&exact.points()[0]).fraction;
        let (mut means, mut shares) = (0, 0);
        for seed in 0..200 {
            plan.seed = Some(seed);
            let study = sample(&plan).unwrap();
            let point = &study.points()[0];
            let (summary, (low, high)) =
                (study.summary(point, Measure::Coverage).unwrap(), study.passed(point).interval);
            assert!(summary.se.unwrap() <= se);
            means += u32::from((summary.mean - truth).abs() <= 2.0 * summary.se.unwrap());
            shares += u32::from((low..=high).contains(&share));
        }
        println!("{condition}: share {share}, held {means} and {shares} of 200");
        assert!(means >= 180 && shares >= 180, "{condition}: {means} and {shares}");
    }
}

#[test]
fn a_rule_gives_up_on_a_point_where_no_key_passes_and_says_so() {
    let mut plan = until(2, "sinks=0", 0.01);
    plan.probabilities.push(Probability::new(0.0).unwrap());
    let (study, warnings) = watched(&plan);
    assert_eq!(study.points()[1].keys(), 1 << 24);
    assert!(warnings[0].starts_with("none of 16,777,216 keys passed at order 2, p = 0,"));

    plan.keys = 1000;
    assert!(watched(&plan).1[0].starts_with("the keys ran out with too few keys that pass"));
}

#[test]
fn a_rule_warns_once_if_so_few_keys_pass_that_its_end_is_far_off() {
    // One key in 780,000.
    let mut plan = until(4, "ones<=3", 1e-4);
    plan.keys = 1 << 25;
    let (_, warnings) = watched(&plan);
    assert!(warnings.len() == 2 && warnings[0].contains("of 16,777,216 keys pass"), "{warnings:?}");
}

#[test]
fn a_condition_that_fixes_coverage_ends_a_rule_with_no_error() {
    let (study, warnings) = watched(&until(3, "coverage=8", 1e-9));
    let summary = study.summary(&study.points()[0], Measure::Coverage).unwrap();
    assert!(study.keys() < 100 && summary.se == Some(0.0) && warnings.is_empty());
}
