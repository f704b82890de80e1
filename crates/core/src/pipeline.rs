//! Keeps a device busy: while the host reads one batch, the device works on the next.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::{Engine, EngineError, IndexRange, Outcome, Pacer, Query};

/// Watchdogs reset a device that is busy for too long with one batch.
const BATCH_TIME: Duration = Duration::from_millis(60);
/// Brief even on a software adapter.
const FIRST_EFFORT: u64 = 1 << 20;
/// Enough small batches to hide a device's latency.
const MOST_BATCHES: usize = 8;

/// The batches that an engine has begun, oldest first. They may belong to different queries.
#[derive(Debug)]
pub struct Pipeline {
    pacer: Pacer,
    in_flight: VecDeque<(Arc<Query>, IndexRange)>,
    /// When the engine turned to the oldest batch.
    since: Instant,
}

impl Default for Pipeline {
    fn default() -> Self {
        let pacer = Pacer::new(BATCH_TIME, FIRST_EFFORT);
        Self { pacer, in_flight: VecDeque::new(), since: Instant::now() }
    }
}

impl Pipeline {
    /// What the batches have shown of the engine's speed.
    pub fn pacer(&self) -> &Pacer {
        &self.pacer
    }

    /// Whether the engine has nothing to do.
    pub fn is_empty(&self) -> bool {
        self.in_flight.is_empty()
    }

    /// Whether the engine could run dry while the host reads the oldest batch.
    pub fn wants_more(&self) -> bool {
        let share_of_a_batch = |(query, range): &(Arc<Query>, IndexRange)| {
            range.count() as f64 / self.pacer.batch_keys(query.dice().order()) as f64
        };
        let waiting: f64 = self.in_flight.iter().skip(1).map(share_of_a_batch).sum();
        self.in_flight.len() < MOST_BATCHES && waiting < 0.5
    }

    /// Begins a batch with the first keys of `range`, and returns the keys that are left.
    pub fn send(
        &mut self,
        engine: &mut dyn Engine,
        query: &Arc<Query>,
        range: IndexRange,
    ) -> Result<Option<IndexRange>, EngineError> {
        if self.is_empty() {
            self.since = Instant::now();
        }
        let order = query.dice().order();
        let batch = engine.begin(query, range.take(self.pacer.batch_keys(order)))?;
        self.pacer.started(order, batch.count());
        self.in_flight.push_back((query.clone(), batch));
        Ok(range.skip(batch.count()))
    }

    /// Waits for the oldest batch, if there is one.
    pub fn receive(
        &mut self,
        engine: &mut dyn Engine,
    ) -> Result<Option<(IndexRange, Outcome)>, EngineError> {
        let Some((query, batch)) = self.in_flight.pop_front() else { return Ok(None) };
        let outcome = engine.sample(&query, batch)?;
        let since = std::mem::replace(&mut self.since, Instant::now());
        self.pacer.finished(query.dice().order(), batch.count(), self.since - since);
        Ok(Some((batch, outcome)))
    }

    /// Forgets the batches in flight after a failure. The next ones will be smaller.
    pub fn abandon(&mut self) {
        self.in_flight.clear();
        self.pacer.failed();
    }
}
