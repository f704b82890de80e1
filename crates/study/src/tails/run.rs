//! Takes a walk to the end of its budget, saving as it goes.

mod opening;

use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::files;
use super::outcome::Tails;
use super::plan::{Budget, MAX_STEPS, TailsPlan};
use super::record::{History, Record, Spell};
use super::stored::StoredWalk;
use super::target::REPEATS;
use super::walk::Walk;
use crate::checkpoint::{self, Schedule};
use crate::error::{Result, StudyError};
use crate::folder::Folder;
use crate::header::{PROGRAM_VERSION, now};
use crate::watcher::Watcher;

/// A walk whose folder is open and locked: new, unfinished, to be made longer, or finished.
///
/// ```
/// use starmaze_core::Order;
/// use starmaze_study::{Budget, TailsPlan, TailsRun, Unwatched};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path();
/// let mut plan = TailsPlan::new(Order::new(6)?, Budget::Steps(10_000_000));
/// plan.seed = Some(1);
/// let tails = TailsRun::open(folder, &plan)?.finish(&mut Unwatched)?;
/// assert!(tails.convergence().converged);
/// // About one key in 10^20 has full coverage.
/// assert_eq!(tails.status(64).log10_probability().map(f64::round), Some(-20.0));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct TailsRun {
    folder: Folder,
    pool: rayon::ThreadPool,
    walk: Walk,
    history: History,
    budget: Budget,
    command: String,
    is_finished: bool,
    notices: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Checkpoint {
    record: Record,
    walk: StoredWalk,
}

enum Round {
    Learn,
    /// At most this many steps for each walker.
    Sample(u64),
}

impl TailsRun {
    /// Checks the plan and the folder, which it creates if need be. If the folder has the same
    /// walk already, the run goes on from there.
    pub fn open(folder: &Path, plan: &TailsPlan) -> Result<Self> {
        opening::open(folder, plan)
    }

    /// Whether the folder has the walk's files already, so that there is nothing to do.
    pub fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// The steps that are taken already.
    pub fn steps_done(&self) -> u64 {
        self.walk.steps() * REPEATS as u64
    }

    /// Takes the remaining steps and writes the files. A walk that has not converged is no error.
    pub fn finish(mut self, watcher: &mut dyn Watcher) -> Result<Tails> {
        self.notices.iter().for_each(|notice| watcher.notice(notice));
        if self.is_finished {
            return Ok(Tails::of(self.walk, self.history));
        }
        self.history.runs.push(Spell {
            program_version: PROGRAM_VERSION.into(),
            started: now(),
            threads: self.pool.current_num_threads(),
            steps: 0,
            seconds: 0.0,
        });
        let mut schedule = Schedule::after_save(Instant::now());
        while let Some(round) = self.next_round() {
            watcher.progress(self.steps_done().into(), self.steps_expected());
            if watcher.should_stop() {
                return self.save().and(Err(StudyError::Interrupted));
            }
            // A failed round leaves the walk half done, so that is never saved.
            self.take(round)?;
            if schedule.is_due() {
                let started = Instant::now();
                self.save()?;
                schedule = Schedule::after_save(started);
            }
        }
        let tails = Tails::of(self.walk, self.history);
        files::publish(&self.folder, &tails, &self.command)?;
        Ok(tails)
    }

    /// Learning goes on until it is finished, or has had half the budget.
    fn next_round(&self) -> Option<Round> {
        let walk = &self.walk;
        let (may_learn, left) = match self.budget {
            Budget::Steps(steps) => {
                let each = steps.div_ceil(REPEATS as u64);
                (
                    walk.learning.steps + walk.learning_stride() <= each / 2,
                    each.saturating_sub(walk.steps()),
                )
            }
            Budget::Time(time) => {
                let time = time.as_secs_f64();
                let has_time = self.history.seconds() < time || walk.sampling.steps == 0;
                let left = (MAX_STEPS / REPEATS as u64).saturating_sub(walk.steps());
                (self.history.learning_seconds < time / 2.0, if has_time { left } else { 0 })
            }
        };
        if may_learn && !walk.learning.is_finished() {
            Some(Round::Learn)
        } else {
            (left > 0).then_some(Round::Sample(left))
        }
    }

    fn take(&mut self, round: Round) -> Result<()> {
        let Self { pool, walk, history, .. } = self;
        let started = Instant::now();
        let stride = pool.install(|| match round {
            Round::Learn => walk.learn(),
            Round::Sample(most) => walk.sample(most),
        })?;
        let seconds = started.elapsed().as_secs_f64();
        match round {
            Round::Learn => {
                history.learning_seconds += seconds;
                history.sampling_seconds = 0.0;
            }
            Round::Sample(_) => history.sampling_seconds += seconds,
        }
        if let Some(spell) = history.runs.last_mut() {
            spell.steps += stride * REPEATS as u64;
            spell.seconds += seconds;
        }
        Ok(())
    }

    fn steps_expected(&self) -> u128 {
        let done = self.steps_done();
        let expected = match self.budget {
            Budget::Steps(steps) => steps,
            Budget::Time(time) => {
                (done as f64 * time.as_secs_f64() / self.history.seconds()) as u64
            }
        };
        expected.max(done + 1).into()
    }

    fn record(&self) -> Record {
        Record::unfinished(&self.walk, &self.history, &self.command)
    }

    fn save(&self) -> Result<()> {
        let body = Checkpoint { record: self.record(), walk: StoredWalk::of(&self.walk) };
        checkpoint::save(&self.folder, &body)?;
        self.folder.write_record(&body.record)
    }
}
