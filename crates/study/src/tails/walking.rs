//! Takes a walk to the end of its budget, a round at a time. The caller decides when to save.

use std::time::Instant;

use starmaze_core::EngineError;

use super::outcome::Tails;
use super::plan::{Budget, MAX_STEPS, TailsPlan, thread_pool};
use super::progress::{Progress, RunOfProgram};
use super::target::REPEATS;
use super::walk::Extent;
use crate::error::{Result, StudyError};
use crate::provenance::{PROGRAM_VERSION, new_seed, now};
use crate::watcher::Watcher;

pub(crate) struct Walking {
    pub(crate) progress: Progress,
    pool: rayon::ThreadPool,
    budget: Budget,
    /// How far the walk that this one replaces had come. Its time was counted then.
    pub(crate) replaced: Extent,
}

enum Round {
    Retrace,
    Learn,
    /// At most this many steps for each walker.
    Sample(u64),
}

impl TailsPlan {
    /// Runs the walk in memory.
    #[doc(hidden)]
    pub fn walk(&self, watcher: &mut dyn Watcher) -> Result<Tails> {
        let mut walking = Walking::new(self.begin()?, thread_pool(self.threads)?, self.budget);
        walking.start(watcher);
        while walking.advance(watcher)? {}
        walking.finish()
    }

    /// Checks the plan, and gives its walk with no steps taken.
    pub(crate) fn begin(&self) -> Result<Progress> {
        Ok(Progress::begin(self.target(self.seed.unwrap_or_else(new_seed))?, &self.command))
    }
}

impl Walking {
    pub(crate) fn new(progress: Progress, pool: rayon::ThreadPool, budget: Budget) -> Self {
        Self { progress, pool, budget, replaced: Extent::default() }
    }

    pub(crate) fn steps_done(&self) -> u64 {
        self.progress.walk.steps() * REPEATS as u64
    }

    pub(crate) fn has_work(&self) -> bool {
        self.next_round().is_some()
    }

    /// Opens this run's entry in the history.
    pub(crate) fn start(&mut self, watcher: &mut dyn Watcher) {
        if matches!(self.next_round(), Some(Round::Learn)) && self.progress.walk.sampling.steps > 0
        {
            watcher.notice("the smaller budget cut learning short, so learning goes on and sampling starts again");
        }
        self.progress.history.runs.push(RunOfProgram {
            program_version: PROGRAM_VERSION.into(),
            started: now(),
            threads: self.pool.current_num_threads(),
            steps: 0,
            seconds: 0.0,
        });
    }

    /// Takes the next round, and says whether there was one. Any error but a stop leaves the walk
    /// half done, and not fit to be saved.
    pub(crate) fn advance(&mut self, watcher: &mut dyn Watcher) -> Result<bool> {
        let Some(round) = self.next_round() else { return Ok(false) };
        watcher.progress(self.steps_done().into(), self.steps_expected());
        if watcher.should_stop() {
            return Err(StudyError::Interrupted);
        }
        self.take(round).map(|()| true)
    }

    pub(crate) fn finish(self) -> Result<Tails> {
        self.progress.walk.confirm_witnesses().map_err(EngineError::WrongAnswer)?;
        Ok(Tails::of(self.progress))
    }

    /// Learning goes on until it is finished, or has had half the budget.
    fn next_round(&self) -> Option<Round> {
        let Progress { walk, history, .. } = &self.progress;
        if walk.is_short_of(self.replaced) {
            return Some(Round::Retrace);
        }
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
                let has_time = history.seconds() < time || walk.sampling.steps == 0;
                let left = (MAX_STEPS / REPEATS as u64).saturating_sub(walk.steps());
                (history.learning_seconds < time / 2.0, if has_time { left } else { 0 })
            }
        };
        if may_learn && !walk.learning.is_finished() {
            Some(Round::Learn)
        } else {
            (left > 0).then_some(Round::Sample(left))
        }
    }

    fn take(&mut self, round: Round) -> Result<()> {
        let Self { pool, progress: Progress { walk, history, .. }, replaced, .. } = self;
        let started = Instant::now();
        let stride = pool.install(|| match round {
            Round::Retrace => walk.retrace(*replaced),
            Round::Learn => walk.learn(),
            Round::Sample(most) => walk.sample(most),
        })?;
        let seconds = started.elapsed().as_secs_f64();
        match round {
            Round::Retrace => {}
            Round::Learn => {
                history.learning_seconds += seconds;
                history.sampling_seconds = 0.0;
            }
            Round::Sample(_) => history.sampling_seconds += seconds,
        }
        if let Some(run) = history.runs.last_mut() {
            run.steps += stride * REPEATS as u64;
            run.seconds += seconds;
        }
        Ok(())
    }

    fn steps_expected(&self) -> u128 {
        let done = self.steps_done();
        let expected = match self.budget {
            Budget::Steps(steps) => steps,
            Budget::Time(time) => {
                (done as f64 * time.as_secs_f64() / self.progress.history.seconds()) as u64
            }
        };
        expected.max(done + 1).max(self.replaced.steps * REPEATS as u64).into()
    }
}
