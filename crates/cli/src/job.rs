//! What every long command needs: a progress bar, a way to be stopped, and a folder to write to.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use indicatif::{ProgressBar, ProgressState, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use starmaze_study::{StudyError, Watcher};

use crate::exit::{self, INTERRUPTED, bad_input};
use crate::output::{grouped, note, rounded};

/// How long a stop may take before the process ends regardless. A study's files are safe to leave
/// at any moment, so that loses only the work since the last checkpoint.
const GRACE: Duration = Duration::from_millis(1800);

/// Shows progress on stderr, if that is a terminal, and passes on SIGINT and SIGTERM.
pub(crate) struct Monitor {
    bar: ProgressBar,
    stop: Arc<AtomicBool>,
    has_begun: bool,
}

impl Monitor {
    /// `farewell` is printed if the job does not stop in time to speak for itself.
    pub(crate) fn start(farewell: String) -> Result<Self> {
        let stop = Arc::new(AtomicBool::new(false));
        // SIGHUP is left alone, so that `nohup` works.
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register(signal, stop.clone())
                .context("cannot handle interrupts")?;
        }
        let bar = ProgressBar::no_length().with_style(bar_style()?);
        let (asked, shown) = (stop.clone(), bar.clone());
        std::thread::Builder::new().spawn(move || {
            while !asked.load(Ordering::Relaxed) {
                std::thread::sleep(Duration::from_millis(50));
            }
            std::thread::sleep(GRACE);
            shown.finish_and_clear();
            note(farewell);
            exit::now(INTERRUPTED);
        })?;
        Ok(Self { bar: bar.with_prefix("keys"), stop, has_begun: false })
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

impl Watcher for Monitor {
    fn progress(&mut self, done: u128, total: u128) {
        let narrow = |keys: u128| keys.try_into().unwrap_or(u64::MAX);
        self.bar.set_length(narrow(total));
        self.bar.set_position(narrow(done));
        // What earlier runs did counts towards the bar, but not the speed.
        if !std::mem::replace(&mut self.has_begun, true) {
            self.bar.tick();
            self.bar.reset_eta();
        }
    }

    fn notice(&mut self, message: &str) {
        self.bar.suspend(|| note(format!("warning: {message}")));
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
}

impl Resumable {
    pub(crate) fn new(out: Option<&Path>, name: &str) -> Result<Self> {
        let folder = out_folder(out, name)?;
        let command = command_line(out.is_none().then_some(&folder));
        Ok(Self { folder, command, is_folder_ours: out.is_none() })
    }

    pub(crate) fn monitor(&self) -> Result<Monitor> {
        let lost = "Interrupted; the work since the last checkpoint is lost";
        Monitor::start(format!("{lost}. To go on, run: {}", self.command))
    }

    /// Removes a folder that was made for a run which could not begin.
    pub(crate) fn withdraw(&self) {
        if self.is_folder_ours {
            let _ = std::fs::remove_dir(&self.folder); // it goes only if it is empty
        }
    }

    /// Tells the user what the folder held already. `of` follows the count, as in `of 100 keys`.
    pub(crate) fn announce(&self, is_finished: bool, done: u128, of: &str) {
        if is_finished {
            note(format!("{} is finished already.", self.folder.display()));
        } else if done > 0 {
            note(format!("Resuming {}: {} {of} done.", self.folder.display(), grouped(done)));
        }
    }

    /// Adds the way on to an error that cut the work short.
    pub(crate) fn explain(&self, error: StudyError) -> anyhow::Error {
        let resume = format!("To go on, run: {}", self.command);
        match error {
            StudyError::Interrupted => {
                anyhow!(error).context(format!("Interrupted; progress is saved. {resume}"))
            }
            _ => anyhow!("{error}; saved work is intact. {resume}"),
        }
    }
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
    let words = std::env::args_os().skip(1).chain(added).map(|word| {
        let word = word.to_string_lossy();
        // shlex also quotes lists, which need no quotes and read better without.
        let is_plain = !word.is_empty()
            && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,:/%=".contains(c));
        shlex::try_quote(&word).ok().filter(|_| !is_plain).unwrap_or(word.clone()).into_owned()
    });
    std::iter::once("starmaze".into()).chain(words).collect::<Vec<_>>().join(" ")
}
