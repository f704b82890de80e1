//! Runs each step as a process of its own, so that none that crashes or hangs can stop the report.

use std::fmt::Display;
use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use serde::Serialize;
use serde_json::Value;
use tempfile::TempDir;

use super::privacy::Names;
use crate::cli::output::Style;
use crate::cli::program::Program;
use crate::cli::signals::stop_signals;

const LOOK_EVERY: Duration = Duration::from_millis(5);

#[derive(Clone, Copy, Default, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Verdict {
    Ok,
    Failed,
    Unfinished,
    #[default]
    NotRun,
}

#[derive(Default, Serialize)]
pub(super) struct Step {
    name: String,
    pub(super) verdict: Verdict,
    detail: String,
    command: Option<String>,
    seconds: Option<f64>,
    /// What it printed on stdout: JSON, or else text.
    output: Value,
    /// What it printed on stderr.
    messages: String,
}

/// How a step ended, and the words on it.
pub(super) type Ending = (Verdict, String);

pub(super) struct Runner {
    pub(super) steps: Vec<Step>,
    program: Program,
    /// The steps run in here.
    folder: TempDir,
    started: Instant,
    time: Duration,
    weight_left: u32,
    is_interrupted: Arc<AtomicBool>,
    private: Names,
    style: Style,
}

impl Runner {
    /// The steps share `time` by their weights, which add up to `weights`.
    pub(super) fn new(
        program: Program,
        time: Duration,
        weights: u32,
        style: Style,
    ) -> Result<Self> {
        let is_interrupted = Arc::new(AtomicBool::new(false));
        for signal in stop_signals() {
            signal_hook::flag::register(signal, is_interrupted.clone())
                .context("cannot handle interrupts")?;
        }
        let folder = tempfile::tempdir().context("cannot make a temporary folder")?;
        let (steps, started, private) =
            (Vec::new(), Instant::now(), Names::of_this_run(folder.path()));
        Ok(Self {
            steps,
            program,
            folder,
            started,
            time,
            weight_left: weights,
            is_interrupted,
            private,
            style,
        })
    }

    pub(super) fn folder(&self) -> &Path {
        self.folder.path()
    }

    pub(super) fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    pub(super) fn time_left(&self) -> Duration {
        self.time.saturating_sub(self.elapsed())
    }

    /// A terminal that has gone must not cost the report.
    pub(super) fn say(&self, line: impl Display) {
        let _ = self.style.say(format!("{line}\n"));
    }

    /// A step of starmaze's own. No word of `arguments` has a space.
    pub(super) fn starmaze(
        &mut self,
        name: &str,
        weight: u32,
        arguments: &str,
        adapter: Option<&str>,
        judge: impl FnOnce(&Value, &Run) -> Result<String>,
    ) {
        let mut words: Vec<_> = ["starmaze"].into_iter().chain(arguments.split(' ')).collect();
        words.extend(adapter.into_iter().flat_map(|list| ["--adapter", list]));
        self.step(name, weight, self.program.command(), &words, judge);
    }

    /// Runs `program` with all of `words` but the first, which names it. If it exits 0, `judge` says
    /// what it showed or what is wrong.
    pub(super) fn step(
        &mut self,
        name: &str,
        weight: u32,
        mut program: Command,
        words: &[&str],
        judge: impl FnOnce(&Value, &Run) -> Result<String>,
    ) {
        // With about twice its share of the time left, even many hangs leave some for the last step.
        let limit =
            self.time_left() * 2 * weight / (self.weight_left + weight) + Duration::from_secs(1);
        self.weight_left -= weight;
        let mut step = Step { name: name.into(), ..Step::default() };
        if let Some(reason) = self.reason_to_stop() {
            return self.record(step, (Verdict::NotRun, reason.into()));
        }

        let [stdout, stderr] =
            ["out", "err"].map(|end| self.folder().join(format!("{name}.{end}")));
        let started = Instant::now();
        let trouble = self.wait_for(program.args(&words[1..]), [&stdout, &stderr], limit);
        let seconds = started.elapsed().as_secs_f64();
        let [stdout, messages] = [stdout, stderr].map(|file| {
            String::from_utf8_lossy(&fs::read(file).unwrap_or_default()).trim().to_owned()
        });
        step.output = serde_json::from_str(&stdout).unwrap_or(Value::String(stdout));
        let run = Run { seconds, messages };
        let ending = match trouble {
            Ok(None) => match judge(&step.output, &run) {
                Ok(shown) => (Verdict::Ok, shown),
                Err(problem) => (Verdict::Failed, problem.to_string()),
            },
            Ok(Some((Verdict::Failed, status))) => (
                Verdict::Failed,
                format!("{status}: {}", run.messages.lines().last().unwrap_or_default()),
            ),
            Ok(Some(unfinished)) => unfinished,
            Err(cause) => (Verdict::Failed, format!("it cannot be run: {cause}")),
        };
        (step.command, step.seconds, step.messages) =
            (Some(words.join(" ")), Some(seconds), run.messages);
        self.record(step, ending);
    }

    /// A step that runs no command.
    pub(super) fn note(&mut self, name: String, ending: Ending) {
        self.record(Step { name, ..Step::default() }, ending);
    }

    /// `None` if the command exits 0.
    fn wait_for(
        &self,
        command: &mut Command,
        [stdout, stderr]: [&Path; 2],
        limit: Duration,
    ) -> Result<Option<Ending>> {
        command.current_dir(self.folder()).stdin(Stdio::null());
        let mut child =
            command.stdout(File::create(stdout)?).stderr(File::create(stderr)?).spawn()?;
        let started = Instant::now();
        loop {
            // Ctrl-C reaches the child too, and is no failure of its own.
            let (status, stop) = (child.try_wait()?, self.reason_to_stop());
            let reason = match (status, stop) {
                (Some(status), _) if status.success() => return Ok(None),
                (_, Some(reason)) => reason.into(),
                (Some(status), None) => return Ok(Some((Verdict::Failed, status.to_string()))),
                _ if started.elapsed() > limit => format!("stopped after {} s", limit.as_secs()),
                _ => {
                    std::thread::sleep(LOOK_EVERY);
                    continue;
                }
            };
            // Nobody waits for it, since a process that is stuck in a driver survives even this.
            let _ = child.kill();
            return Ok(Some((Verdict::Unfinished, reason)));
        }
    }

    fn reason_to_stop(&self) -> Option<&'static str> {
        if self.is_interrupted.load(Ordering::Relaxed) {
            Some("interrupted")
        } else {
            self.time_left().is_zero().then_some("the report's time was up")
        }
    }

    fn record(&mut self, mut step: Step, (verdict, detail): Ending) {
        let word = match verdict {
            Verdict::Ok => "ok",
            Verdict::Failed => "FAILED",
            Verdict::Unfinished => "UNFINISHED",
            Verdict::NotRun => "NOT RUN",
        };
        // What passed is told in our own words. All else may quote a driver.
        let is_quoted = verdict != Verdict::Ok;
        (step.verdict, step.detail) =
            (verdict, if is_quoted { self.private.hide(&detail) } else { detail });
        step.messages = self.private.hide(&step.messages);
        self.private.hide_in_output(&mut step.output, is_quoted);
        self.say(format!("{:<20} {word:<10} {}", step.name, step.detail).trim_end());
        self.steps.push(step);
    }
}

/// What else is known of a command that has ended.
pub(super) struct Run {
    pub(super) seconds: f64,
    pub(super) messages: String,
}
