//! The thread of an engine that is trusted. It does the cards' audits first, then work of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use starmaze_core::{Pacer, Query};

use super::audit::Audit;
use super::board::State;
use super::ledger::{Claim, Step};
use super::threads::Post;
use crate::checks::check_outcome;

/// Long enough that starting the threads and adding their tallies costs little.
const STEP_TIME: Duration = Duration::from_millis(250);
/// A first step is brief even on the reference engine.
const FIRST_EFFORT: u64 = 1 << 22;
/// How often an idle engine looks for claims that are overdue.
const LOOK_EVERY: Duration = Duration::from_millis(10);

enum Duty {
    Audit(Box<Audit>),
    Prepare(Arc<Query>),
    Step(Claim),
}

/// Does audits as well as steps.
pub(super) fn work_and_audit(post: &mut Post) {
    Trusted::new(post, true).run();
}

pub(super) fn work(post: &mut Post) {
    Trusted::new(post, false).run();
}

struct Trusted<'a> {
    post: &'a mut Post,
    is_auditor: bool,
    steps: Pacer,
    /// Apart from `steps`, because small pieces go slower.
    audits: Pacer,
}

impl<'a> Trusted<'a> {
    fn new(post: &'a mut Post, is_auditor: bool) -> Self {
        let pacer = Pacer::new(STEP_TIME, FIRST_EFFORT);
        Self { post, is_auditor, steps: pacer.clone(), audits: pacer }
    }

    fn run(mut self) {
        let number = self.post.number;
        while let Some(duty) = self.next_duty() {
            match duty {
                Duty::Audit(audit) => self.audit(*audit),
                Duty::Step(claim) => self.step(claim),
                Duty::Prepare(query) => {
                    if let Err(fault) = self.post.prepare(&query, self.steps.speed()) {
                        self.post.shared.change(|board| board.fail(number, &query, fault));
                    }
                }
            }
        }
    }

    fn next_duty(&self) -> Option<Duty> {
        let Post { shared, number, engine } = &*self.post;
        let mut board = shared.lock();
        board.report(*number, State::Busy, self.steps.speed());
        while !board.dismisses(*number) {
            if let Some(audit) = self.is_auditor.then(|| board.audits.pop_front()).flatten() {
                if board.ledger.holds(&audit.claim) {
                    return Some(Duty::Audit(Box::new(audit)));
                }
            } else if let Some(point) = board.on_offer(*number) {
                let query = board.ledger.query(point).clone();
                if !engine.is_prepared(&query) {
                    return Some(Duty::Prepare(query));
                }
                let keys = self.steps.batch_keys(query.dice().order());
                return board.take(*number, point, keys).map(Duty::Step);
            } else if !board.recall_overdue(*number) {
                board = shared.wait(board, LOOK_EVERY);
            }
        }
        None
    }

    fn step(&mut self, claim: Claim) {
        let Post { shared, number, engine } = self.post;
        let (query, range) = (&claim.query, claim.range);
        self.steps.started(query.dice().order(), range.count());
        let checked = engine
            .sample(query, range)
            .and_then(|outcome| check_outcome(query, range, &outcome).map(|()| outcome));
        match checked {
            Ok(outcome) => {
                self.steps.finished(query.dice().order(), range.count(), claim.taken.elapsed());
                shared.change(|board| board.file_trusted(Step { claim, outcome, audited_keys: 0 }));
            }
            Err(fault) => {
                self.steps.failed();
                shared.change(|board| board.fail(*number, query, fault));
            }
        }
    }

    fn audit(&mut self, audit: Audit) {
        let Post { shared, number, engine } = self.post;
        let (claim, started) = (audit.claim.clone(), Instant::now());
        let replayed = match audit.replay(engine.as_mut()) {
            Ok(replayed) => replayed,
            Err(fault) => {
                return shared.change(|board| {
                    board.audits.push_front(audit);
                    board.fail(*number, &claim.query, fault);
                });
            }
        };
        self.audits.finished(claim.query.dice().order(), audit.piece.count(), started.elapsed());
        let verdict = audit.judge(&replayed);
        shared.change(|board| {
            board.audit_speed = self.audits.speed();
            match verdict {
                Ok(step) => board.ledger.file(step),
                Err(fault) => board.fail_audit(&claim, fault),
            }
        });
    }
}
