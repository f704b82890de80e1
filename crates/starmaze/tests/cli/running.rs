//! Commands that are still running, and the signals that end them.
#![cfg(unix)]

use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use crate::support::{Ended, Scratch};

/// A child that does not outlive a failing test.
pub(crate) struct Running(Option<Child>);

impl Running {
    pub(crate) fn start(scratch: &Scratch, arguments: &str) -> Self {
        Self::of(scratch.command(arguments))
    }

    pub(crate) fn of(mut command: Command) -> Self {
        Self(Some(command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()))
    }

    pub(crate) fn send(&self, signal: &str) {
        let kill = format!("kill -{signal} {}", self.0.as_ref().unwrap().id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub(crate) fn end_with(mut self, signal: &str) -> Ended {
        self.send(signal);
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = (child.kill(), child.wait());
        }
    }
}

pub(crate) fn wait_until(condition: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(400);
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting");
        std::thread::sleep(Duration::from_millis(5));
    }
}

pub(crate) fn keys_done(scratch: &Scratch, folder: &str) -> u64 {
    scratch.record(folder)["points"][0]["finished"][0]["keys"].as_u64().unwrap_or(0)
}
