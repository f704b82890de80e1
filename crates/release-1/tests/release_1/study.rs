//! `starmaze-study`.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::{Value, from_value, json, to_value};
use starmaze_core::{
    Block, Dice, EngineError, Filter, IndexRange, InputError, Key, Measure, Measures, Order,
    Probability, Reference, Score, Tally,
};
use starmaze_cpu::CpuEngine;
use starmaze_study::{
    Bin, Budget, Census, Convergence, Engines, FORMAT_VERSION, Plan, Point, Run, Shard, Status,
    Stint, Study, StudyError, Summary, Tails, TailsPlan, TailsRun, Unwatched, Watcher, merge,
    recompute, verify,
};
use tempfile::tempdir;

use crate::{Outcome, cube, order, run_small_plan, small_plan};

#[derive(Default)]
struct Follower {
    progress: Vec<(u128, u128)>,
    notices: Vec<String>,
    stop: bool,
}

impl Watcher for Follower {
    fn progress(&mut self, done: u128, total: u128) {
        self.progress.push((done, total));
    }

    fn notice(&mut self, message: &str) {
        self.notices.push(message.into());
    }

    fn should_stop(&mut self) -> bool {
        self.stop
    }
}

fn run(folder: &Path, plan: &Plan) -> Result<Study, StudyError> {
    Run::open(folder, plan)?.finish(Engines::only(Reference), &mut Unwatched)
}

#[test]
fn the_default_plan() {
    let plan = Plan::default();
    assert_eq!((plan.orders, plan.probabilities), (vec![order(9)], vec![Probability::FAIR]));
    assert_eq!((plan.first, plan.keys, plan.max_rows), (0, 10_000_000, 1_000_000));
    assert_eq!((plan.seed, plan.base, plan.rows, plan.shard), (None, None, None, None));
    assert_eq!((plan.block, plan.measures, &*plan.command), (Block::ONE, Measures::PLAIN, ""));
}

#[test]
fn a_study_is_run_read_verified_and_extended() -> Outcome {
    let (folder, p) = (tempdir()?, Probability::new(0.25)?);
    let (folder, mut plan) = (folder.path(), Plan::default());
    (plan.orders, plan.probabilities) = (vec![order(3)], vec![Probability::FAIR, p]);
    (plan.first, plan.keys, plan.seed) = (5, 100, Some(7));
    (plan.base, plan.block) = (Some(cube()), Block::new(2)?);
    (plan.measures, plan.rows) = (Measures::PLAIN.with(Measure::Sinks), Some(Filter::EVERY_KEY));
    plan.command = "my program".into();

    let opened = Run::open(folder, &plan)?;
    assert_eq!((opened.is_finished(), opened.keys_done(), opened.keys_wanted()), (false, 0, 200));
    let mut follower = Follower::default();
    let finished = opened.finish(Engines::only(Reference), &mut follower)?;
    assert_eq!(follower.progress[0], (0, 200));
    let record = fs::read_to_string(folder.join("run.json"))?;
    assert!(record.contains("my program"));
    assert_eq!(serde_json::from_str::<Value>(&record)?["format_version"], FORMAT_VERSION);

    let study = Study::open(folder)?;
    assert!(study.points().iter().map(Point::tally).eq(finished.points().iter().map(Point::tally)));
    assert_eq!((study.keys(), study.rows()), (200, Some(200)));
    assert_eq!((study.seed(), study.shard(), study.measures()), (Some(7), None, plan.measures));
    let point = &study.points()[0];
    assert_eq!((point.order(), point.p(), point.tally().keys()), (order(3), p, 100));
    assert!(point.ranges().eq([IndexRange::new(5, 100)?]));
    let dice = Dice::new(order(3), p, 7).with_base(cube())?.with_block(plan.block);
    assert_eq!(study.dice(point), Some(dice));
    recompute(folder, &verify(folder)?, Engines::only(Reference), &mut Unwatched)?;

    assert!(Run::open(folder, &plan)?.is_finished());
    plan.keys = 150;
    assert_eq!(Run::open(folder, &plan)?.keys_done(), 200);
    assert_eq!(run(folder, &plan)?.keys(), 300);
    Ok(())
}

#[test]
fn statistics_of_a_sample() {
    let study = run_small_plan(Engines::only(Reference));
    let point = &study.points()[0];
    let Summary { keys, mean, se, .. } = study.summary(point, Measure::Cycles).unwrap();
    assert_eq!((keys, study.exact_mean(point, Measure::Cycles)), (200, Some(3.0)));
    let z = study.z_score(point, Measure::Cycles).unwrap();
    assert!((z - (mean - 3.0) / se.unwrap()).abs() < 0.1, "{z}");
    assert_eq!(study.summary(point, Measure::Uso), None);
    let Bin { fraction, interval: (low, high), .. } = study.bins(point, Measure::Coverage)[0];
    assert!(0.0 < low && low < fraction && fraction < high);
}

#[test]
fn an_audited_engine_leaves_its_record() -> Outcome {
    let engines = Engines::audited(CpuEngine::new(None, Some(1))?, Reference).with_fallback();
    let study = run_small_plan(engines);
    assert_eq!(study.stints().iter().map(|stint| stint.keys).sum::<u64>(), 200);
    let stint = &study.stints()[0];
    assert_eq!((&*stint.backend, &stint.driver, stint.software), ("cpu", &None, false));
    assert!(stint.device.contains("1 thread") && stint.faults.is_empty());
    assert!((1..=200).contains(&stint.audited_keys));
    assert!(stint.program_version.contains('.') && stint.started.ends_with('Z'));
    assert!(stint.setup_seconds.is_finite() && stint.seconds.is_finite());
    assert_eq!(from_value::<Stint>(to_value(stint)?)?, *stint);
    Ok(())
}

#[test]
fn shards_merge_into_the_whole() -> Outcome {
    let (scratch, mut plan) = (tempdir()?, small_plan());
    let parts = ["a", "b"].map(|name| scratch.path().join(name));
    for (index, part) in (0..).zip(&parts) {
        plan.shard = Some(Shard { index, count: 2 });
        assert_eq!(run(part, &plan)?.shard(), plan.shard);
    }
    let whole = merge(&parts, &scratch.path().join("sum"), "my program")?;
    assert_eq!(whole.points(), run_small_plan(Engines::only(Reference)).points());

    let shard = Shard { index: 1, count: 2 };
    assert_eq!(shard.to_string(), "1/2");
    assert_eq!(to_value(shard)?, json!({"index": 1, "count": 2}));
    assert_eq!(from_value::<Shard>(json!({"index": 1, "count": 2}))?, shard);
    Ok(())
}

#[test]
fn a_census_is_exact() -> Outcome {
    let (folder, engines) = (tempdir()?, Engines::only(Reference));
    let census = Census::new(&[order(3)], Measures::PLAIN)?;
    let study = census.run(folder.path(), "my program", engines, &mut Unwatched)?;
    assert_eq!((study.keys(), study.seed()), (4096, None));
    let point = &study.points()[0];
    let bins = study.bins(point, Measure::Coverage);
    let counts: Vec<_> = bins.iter().map(|bin| (bin.value, bin.count)).collect();
    assert_eq!(counts, [(2, 8), (4, 424), (5, 256), (6, 2592), (8, 816)]);
    let (mean, sd, se, quantiles) = (0.75, Some(0.65625_f64.sqrt()), Some(0.0), [0, 0, 1, 1, 2]);
    let cycles = Summary { keys: 4096, mean, sd, se, min: 0, max: 4, quantiles };
    assert_eq!(study.summary(point, Measure::Cycles), Some(cycles));
    Ok(())
}

#[test]
fn tails_find_the_exact_share() -> Outcome {
    let (folder, mut plan) = (tempdir()?, TailsPlan::new(order(3), Budget::Steps(1_000_000)));
    assert_eq!((plan.order, plan.budget), (order(3), Budget::Steps(1_000_000)));
    assert_eq!((plan.p, plan.measure), (Probability::FAIR, Measure::Coverage));
    (plan.min, plan.max, plan.seed, plan.threads) = (Some(2), Some(8), Some(1), Some(1));
    plan.command = "my program".into();
    let opened = TailsRun::open(folder.path(), &plan)?;
    assert_eq!((opened.is_finished(), opened.steps_done()), (false, 0));
    let steps = opened.finish(&mut Unwatched)?.steps();

    let tails = Tails::open(folder.path())?;
    assert_eq!(tails.dice(), Dice::new(order(3), Probability::FAIR, 1));
    assert_eq!((tails.measure(), tails.range(), tails.steps()), (Measure::Coverage, 2..=8, steps));
    assert!(steps >= 1_000_000 && tails.learning_steps() < steps && tails.seconds().is_finite());
    let status = tails.status(2);
    let Status::Estimated { log10_probability, se, .. } = status else { panic!("{status:?}") };
    assert!((log10_probability - (8.0_f64 / 4096.0).log10()).abs() < 0.05);
    assert_eq!((status.log10_probability(), status.se()), (Some(log10_probability), se));
    assert_eq!(tails.status(3), Status::Impossible);
    let names = [status, Status::NotReached, Status::Impossible].map(Status::name);
    assert_eq!(names, ["estimated", "not_reached", "impossible"]);
    assert_eq!(Score::of(tails.witness(2).unwrap(), Measures::PLAIN)[Measure::Coverage], 2);

    let checks = tails.convergence();
    assert!(checks.converged && checks.doubts.is_empty() && checks.round_trips > 32);
    assert!(checks.r_hat.unwrap() < 1.1 && checks.largest_se.unwrap() < 0.05);
    assert_eq!(from_value::<Convergence>(to_value(checks)?)?, *checks);

    plan.budget = Budget::Time(Duration::ZERO);
    assert!(matches!(TailsRun::open(folder.path(), &plan), Err(StudyError::Refused(_))));
    Ok(())
}

#[test]
fn bad_plans_are_refused() -> Outcome {
    let folder = tempdir()?;
    let refusal = |change: fn(&mut Plan)| {
        let mut plan = small_plan();
        change(&mut plan);
        run(folder.path(), &plan).unwrap_err()
    };
    assert!(matches!(refusal(|plan| plan.keys = 0), StudyError::Input(InputError::EmptyRange)));
    let points = refusal(|plan| plan.orders = vec![order(3); Plan::MAX_POINTS + 1]);
    assert!(matches!(points, StudyError::Refused(_)));
    let shards = refusal(|plan| plan.shard = Some(Shard { index: 0, count: Shard::MAX_COUNT + 1 }));
    assert!(matches!(shards, StudyError::Refused(_)));
    let census = Census::new(&[order(Census::MAX_ORDER + 1)], Measures::PLAIN);
    assert!(matches!(census, Err(StudyError::Refused(_))));
    assert!(matches!(Study::open(folder.path()), Err(StudyError::Refused(_))));
    Ok(())
}

/// A user's own engine, which takes no work.
struct Declining;

impl starmaze_core::Engine for Declining {
    fn info(&self) -> starmaze_core::EngineInfo {
        starmaze_core::Engine::info(&Reference)
    }

    fn check(&self, _: Order, _: Measures) -> Result<(), EngineError> {
        Err(EngineError::Measure(Measure::Cycles))
    }

    fn sample(
        &mut self,
        _: &starmaze_core::Query,
        _: starmaze_core::IndexRange,
    ) -> Result<starmaze_core::Outcome, EngineError> {
        Err(EngineError::Measure(Measure::Cycles))
    }

    fn evaluate(
        &mut self,
        _: &starmaze_core::KeyBatch,
        _: Measures,
    ) -> Result<Vec<starmaze_core::Score>, EngineError> {
        Err(EngineError::Measure(Measure::Cycles))
    }
}

#[test]
fn runs_stop_for_a_stated_cause() -> Outcome {
    let scratch = tempdir()?;
    let folder = |name| scratch.path().join(name);

    let (mut plan, mut follower) = (small_plan(), Follower { stop: true, ..Follower::default() });
    plan.keys = 1 << 40;
    let stopped = Run::open(&folder("a"), &plan)?.finish(Engines::only(Reference), &mut follower);
    assert!(matches!(stopped, Err(StudyError::Interrupted)));

    (plan.rows, plan.max_rows) = (Some("coverage>0".parse()?), 10);
    assert!(matches!(run(&folder("b"), &plan), Err(StudyError::RowLimit(10))));

    let plan = small_plan();
    let declined = Run::open(&folder("c"), &plan)?.finish(Engines::only(Declining), &mut Unwatched);
    assert!(matches!(declined, Err(StudyError::Engine(EngineError::Measure(_)))));

    run(&folder("d"), &plan)?;
    let table = folder("d").join("coverage.csv");
    fs::write(&table, "")?;
    assert!(matches!(verify(&folder("d")), Err(StudyError::Damaged { path, .. }) if path == table));
    assert!(matches!(run(&table.join("within"), &plan), Err(StudyError::Refused(_))));
    Ok(())
}

mod types {
    use std::error::Error;
    use std::fmt::Debug;
    use std::fmt::Display;
    use std::io;
    use std::ops::RangeInclusive;

    use serde::Serialize;
    use serde::de::DeserializeOwned;

    use super::*;
    use crate::Plain;

    const _: u32 = Census::MAX_ORDER;
    const _: fn(&[Order], Measures) -> Result<Census, StudyError> = Census::new;
    const _: fn(Census, &Path, &str, Engines, &mut dyn Watcher) -> Result<Study, StudyError> =
        Census::run;
    implements!(Census: Plain + Clone + Debug);

    const _: fn(Reference) -> Engines = Engines::only;
    const _: fn(CpuEngine, Reference) -> Engines = Engines::audited;
    const _: fn(Engines) -> Engines = Engines::with_fallback;
    implements!(Engines: Send + Unpin);

    const _: fn(InputError) -> StudyError = StudyError::Input;
    const _: fn(String) -> StudyError = StudyError::Refused;
    const _: fn(PathBuf, String) -> StudyError =
        |path, problem| StudyError::Damaged { path, problem };
    const _: fn(&'static str, PathBuf, io::Error) -> StudyError =
        |action, path, cause| StudyError::Io { action, path, cause };
    const _: fn(EngineError) -> StudyError = StudyError::Engine;
    const _: StudyError = StudyError::Interrupted;
    const _: fn(u64) -> StudyError = StudyError::RowLimit;
    implements!(StudyError: Send + Sync + Unpin + Error + From<InputError> + From<EngineError>);

    const _: u32 = FORMAT_VERSION;

    const _: fn(&[PathBuf], &Path, &str) -> Result<Study, StudyError> = merge;

    const _: fn(Plan) -> Vec<Order> = |it| it.orders;
    const _: fn(Plan) -> Vec<Probability> = |it| it.probabilities;
    const _: fn(Plan) -> u64 = |it| it.first;
    const _: fn(Plan) -> u64 = |it| it.keys;
    const _: fn(Plan) -> Option<u64> = |it| it.seed;
    const _: fn(Plan) -> Option<Key> = |it| it.base;
    const _: fn(Plan) -> Block = |it| it.block;
    const _: fn(Plan) -> Measures = |it| it.measures;
    const _: fn(Plan) -> Option<Filter> = |it| it.rows;
    const _: fn(Plan) -> u64 = |it| it.max_rows;
    const _: fn(Plan) -> Option<Shard> = |it| it.shard;
    const _: fn(Plan) -> String = |it| it.command;
    const _: usize = Plan::MAX_POINTS;
    implements!(Plan: Plain + Clone + Debug + Default);

    const _: fn(Shard) -> u32 = |it| it.index;
    const _: fn(Shard) -> u32 = |it| it.count;
    const _: u32 = Shard::MAX_COUNT;
    implements!(Shard: Plain + Copy + Debug + Eq + Serialize + DeserializeOwned + Display);

    const _: fn(&Point) -> Order = Point::order;
    const _: fn(&Point) -> Probability = Point::p;
    const _: fn(&Point) -> &Tally = Point::tally;
    const _: fn(&Point) -> Option<IndexRange> = |point| Point::ranges(point).next();
    implements!(Point: Plain + Clone + Debug + PartialEq + Display);

    const _: fn(Stint) -> String = |it| it.program_version;
    const _: fn(Stint) -> String = |it| it.started;
    const _: fn(Stint) -> String = |it| it.backend;
    const _: fn(Stint) -> String = |it| it.device;
    const _: fn(Stint) -> Option<String> = |it| it.driver;
    const _: fn(Stint) -> bool = |it| it.software;
    const _: fn(Stint) -> u64 = |it| it.keys;
    const _: fn(Stint) -> u64 = |it| it.audited_keys;
    const _: fn(Stint) -> f64 = |it| it.setup_seconds;
    const _: fn(Stint) -> f64 = |it| it.seconds;
    const _: fn(Stint) -> Vec<String> = |it| it.faults;
    implements!(Stint: Plain + Clone + Debug + PartialEq + Serialize + DeserializeOwned);

    const _: fn(&Path, &Plan) -> Result<Run, StudyError> = Run::open;
    const _: fn(&Run) -> bool = Run::is_finished;
    const _: fn(&Run) -> u128 = Run::keys_done;
    const _: fn(&Run) -> u128 = Run::keys_wanted;
    const _: fn(Run, Engines, &mut dyn Watcher) -> Result<Study, StudyError> = Run::finish;
    implements!(Run: Plain);

    const _: fn(Summary) -> u64 = |it| it.keys;
    const _: fn(Summary) -> f64 = |it| it.mean;
    const _: fn(Summary) -> Option<f64> = |it| it.sd;
    const _: fn(Summary) -> Option<f64> = |it| it.se;
    const _: fn(Summary) -> u32 = |it| it.min;
    const _: fn(Summary) -> u32 = |it| it.max;
    const _: fn(Summary) -> [u32; 5] = |it| it.quantiles;
    implements!(Summary: Plain + Copy + Debug + PartialEq);

    const _: fn(Bin) -> u32 = |it| it.value;
    const _: fn(Bin) -> u64 = |it| it.count;
    const _: fn(Bin) -> f64 = |it| it.fraction;
    const _: fn(Bin) -> (f64, f64) = |it| it.interval;
    implements!(Bin: Plain + Copy + Debug + PartialEq);

    const _: fn(&Path) -> Result<Study, StudyError> = Study::open;
    const _: fn(&Study) -> &[Point] = Study::points;
    const _: fn(&Study) -> Measures = Study::measures;
    const _: fn(&Study) -> Option<u64> = Study::seed;
    const _: fn(&Study) -> Option<Shard> = Study::shard;
    const _: fn(&Study, &Point) -> Option<Dice> = Study::dice;
    const _: fn(&Study) -> u128 = Study::keys;
    const _: fn(&Study) -> Option<u64> = Study::rows;
    const _: fn(&Study) -> &[Stint] = Study::stints;
    const _: fn(&Study, &Point, Measure) -> Option<Summary> = Study::summary;
    const _: fn(&Study, &Point, Measure) -> Option<f64> = Study::exact_mean;
    const _: fn(&Study, &Point, Measure) -> Option<f64> = Study::z_score;
    const _: fn(&Study, &Point, Measure) -> Vec<Bin> = Study::bins;
    implements!(Study: Plain + Clone + Debug);

    const _: fn(u64) -> Budget = Budget::Steps;
    const _: fn(Duration) -> Budget = Budget::Time;
    implements!(Budget: Plain + Copy + Debug + Eq);

    const _: fn(Convergence) -> bool = |it| it.converged;
    const _: fn(Convergence) -> u64 = |it| it.round_trips;
    const _: fn(Convergence) -> Option<f64> = |it| it.r_hat;
    const _: fn(Convergence) -> Option<f64> = |it| it.largest_se;
    const _: fn(Convergence) -> Vec<String> = |it| it.doubts;
    implements!(Convergence: Plain + Clone + Debug + PartialEq + Serialize + DeserializeOwned);

    const _: fn(Status) -> Option<(f64, Option<f64>)> = |status| match status {
        Status::Estimated { log10_probability, se, .. } => Some((log10_probability, se)),
        _ => None,
    };
    const _: Status = Status::NotReached;
    const _: Status = Status::Impossible;
    const _: fn(Status) -> &'static str = Status::name;
    const _: fn(Status) -> Option<f64> = Status::log10_probability;
    const _: fn(Status) -> Option<f64> = Status::se;
    implements!(Status: Plain + Copy + Debug + PartialEq);

    const _: fn(&Path) -> Result<Tails, StudyError> = Tails::open;
    const _: fn(&Tails) -> Dice = Tails::dice;
    const _: fn(&Tails) -> Measure = Tails::measure;
    const _: fn(&Tails) -> RangeInclusive<u32> = Tails::range;
    const _: fn(&Tails, u32) -> Status = Tails::status;
    const _: fn(&Tails, u32) -> Option<&Key> = Tails::witness;
    const _: fn(&Tails) -> &Convergence = Tails::convergence;
    const _: fn(&Tails) -> u64 = Tails::steps;
    const _: fn(&Tails) -> u64 = Tails::learning_steps;
    const _: fn(&Tails) -> f64 = Tails::seconds;
    implements!(Tails: Plain + Clone + Debug);

    const _: fn(TailsPlan) -> Order = |it| it.order;
    const _: fn(TailsPlan) -> Budget = |it| it.budget;
    const _: fn(TailsPlan) -> Probability = |it| it.p;
    const _: fn(TailsPlan) -> Measure = |it| it.measure;
    const _: fn(TailsPlan) -> Option<u32> = |it| it.min;
    const _: fn(TailsPlan) -> Option<u32> = |it| it.max;
    const _: fn(TailsPlan) -> Option<u64> = |it| it.seed;
    const _: fn(TailsPlan) -> Option<usize> = |it| it.threads;
    const _: fn(TailsPlan) -> String = |it| it.command;
    const _: fn(Order, Budget) -> TailsPlan = TailsPlan::new;
    implements!(TailsPlan: Plain + Clone + Debug);

    const _: fn(&Path, &TailsPlan) -> Result<TailsRun, StudyError> = TailsRun::open;
    const _: fn(&TailsRun) -> bool = TailsRun::is_finished;
    const _: fn(&TailsRun) -> u64 = TailsRun::steps_done;
    const _: fn(TailsRun, &mut dyn Watcher) -> Result<Tails, StudyError> = TailsRun::finish;
    implements!(TailsRun: Send + Sync + Unpin);

    const _: fn(&Path, &Study, Engines, &mut dyn Watcher) -> Result<(), StudyError> = recompute;

    const _: fn(&Path) -> Result<Study, StudyError> = verify;

    implements!(Unwatched: Plain + Copy + Debug + Default + Watcher);

    struct Idle;
    impl Watcher for Idle {}
    const _: fn(&mut Idle, u128, u128) = Watcher::progress;
    const _: fn(&mut Idle, &str) = Watcher::notice;
    const _: fn(&mut Idle) -> bool = Watcher::should_stop;
}
