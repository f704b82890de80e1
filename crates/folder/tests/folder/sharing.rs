//! Several engines on one study. Each test orders its events with signals, not with times.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Barrier, OnceLock};
use std::time::Duration;

use starmaze_core::job::{Error, Watcher};
use starmaze_core::*;
use starmaze_cpu::CpuEngine;
use starmaze_sampler::{Engines, Plan, Study};

use crate::support::*;

type Signal = Arc<OnceLock<()>>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Call {
    Prepare,
    Begin(Probability),
    Sample(Probability),
}

/// The CPU engine under another name, with a hook that runs before each call.
struct Hooked<F> {
    name: &'static str,
    hook: F,
    sound: CpuEngine,
    is_prepared: bool,
}

fn hooked<F>(name: &'static str, hook: F) -> Hooked<F>
where
    F: FnMut(Call) -> Result<(), EngineError> + Send,
{
    Hooked { name, hook, sound: cpu(), is_prepared: false }
}

/// Runs `hook` before the engine's first batch.
fn at_first_batch(
    name: &'static str,
    hook: impl FnOnce() -> Result<(), EngineError> + Send + 'static,
) -> Box<dyn Engine> {
    let mut hook = Some(hook);
    Box::new(hooked(name, move |call| {
        hook.take_if(|_| matches!(call, Call::Sample(_))).map_or(Ok(()), |hook| hook())
    }))
}

impl<F: FnMut(Call) -> Result<(), EngineError> + Send> Engine for Hooked<F> {
    fn info(&self) -> EngineInfo {
        EngineInfo { backend: "gpu", device: self.name.into(), driver: None, software: false }
    }

    /// As if it were a GPU that ends at order 5.
    fn check(&self, order: Order, _: Measures) -> Result<(), EngineError> {
        let refusal = EngineError::Order { backend: "gpu", min: 1, max: 5, order };
        (order.get() <= 5).then_some(()).ok_or(refusal)
    }

    /// And as if it had no generator for blocks.
    fn check_family(&self, family: &Family) -> Result<(), EngineError> {
        let refusal = EngineError::Family { backend: "gpu", family: family.to_string() };
        (family.block() == Some(Block::ONE)).then_some(()).ok_or(refusal)
    }

    fn is_prepared(&self, _: &Query) -> bool {
        self.is_prepared
    }

    fn prepare(&mut self, _: &Query) -> Result<(), EngineError> {
        (self.hook)(Call::Prepare).map(|()| self.is_prepared = true)
    }

    fn begin(&mut self, query: &Query, range: IndexRange) -> Result<IndexRange, EngineError> {
        (self.hook)(Call::Begin(query.dice().p())).map(|()| range)
    }

    fn sample(&mut self, query: &Query, range: IndexRange) -> Result<Outcome, EngineError> {
        (self.hook)(Call::Sample(query.dice().p()))?;
        self.sound.sample(query, range)
    }

    fn evaluate(&mut self, keys: &KeyBatch, measures: Measures) -> Result<Vec<Score>, EngineError> {
        self.sound.evaluate(keys, measures)
    }
}

fn raise(signal: &Signal) {
    signal.get_or_init(|| ());
}

fn hang(signal: &Signal) -> Result<(), EngineError> {
    raise(signal);
    loop {
        std::thread::park();
    }
}

/// An engine that does no work until the signal.
fn after(name: &'static str, signal: &Signal) -> impl Engine + use<> {
    let signal = signal.clone();
    hooked(name, move |call| {
        if call != Call::Prepare {
            signal.wait();
        }
        Ok(())
    })
}

/// Runs the plan, checks its files, and returns the study with the warnings.
#[track_caller]
fn finish(plan: &Plan, engines: Engines) -> (Study, Vec<String>) {
    let (folder, mut watcher) = (tempfile::tempdir().unwrap(), Witnessing::default());
    let study = run(folder.path(), plan, engines, &mut watcher).unwrap();
    assert_ends_like_an_unbroken_run(folder.path(), plan);
    assert_eq!(
        study.engine_runs().iter().map(|run| u128::from(run.keys)).sum::<u128>(),
        study.keys()
    );
    (study, watcher.warnings)
}

fn workers(study: &Study) -> Vec<&str> {
    study.engine_runs().iter().filter(|run| run.keys > 0).map(|run| &*run.device).collect()
}

#[test]
fn like_cards_work_at_the_same_time_and_each_is_credited_and_audited() {
    for rows in [Filter::EVERY_KEY, "coverage>=24".parse().unwrap()] {
        let (mut plan, all_at_work) = (plan(), Arc::new(Barrier::new(3)));
        plan.rows = Some(rows);
        let card = |_| {
            let all_at_work = all_at_work.clone();
            at_first_batch("twin", move || {
                all_at_work.wait();
                Ok(())
            })
        };
        let (study, warnings) =
            finish(&plan, Engines::all_audited((0..3).map(card).collect(), cpu()));
        assert_eq!((workers(&study), warnings), (vec!["twin"; 3], Vec::new()));
        assert!(study.engine_runs().iter().all(|run| run.audited_keys >= 64));
    }
}

#[test]
fn a_card_that_fails_panics_or_hangs_is_left_behind_and_the_other_finishes() {
    type Trouble = fn(&Signal) -> Result<(), EngineError>;
    let troubles: [(Trouble, &str); 3] = [
        (|_| Err(EngineError::WrongAnswer("known keys".into())), "known keys"),
        (|_| panic!("as a test"), "its thread panicked"),
        (hang, "it has not answered"),
    ];
    for (trouble, report) in troubles {
        let began = Signal::default();
        let sound = Box::new(after("sound", &began));
        let bad = at_first_batch("bad", move || {
            raise(&began);
            trouble(&began)
        });
        let engines = Engines::all_audited(vec![bad, sound], cpu());
        let (study, warnings) = finish(&plan(), engines.with_patience(Duration::from_secs(1)));
        assert_eq!(workers(&study), ["sound"]);
        assert!(study.engine_runs()[0].faults[0].contains(report), "{:?}", study.engine_runs());
        let tells = |notice: &String| {
            notice.starts_with("gpu: bad") && notice.ends_with("going on with gpu: sound")
        };
        assert!(warnings.iter().any(tells), "{warnings:?}");
    }
}

#[test]
fn a_lone_card_that_hangs_ends_the_run_with_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let card = at_first_batch("bad", || hang(&Signal::default()));
    let engines = Engines::all_audited(vec![card], cpu()).with_patience(Duration::from_millis(10));
    let error = run(folder.path(), &plan(), engines, &mut Witnessing::default()).unwrap_err();
    assert!(error.to_string().contains("it has not answered"), "{error}");
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
}

#[test]
fn nobody_waits_for_a_compiler_or_a_search() {
    let compiler = |began: Signal| Box::new(hooked("compiling", move |_| hang(&began)));
    let began = [(); 3].map(|()| Signal::default());
    let [asked, found, searching] = began.clone();
    let line_ups = [
        Engines::all_audited(vec![compiler(asked), Box::new(after("ready", &began[0]))], cpu()),
        Engines::only(after("ready", &began[1])).joined_by(move || vec![compiler(found)]),
        Engines::only(after("ready", &began[2])).joined_by(move || {
            hang(&searching).unwrap();
            Vec::new()
        }),
    ];
    for engines in line_ups {
        let (study, warnings) = finish(&plan(), engines);
        assert_eq!((workers(&study), warnings), (vec!["ready"], Vec::new()));
    }
}

#[test]
fn a_long_wait_for_a_compiler_is_explained_and_can_be_stopped() {
    struct StopsWhenTold(Option<String>);
    impl Watcher for StopsWhenTold {
        fn warn(&mut self, message: &str) {
            self.0 = Some(message.into());
        }

        fn should_stop(&mut self) -> bool {
            self.0.is_some()
        }
    }
    let (folder, mut watcher) = (tempfile::tempdir().unwrap(), StopsWhenTold(None));
    let engines = Engines::audited(hooked("slow", |_| hang(&Signal::default())), cpu());
    let engines = engines.with_patience(Duration::from_millis(10));
    let result = run(folder.path(), &plan(), engines, &mut watcher);
    assert!(matches!(result, Err(Error::Interrupted)));
    assert_eq!(watcher.0.unwrap(), "gpu: slow: its driver is still compiling shaders");
}

#[test]
fn a_card_that_is_found_joins_the_work_under_audit() {
    // A step has at most six batches, so by the seventh one step is whole.
    let (has_answered, mut batches) = (Signal::default(), 0);
    let host = after("host", &has_answered);
    let found_card = hooked("found_card", move |call| {
        batches += u32::from(matches!(call, Call::Sample(_)));
        if batches == 7 {
            raise(&has_answered);
        }
        Ok(())
    });
    let mut plan = plan();
    plan.probabilities.extend([0.8, 0.9].map(|p| Probability::new(p).unwrap()));
    let (study, _) = finish(&plan, Engines::only(host).joined_by(|| vec![Box::new(found_card)]));
    assert_eq!(workers(&study), ["host", "found_card"]);
    assert!(study.engine_runs()[0].audited_keys == 0 && study.engine_runs()[1].audited_keys > 0);
}

/// The driver's patience would outlast any test.
#[test]
fn the_cpu_takes_over_what_a_found_card_holds_at_the_end() {
    let holds_keys = Signal::default();
    let engines =
        Engines::only(after("host", &holds_keys)).with_patience(Duration::from_secs(9999));
    let engines = engines.joined_by(|| vec![at_first_batch("stuck", move || hang(&holds_keys))]);
    assert_eq!(workers(&finish(&plan(), engines).0), ["host"]);
}

#[test]
fn a_found_card_that_cannot_start_costs_one_warning() {
    struct RaisedOnDrop(Signal);
    impl Drop for RaisedOnDrop {
        fn drop(&mut self) {
            raise(&self.0);
        }
    }
    let gone = RaisedOnDrop(Signal::default());
    let host = after("host", &gone.0);
    let found_card = hooked("broken", move |_| {
        let _held = &gone;
        Err(EngineError::Device("it cannot open".into()))
    });
    let (study, warnings) =
        finish(&plan(), Engines::only(host).joined_by(|| vec![Box::new(found_card)]));
    assert_eq!((workers(&study), warnings.len()), (vec!["host"], 1));
    assert!(warnings[0].starts_with("gpu: broken: the device failed: it cannot open"));
}

#[test]
fn a_card_goes_on_to_the_next_point_while_its_audits_wait_and_nothing_counts() {
    struct Counting(Arc<AtomicU64>);
    impl Watcher for Counting {
        fn progress(&mut self, done: u128, _: u128) {
            self.0.store(done as u64, Ordering::Relaxed);
        }
    }
    let (counted, is_ahead, plan) = (Arc::new(AtomicU64::new(0)), Signal::default(), plan());
    let (mut watcher, auditor) = (Counting(counted.clone()), after("auditor", &is_ahead));
    let (last_p, mut in_flight) = (plan.probabilities[1], 0);
    let card = hooked("card", move |call| {
        if call == Call::Begin(last_p) && is_ahead.get().is_none() {
            raise(&is_ahead);
            assert!(in_flight > 0, "the device ran dry between points");
        } else if is_ahead.get().is_none() {
            assert_eq!(counted.load(Ordering::Relaxed), 0, "unaudited work was counted");
        }
        in_flight += i32::from(matches!(call, Call::Begin(_)));
        in_flight -= i32::from(matches!(call, Call::Sample(_)));
        Ok(())
    });
    let folder = tempfile::tempdir().unwrap();
    run(folder.path(), &plan, Engines::audited(card, auditor), &mut watcher).unwrap();
    assert_ends_like_an_unbroken_run(folder.path(), &plan);
}

#[test]
fn each_order_goes_to_the_best_engine_that_takes_it() {
    let mut plan = plan();
    (plan.orders, plan.keys) = ([5, 6].map(|n| Order::new(n).unwrap()).into(), 500);
    let engines = || Engines::audited(hooked("card", |_| Ok(())), cpu());
    let (study, _) = finish(&plan, engines().with_fallback());
    let shares = |study: &Study| study.engine_runs().iter().map(|run| run.keys).collect::<Vec<_>>();
    assert_eq!(shares(&study), [1000, 1000]);
    let (study, _) = finish(&plan, Engines::only(hooked("limited", |_| Ok(()))).with_fallback());
    assert_eq!((shares(&study), &*study.engine_runs()[1].backend), (vec![1000, 1000], "reference"));

    let folder = tempfile::tempdir().unwrap();
    let error = run(folder.path(), &plan, engines(), &mut Witnessing::default()).unwrap_err();
    assert!(matches!(error, Error::Engine(EngineError::Order { .. })), "{error}");
    assert_eq!(open_run(folder.path(), &plan).unwrap().done(), 1000);
}

#[test]
fn a_family_that_a_card_declines_goes_to_the_next_engine_or_is_refused() {
    let mut plan = plan();
    (plan.block, plan.keys) = (Block::new(2).unwrap(), 500);
    let engines = || Engines::audited(hooked("card", |_| panic!("it was asked")), cpu());
    assert_eq!(finish(&plan, engines().with_fallback()).0.engine_runs()[0].backend, "cpu");
    let folder = tempfile::tempdir().unwrap();
    let error = run(folder.path(), &plan, engines(), &mut Witnessing::default()).unwrap_err();
    assert!(matches!(error, Error::Engine(EngineError::Family { .. })), "{error}");
}

#[test]
fn several_cards_stop_at_the_row_limit_just_where_one_engine_does() {
    let mut plan = plan();
    (plan.rows, plan.max_rows) = (Some("coverage>=24".parse().unwrap()), 3000);
    let cards = ["a", "b", "c"].map(|name| at_first_batch(name, || Ok(()))).into();
    let [alone, shared] =
        [Engines::only(cpu()), Engines::all_audited(cards, cpu())].map(|engines| {
            let folder = tempfile::tempdir().unwrap();
            let result = run(folder.path(), &plan, engines, &mut Witnessing::default());
            assert!(matches!(result, Err(Error::RowLimit(3000))), "{:?}", result.err());
            open_run(folder.path(), &plan).unwrap().done()
        });
    assert!(alone == shared && alone > 12_483, "{alone} and {shared}");
}
