//! Takes a walk to the end of its budget, a round at a time.

use std::fmt::Display;
use std::time::Instant;

use starmaze_core::EngineError;
use starmaze_core::job::{
    Error, Job, PROGRAM_VERSION, Result, Watcher, Work, new_seed, now, thread_pool,
};

use crate::any_walk::AnyWalk;
use crate::outcome::Tails;
use crate::plan::{Budget, TailsPlan};
use crate::progress::{Progress, RunOfProgram};
use crate::state::WalkState;
use crate::target::{MAX_STEPS, REPEATS};

/// The job of `tails`. A walk that has not converged at its end is no error.
pub struct Walking {
    plan: TailsPlan,
    /// The start of an earlier walk, which may supply what the plan leaves out.
    admitted: Option<Progress>,
    pool: rayon::ThreadPool,
    has_started: bool,
    /// A fault leaves a round half done.
    is_sound: bool,
}

enum Round {
    Retrace,
    Learn,
    /// At most this many steps for each walker.
    Sample(u64),
    /// Of one phase, which knows whether to learn or to sample.
    Phase,
}

impl Work for Tails {
    fn done(&self) -> u128 {
        self.steps().into()
    }

    /// The keys are the witnesses and the kept keys. The walk must also be fit to be read back.
    fn confirm(&self, _: &dyn Fn() -> bool) -> Result<(), EngineError> {
        WalkState::of(self).restore(&mut self.blank()).map_err(EngineError::WrongAnswer)
    }
}

impl Job for Walking {
    type Work = Tails;

    fn blank(&self) -> Result<Tails> {
        let planned =
            || self.plan.target(self.plan.seed.unwrap_or_else(new_seed)).map(Progress::begin);
        self.admitted.clone().map_or_else(planned, Ok).map(Tails::of)
    }

    fn admit(&mut self, earlier: &Tails, place: &dyn Display) -> Result<()> {
        let walk = &earlier.progress().walk;
        self.admitted = Some(Progress::begin(walk.target().clone()));
        self.plan.check_same_walk(walk, earlier.progress().extent(), place)
    }

    fn is_met_by(&self, tails: &Tails) -> bool {
        self.next_round(tails.progress()).is_none()
    }

    fn take_up(&mut self, tails: &mut Tails, replaced: Option<&Tails>) -> Result<()> {
        if let (progress, Some(replaced)) = (tails.progress_mut(), replaced.map(Tails::progress)) {
            progress.to_retrace = replaced.extent();
            if progress.walk.steps() == 0 {
                progress.history = replaced.history.clone();
            }
        }
        Ok(())
    }

    fn advance(&mut self, tails: &mut Tails, watcher: &mut dyn Watcher) -> Result<bool> {
        let progress = tails.progress_mut();
        let Some(round) = self.next_round(progress) else { return Ok(false) };
        if !std::mem::replace(&mut self.has_started, true) {
            self.start(progress, &round, watcher);
        }
        let done = progress.walk.steps();
        watcher.progress(done.into(), self.steps_expected(progress, done).into());
        if watcher.should_stop() {
            return Err(Error::Interrupted);
        }
        let taken = self.take(progress, round);
        self.is_sound = taken.is_ok();
        taken.map(|()| true)
    }

    fn can_be_saved(&self) -> bool {
        self.is_sound
    }
}

impl Walking {
    /// Starts the plan's threads. The rest of it is checked with the earlier work, if there is any.
    pub fn new(plan: TailsPlan) -> Result<Self> {
        let pool = thread_pool(plan.threads, REPEATS)?;
        Ok(Self { plan, admitted: None, pool, has_started: false, is_sound: true })
    }

    /// The job that takes a finished walk's steps again.
    pub fn again(tails: &Tails, threads: Option<usize>) -> Result<Self> {
        let target = tails.progress().walk.target().clone();
        let plan = TailsPlan { threads, ..TailsPlan::new(target.order, Budget::Steps(0)) };
        let start = Progress { to_retrace: tails.progress().extent(), ..Progress::begin(target) };
        Ok(Self { admitted: Some(start), ..Self::new(plan)? })
    }

    /// Opens this run's entry in the history.
    fn start(&self, progress: &mut Progress, first: &Round, watcher: &mut dyn Watcher) {
        if matches!((first, &progress.walk), (Round::Learn, AnyWalk::Plain(walk)) if walk.sampling.steps > 0)
        {
            watcher.warn("the smaller budget cut learning short, so learning goes on and sampling starts again");
        }
        progress.history.runs.push(RunOfProgram {
            program_version: PROGRAM_VERSION.into(),
            started: now(),
            threads: self.pool.current_num_threads(),
            steps: 0,
            seconds: 0.0,
        });
    }

    /// A plain walk's learning goes on until it is finished, or has had half the budget.
    fn next_round(&self, Progress { walk, history, to_retrace }: &Progress) -> Option<Round> {
        if walk.is_short_of(*to_retrace) {
            return Some(Round::Retrace);
        }
        let walk = match walk {
            AnyWalk::Plain(walk) => walk,
            AnyWalk::Phased(walk) => {
                let has_budget = match self.plan.budget {
                    Budget::Steps(steps) => walk.steps() < steps,
                    Budget::Time(time) => history.seconds() < time.as_secs_f64(),
                };
                return (has_budget && walk.has_walkers()).then_some(Round::Phase);
            }
        };
        let (may_learn, left) = match self.plan.budget {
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

    fn take(
        &self,
        Progress { walk, history, to_retrace }: &mut Progress,
        round: Round,
    ) -> Result<()> {
        let (started, learning_steps) = (Instant::now(), walk.learning_steps());
        let steps = self.pool.install(|| match (&round, &mut *walk) {
            (Round::Retrace, walk) => walk.retrace(*to_retrace),
            (_, AnyWalk::Phased(walk)) => Ok(walk.advance()?),
            (&Round::Sample(most), AnyWalk::Plain(walk)) => walk.sample(most),
            (_, AnyWalk::Plain(walk)) => walk.learn(),
        })?;
        let seconds = started.elapsed().as_secs_f64();
        match round {
            Round::Retrace => {}
            Round::Learn => {
                history.learning_seconds += seconds;
                history.sampling_seconds = 0.0;
            }
            Round::Phase if walk.learning_steps() > learning_steps => {
                history.learning_seconds += seconds;
            }
            Round::Sample(_) | Round::Phase => history.sampling_seconds += seconds,
        }
        if let Some(run) = history.runs.last_mut() {
            run.steps += steps;
            run.seconds += seconds;
        }
        Ok(())
    }

    fn steps_expected(&self, progress: &Progress, done: u64) -> u64 {
        let expected = match self.plan.budget {
            Budget::Steps(steps) => steps,
            Budget::Time(time) => {
                (done as f64 * time.as_secs_f64() / progress.history.seconds()) as u64
            }
        };
        expected.max(done + 1).max(progress.to_retrace.steps * REPEATS as u64)
    }
}
