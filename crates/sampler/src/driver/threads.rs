//! Runs each engine on a thread of its own, so that none can hold up another.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use starmaze_core::{Engine, EngineError, Query};

use super::priority::in_background;
use super::scheduler::{Role, Scheduler, State};

/// The scheduler, and the means to wait for a change in it.
pub(super) struct Shared {
    scheduler: Mutex<Scheduler>,
    changed: Condvar,
}

impl Shared {
    pub(super) fn new(scheduler: Scheduler) -> Arc<Self> {
        Arc::new(Self { scheduler: Mutex::new(scheduler), changed: Condvar::new() })
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Scheduler> {
        self.scheduler.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change that others may be waiting for.
    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Scheduler) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_all();
        result
    }

    /// Waits for a change, or for at most `limit`.
    pub(super) fn wait<'a>(
        &self,
        scheduler: MutexGuard<'a, Scheduler>,
        limit: Duration,
    ) -> MutexGuard<'a, Scheduler> {
        self.changed.wait_timeout(scheduler, limit).unwrap_or_else(PoisonError::into_inner).0
    }
}

/// An engine on its thread.
pub(super) struct EngineThread {
    pub(super) shared: Arc<Shared>,
    pub(super) number: usize,
    pub(super) engine: Box<dyn Engine>,
}

impl EngineThread {
    /// Starts the thread. Nobody joins it, since a driver can keep it for ever.
    pub(super) fn start(mut self, work: fn(&mut Self)) {
        let (shared, number) = (self.shared.clone(), self.number);
        let started = std::thread::Builder::new().spawn(move || {
            if catch_unwind(AssertUnwindSafe(|| work(&mut self))).is_err() {
                self.shared
                    .change(|scheduler| scheduler.lose(number, "its thread panicked".into()));
            }
            drop(self.engine);
            self.shared.change(|scheduler| scheduler.workers[number].state = State::Ended);
        });
        if let Err(cause) = started {
            shared.change(|scheduler| {
                scheduler.lose(number, format!("its thread cannot start: {cause}"))
            });
        }
    }

    /// Compiles and proves the engine's shaders. It must hold no claim, as this can take minutes.
    pub(super) fn prepare(&mut self, query: &Query, speed: Option<f64>) -> Result<(), EngineError> {
        let (number, started) = (self.number, Instant::now());
        let role = self.shared.change(|scheduler| {
            scheduler.report(number, State::Preparing, speed);
            scheduler.workers[number].role
        });
        let mut prepare = || self.engine.prepare(query);
        let result = if role == Role::FoundCard { in_background(prepare) } else { prepare() };
        let mut scheduler = self.shared.lock();
        scheduler.workers[number].note_setup(started.elapsed());
        scheduler.report(number, State::Idle, speed);
        result
    }
}
