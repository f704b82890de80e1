//! The thread of an engine that is audited. It keeps batches in flight across steps and points.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use starmaze_core::{EngineError, IndexRange, Pipeline, Query};

use super::audit::Audit;
use super::board::State;
use super::threads::Post;
use crate::checks::check_outcome;

/// A step is the unit of an audit, and of what a fault discards.
const BATCHES_IN_A_STEP: f64 = 4.0;

pub(super) fn work(post: &mut Post) {
    let mut card = Card {
        post,
        pipeline: Pipeline::default(),
        steps: VecDeque::new(),
        unsent: VecDeque::new(),
    };
    while !card.post.shared.lock().dismisses(card.post.number) {
        if let Err((query, fault)) = card.send().and_then(|()| card.receive()) {
            card.pipeline.abandon();
            (card.steps, card.unsent) = Default::default();
            card.post.shared.change(|board| board.fail(card.post.number, &query, fault));
        }
    }
}

/// A fault, with the query that met it.
type Fault = (Arc<Query>, EngineError);

struct Card<'a> {
    post: &'a mut Post,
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
            let sent = self.pipeline.send(self.post.engine.as_mut(), query, part);
            if let Some(rest) = sent.map_err(|fault| (query.clone(), fault))? {
                self.unsent.push_front(rest);
            }
        }
        Ok(())
    }

    /// Takes a new step if one is on offer. Only an idle card waits for one, or compiles for it.
    fn claim(&mut self) -> Result<(), Fault> {
        let (number, pacer) = (self.post.number, self.pipeline.pacer());
        let mut board = self.post.shared.lock();
        let Some(point) = board.on_offer(number) else {
            if self.pipeline.is_empty() && !board.dismisses(number) {
                board.report(number, State::Idle, pacer.speed());
                drop(self.post.shared.wait(board, Duration::from_secs(1)));
            }
            return Ok(());
        };
        let query = board.ledger.query(point).clone();
        if !self.post.engine.is_prepared(&query) {
            drop(board);
            if self.pipeline.is_empty() {
                self.post.prepare(&query, pacer.speed()).map_err(|fault| (query, fault))?;
            }
            return Ok(());
        }
        board.report(number, State::Busy, pacer.speed());
        let order = query.dice().order();
        let keys = BATCHES_IN_A_STEP * pacer.batch_effort(order) / order.effort() as f64;
        if let Some(claim) = board.take(number, point, keys as u64) {
            let affordable = board.affordable_audit(&claim);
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
        let received = self.pipeline.receive(self.post.engine.as_mut()).map_err(blame)?;
        let Some((batch, outcome)) = received else { return Ok(()) };
        check_outcome(&query, batch, &outcome).map_err(blame)?;
        let is_whole = step.add(batch, outcome);

        let Post { shared, number, .. } = &*self.post;
        shared.lock().report(*number, State::Busy, self.pipeline.pacer().speed());
        if let Some(audit) = is_whole.then(|| self.steps.pop_front()).flatten() {
            shared.change(|board| board.queue_audit(audit));
        }
        Ok(())
    }
}
