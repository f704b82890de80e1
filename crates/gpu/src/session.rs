//! Runs batches on an open device, and proves each workload on known answers.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use starmaze_core::{
    Dice, Engine, EngineError, Family, Filter, IndexRange, Key, KeyBatch, Measure, Measures, Order,
    Outcome, Probability, Query, Reference, Score,
};
use starmaze_shaders::{Form, Source, Variant};

use crate::device::{Device, failure};
use crate::drivers::while_guarding_exit;
use crate::parameters::{Parameters, base_words};
use crate::planes::{pairs, place_windows};
use crate::poison::locked;
use crate::results::ROW_ROOM;
use crate::submission::Submission;
use crate::workload::Workload;

/// Keeps 32-bit bins and offsets far from overflow.
const MOST_KEYS: u64 = 1 << 29;
/// Known answers for a new shader: two workgroups and a tail.
const KEYS_FOR_A_SHADER: u64 = 131;
/// Known answers for new dice. The reference must do them in less time than a short point takes.
const KEYS_FOR_DICE: u64 = 32;
/// The batches in flight take a sound device a fraction of this.
const DRAINING_TIME: Duration = Duration::from_secs(2);

/// One engine's work on a device.
pub(crate) struct Session {
    pub(crate) device: &'static Device,
    form: Form,
    wgsl: fn(Variant) -> String,
    /// The latest query. A study asks the same one many times in a row.
    pub(crate) sampling: Option<Arc<Sampling>>,
    /// Oldest first, which is the order in which the device does them.
    begun: VecDeque<Batch>,
}

/// A query, as the device takes it.
pub(crate) struct Sampling {
    query: Query,
    pub(crate) workload: Workload,
    /// The largest batch. It halves when one overflows a list in its results.
    most_keys: AtomicU64,
}

struct Batch {
    sampling: Arc<Sampling>,
    /// A query's first batch has its known answers just ahead of it.
    trial: Option<Trial>,
    submission: Submission,
}

/// Known answers on their way through the device.
struct Trial {
    workload: Workload,
    submission: Submission,
    expected: Outcome,
}

impl Trial {
    fn confirm(self, device: &Device) -> Result<(), EngineError> {
        confirm(
            self.submission.finish(device, &self.workload)? == Some(self.expected),
            self.workload.order,
        )
    }
}

impl Session {
    pub(crate) fn new(device: &'static Device, form: Form, wgsl: fn(Variant) -> String) -> Self {
        Self { device, form, wgsl, sampling: None, begun: VecDeque::new() }
    }

    /// Whether the query's shader is compiled and proven.
    pub(crate) fn is_prepared(&self, query: &Query) -> bool {
        locked(&self.device.proven).contains(&self.variant_for(query))
    }

    /// Compiles the query's shader, if need be, and waits for its known answers.
    pub(crate) fn prepare(&mut self, query: &Query) -> Result<(), EngineError> {
        if !self.is_prepared(query) {
            // Some drivers compile only when the shader first runs.
            let sampling = while_guarding_exit(|| {
                let (sampling, trial) = self.start_trial(query, KEYS_FOR_A_SHADER)?;
                trial.confirm(self.device).map(|()| sampling)
            })?;
            locked(&self.device.proven).insert(sampling.workload.variant);
            self.sampling = Some(sampling);
        }
        Ok(())
    }

    /// Submits as many of the range's first keys as one batch can take, and returns them.
    pub(crate) fn begin(
        &mut self,
        query: &Query,
        range: IndexRange,
    ) -> Result<IndexRange, EngineError> {
        self.prepare(query)?;
        let (sampling, trial) = match self.sampling.take() {
            Some(sampling) if sampling.query == *query => (sampling, None),
            _ => self.start_trial(query, KEYS_FOR_DICE).map(|(new, trial)| (new, Some(trial)))?,
        };
        let range = range.take(sampling.most_keys.load(Ordering::Relaxed));
        let submission = Submission::start(self.device, &sampling.workload, range, &[]);
        self.sampling = Some(sampling.clone());
        self.begun.push_back(Batch { sampling, trial, submission });
        Ok(range)
    }

    /// Waits for this batch, if it is the oldest one begun. If not, the caller has given up on
    /// those begun, and they are dropped with any known answers that they were waiting for.
    pub(crate) fn finish(
        &mut self,
        query: &Query,
        range: IndexRange,
    ) -> Result<Option<Outcome>, EngineError> {
        let has_begun = !self.begun.is_empty();
        let is_wanted =
            |batch: &Batch| batch.submission.range == range && batch.sampling.query == *query;
        let Some(Batch { sampling, trial, submission }) = self.begun.pop_front().filter(is_wanted)
        else {
            if has_begun {
                (self.begun, self.sampling) = (VecDeque::new(), None);
            }
            return Ok(None);
        };
        trial.map_or(Ok(()), |trial| trial.confirm(self.device))?;
        if let Some(outcome) = submission.finish(self.device, &sampling.workload)? {
            return Ok(Some(outcome));
        }
        let outcome = self.redo_in_parts(&sampling, range)?;
        // An audit relies on the order of the device's work, so the later batches must follow again.
        for Batch { sampling, submission, .. } in &mut self.begun {
            *submission = Submission::start(self.device, &sampling.workload, submission.range, &[]);
        }
        Ok(Some(outcome))
    }

    pub(crate) fn evaluate(
        &self,
        keys: &KeyBatch,
        measures: Measures,
    ) -> Result<Vec<Score>, EngineError> {
        let order = keys.order();
        let variant = self.variant(order, Source::Given, measures);
        let workload =
            self.workload(order, variant, measures)?.with_filter(Some(&Filter::EVERY_KEY));
        if !locked(&self.device.proven).contains(&variant) {
            let known = known_keys(order);
            confirm(
                self.score(&workload, &known)? == Reference.evaluate(&known, measures)?,
                order,
            )?;
            locked(&self.device.proven).insert(variant);
        }
        self.score(&workload, keys)
    }

    /// Waits for the batches that nobody will collect, so that the device is left idle.
    pub(crate) fn drain(&self) -> Result<(), EngineError> {
        self.begun.back().map_or(Ok(()), |last| last.submission.wait(self.device, DRAINING_TIME))
    }

    fn variant_for(&self, query: &Query) -> Variant {
        let dice = query.dice();
        self.variant(dice.order(), source_of(dice.family()), query.measures())
    }

    fn variant(&self, order: Order, source: Source, measures: Measures) -> Variant {
        let ones = measures.contains(Measure::Ones);
        let sinks_and_sources =
            measures.contains(Measure::Sinks) || measures.contains(Measure::Sources);
        Variant { order: order.get(), source, form: self.form, ones, sinks_and_sources }
    }

    fn workload(
        &self,
        order: Order,
        variant: Variant,
        measures: Measures,
    ) -> Result<Workload, EngineError> {
        Ok(Workload {
            order,
            variant,
            pipelines: self.device.pipelines(variant, self.wgsl)?,
            pairs: pairs(measures),
            parameters: Parameters::default(),
            base: Vec::new(),
            tallies: false,
            filter: None,
        })
    }

    /// The reference's answers both test the workload and show where its windows should lie.
    fn start_trial(&self, query: &Query, keys: u64) -> Result<(Arc<Sampling>, Trial), EngineError> {
        // These indices carry into their high word.
        let range = IndexRange::starting_at((1 << 32) - keys / 2).take(keys);
        // A filter or a condition may pass none of these keys, so the trial asks for them all.
        let dice = query.dice();
        let of_all = Query::new(dice.clone(), query.measures()).with_rows(Filter::EVERY_KEY);
        let expected = Reference.sample(&of_all, range)?;

        let mut workload =
            self.workload(dice.order(), self.variant_for(query), query.measures())?;
        workload.parameters = Parameters::with_dice(dice);
        workload.base = base_words(dice.family());
        workload.tallies = true;
        for (plane, &pair) in workload.parameters.planes.iter_mut().zip(&workload.pairs) {
            *plane = place_windows(pair, &expected.tally);
        }
        let with_all_rows = workload.clone().with_filter(Some(&Filter::EVERY_KEY));
        let submission = Submission::start(self.device, &with_all_rows, range, &[]);

        let has_all_rows = query.rows() == Some(&Filter::EVERY_KEY) && query.condition().is_none();
        let most_keys = AtomicU64::new(if has_all_rows { ROW_ROOM.into() } else { MOST_KEYS });
        let workload = workload.with_filter(query.rows()).with_condition(query.condition());
        let sampling = Arc::new(Sampling { query: query.clone(), workload, most_keys });
        Ok((sampling, Trial { workload: with_all_rows, submission, expected }))
    }

    /// Does a batch that overflowed a list in its results.
    fn redo_in_parts(
        &self,
        sampling: &Sampling,
        range: IndexRange,
    ) -> Result<Outcome, EngineError> {
        let Sampling { workload, most_keys, .. } = sampling;
        most_keys.fetch_min(range.count() / 2, Ordering::Relaxed);
        let (mut total, mut unsent) = (Outcome::default(), Some(range));
        while let Some(rest) = unsent {
            let part = rest.take(most_keys.load(Ordering::Relaxed));
            match Submission::start(self.device, workload, part, &[])
                .finish(self.device, workload)?
            {
                Some(outcome) => {
                    total.append(outcome);
                    unsent = rest.skip(part.count());
                }
                None if part.count() == 1 => return Err(overflowed()),
                None => most_keys.store(part.count() / 2, Ordering::Relaxed),
            }
        }
        Ok(total)
    }

    fn score(&self, workload: &Workload, keys: &KeyBatch) -> Result<Vec<Score>, EngineError> {
        let key_words = workload.order.words();
        let mut scores = Vec::with_capacity(keys.len());
        for words in
            keys.words().chunks(workload.dispatch_keys().min(ROW_ROOM) as usize * key_words)
        {
            let range = IndexRange::starting_at(0).take((words.len() / key_words) as u64);
            let submission = Submission::start(self.device, workload, range, words);
            let outcome = submission.finish(self.device, workload)?.ok_or_else(overflowed)?;
            scores.extend(outcome.rows.into_iter().map(|row| row.score));
        }
        Ok(scores)
    }
}

/// The device outlives the job, but should not keep hundreds of megabytes from other programs.
impl Drop for Session {
    fn drop(&mut self) {
        self.device.drawn.release();
        self.device.scores.release();
    }
}

pub(crate) fn source_of(family: &Family) -> Source {
    match family {
        Family::Coins(coins) if coins.p.is_fair() && coins.are_the_digits() => Source::Fair,
        Family::Coins(_) => Source::Dice,
        Family::Flips(_) => Source::Flips,
        Family::Landscape(_) => Source::Landscape,
    }
}

fn known_keys(order: Order) -> KeyBatch {
    let mut keys = KeyBatch::new(order);
    let dice = Dice::new(order, Probability::FAIR, 0);
    (0..KEYS_FOR_A_SHADER).for_each(|index| keys.push(&dice.key(index)));
    // Full coverage with no cycles, and the least coverage with the most.
    keys.push(&Key::zeros(order));
    keys.push(&Key::from_fn(order, |j| {
        let (d, edge) = (j / order.edges_per_dimension(), j % order.edges_per_dimension());
        (d + edge.count_ones() as usize) % 2 == 1
    }));
    keys
}

fn confirm(agrees: bool, order: Order) -> Result<(), EngineError> {
    let refusal =
        || format!("the device disagrees with the reference on known keys of order {order}");
    agrees.then_some(()).ok_or_else(|| EngineError::WrongAnswer(refusal()))
}

fn overflowed() -> EngineError {
    failure("it overflowed a list that has room for every key")
}
