//! What the engines' threads share, and the rules for who gets which work.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use starmaze_core::{Engine, EngineError, EngineInfo, IndexRange, Query};

use super::audit::Audit;
use super::ledger::{Claim, Ledger, Step};
use crate::engine_run::EngineRun;
use crate::engines::pause_after;

/// How far the answers in hand may pile up, for each engine.
const BACKLOG_BYTES: usize = 16 << 20;
/// Audits may take this share of the trusted engine's time.
const AUDIT_SHARE: f64 = 0.25;
/// A claim is not overdue before this, however small it is.
const LEAST_OVERDUE: Duration = Duration::from_millis(40);
/// With nobody to take over, a card gets longer than its own time-out, which may mend it.
const PATIENCE_WHEN_ALONE: u32 = 15;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// Audited, and asked for by the caller.
    Card,
    /// Audited, and found by a search. The work never waits for it.
    FoundCard,
    /// The engine that audits. With a rank, it also takes the work that no engine of a lower rank can.
    Trusted { rank: Option<u8> },
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum State {
    Idle,
    Preparing,
    Busy,
    /// The engine gets no more work, and its thread may never return.
    LeftBehind,
    /// The engine's thread has dropped it.
    Ended,
}

/// An engine, as the other threads see it.
pub(super) struct Worker {
    pub(super) role: Role,
    pub(super) state: State,
    info: EngineInfo,
    /// For each point, the engine's kernel or its refusal.
    kernels: Vec<Result<Option<&'static str>, EngineError>>,
    /// Effort a second, once it is known.
    speed: Option<f64>,
    /// How long it has been in its state with no sign of life.
    silence: Duration,
    /// The engine's failures in a row.
    failures: usize,
    /// What is left of its pause after a failure.
    rest: Duration,
    pub(super) run: EngineRun,
    /// When it took its first step, moved on by the time of any later set-up.
    working_since: Option<Instant>,
}

impl Worker {
    fn is_present(&self) -> bool {
        !matches!(self.state, State::LeftBehind | State::Ended)
    }

    fn is_trusted(&self) -> bool {
        matches!(self.role, Role::Trusted { .. })
    }

    pub(super) fn note_setup(&mut self, elapsed: Duration) {
        self.run.setup_seconds += elapsed.as_secs_f64();
        self.working_since = self.working_since.map(|since| since + elapsed);
    }

    /// The engine's rank for work at this point, if it can do any.
    fn rank_at(&self, point: usize) -> Option<u8> {
        let rank = if let Role::Trusted { rank } = self.role { rank } else { Some(0) };
        rank.filter(|_| self.is_present() && self.kernels[point].is_ok())
    }
}

pub(super) struct Scheduler {
    pub(super) ledger: Ledger,
    pub(super) workers: Vec<Worker>,
    pub(super) audits: VecDeque<Audit>,
    /// The effort that the trusted engine replays in a second, once it is known.
    pub(super) audit_speed: Option<f64>,
    pub(super) warnings: Vec<String>,
    pub(super) is_closed: bool,
    patience: Duration,
    last_fault: Option<EngineError>,
}

impl Scheduler {
    pub(super) fn new(work: Vec<(Query, Vec<IndexRange>)>, patience: Duration) -> Self {
        Self {
            ledger: Ledger::new(work),
            workers: Vec::new(),
            audits: VecDeque::new(),
            audit_speed: None,
            warnings: Vec::new(),
            is_closed: false,
            patience,
            last_fault: None,
        }
    }

    /// Returns the new worker's number.
    pub(super) fn enrol(&mut self, engine: &dyn Engine, role: Role) -> usize {
        let kernel =
            |query: &Query| engine.check_query(query).map(|()| engine.kernel(query.dice().order()));
        self.workers.push(Worker {
            role,
            state: State::Idle,
            info: engine.info(),
            kernels: self.ledger.queries().map(kernel).collect(),
            speed: None,
            silence: Duration::ZERO,
            failures: 0,
            rest: Duration::ZERO,
            run: EngineRun::begin(engine.info()),
            working_since: None,
        });
        self.workers.len() - 1
    }

    /// Whether the worker should stop.
    pub(super) fn dismisses(&self, worker: usize) -> bool {
        self.is_closed || !self.workers[worker].is_present()
    }

    /// Takes a sign of life from a worker.
    pub(super) fn report(&mut self, worker: usize, state: State, speed: Option<f64>) {
        let worker = &mut self.workers[worker];
        if worker.is_present() {
            (worker.state, worker.silence, worker.speed) = (state, Duration::ZERO, speed);
        }
    }

    /// An estimate for the keys that nobody has taken. It is infinite until some engine has a speed.
    pub(super) fn seconds_left(&self) -> f64 {
        let speed = self.workers.iter().filter_map(|worker| worker.speed).fold(0.0, f64::max);
        self.ledger.open_effort() / speed
    }

    /// The workers of the best rank for this point. Those that rest give way to the next rank.
    fn takers(&self, point: usize) -> impl Iterator<Item = (usize, &Worker)> {
        let rank = move |worker: &Worker| worker.rank_at(point).filter(|_| worker.rest.is_zero());
        let best = self.workers.iter().filter_map(rank).min();
        let workers = self.workers.iter().enumerate();
        workers.filter(move |(_, worker)| best.is_some() && rank(worker) == best)
    }

    fn may_take(&self, worker: usize, point: usize) -> bool {
        self.workers[worker].rank_at(point).is_some()
            && self.takers(point).any(|(taker, _)| taker == worker)
    }

    /// The point at which this worker should go on, if there is work for it.
    pub(super) fn on_offer(&self, worker: usize) -> Option<usize> {
        let present = self.workers.iter().filter(|worker| worker.is_present()).count();
        self.ledger.on_offer(BACKLOG_BYTES * present, |point| self.may_take(worker, point))
    }

    /// Takes a step of up to `keys` keys. Near the end each engine gets only its share of what is
    /// left, so that they all finish together.
    pub(super) fn take(&mut self, worker: usize, point: usize, keys: u64) -> Option<Claim> {
        let ready = self.takers(point).filter(|(_, taker)| taker.state != State::Preparing);
        let total: f64 = ready.filter_map(|(_, taker)| taker.speed).sum();
        let effort = self.ledger.query(point).dice().order().effort() as f64;
        let share = match self.workers[worker].speed {
            Some(speed) if speed < total => self.ledger.open_effort() * speed / total / effort,
            _ => f64::INFINITY,
        };
        self.workers[worker].working_since.get_or_insert_with(Instant::now);
        self.ledger.take(worker, point, (share as u64).clamp(keys / 16, keys))
    }

    /// Lets an idle trusted engine take over the claims that cards have held for longer than it
    /// needs for them. So a slow card cannot hold up the end. Says whether there were any.
    pub(super) fn recall_overdue(&mut self, trusted: usize) -> bool {
        let Self { ledger, workers, .. } = self;
        let Some(speed) = workers[trusted].speed else { return false };
        ledger.withdraw(|claim, is_answered| {
            let held = claim.taken.elapsed();
            let is_overdue = held > LEAST_OVERDUE && held.as_secs_f64() > claim.effort() / speed;
            is_overdue && !is_answered && workers[trusted].rank_at(claim.point) == Some(0)
        })
    }

    /// The keys of a card's claim that the trusted engine has time to replay.
    pub(super) fn affordable_audit(&self, claim: &Claim) -> u64 {
        let cards =
            self.workers.iter().filter(|worker| worker.is_present() && !worker.is_trusted());
        let total: f64 = cards.filter_map(|card| card.speed).sum();
        let share = self.audit_speed.map_or(1.0, |speed| AUDIT_SHARE * speed / total);
        (claim.range.count() as f64 * share) as u64
    }

    /// Takes a card's whole answer to a claim.
    pub(super) fn queue_audit(&mut self, audit: Audit) {
        self.workers[audit.claim.worker].failures = 0;
        if self.ledger.answer(&audit.claim, &audit.of_the_rest) {
            self.audits.push_back(audit);
        }
    }

    /// Takes a trusted engine's own step.
    pub(super) fn file_trusted(&mut self, step: Step) {
        self.workers[step.claim.worker].failures = 0;
        self.ledger.answer(&step.claim, &step.outcome);
        self.ledger.file(step);
    }

    /// Records that a step went into the study. Its time runs until now, so it includes its rows.
    pub(super) fn credit(&mut self, step: &Step) {
        let Worker { run, working_since, kernels, .. } = &mut self.workers[step.claim.worker];
        run.seconds = working_since.unwrap_or(step.claim.taken).elapsed().as_secs_f64();
        run.keys += step.range().count();
        run.audited_keys += step.audited_keys;
        run.note_kernel(kernels[step.point()].clone().ok().flatten());
    }

    /// A failed device is tried again after a pause. One that keeps failing, or gives a wrong answer,
    /// is left behind.
    pub(super) fn fail(&mut self, number: usize, query: &Query, fault: EngineError) {
        let worker = &mut self.workers[number];
        if !worker.is_present() {
            return;
        }
        worker.run.faults.push(format!("{}: {fault}", query.dice().family()));
        worker.failures += 1;
        let never_started = worker.role == Role::FoundCard && worker.speed.is_none();
        let may_mend = matches!(fault, EngineError::Device(_)) && !never_started;
        if let Some(pause) = pause_after(worker.failures, self.patience).filter(|_| may_mend) {
            worker.rest = pause;
            let (info, seconds) = (&worker.info, pause.as_secs_f64());
            self.warnings.push(format!(
                "{info}: {fault}; trying again in {seconds} s, with smaller batches"
            ));
            self.ledger.withdraw(|claim, is_answered| claim.worker == number && !is_answered);
        } else {
            self.leave_behind(number, fault);
        }
    }

    /// Also discards the card's later answers, which wait for their audits.
    pub(super) fn fail_audit(&mut self, claim: &Claim, fault: EngineError) {
        self.ledger.withdraw(|other, _| other.worker == claim.worker);
        if self.workers[claim.worker].is_present() {
            self.fail(claim.worker, &claim.query, fault);
        } else {
            self.workers[claim.worker].run.faults.push(fault.to_string());
        }
    }

    /// For a fault that no query is to blame for.
    pub(super) fn lose(&mut self, number: usize, cause: String) {
        if self.workers[number].is_present() {
            let fault = EngineError::Device(cause);
            self.workers[number].run.faults.push(fault.to_string());
            self.leave_behind(number, fault);
        }
    }

    /// Without its trusted engine a job cannot go on, so all are left behind with it.
    fn leave_behind(&mut self, number: usize, fault: EngineError) {
        let ends_the_job = self.workers[number].is_trusted();
        for (other, worker) in self.workers.iter_mut().enumerate() {
            if worker.is_present() && (ends_the_job || other == number) {
                worker.state = State::LeftBehind;
            }
        }
        self.ledger
            .withdraw(|claim, is_answered| ends_the_job || claim.worker == number && !is_answered);
        let others = self.others(number);
        if !others.is_empty() {
            self.warnings.push(format!(
                "{}: {fault}; its unaudited work is discarded, going on with {}",
                self.workers[number].info,
                others.join(" and ")
            ));
        }
        self.last_fault = Some(fault);
    }

    /// The names of the engines that would go on without this one.
    fn others(&self, number: usize) -> Vec<String> {
        let rank = |(other, worker): (usize, &Worker)| {
            let best = (0..worker.kernels.len()).find_map(|point| worker.rank_at(point));
            best.filter(|_| other != number).map(|rank| (rank, worker.info.to_string()))
        };
        let ranked: Vec<_> = self.workers.iter().enumerate().filter_map(rank).collect();
        let best = ranked.iter().map(|(rank, _)| *rank).min();
        ranked.into_iter().filter(|(rank, _)| Some(*rank) == best).map(|(_, name)| name).collect()
    }

    /// Lets `elapsed` pass. Leaves behind the cards that have hung, and explains a long wait.
    pub(super) fn watch(&mut self, elapsed: Duration) {
        // At the end, a card that the others have overtaken would otherwise go unreported.
        let patience = if self.ledger.is_finished() { self.patience / 10 } else { self.patience };
        for number in 0..self.workers.len() {
            self.workers[number].rest = self.workers[number].rest.saturating_sub(elapsed);
            let before = self.workers[number].silence;
            self.workers[number].silence += elapsed;
            let Worker { role, state, silence, ref info, .. } = self.workers[number];
            if silence < patience || self.workers[number].is_trusted() {
                continue;
            }
            if state == State::Preparing && role == Role::Card && before < patience {
                self.warnings.push(format!("{info}: its driver is still compiling shaders"));
            } else if state == State::Busy
                && (silence >= patience * PATIENCE_WHEN_ALONE || !self.others(number).is_empty())
            {
                self.lose(
                    number,
                    format!("it has not answered for {:.0} s", silence.as_secs_f64()),
                );
            }
        }
    }

    /// Why the job cannot go on, if it cannot.
    pub(super) fn dead_end(&self) -> Option<EngineError> {
        let has_no_taker =
            |&point: &usize| self.workers.iter().all(|it| it.rank_at(point).is_none());
        let point = self.ledger.open_front().filter(has_no_taker)?;
        let refusal = self.workers.iter().find_map(|worker| worker.kernels[point].clone().err());
        self.last_fault.clone().or(refusal)
    }
}
