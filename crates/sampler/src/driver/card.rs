//! The thread of an engine that is audited. It keeps batches in flight across steps and points.

use std::collections::VecDeque;
use std::sync::Arc;

use starmaze_core::{EngineError, IndexRange, Pipeline, Query};

use super::TICK;
use super::audit::Audit;
use super::scheduler::State;
use super::threads::EngineThread;
use crate::checks::check_outcome;

/// A step is the unit of an audit, and of what a fault discards.
const BATCHES_IN_A_STEP: f64 = 4.0;

pub(super) fn work(thread: &mut EngineThread) {
    let mut card = Card {
        thread,
        pipeline: Pipeline::default(),
        steps: VecDeque::new(),
        unsent: VecDeque::new(),
    };
    while !card.thread.shared.lock().dismisses(card.thread.number) {
        if let Err((query, fault)) = card.send().and_then(|()| card.receive()) {
            card.pipeline.abandon();
            (card.steps, card.unsent) = Default::default();
            card.thread
                .shared
                .change(|scheduler| scheduler.fail(card.thread.number, &query, fault));
        }
    }
}

/// A fault, with the query that met it.
type Fault = (Arc<Query>, EngineError);

struct Card<'a> {
    thread: &'a mut EngineThread,
    pipeline: Pipeline,
    /// The steps that are under way, oldest first.
    steps: VecDeque<Audit>,
    /// What the device has not yet been given of the newest step.
    unsent: VecDeque<IndexRange>,
}

impl Card<'_> {
    fn send(&mut self) -> Result<(), Fault> {
        while self.pipeline.wants_more() {
            if self.unsent.is_empty() {
                self.claim()?;
            }
            let (Some(part), Some(step)) = (self.unsent.pop_front(), self.steps.back()) else {
                break;
            };
            let query = &step.claim.query;
            let sent = self.pipeline.send(self.thread.engine.as_mut(), query, part);
            if let Some(rest) = sent.map_err(|fault| (query.clone(), fault))? {
                self.unsent.push_front(rest);
            }
        }
        Ok(())
    }

    /// Takes a new step if one is on offer. Only an idle card waits for one, or compiles for it.
    fn claim(&mut self) -> Result<(), Fault> {
        let (number, pacer) = (self.thread.number, self.pipeline.pacer());
        let mut scheduler = self.thread.shared.lock();
        let Some(point) = scheduler.on_offer(number) else {
            if self.pipeline.is_empty() && !scheduler.dismisses(number) {
                scheduler.report(number, State::Idle, pacer.speed());
                drop(self.thread.shared.wait(scheduler, TICK));
            }
            return Ok(());
        };
        let query = scheduler.ledger.query(point).clone();
        if !self.thread.engine.is_prepared(&query) {
            drop(scheduler);
            if self.pipeline.is_empty() {
                self.thread.prepare(&query, pacer.speed()).map_err(|fault| (query, fault))?;
            }
            return Ok(());
        }
        scheduler.report(number, State::Busy, pacer.speed());
        let order = query.dice().order();
        let keys = BATCHES_IN_A_STEP * pacer.batch_effort(order) / order.effort() as f64;
        if let Some(claim) = scheduler.take(number, point, keys as u64) {
            let affordable = scheduler.affordable_audit(&claim);
            let audit = Audit::new(claim, affordable);
            self.unsent.extend(audit.parts());
            self.steps.push_back(audit);
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<(), Fault> {
        let Some(step) = self.steps.front_mut() else { return Ok(()) };
        let query = step.claim.query.clone();
        let blame = |fault| (query.clone(), fault);
        let received = self.pipeline.receive(self.thread.engine.as_mut()).map_err(blame)?;
        let Some((batch, outcome)) = received else { return Ok(()) };
        check_outcome(&query, batch, &outcome).map_err(blame)?;
        let is_whole = step.add(batch, outcome);

        let EngineThread { shared, number, .. } = &*self.thread;
        shared.lock().report(*number, State::Busy, self.pipeline.pacer().speed());
        if let Some(audit) = is_whole.then(|| self.steps.pop_front()).flatten() {
            shared.change(|scheduler| scheduler.queue_audit(audit));
        }
        Ok(())
    }
}
