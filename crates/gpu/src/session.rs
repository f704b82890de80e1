//! Runs tasks on an open device, after proving each on known answers.

use std::collections::{HashMap, VecDeque};

use starmaze_core::{
    Dice, Engine, EngineError, Filter, IndexRange, Key, KeyBatch, Measure, Measures, Order,
    Outcome, Probability, Query, Reference, Score,
};
use starmaze_shaders::{Form, Source, Variant};

use crate::device::Device;
use crate::job::Job;
use crate::pacer::Pacer;
use crate::planes::{pairs, place_windows};
use crate::report::ROW_ROOM;
use crate::submission::Submission;
use crate::task::Task;

/// While the host reads one submission, the device works on the next.
const IN_FLIGHT: usize = 2;
/// Known answers: two workgroups and a tail, with indices that carry into their high word.
const KNOWN_KEYS: u64 = 131;
const KNOWN_FIRST: u64 = (1 << 32) - 70;

pub(crate) struct Session {
    pub(crate) device: Device,
    form: Form,
    wgsl: fn(Variant) -> String,
    /// The latest query. A study asks the same one many times in a row.
    pub(crate) sampling: Option<(Query, Task, Pacer)>,
    evaluating: HashMap<(Order, Measures), (Task, Pacer)>,
}

impl Session {
    pub(crate) fn new(device: Device, form: Form, wgsl: fn(Variant) -> String) -> Self {
        Self { device, form, wgsl, sampling: None, evaluating: HashMap::new() }
    }

    pub(crate) fn sample(
        &mut self,
        query: &Query,
        range: IndexRange,
    ) -> Result<Outcome, EngineError> {
        let (query, task, mut pacer) = match self.sampling.take() {
            Some(sampling) if sampling.0 == *query => sampling,
            _ => (query.clone(), self.proven_sampling(query)?, Pacer::new(query.dice().order())),
        };
        let outcome = run(&self.device, &task, &mut pacer, range, &[]);
        self.sampling = Some((query, task, pacer));
        outcome
    }

    pub(crate) fn evaluate(
        &mut self,
        keys: &KeyBatch,
        measures: Measures,
    ) -> Result<Vec<Score>, EngineError> {
        let order = keys.order();
        let (task, mut pacer) = match self.evaluating.remove(&(order, measures)) {
            Some(evaluating) => evaluating,
            None => (self.proven_evaluating(order, measures)?, Pacer::new(order)),
        };
        let scores = evaluate(&self.device, &task, &mut pacer, keys);
        self.evaluating.insert((order, measures), (task, pacer));
        scores
    }

    fn task(
        &mut self,
        order: Order,
        source: Source,
        measures: Measures,
    ) -> Result<Task, EngineError> {
        let ones = measures.contains(Measure::Ones);
        let poles = measures.contains(Measure::Sinks) || measures.contains(Measure::Sources);
        let variant = Variant { order: order.get(), source, form: self.form, ones, poles };
        let pipelines = self.device.pipelines(variant, self.wgsl)?;
        let (pairs, job) = (pairs(measures), Job::default());
        Ok(Task {
            order,
            variant,
            pipelines,
            pairs,
            job,
            base: Vec::new(),
            tallies: false,
            filter: None,
        })
    }

    /// The reference's answers both test the task and show where its windows should lie.
    fn proven_sampling(&mut self, query: &Query) -> Result<Task, EngineError> {
        let (dice, measures) = (query.dice(), query.measures());
        let range = IndexRange::starting_at(KNOWN_FIRST).take(KNOWN_KEYS);
        // A filter may keep none of these keys, so the test asks for all their rows.
        let known = Reference.sample(&query.clone().with_rows(Filter::EVERY_KEY), range)?;

        let is_fair = dice.p().is_fair() && dice.digits_are_coins();
        let mut task =
            self.task(dice.order(), if is_fair { Source::Fair } else { Source::Dice }, measures)?;
        task.job = Job::with_dice(dice);
        task.base = dice.base().words().to_vec();
        task.tallies = true;
        for (plane, &pair) in task.job.planes.iter_mut().zip(&task.pairs) {
            *plane = place_windows(pair, &known.tally);
        }
        let trial = task.clone().with_filter(Some(&Filter::EVERY_KEY));
        let answer = run(&self.device, &trial, &mut Pacer::new(task.order), range, &[])?;
        confirm(answer == known, task.order)?;
        Ok(task.with_filter(query.rows()))
    }

    fn proven_evaluating(&mut self, order: Order, measures: Measures) -> Result<Task, EngineError> {
        let task = self.task(order, Source::Given, measures)?.with_filter(Some(&Filter::EVERY_KEY));
        let mut keys = KeyBatch::new(order);
        let dice = Dice::new(order, Probability::FAIR, 0);
        (0..KNOWN_KEYS).for_each(|index| keys.push(&dice.key(index)));
        // Full coverage with no cycles, and the least coverage with the most.
        keys.push(&Key::zeros(order));
        keys.push(&Key::from_fn(order, |j| {
            let (d, edge) = (j / order.edges_per_dimension(), j % order.edges_per_dimension());
            (d + edge.count_ones() as usize) % 2 == 1
        }));
        let answer = evaluate(&self.device, &task, &mut Pacer::new(order), &keys)?;
        confirm(answer == Reference.evaluate(&keys, measures)?, order)?;
        Ok(task)
    }
}

fn confirm(agrees: bool, order: Order) -> Result<(), EngineError> {
    let refusal =
        || format!("the device disagrees with the reference on known keys of order {order}");
    agrees.then_some(()).ok_or_else(|| EngineError::WrongAnswer(refusal()))
}

fn evaluate(
    device: &Device,
    task: &Task,
    pacer: &mut Pacer,
    keys: &KeyBatch,
) -> Result<Vec<Score>, EngineError> {
    let Ok(range) = IndexRange::new(0, keys.len() as u64) else { return Ok(Vec::new()) };
    let outcome = run(device, task, pacer, range, keys.words())?;
    Ok(outcome.rows.into_iter().map(|row| row.score).collect())
}

/// Works through a range in paced submissions. `given` has the keys if the task does not draw them.
fn run(
    device: &Device,
    task: &Task,
    pacer: &mut Pacer,
    range: IndexRange,
    given: &[u32],
) -> Result<Outcome, EngineError> {
    let mut most_keys = if given.is_empty() { u32::MAX } else { task.dispatch_keys() };
    if task.filter == Some(Filter::EVERY_KEY) {
        most_keys = most_keys.min(ROW_ROOM);
    }
    let mut total = Outcome::default();
    let mut in_flight = VecDeque::<(Submission, u64)>::new();
    let mut unsent = Some(range);
    loop {
        while let Some(rest) = unsent.filter(|_| in_flight.len() < IN_FLIGHT) {
            let part = rest.take(pacer.keys().min(most_keys.into()));
            let ahead: u64 = in_flight.iter().map(|(earlier, _)| earlier.range.count()).sum();
            let words = if given.is_empty() { given } else { words_of(given, task.order, part) };
            in_flight
                .push_back((Submission::start(device, task, part, words), ahead + part.count()));
            unsent = rest.skip(part.count());
        }
        let Some((submission, queued)) = in_flight.pop_front() else { return Ok(total) };
        let part = submission.range;
        if let Some(outcome) = submission.finish(device, task)? {
            pacer.finished(part.count(), queued, submission.submitted.elapsed());
            total.append(outcome);
        } else {
            pacer.overflowed(part.count());
            in_flight.clear();
            unsent = range.skip(part.first() - range.first());
        }
    }
}

fn words_of(given: &[u32], order: Order, part: IndexRange) -> &[u32] {
    &given[part.first() as usize * order.words()..][..part.count() as usize * order.words()]
}
