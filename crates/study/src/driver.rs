//! Takes a range through the engines in short steps, and hands on only work that passed its checks.

use std::time::{Duration, Instant};

use starmaze_core::{Engine, EngineError, Filter, IndexRange, Outcome, Query, Row};

use crate::checks::{check_outcome, confirm_extremes};
use crate::engines::{AUDIT_ONE_IN, Engines};
use crate::record::Stint;
use crate::watcher::Watcher;

/// Short enough for a prompt stop, and long enough that the pause between steps costs little.
const STEP: Duration = Duration::from_millis(400);
/// The auditor works beside the engine, so this much of a step costs no time.
const AUDIT: Duration = Duration::from_millis(100);
const LEAST_AUDIT_KEYS: u64 = 64;
/// Bounds the memory that a step's rows take.
const MOST_ROW_BYTES: usize = 12 << 20;
const MOST_GROWTH: u64 = 16;
const TRIES: u32 = 4;
/// A first step is brief even on the reference engine.
const FIRST_EFFORT: u64 = 1 << 22;

pub(crate) struct Driver {
    engines: Engines,
    pub(crate) stints: Vec<Stint>,
    /// `None` until the engine is prepared for the present query.
    pace: Option<Pace>,
    /// The most effort in a step. A failure of the device quarters it, and it creeps back.
    ceiling: u64,
}

struct Pace {
    query: Query,
    step_keys: u64,
    audit_keys: u64,
}

/// A step that passed its checks, but is not yet credited to its engine.
pub(crate) struct Step {
    pub(crate) range: IndexRange,
    pub(crate) outcome: Outcome,
    audited_keys: u64,
    stint: usize,
}

impl Driver {
    pub(crate) fn new(engines: Engines) -> Self {
        Self { engines, stints: Vec::new(), pace: None, ceiling: u64::MAX }
    }

    /// Does the first keys of `rest`. A failed device is tried again with smaller steps; one that
    /// keeps failing, or gives a wrong answer, is replaced if the engines allow it.
    pub(crate) fn step(
        &mut self,
        query: &Query,
        rest: IndexRange,
        watcher: &mut dyn Watcher,
    ) -> Result<Step, EngineError> {
        let mut tries_left = TRIES;
        loop {
            let engine = self.engines.info_for(query.dice().order(), query.measures())?;
            let same =
                |stint: &Stint| stint.backend == engine.backend && stint.device == engine.device;
            let stint = self.stints.iter().position(same).unwrap_or_else(|| {
                self.stints.push(Stint::begin(engine.clone()));
                self.stints.len() - 1
            });
            let fault = match self.attempt(query, rest, stint) {
                Ok(step) => {
                    self.ceiling = self.ceiling.saturating_add(self.ceiling / 32 + 1);
                    return Ok(step);
                }
                Err(fault) => fault,
            };
            let (order, p) = (query.dice().order(), query.dice().p());
            self.stints[stint]
                .faults
                .push(format!("order {order}, p = {p}, from index {}: {fault}", rest.first()));
            let first_keys = FIRST_EFFORT / order.effort();
            let tried = rest.take(self.pace.take().map_or(first_keys, |pace| pace.step_keys));
            tries_left -= 1;
            if matches!(fault, EngineError::Device(_)) && tries_left > 0 {
                watcher.notice(&format!("{engine}: {fault}; trying again with smaller batches"));
                self.ceiling = self.ceiling.min(tried.count().saturating_mul(order.effort())) / 4;
            } else if engine == self.engines.info() && self.engines.fall_back() {
                let successor = self.engines.info();
                watcher.notice(&format!(
                    "{engine}: {fault}; its unaudited work is discarded, going on with {successor}"
                ));
                (tries_left, self.ceiling) = (TRIES, u64::MAX);
            } else {
                return Err(fault);
            }
        }
    }

    /// Records that a step went into the study, and how long writing it down took.
    pub(crate) fn credit(&mut self, step: &Step, writing: Duration) {
        self.stints[step.stint].seconds += writing.as_secs_f64();
        self.stints[step.stint].keys += step.range.count();
        self.stints[step.stint].audited_keys += step.audited_keys;
    }

    fn attempt(
        &mut self,
        query: &Query,
        rest: IndexRange,
        stint: usize,
    ) -> Result<Step, EngineError> {
        let order = query.dice().order();
        let (engine, auditor) = self.engines.crew_for(order, query.measures())?;
        let pace = match &mut self.pace {
            Some(pace) if pace.query == *query => pace,
            unprepared => {
                let started = Instant::now();
                engine.prepare(query)?;
                self.stints[stint].setup_seconds += started.elapsed().as_secs_f64();
                let step_keys = FIRST_EFFORT / order.effort();
                unprepared.insert(Pace { query: query.clone(), step_keys, audit_keys: step_keys })
            }
        };

        let range = rest.take(pace.step_keys.min(self.ceiling / order.effort()));
        let started = Instant::now();
        let (outcome, audited_keys) = match auditor {
            Some(auditor) => audited(engine, auditor, pace, range)?,
            None => (checked(engine, query, range)?, 0),
        };
        self.stints[stint].seconds += started.elapsed().as_secs_f64();

        let keys_for_most_rows = u128::from(range.count()) * most_rows(query) as u128
            / outcome.rows.len().max(1) as u128;
        pace.step_keys = fitting(range.count(), started.elapsed(), STEP)
            .min(keys_for_most_rows.try_into().unwrap_or(u64::MAX));
        Ok(Step { range, outcome, audited_keys, stint })
    }
}

/// A row is held as a `Row` and then as text, which has the key too if a filter picked it.
fn most_rows(query: &Query) -> usize {
    let has_key = query.rows().is_some_and(|filter| *filter != Filter::EVERY_KEY);
    let key_bytes = if has_key { query.dice().order().digits() / 4 } else { 0 };
    (MOST_ROW_BYTES / (2 * size_of::<Row>() + key_bytes)).max(1)
}

/// How many keys fit in `target`, when `keys` took `elapsed`.
fn fitting(keys: u64, elapsed: Duration, target: Duration) -> u64 {
    let fitting = (keys as f64 * target.div_duration_f64(elapsed)) as u64;
    fitting.clamp(1, keys.saturating_mul(MOST_GROWTH))
}

fn checked(
    engine: &mut dyn Engine,
    query: &Query,
    range: IndexRange,
) -> Result<Outcome, EngineError> {
    let outcome = engine.sample(query, range)?;
    check_outcome(query, range, &outcome)?;
    Ok(outcome)
}

/// Runs a step while the auditor replays a random piece of it. Returns the outcome and the size of
/// the piece.
///
/// The engine does that piece last. So an engine that goes wrong and stays wrong is caught before
/// any of its bad work counts, and a failed audit discards just this step.
fn audited(
    engine: &mut dyn Engine,
    auditor: &mut dyn Engine,
    pace: &mut Pace,
    range: IndexRange,
) -> Result<(Outcome, u64), EngineError> {
    let query = &pace.query;
    let keys = (range.count() / AUDIT_ONE_IN as u64)
        .min(pace.audit_keys)
        .max(LEAST_AUDIT_KEYS)
        .min(range.count());
    let offset = rand::random_range(0..=range.count() - keys);
    let piece = range.skip(offset).unwrap_or(range).take(keys);
    let (before, after) = ((offset > 0).then(|| range.take(offset)), range.skip(offset + keys));

    let (answers, replayed) = std::thread::scope(|scope| {
        let replay = scope.spawn(|| {
            let started = Instant::now();
            auditor.sample(query, piece).map(|outcome| (outcome, started.elapsed()))
        });
        let mut answer = |part: Option<IndexRange>| {
            part.map_or(Ok(Outcome::default()), |part| checked(engine, query, part))
        };
        let answers = (|| Ok([answer(before)?, answer(after)?, answer(Some(piece))?]))();
        (answers, replay.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let answers: Result<_, EngineError> = answers;
    let ([mut outcome, after, claimed], (replayed, elapsed)) = (answers?, replayed?);
    if claimed != replayed {
        let (first, last) = (piece.first(), piece.last());
        return Err(EngineError::WrongAnswer(format!(
            "an audit of keys {first} to {last} disagreed"
        )));
    }
    outcome.append(claimed);
    outcome.append(after);
    confirm_extremes(&outcome.tally, |index| Some(query.dice().key(index)))?;
    pace.audit_keys = fitting(keys, elapsed, AUDIT);
    Ok((outcome, keys))
}
