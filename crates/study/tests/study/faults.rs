//! A device that fails or lies never changes a study's files.

use starmaze_core::{EngineError, IndexRange, Key, KeyBatch, Measure, Outcome, Score, Tally};
use starmaze_study::{Engines, Run, StudyError};

use crate::support::*;

type Fault = fn(Outcome) -> Result<Outcome, EngineError>;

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
fn with_a_fallback_the_cpu_takes_over_and_says_so() {
    for (fault, report) in FAULTS {
        let (folder, mut watcher) = (tempfile::tempdir().unwrap(), Witnessing::default());
        let study =
            run(folder.path(), &plan(), going_bad(fault).with_fallback(), &mut watcher).unwrap();
        assert!(
            watcher.notices.last().unwrap().contains("going on with cpu"),
            "{:?}",
            watcher.notices
        );
        let [gpu, cpu] = study.stints() else { panic!("{:?}", study.stints()) };
        assert!(gpu.faults[0].contains(report), "{:?}", gpu.faults);
        assert_eq!((gpu.keys, gpu.audited_keys, cpu.keys), (12_483, 390, 60_000 - 12_483));
        assert_ends_like_an_unbroken_run(folder.path(), &plan());
    }
}

#[test]
fn without_a_fallback_the_run_stops_with_its_audited_work_saved() {
    for (fault, report) in FAULTS {
        let folder = tempfile::tempdir().unwrap();
        let result = run(folder.path(), &plan(), going_bad(fault), &mut Witnessing::default());
        assert!(
            matches!(&result, Err(StudyError::Engine(error)) if error.to_string().contains(report)),
            "{:?}",
            result.err()
        );
        assert_unfinished(folder.path());
        assert!(std::fs::read_to_string(folder.path().join("run.json")).unwrap().contains(report));
        assert_eq!(Run::open(folder.path(), &plan()).unwrap().keys_done(), 12_483);
        assert_ends_like_an_unbroken_run(folder.path(), &plan());
    }
}

#[test]
fn a_device_that_drops_large_batches_finishes_with_smaller_ones() {
    let folder = tempfile::tempdir().unwrap();
    let watchdog = |range: IndexRange, outcome| {
        Ok(if range.count() > 4000 { Outcome::default() } else { outcome })
    };
    let engines = Engines::audited(faulty(watchdog), cpu());
    let study = run(folder.path(), &plan(), engines, &mut Witnessing::default()).unwrap();
    let [gpu] = study.stints() else { panic!("{:?}", study.stints()) };
    // It does not go back to the size that failed.
    assert!(gpu.keys == 60_000 && (1..=4).contains(&gpu.faults.len()), "{gpu:?}");
    assert_ends_like_an_unbroken_run(folder.path(), &plan());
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
        let mut engines = Engines::audited(faulty(move |_, outcome| fault(outcome)), cpu());
        assert!(engines.evaluate(&keys, plan().measures).is_err());
    }
}
