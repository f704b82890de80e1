//! What every long command needs: a progress bar, a way to be stopped, and a folder to write to.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU8, Ordering};
use std::time::{Duration, Instant};

use crate::{Error, Watcher};
use anyhow::{Context, Result, anyhow};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use starmaze_study::Saving;

use crate::cli::exit::{self, INTERRUPTED, bad_input};
use crate::cli::output::{counted, grouped, note, rounded};
use crate::cli::signals::stop_signals;
use crate::cli::wording::with_flags;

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
    /// The folder of a job that can be resumed, until it is open.
    unopened: Option<PathBuf>,
}

impl Monitor {
    /// For a job that saves nothing.
    pub(crate) fn start(last_words: String) -> Result<Self> {
        Self::with_last_words(move |_| last_words)
    }

    /// They are printed if the job does not stop in time to speak for itself, and depend on whether
    /// all its progress is saved.
    fn with_last_words(last_words: impl FnOnce(bool) -> String + Send + 'static) -> Result<Self> {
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
        Ok(Self { bar: bar.with_prefix("keys"), stop, state, done: None, unopened: None })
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
    fn notice(&mut self, message: &str) {
        note(format!("warning: {message}"));
    }

    fn remark(&mut self, message: &str) {
        note(format!("note: {message}"));
    }
}

impl Watcher for Monitor {
    fn opened(&mut self, is_finished: bool, done: u128, total: Option<u128>) {
        let Some(folder) = self.unopened.take() else { return };
        if is_finished {
            note(format!("{} is finished already.", folder.display()));
        } else if done > 0 {
            let of = total.map_or(self.bar.prefix(), |keys| format!("of {}", counted(keys, "key")));
            note(format!("Resuming {}: {} {of} done.", folder.display(), grouped(done)));
        }
    }

    fn remark(&mut self, message: &str) {
        Printer.remark(message);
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

    fn notice(&mut self, message: &str) {
        self.bar.suspend(|| Printer.notice(message));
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

/// A command that writes a folder, and can be stopped and resumed.
pub(crate) struct Resumable {
    pub(crate) folder: PathBuf,
    /// The command line that goes on with the work.
    pub(crate) command: String,
    is_folder_ours: bool,
    has_backends: bool,
}

impl Resumable {
    pub(crate) fn new(out: Option<&Path>, name: &str, has_backends: bool) -> Result<Self> {
        let folder = out_folder(out, name)?;
        let command = command_line(out.is_none().then_some(&folder));
        Ok(Self { folder, command, is_folder_ours: out.is_none(), has_backends })
    }

    pub(crate) fn monitor(&self) -> Result<Monitor> {
        let command = self.command.clone();
        let mut monitor =
            Monitor::with_last_words(move |is_saved| interrupted(is_saved, &command))?;
        monitor.unopened = Some(self.folder.clone());
        Ok(monitor)
    }

    /// Adds the way on to an error that cut the work short. If the work never began, this removes
    /// a folder that was made for it.
    pub(crate) fn explain(&self, error: Error, monitor: &Monitor) -> anyhow::Error {
        if monitor.unopened.is_some() {
            if self.is_folder_ours {
                let _ = std::fs::remove_dir(&self.folder); // it goes only if it is empty
            }
            return error.into();
        }
        let (resume, cause) = (format!("To go on, run: {}", self.command), with_flags(&error));
        let folder = self.folder.display();
        match error {
            Error::Interrupted => anyhow!(error).context(interrupted(true, &self.command)),
            Error::FolderLost(_) => error.into(),
            Error::Engine(_) if self.has_backends => anyhow!(
                "{cause}; progress is saved, so run the same command on another --backend, with --out {folder}"
            ),
            Error::RowLimit(_) => anyhow!("{cause}, with --out {folder}"),
            _ => anyhow!("{cause}; saved work is intact. {resume}"),
        }
    }
}

fn interrupted(is_saved: bool, command: &str) -> String {
    let progress =
        if is_saved { "progress is saved" } else { "the work since the last checkpoint is lost" };
    format!("Interrupted; {progress}. To go on, run: {command}")
}

/// The folder of `--out`, or else a new one under `runs/`, named for the command and the time.
pub(crate) fn out_folder(out: Option<&Path>, command: &str) -> Result<PathBuf> {
    if let Some(out) = out {
        return Ok(out.into());
    }
    let runs = Path::new("runs");
    let unwritable = |cause| {
        bad_input(format!(
            "cannot write to the folder 'runs': {cause}; choose another folder with --out"
        ))
    };
    std::fs::create_dir_all(runs).map_err(unwritable)?;
    let name = format!("{command}-{}", jiff::Timestamp::now().strftime("%Y%m%d-%H%M%S"));
    let (mut folder, mut tries) = (runs.join(&name), 1);
    // Creating the folder is what reserves its name against a run started in the same second.
    while let Err(cause) = std::fs::create_dir(&folder) {
        if cause.kind() != ErrorKind::AlreadyExists {
            return Err(unwritable(cause));
        }
        tries += 1;
        folder = runs.join(format!("{name}-{tries}"));
    }
    Ok(folder)
}

/// This command line as a shell would take it, with `--out` added if the folder was our choice.
pub(crate) fn command_line(chosen_out: Option<&Path>) -> String {
    let added = chosen_out.into_iter().flat_map(|out| ["--out".into(), out.as_os_str().to_owned()]);
    let words =
        super::ARGUMENTS.get().into_iter().flatten().skip(1).cloned().chain(added).map(|word| {
            let word = word.to_string_lossy();
            // shlex also quotes lists, which need no quotes and read better without.
            let is_plain = !word.is_empty()
                && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:/%=".contains(c));
            shlex::try_quote(&word).ok().filter(|_| !is_plain).unwrap_or(word.clone()).into_owned()
        });
    std::iter::once("starmaze".into()).chain(words).collect::<Vec<_>>().join(" ")
}
