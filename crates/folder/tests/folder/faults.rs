//! A device that fails or lies never changes a study's files.

use std::time::{Duration, Instant};

use starmaze_core::job::Error;
use starmaze_core::{EngineError, IndexRange, Key, KeyBatch, Measure, Outcome, Score, Tally};
use starmaze_sampler::Engines;

use crate::support::*;

type Fault = fn(Outcome) -> Result<Outcome, EngineError>;

/// Makes the pauses after a failure 50, 200 and 750 ms.
const PATIENCE: Duration = Duration::from_millis(500);

/// Counts the rows again after changing their scores, so that rows, counts and extremes all agree.
fn rescored(mut outcome: Outcome, change: impl Fn(&mut Score)) -> Result<Outcome, EngineError> {
    outcome.tally = Tally::default();
    for row in &mut outcome.rows {
        change(&mut row.score);
        outcome.tally.add_key(row.index, &row.score, plan().measures);
    }
    Ok(outcome)
}

/// Each fault, and what it must be reported as.
const FAULTS: [(Fault, &str); 6] = [
    (|_| Err(EngineError::Device("it was lost".into())), "it was lost"),
    (|_| Ok(Outcome::default()), "it counted 0 keys in a batch"),
    (|outcome| Ok(Outcome { rows: Vec::new(), ..outcome }), "it gave 0 rows"),
    (|outcome| rescored(outcome, |score| *score = Score::default()), "coverage 0, which no key"),
    (|outcome| rescored(outcome, |score| score[Measure::Cycles] += 1), "an audit of keys"),
    // One bin in the bulk moves. Only a replay can see that.
    (
        |outcome| {
            rescored(outcome, |score| {
                score[Measure::Sinks] += u32::from(score[Measure::Sinks] == 1)
            })
        },
        "an audit of keys",
    ),
];

/// Sound through the first step, and faulty from then on.
fn going_bad(fault: Fault) -> Engines {
    let mut keys_done = 0;
    let meddle = move |range: IndexRange, outcome| {
        keys_done += range.count();
        if keys_done <= 12_483 { Ok(outcome) } else { fault(outcome) }
    };
    Engines::audited(faulty(meddle), cpu())
}

#[test]
fn with_a_fallback_the_cpu_takes_over_and_the_fault_is_reported() {
    for (fault, report) in FAULTS {
        let (folder, mut watcher) = (tempfile::tempdir().unwrap(), Witnessing::default());
        let study =
            run(folder.path(), &plan(), going_bad(fault).with_fallback(), &mut watcher).unwrap();
        // The CPU also works while a device that may mend is resting.
        let may_mend = watcher.warnings[0].contains("the device failed");
        let news = if may_mend { "trying again in 1 s" } else { "going on with cpu" };
        assert!(watcher.warnings[0].contains(news), "{:?}", watcher.warnings);
        let [gpu, cpu] = study.engine_runs() else { panic!("{:?}", study.engine_runs()) };
        assert!(gpu.faults[0].contains(report), "{:?}", gpu.faults);
        assert_eq!((gpu.keys, gpu.audited_keys, cpu.keys), (12_483, 390, 60_000 - 12_483));
        assert_ends_like_an_unbroken_run(folder.path(), &plan());
    }
}

#[test]
fn without_a_fallback_the_run_stops_with_its_audited_work_saved() {
    for (fault, report) in FAULTS {
        let folder = tempfile::tempdir().unwrap();
        let engines = going_bad(fault).with_patience(PATIENCE);
        let result = run(folder.path(), &plan(), engines, &mut Witnessing::default());
        assert!(
            matches!(&result, Err(Error::Engine(error)) if error.to_string().contains(report)),
            "{:?}",
            result.err()
        );
        assert_unfinished(folder.path());
        assert!(std::fs::read_to_string(folder.path().join("run.json")).unwrap().contains(report));
        assert_eq!(open_run(folder.path(), &plan()).unwrap().done(), 12_483);
        assert_ends_like_an_unbroken_run(folder.path(), &plan());
    }
}

#[test]
fn a_device_that_drops_large_batches_finishes_with_smaller_ones() {
    let folder = tempfile::tempdir().unwrap();
    let watchdog = |range: IndexRange, outcome| {
        Ok(if range.count() > 4000 { Outcome::default() } else { outcome })
    };
    let engines = Engines::audited(faulty(watchdog), cpu()).with_patience(PATIENCE);
    let study = run(folder.path(), &plan(), engines, &mut Witnessing::default()).unwrap();
    let [gpu] = study.engine_runs() else { panic!("{:?}", study.engine_runs()) };
    // The card does not go back to the size that failed.
    assert!(gpu.keys == 60_000 && (1..=4).contains(&gpu.faults.len()), "{gpu:?}");
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
}

#[test]
fn a_device_gets_three_more_tries_with_growing_pauses() {
    let (sender, tries) = std::sync::mpsc::channel();
    let lost = move |_, _| {
        sender.send(Instant::now()).unwrap();
        Err(EngineError::Device("it was lost".into()))
    };
    let (folder, mut watcher) = (tempfile::tempdir().unwrap(), Witnessing::default());
    let engines = Engines::audited(faulty(lost), cpu()).with_patience(PATIENCE);
    run(folder.path(), &plan(), engines, &mut watcher).unwrap_err();
    let pauses = watcher.warnings.iter().filter_map(|notice| notice.split(" again in ").nth(1));
    assert!(pauses.map(|rest| rest.split(',').next().unwrap()).eq(["0.05 s", "0.2 s", "0.75 s"]));
    // Each pause can lose to the driver's tick, which is at most 0.2 s.
    let tries: Vec<_> = tries.try_iter().collect();
    assert!(tries.len() == 4 && tries[3] - tries[2] >= Duration::from_millis(550), "{tries:?}");
}

/// The audited piece is right, so it falls to the reference's look at the extreme keys.
#[test]
fn a_shift_in_large_batches_alone_is_caught_at_the_extremes() {
    let folder = tempfile::tempdir().unwrap();
    let shift = |range: IndexRange, outcome| {
        rescored(outcome, |score| score[Measure::Cycles] += 10 * u32::from(range.count() > 4000))
    };
    let error = run(
        folder.path(),
        &plan(),
        Engines::audited(faulty(shift), cpu()),
        &mut Witnessing::default(),
    )
    .unwrap_err();
    assert!(error.to_string().contains("does not have cycles"), "{error}");
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
}

#[test]
fn given_keys_are_audited_too() {
    let mut keys = KeyBatch::new(plan().orders[0]);
    keys.push(&Key::zeros(keys.order()));
    for (fault, _) in FAULTS {
        let mut engines = Engines::audited(faulty(move |_, outcome| fault(outcome)), cpu())
            .with_patience(Duration::ZERO);
        assert!(engines.evaluate(&keys, plan().measures).is_err());
    }
}
