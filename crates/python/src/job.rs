//! What a call on one thread shares with the Python thread that waits for it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use starmaze::Watcher;
use starmaze_study::Saving;

#[pyclass(frozen, module = "starmaze._engine")]
#[derive(Default)]
pub(crate) struct Job(Mutex<State>);

#[derive(Default)]
struct State {
    progress: (u128, u128),
    notices: Vec<String>,
    is_saving: bool,
    should_stop: bool,
}

impl Job {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Job {
    #[new]
    fn new() -> Self {
        Self::default()
    }

    fn progress(&self) -> (u128, u128) {
        self.state().progress
    }

    fn take_notices(&self) -> Vec<String> {
        std::mem::take(&mut self.state().notices)
    }

    fn is_saving(&self) -> bool {
        self.state().is_saving
    }

    fn stop(&self) {
        self.state().should_stop = true;
    }
}

impl Watcher for &Job {
    fn progress(&mut self, done: u128, total: u128) {
        self.state().progress = (done, total);
    }

    fn notice(&mut self, message: &str) {
        self.state().notices.push(message.into());
    }

    fn saving(&mut self, stage: Saving) {
        self.state().is_saving = stage == Saving::Begun;
    }

    fn should_stop(&mut self) -> bool {
        self.state().should_stop
    }
}
