//! The thread of an engine that is trusted. It does the cards' audits first, then work of its own.

use std::sync::Arc;
use std::time::{Duration, Instant};

use starmaze_core::{Pacer, Query};

use super::audit::Audit;
use super::ledger::{Claim, Step};
use super::scheduler::State;
use super::threads::EngineThread;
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
pub(super) fn work_and_audit(thread: &mut EngineThread) {
    Trusted::new(thread, true).run();
}

pub(super) fn work(thread: &mut EngineThread) {
    Trusted::new(thread, false).run();
}

struct Trusted<'a> {
    thread: &'a mut EngineThread,
    is_auditor: bool,
    steps: Pacer,
    /// Apart from `steps`, because small pieces go slower.
    audits: Pacer,
}

impl<'a> Trusted<'a> {
    fn new(thread: &'a mut EngineThread, is_auditor: bool) -> Self {
        let pacer = Pacer::new(STEP_TIME, FIRST_EFFORT);
        Self { thread, is_auditor, steps: pacer.clone(), audits: pacer }
    }

    fn run(mut self) {
        let number = self.thread.number;
        while let Some(duty) = self.next_duty() {
            match duty {
                Duty::Audit(audit) => self.audit(*audit),
                Duty::Step(claim) => self.step(claim),
                Duty::Prepare(query) => {
                    if let Err(fault) = self.thread.prepare(&query, self.steps.speed()) {
                        self.thread
                            .shared
                            .change(|scheduler| scheduler.fail(number, &query, fault));
                    }
                }
            }
        }
    }

    fn next_duty(&self) -> Option<Duty> {
        let EngineThread { shared, number, engine } = &*self.thread;
        let mut scheduler = shared.lock();
        scheduler.report(*number, State::Busy, self.steps.speed());
        while !scheduler.dismisses(*number) {
            if let Some(audit) = self.is_auditor.then(|| scheduler.audits.pop_front()).flatten() {
                if scheduler.ledger.holds(&audit.claim) {
                    return Some(Duty::Audit(Box::new(audit)));
                }
            } else if let Some(point) = scheduler.on_offer(*number) {
                let query = scheduler.ledger.query(point).clone();
                if !engine.is_prepared(&query) {
                    return Some(Duty::Prepare(query));
                }
                let keys = self.steps.batch_keys(query.dice().order());
                return scheduler.take(*number, point, keys).map(Duty::Step);
            } else if !scheduler.recall_overdue(*number) {
                scheduler = shared.wait(scheduler, LOOK_EVERY);
            }
        }
        None
    }

    fn step(&mut self, claim: Claim) {
        let EngineThread { shared, number, engine } = self.thread;
        let (query, range) = (&claim.query, claim.range);
        self.steps.started(query.dice().order(), range.count());
        let checked = engine
            .sample(query, range)
            .and_then(|outcome| check_outcome(query, range, &outcome).map(|()| outcome));
        match checked {
            Ok(outcome) => {
                self.steps.finished(query.dice().order(), range.count(), claim.taken.elapsed());
                shared.change(|scheduler| {
                    scheduler.file_trusted(Step { claim, outcome, audited_keys: 0 })
                });
            }
            Err(fault) => {
                self.steps.failed();
                shared.change(|scheduler| scheduler.fail(*number, query, fault));
            }
        }
    }

    fn audit(&mut self, audit: Audit) {
        let EngineThread { shared, number, engine } = self.thread;
        let (claim, started) = (audit.claim.clone(), Instant::now());
        let replayed = match audit.replay(engine.as_mut()) {
            Ok(replayed) => replayed,
            Err(fault) => {
                return shared.change(|scheduler| {
                    scheduler.audits.push_front(audit);
                    scheduler.fail(*number, &claim.query, fault);
                });
            }
        };
        self.audits.finished(claim.query.dice().order(), audit.piece.count(), started.elapsed());
        let verdict = audit.judge(&replayed);
        shared.change(|scheduler| {
            scheduler.audit_speed = self.audits.speed();
            match verdict {
                Ok(step) => scheduler.ledger.file(step),
                Err(fault) => scheduler.fail_audit(&claim, fault),
            }
        });
    }
}
