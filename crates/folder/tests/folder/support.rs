//! A small study, engines that misbehave, and watchers that interfere.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use starmaze_core::job::{Error, Job, Unwatched, Watcher};
use starmaze_core::*;
use starmaze_cpu::CpuEngine;
use starmaze_folder::Run;
use starmaze_sampler::{Census, CensusPlan, Engines, Plan, Sampling, Study};
use starmaze_tails::{Budget, Tails, TailsPlan, Walking};

pub(crate) fn cpu() -> CpuEngine {
    CpuEngine::new(None, Some(2)).unwrap()
}

/// Two points with rows. Each takes at least two steps, since a first step is 12,483 keys.
pub(crate) fn plan() -> Plan {
    let mut plan = Plan::default();
    plan.orders = vec![Order::new(5).unwrap()];
    plan.probabilities = [0.5, 0.7].map(|p| Probability::new(p).unwrap()).into();
    (plan.keys, plan.seed) = (30_000, Some(11));
    plan.measures = Measures::PLAIN.with(Measure::Sinks);
    plan.rows = Some(Filter::EVERY_KEY);
    plan
}

pub(crate) fn sample(plan: &Plan) -> Result<Study, Error> {
    plan.check()?.on(Engines::only(cpu())).run(&mut Unwatched)
}

pub(crate) fn open_run(folder: &Path, plan: &Plan) -> Result<Run<Sampling>, Error> {
    Run::open(folder, "", plan.check()?.on(Engines::only(cpu())))
}

pub(crate) fn run(
    folder: &Path,
    plan: &Plan,
    engines: Engines,
    watcher: &mut dyn Watcher,
) -> Result<Study, Error> {
    Run::open(folder, "", plan.check()?.on(engines))?.finish(watcher)
}

pub(crate) fn run_census(folder: &Path, orders: &[Order], measures: Measures) -> Study {
    let job = Census::new(&CensusPlan::new(orders, measures.iter()))
        .unwrap()
        .on(Engines::only(cpu()).with_fallback());
    Run::open(folder, "", job.unwrap()).unwrap().finish(&mut Unwatched).unwrap()
}

pub(crate) fn read_study(folder: &Path) -> Result<Study, Error> {
    starmaze_folder::read(folder).map(|held| held.work)
}

pub(crate) fn verify(folder: &Path) -> Result<Study, Error> {
    starmaze_folder::verify(folder).map(|held| held.work)
}

pub(crate) fn recompute(folder: &Path) -> Result<(), Error> {
    let held = starmaze_folder::verify(folder)?;
    let job = Sampling::again(&held.work, Engines::only(Reference));
    starmaze_folder::recompute(folder, &held, job, &mut Unwatched)
}

pub(crate) fn merge(parts: &[PathBuf], out: &Path) -> Result<Study, Error> {
    starmaze_folder::merge(parts, out, "", &mut Unwatched)
}

pub(crate) fn open_walk(folder: &Path, plan: &TailsPlan) -> Result<Run<Walking>, Error> {
    Run::open(folder, "", Walking::new(plan.clone())?)
}

pub(crate) fn verify_walk(folder: &Path) -> Result<Tails, Error> {
    starmaze_folder::verify(folder).map(|held| held.work)
}

pub(crate) fn recompute_walk(folder: &Path) -> Result<(), Error> {
    let held = starmaze_folder::verify(folder)?;
    starmaze_folder::recompute(folder, &held, Walking::again(&held.work, Some(1))?, &mut Unwatched)
}

pub(crate) fn walk_in_memory(plan: &TailsPlan) -> Result<Tails, Error> {
    Walking::new(plan.clone())?.run(&mut Unwatched)
}

pub(crate) fn walk_plan(order: u32, measure: Measure, steps: u64) -> TailsPlan {
    let mut plan = TailsPlan::new(Order::new(order).unwrap(), Budget::Steps(steps));
    (plan.measure, plan.seed) = (measure, Some(1));
    plan
}

pub(crate) fn walk(folder: &Path, plan: &TailsPlan) -> Result<Tails, Error> {
    open_walk(folder, plan)?.finish(&mut Unwatched)
}

/// The CSV files in a folder, by name.
pub(crate) fn tables(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|extension| extension == "csv"));
    paths
        .map(|path| (path.file_name().unwrap().to_str().unwrap().into(), fs::read(&path).unwrap()))
        .collect()
}

/// Every file in and below a folder.
pub(crate) fn snapshot(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let contents = |path: PathBuf| {
        if path.is_dir() {
            snapshot(&path)
        } else {
            [(path.clone(), fs::read(path).unwrap())].into()
        }
    };
    paths.flat_map(contents).collect()
}

/// Gives every file CR LF line ends, as a clone with git's `core.autocrlf` does.
pub(crate) fn convert_line_ends(folder: &Path) {
    for (path, bytes) in snapshot(folder) {
        fs::write(path, String::from_utf8(bytes).unwrap().replace('\n', "\r\n")).unwrap();
    }
}

/// Finishes the study on a sound engine, and checks that its files are those of an unbroken run.
#[track_caller]
pub(crate) fn assert_ends_like_an_unbroken_run(folder: &Path, plan: &Plan) {
    let unbroken = tempfile::tempdir().unwrap();
    for folder in [folder, unbroken.path()] {
        run(folder, plan, Engines::only(cpu()), &mut Unwatched).unwrap();
    }
    assert!(tables(folder).len() >= 5 && tables(folder) == tables(unbroken.path()));
    assert!(!folder.join("checkpoint").exists());
    verify(folder).unwrap();
}

#[track_caller]
pub(crate) fn assert_unfinished(folder: &Path) {
    assert!(tables(folder).is_empty());
    assert!(read_study(folder).unwrap_err().to_string().contains("unfinished"));
}

/// Stops the run after some steps, and remembers what it was told.
#[derive(Default)]
pub(crate) struct Witnessing {
    pub(crate) steps_allowed: Option<usize>,
    pub(crate) progress: Vec<u128>,
    pub(crate) warnings: Vec<String>,
}

impl Watcher for Witnessing {
    fn progress(&mut self, done: u128, _: u128) {
        self.progress.push(done);
    }

    fn warn(&mut self, message: &str) {
        self.warnings.push(message.into());
    }

    fn should_stop(&mut self) -> bool {
        self.steps_allowed.is_some_and(|steps| self.progress.len() > steps)
    }
}

/// Runs some more steps, then stops with a checkpoint. Returns the keys done by then.
pub(crate) fn run_steps(folder: &Path, plan: &Plan, steps: usize) -> u128 {
    let mut watcher = Witnessing { steps_allowed: Some(steps), ..Witnessing::default() };
    let result = run(folder, plan, Engines::only(cpu()), &mut watcher);
    assert!(matches!(result, Err(Error::Interrupted)), "{:?}", result.err());
    assert_unfinished(folder);
    *watcher.progress.last().unwrap()
}

type Answer = Result<Outcome, EngineError>;

/// The CPU engine, with each answer passed through `meddle` along with the range that it is for.
pub(crate) struct Faulty<F> {
    sound: CpuEngine,
    meddle: F,
}

pub(crate) fn faulty<F: FnMut(IndexRange, Outcome) -> Answer + Send>(meddle: F) -> Faulty<F> {
    Faulty { sound: cpu(), meddle }
}

impl<F: FnMut(IndexRange, Outcome) -> Answer + Send> Engine for Faulty<F> {
    fn info(&self) -> EngineInfo {
        EngineInfo { backend: "gpu", device: "faulty".into(), driver: None, software: false }
    }

    fn check(&self, order: Order, measures: Measures) -> Result<(), EngineError> {
        self.sound.check(order, measures)
    }

    fn sample(&mut self, query: &Query, range: IndexRange) -> Answer {
        (self.meddle)(range, self.sound.sample(query, range)?)
    }

    fn evaluate(&mut self, keys: &KeyBatch, measures: Measures) -> Result<Vec<Score>, EngineError> {
        let scores = self.sound.evaluate(keys, measures)?;
        let rows = (0..).zip(scores).map(|(index, score)| Row { index, score }).collect();
        let range = IndexRange::starting_at(0).take(keys.len() as u64);
        let meddled = (self.meddle)(range, Outcome { rows, ..Outcome::default() })?;
        Ok(meddled.rows.into_iter().map(|row| row.score).collect())
    }
}
