//! Shares ranges of keys out among engines, and hands on, in order, only work that passed its checks.
//!
//! Each engine has a thread, and takes a *step*, about a quarter of a second's keys, whenever it has
//! room. A card's step goes to the trusted engine for an audit while the card goes on. Steps finish
//! in any order, and wait in the ledger for their turn.

mod audit;
mod board;
mod card;
mod ledger;
mod priority;
mod threads;
mod trusted;

use std::sync::Arc;
use std::time::{Duration, Instant};

use starmaze_core::{Engine, IndexRange, Query, Reference};

use self::board::{Board, Role, State, Worker};
pub(crate) use self::ledger::Step;
use self::priority::in_background;
use self::threads::{Post, Shared};
use crate::engines::{Engines, Search};
use crate::error::{Result, StudyError};
use crate::record::Stint;
use crate::watcher::Watcher;

/// How often the watcher is asked whether to stop.
const TICK: Duration = Duration::from_millis(50);
/// A job that ends sooner than this loads no graphics driver.
const SEARCH_AFTER: Duration = Duration::from_millis(100);
/// How long the engines get to close their devices.
const CLOSING_TIME: Duration = Duration::from_secs(1);

pub(crate) struct Driver {
    shared: Arc<Shared>,
    search: Option<Search>,
    patience: Duration,
    started: Instant,
    watched: Instant,
}

impl Driver {
    /// Sets the engines to work on these ranges of these queries.
    pub(crate) fn start(engines: Engines, work: Vec<(Query, Vec<IndexRange>)>) -> Self {
        let Engines { cards, trusted, search, may_fall_back, patience, .. } = engines;
        let refuses = |(query, _): &(Query, _)| {
            trusted.check(query.dice().order(), query.measures()).is_err()
        };
        let needs_reference = may_fall_back && work.iter().any(refuses);
        let rank = if cards.is_empty() { Some(0) } else { may_fall_back.then_some(1) };

        // All are enrolled before any starts, so that each knows what to leave to the others.
        let shared = Shared::new(Board::new(work));
        let mut posts: Vec<(Post, fn(&mut Post))> = Vec::new();
        for card in cards {
            posts.push((enrol(&shared, card, Role::Card), card::work));
        }
        posts.push((enrol(&shared, trusted, Role::Trusted { rank }), trusted::work_and_audit));
        if needs_reference {
            let last_resort = Role::Trusted { rank: Some(2) };
            posts.push((enrol(&shared, Box::new(Reference), last_resort), trusted::work));
        }
        posts.into_iter().for_each(|(post, work)| post.start(work));
        Self { shared, search, patience, started: Instant::now(), watched: Instant::now() }
    }

    /// The next step, by point and then by index, or `None` at the end.
    pub(crate) fn next(&mut self, watcher: &mut dyn Watcher) -> Result<Option<Step>> {
        loop {
            // A card that the others have overtaken would otherwise go unreported.
            let is_finished = self.shared.lock().ledger.is_finished();
            self.watch(if is_finished { self.patience / 10 } else { self.patience }, watcher);
            if is_finished {
                return Ok(None);
            }
            if watcher.should_stop() {
                return Err(StudyError::Interrupted);
            }
            if let Some(search) = self.search.take_if(|_| self.started.elapsed() > SEARCH_AFTER) {
                self.search_for_guests(search);
            }
            let mut board = self.shared.lock();
            if let Some(step) = board.ledger.pop() {
                drop(board);
                return Ok(self.shared.change(|_| Some(step)));
            }
            match board.dead_end() {
                Some(fault) if board.notices.is_empty() => return Err(fault.into()),
                Some(_) => {}
                None => drop(self.shared.wait(board, TICK)),
            }
        }
    }

    /// Records that a step went into the study.
    pub(crate) fn credit(&self, step: &Step) {
        self.shared.lock().credit(step);
    }

    /// Drops all the work but these keys, which must come before every step not yet handed on.
    pub(crate) fn end_with(&self, point: usize, range: IndexRange) {
        self.shared.change(|board| board.ledger.keep_only(point, range));
    }

    /// One for each engine that did any work, or failed.
    pub(crate) fn stints(&self) -> Vec<Stint> {
        let board = self.shared.lock();
        let stints = board.workers.iter().map(|worker| &worker.stint);
        stints.filter(|stint| stint.keys > 0 || !stint.faults.is_empty()).cloned().collect()
    }

    fn watch(&mut self, patience: Duration, watcher: &mut dyn Watcher) {
        // A long gap means that the whole process was suspended, which is no card's fault.
        let elapsed = std::mem::replace(&mut self.watched, Instant::now()).elapsed().min(4 * TICK);
        let mut board = self.shared.lock();
        board.watch(elapsed, patience);
        let notices = std::mem::take(&mut board.notices);
        drop(board);
        notices.iter().for_each(|notice| watcher.notice(notice));
    }

    fn search_for_guests(&self, search: Search) {
        let (shared, mut search) = (self.shared.clone(), Some(search));
        // Without a thread there are no guests, and the job is merely slower.
        let _ = std::thread::Builder::new().spawn(move || {
            for guest in in_background(|| search.take().map_or(Vec::new(), |search| search())) {
                enrol(&shared, guest, Role::Guest).start(card::work);
            }
        });
    }
}

fn enrol(shared: &Arc<Shared>, engine: Box<dyn Engine>, role: Role) -> Post {
    let number = shared.lock().enrol(engine.as_ref(), role);
    Post { shared: shared.clone(), number, engine }
}

/// Gives the engines a moment to close, since some drivers crash if the process ends while they
/// work. It never waits for a compiler, a guest or a card that has hung.
impl Drop for Driver {
    fn drop(&mut self) {
        self.shared.change(|board| board.is_closed = true);
        let is_closing = |worker: &Worker| {
            worker.role != Role::Guest && matches!(worker.state, State::Idle | State::Busy)
        };
        let (mut board, started) = (self.shared.lock(), Instant::now());
        while board.workers.iter().any(is_closing) && started.elapsed() < CLOSING_TIME {
            board = self.shared.wait(board, TICK);
        }
    }
}
