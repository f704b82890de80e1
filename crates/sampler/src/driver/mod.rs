//! Shares ranges of keys out among engines, and hands on, in order, only work that passed its checks.
//!
//! Each engine has a thread, and takes a *step*, about a quarter of a second's keys, whenever it has
//! room. A card's step goes to the trusted engine for an audit while the card goes on. Steps finish
//! in any order, and wait in the ledger for their turn.

mod audit;
mod card;
mod ledger;
mod priority;
mod scheduler;
mod threads;
mod trusted;

use std::sync::Arc;
use std::time::{Duration, Instant};

use starmaze_core::job::{Error, Result, Watcher};
use starmaze_core::{Engine, IndexRange, Query, Reference};

pub(crate) use self::ledger::Step;
use self::priority::in_background;
use self::scheduler::{Role, Scheduler, State, Worker};
use self::threads::{EngineThread, Shared};
use crate::engine_run::EngineRun;
use crate::engines::{CardFinder, Engines};

/// How often the watcher is asked whether to stop.
const TICK: Duration = Duration::from_millis(50);
/// By now the CPU's speed is known. A job that it will finish within a second loads no driver,
/// since no card could be ready in time.
const SEARCH_AFTER: Duration = Duration::from_millis(100);
const WORTH_A_SEARCH: Duration = Duration::from_secs(1);
/// How long the engines get to finish the batches that they have begun.
const CLOSING_TIME: Duration = Duration::from_secs(1);

pub(crate) struct Driver {
    shared: Arc<Shared>,
    search: Option<CardFinder>,
    started: Instant,
    watched: Instant,
}

impl Driver {
    /// Sets the engines to work on these ranges of these queries.
    pub(crate) fn start(engines: Engines, work: Vec<(Query, Vec<IndexRange>)>) -> Self {
        let Engines { cards, trusted, search, may_fall_back, patience, .. } = engines;
        let refuses = |(query, _): &(Query, _)| trusted.check_query(query).is_err();
        let needs_reference = may_fall_back && work.iter().any(refuses);
        let rank = if cards.is_empty() { Some(0) } else { may_fall_back.then_some(1) };

        // All are enrolled before any starts, so that each knows what to leave to the others.
        let shared = Shared::new(Scheduler::new(work, patience));
        type Work = fn(&mut EngineThread);
        let mut threads: Vec<(EngineThread, Work)> = Vec::new();
        for card in cards {
            threads.push((enrol(&shared, card, Role::Card), card::work));
        }
        threads.push((enrol(&shared, trusted, Role::Trusted { rank }), trusted::work_and_audit));
        if needs_reference {
            let last_resort = Role::Trusted { rank: Some(2) };
            threads.push((enrol(&shared, Box::new(Reference), last_resort), trusted::work));
        }
        threads.into_iter().for_each(|(thread, work)| thread.start(work));
        Self { shared, search, started: Instant::now(), watched: Instant::now() }
    }

    /// The next step, by point and then by index, or `None` at the end.
    pub(crate) fn next(&mut self, watcher: &mut dyn Watcher) -> Result<Option<Step>> {
        loop {
            let is_finished = self.shared.lock().ledger.is_finished();
            self.watch(watcher);
            if is_finished {
                return Ok(None);
            }
            if watcher.should_stop() {
                return Err(Error::Interrupted);
            }
            let is_long = |_: &mut CardFinder| {
                self.started.elapsed() > SEARCH_AFTER
                    && self.shared.lock().seconds_left() > WORTH_A_SEARCH.as_secs_f64()
            };
            if let Some(search) = self.search.take_if(is_long) {
                self.search_for_cards(search);
            }
            let mut scheduler = self.shared.lock();
            if let Some(step) = scheduler.ledger.pop() {
                drop(scheduler);
                return Ok(self.shared.change(|_| Some(step)));
            }
            match scheduler.dead_end() {
                Some(fault) if scheduler.warnings.is_empty() => return Err(fault.into()),
                Some(_) => {}
                None => drop(self.shared.wait(scheduler, TICK)),
            }
        }
    }

    /// Records that a step went into the study.
    pub(crate) fn credit(&self, step: &Step) {
        self.shared.lock().credit(step);
    }

    /// Once all the work has been handed on, adds these keys at every point.
    pub(crate) fn go_on_with(&self, range: IndexRange) {
        self.shared.change(|Scheduler { ledger, .. }| {
            (0..ledger.queries().count()).for_each(|point| ledger.reopen(point, range));
        });
    }

    /// Drops all the work but these keys, which must come before every step not yet handed on.
    pub(crate) fn end_with(&self, point: usize, range: IndexRange) {
        self.shared.change(|scheduler| scheduler.ledger.keep_only(point, range));
    }

    /// One for each engine that did any work, or failed.
    pub(crate) fn engine_runs(&self) -> Vec<EngineRun> {
        let scheduler = self.shared.lock();
        let engine_runs = scheduler.workers.iter().map(|worker| &worker.run);
        engine_runs.filter(|run| run.keys > 0 || !run.faults.is_empty()).cloned().collect()
    }

    fn watch(&mut self, watcher: &mut dyn Watcher) {
        // A long gap means that the whole process was suspended, which is no card's fault.
        let elapsed = std::mem::replace(&mut self.watched, Instant::now()).elapsed().min(4 * TICK);
        let mut scheduler = self.shared.lock();
        scheduler.watch(elapsed);
        let warnings = std::mem::take(&mut scheduler.warnings);
        drop(scheduler);
        warnings.iter().for_each(|notice| watcher.warn(notice));
    }

    fn search_for_cards(&self, search: CardFinder) {
        let (shared, mut search) = (self.shared.clone(), Some(search));
        // Without a thread no card is found, and the job is merely slower.
        let _ = std::thread::Builder::new().spawn(move || {
            for card in in_background(|| search.take().map_or(Vec::new(), |search| search())) {
                enrol(&shared, card, Role::FoundCard).start(card::work);
            }
        });
    }
}

fn enrol(shared: &Arc<Shared>, engine: Box<dyn Engine>, role: Role) -> EngineThread {
    let number = shared.lock().enrol(engine.as_ref(), role);
    EngineThread { shared: shared.clone(), number, engine }
}

/// Lets the engines that were asked for come to rest. It waits for no search and no compiler: what
/// those make stays in the process for the next job.
impl Drop for Driver {
    fn drop(&mut self) {
        self.shared.change(|scheduler| scheduler.is_closed = true);
        let is_closing = |worker: &Worker| {
            matches!(worker.state, State::Idle | State::Busy) && worker.role != Role::FoundCard
        };
        let (mut scheduler, started) = (self.shared.lock(), Instant::now());
        while scheduler.workers.iter().any(is_closing) && started.elapsed() < CLOSING_TIME {
            scheduler = self.shared.wait(scheduler, TICK);
        }
    }
}
