//! Watchers for the command: a progress bar, messages, and the signals to stop.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use starmaze_core::job::Saving;

use crate::Watcher;
use crate::cli::exit::{self, INTERRUPTED};
use crate::cli::output::{note, rounded};
use crate::cli::signals::stop_signals;

/// How long a stop may take before the process ends regardless. A study's files are safe to leave
/// at any moment, so that loses only the work since the last checkpoint.
const GRACE: Duration = Duration::from_millis(1800);
/// A save that is under way gets longer, unless its disk has hung.
const GRACE_FOR_A_SAVE: Duration = Duration::from_secs(30);
const LOOK_EVERY: Duration = Duration::from_millis(50);

// The states of a job's progress.
const SAVED: u8 = 0;
const UNSAVED: u8 = 1;
const BEING_SAVED: u8 = 2;

/// Shows progress on stderr, if that is a terminal, and passes on the signals to stop.
pub(crate) struct Monitor {
    bar: ProgressBar,
    stop: Arc<AtomicBool>,
    state: Arc<AtomicU8>,
    /// The progress so far, once there is any.
    done: Option<u128>,
}

impl Monitor {
    /// For a job that saves nothing.
    pub(crate) fn start(last_words: String) -> Result<Self> {
        Self::with_last_words(move |_| last_words)
    }

    /// The last words are printed if the job does not stop in time to speak for itself, and depend on whether
    /// all its progress is saved.
    pub(super) fn with_last_words(
        last_words: impl FnOnce(bool) -> String + Send + 'static,
    ) -> Result<Self> {
        let (stop, state) = (Arc::new(AtomicBool::new(false)), Arc::new(AtomicU8::new(SAVED)));
        for signal in stop_signals() {
            signal_hook::flag::register(signal, stop.clone())
                .context("cannot handle interrupts")?;
        }
        let bar = ProgressBar::no_length().with_style(bar_style()?);
        let (asked, seen, shown) = (stop.clone(), state.clone(), bar.clone());
        std::thread::Builder::new().spawn(move || {
            while !asked.load(Ordering::Relaxed) {
                std::thread::sleep(LOOK_EVERY);
            }
            let since = Instant::now();
            std::thread::sleep(GRACE);
            while seen.load(Ordering::Relaxed) == BEING_SAVED && since.elapsed() < GRACE_FOR_A_SAVE
            {
                std::thread::sleep(LOOK_EVERY);
            }
            shown.finish_and_clear();
            note(last_words(seen.load(Ordering::Relaxed) == SAVED));
            exit::now(INTERRUPTED);
        })?;
        Ok(Self { bar: bar.with_prefix("keys"), stop, state, done: None })
    }

    /// For a job whose progress is not counted in keys.
    pub(crate) fn counting(self, units: &'static str) -> Self {
        self.bar.set_prefix(units);
        self
    }
}

fn bar_style() -> Result<ProgressStyle> {
    let speed = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = out.write_str(&rounded(state.per_sec())); // it writes to a string
    };
    let template = "{wide_bar} {percent:>3}%  {speed} {prefix}/s  {eta} left ";
    Ok(ProgressStyle::with_template(template)?.with_key("speed", speed))
}

/// Prints what a job has to say, and nothing else.
pub(crate) struct Printer;

impl Watcher for Printer {
    fn warn(&mut self, message: &str) {
        note(format!("warning: {message}"));
    }

    fn note(&mut self, message: &str) {
        note(format!("note: {message}"));
    }
}

impl Watcher for Monitor {
    fn note(&mut self, message: &str) {
        Printer.note(message);
    }

    fn progress(&mut self, done: u128, total: u128) {
        let narrow = |keys: u128| keys.try_into().unwrap_or(u64::MAX);
        self.bar.set_length(narrow(total));
        self.bar.set_position(narrow(done));
        // What earlier runs did counts towards the bar, but not the speed.
        match self.done.replace(done) {
            None => {
                self.bar.tick();
                self.bar.reset_eta();
            }
            Some(before) if before != done => self.state.store(UNSAVED, Ordering::Relaxed),
            Some(_) => {}
        }
    }

    fn saving(&mut self, stage: Saving) {
        let state = if stage == Saving::Done { SAVED } else { BEING_SAVED };
        self.state.store(state, Ordering::Relaxed);
    }

    fn warn(&mut self, message: &str) {
        self.bar.suspend(|| Printer.warn(message));
    }

    fn should_stop(&mut self) -> bool {
        self.stop.load(Ordering::Relaxed)
    }
}

impl Drop for Monitor {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
