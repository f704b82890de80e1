//! What a call on one thread shares with the Python thread that waits for it.

use std::collections::BTreeSet;
use std::sync::{Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use starmaze::{Saving, Watcher};

#[pyclass(frozen, module = "starmaze._engine")]
#[derive(Default)]
pub(crate) struct Job(Mutex<State>);

#[derive(Default)]
struct State {
    progress: (u128, u128),
    warnings: Vec<String>,
    remarks: Vec<String>,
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

    /// Also logs the remarks, which are no cause for a warning. A loop of calls logs each once.
    fn take_notices(&self, py: Python) -> PyResult<Vec<String>> {
        static LOGGED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
        let remarks = std::mem::take(&mut self.state().remarks);
        for remark in remarks {
            if LOGGED.lock().unwrap_or_else(PoisonError::into_inner).insert(remark.clone()) {
                let logger = py.import("logging")?.call_method1("getLogger", ("starmaze",))?;
                logger.call_method1("warning", (remark,))?;
            }
        }
        Ok(std::mem::take(&mut self.state().warnings))
    }

    fn is_saving(&self) -> bool {
        self.state().is_saving
    }

    fn stop(&self) {
        self.state().should_stop = true;
    }
}

/// A job may end while a graphics driver still compiles for it, and the exit could crash that driver.
pub(crate) fn wait_for_drivers_at_exit(py: Python) -> PyResult<()> {
    #[pyfunction]
    fn wait_for_drivers(py: Python) {
        py.detach(starmaze::machine::wait_for_drivers);
    }
    let wait = wrap_pyfunction!(wait_for_drivers, py)?;
    py.import("atexit")?.call_method1("register", (wait,)).map(drop)
}

impl Watcher for &Job {
    fn progress(&mut self, done: u128, total: u128) {
        self.state().progress = (done, total);
    }

    fn warn(&mut self, message: &str) {
        self.state().warnings.push(message.into());
    }

    fn note(&mut self, message: &str) {
        self.state().remarks.push(message.into());
    }

    fn saving(&mut self, stage: Saving) {
        self.state().is_saving = stage == Saving::Begun;
    }

    fn should_stop(&mut self) -> bool {
        self.state().should_stop
    }
}
