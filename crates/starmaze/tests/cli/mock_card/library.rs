//! What a Rust program makes of a card. A process loads its drivers once, so each of these tests
//! runs itself again in a process that has the mock.

use std::process::Command;
use std::time::Duration;
use std::{env, fs, thread};

use starmaze::{Backend, Error, Measures, Options, Order, Plan, Watcher, parse_key};
use starmaze_core::job::Unwatched;
use starmaze_core::{Dice, Engine, IndexRange, Probability, Query, Reference};
use starmaze_folder::Run;
use starmaze_gpu::{Adapter, GpuEngine};
use starmaze_sampler::Engines;

use super::{events, on_mock};
use crate::running::wait_until;
use crate::support::{Ended, Scratch};

/// Runs `program` on the mock, in a scratch folder whose file `log` has the mock's trace. It must
/// meet these events, and then exit cleanly.
#[track_caller]
fn assert_program(settings: &str, expected_events: &str, program: impl FnOnce()) {
    if env::var_os("MOCK_TRACE").is_some() {
        return program();
    }
    let (scratch, mut this_test) = (Scratch::new(), Command::new(env::current_exe().unwrap()));
    this_test.args([thread::current().name().unwrap(), "--exact", "--nocapture"]);
    this_test.current_dir(scratch.path(".")).stderr(fs::File::create(scratch.path("log")).unwrap());
    let Some(mut this_test) = on_mock(this_test, settings) else { return };
    let mut ended = Ended::from(this_test.output().unwrap());
    ended.stderr = scratch.read("log");
    assert_eq!((ended.code, events(&ended).as_str()), (Some(0), expected_events), "{ended:#?}");
}

fn plan(order: u32, keys: u64) -> Plan {
    let mut plan = Plan::default();
    (plan.orders, plan.keys, plan.seed) = (vec![Order::new(order).unwrap()], keys, Some(1));
    plan
}

fn assert_gpu_agrees(plan: &Plan) {
    let [gpu, cpu] =
        [Backend::Gpu, Backend::Cpu].map(|it| Options::new().backend(it).sample(plan).unwrap());
    assert!(
        gpu.engine_runs()[0].device == "Mock card"
            && gpu.points()[0].tally() == cpu.points()[0].tally()
    );
}

fn engine() -> GpuEngine {
    GpuEngine::new(Adapter::find(None).unwrap()).unwrap()
}

/// No audit stands behind the engine here, and batches of one size recycle each other's memory.
#[test]
fn a_dropped_submission_never_returns_the_batch_before_it() {
    assert_program("DROP_AT=5", "open compile dropped open compile", || {
        let dice = Dice::new(Order::new(4).unwrap(), Probability::FAIR, 1);
        let (query, mut engine, mut faults) =
            (Query::new(dice, Measures::PLAIN), engine(), Vec::new());
        for range in (0..8).map(|batch| IndexRange::new(batch * 500, 500).unwrap()) {
            match engine.sample(&query, range) {
                Ok(outcome) => assert!(Ok(outcome) == Reference.sample(&query, range), "{range:?}"),
                Err(fault) => faults.push(fault.to_string()),
            }
        }
        assert_eq!(faults, ["the device failed: it dropped a batch without an error"]);
    });
}

#[test]
fn a_card_that_never_comes_back_leaves_a_saved_study_and_the_cause() {
    assert_program("LOSE_AT=12 RESET_MS=999000 IDLE_ERROR=-2", "open compile lost", || {
        // A tenth of the usual patience makes the three pauses 2 s in all.
        let engines = Engines::audited(engine(), Reference).with_patience(Duration::from_secs(1));
        let run = |engines| {
            Run::open("study".as_ref(), "", plan(4, 1 << 40).check().unwrap().on(engines)).unwrap()
        };
        let error = run(engines).finish(&mut Unwatched).unwrap_err().to_string();
        assert!(error.contains("it cannot be opened"), "{error}");
        assert!(
            run(Engines::only(Reference)).done() > 0
                && fs::read_to_string("study/run.json").unwrap().contains("lost")
        );
    });
}

#[test]
fn calls_in_a_loop_and_on_threads_open_the_card_once_and_compile_each_shader_once() {
    assert_program("", "open compile compile", || {
        let keys = [parse_key("3:1619").unwrap()];
        let calls = || {
            for _ in 0..3 {
                assert_gpu_agrees(&plan(4, 30_000));
                let scores = Options::new().backend(Backend::Gpu).score(&keys, Measures::PLAIN);
                assert_eq!(scores.unwrap(), starmaze::score(&keys, Measures::PLAIN).unwrap());
            }
        };
        thread::scope(|scope| drop([scope.spawn(calls), scope.spawn(calls)]));
    });
}

/// Runs a long job on `Auto`, and stops it once the card's compiler is at work.
fn leave_a_compiler_at_work() {
    struct UntilItCompiles;
    impl Watcher for UntilItCompiles {
        fn should_stop(&mut self) -> bool {
            fs::read_to_string("log").unwrap().contains("compile")
        }
    }
    let job = Options::new().threads(1).watcher(&mut UntilItCompiles).sample(&plan(4, 1 << 50));
    assert!(matches!(job, Err(Error::Interrupted)));
}

/// The first compiler is held until the other calls have returned.
#[test]
fn no_call_waits_for_a_compiler_that_it_does_not_need_and_its_shader_is_kept() {
    assert_program("COMPILE_GATE=gate", "open compile compile", || {
        let calls = thread::spawn(|| {
            leave_a_compiler_at_work();
            assert_gpu_agrees(&plan(3, 1000));
        });
        wait_until(|| calls.is_finished());
        fs::write("gate", "").unwrap();
        calls.join().unwrap();
        assert_gpu_agrees(&plan(4, 1000));
    });
}

/// The mock would abort the process.
#[test]
fn the_exit_waits_for_a_compiler() {
    assert_program("COMPILE_GATE=gate COMPILE_S=2", "open compile", || {
        leave_a_compiler_at_work();
        // The driver adds its exit handler only now, after the job has ended.
        fs::write("gate", "").unwrap();
        thread::sleep(Duration::from_millis(500));
    });
}
