//! The one loop that adds to a study the keys that it lacks.

use std::fmt::Display;

use starmaze_core::job::{Error, Job, Result, Watcher};
use starmaze_core::{Engine, IndexRange, refuse};

use crate::admission::check_same_study;
use crate::driver::{Driver, Step};
use crate::engines::Engines;
use crate::point::CountedRange;
use crate::study::Study;
use crate::trial::{Trial, trials};
use crate::turns::Turns;

/// A plan that has been checked, and expanded into its points.
pub struct CheckedPlan {
    pub(crate) blank: Study,
    /// If not, earlier work supplies it.
    pub(crate) has_seed: bool,
    pub(crate) turns: Turns,
    pub(crate) max_rows: u64,
}

impl CheckedPlan {
    /// The study with nothing done.
    pub fn study(&self) -> &Study {
        &self.blank
    }

    /// Tries the study on an engine, for about half a second.
    pub fn trials(&self, engine: &mut dyn Engine) -> Result<Vec<Trial<'_>>> {
        self.turns.check_time(&self.blank)?;
        trials(&self.blank, engine)
    }

    /// The job that runs the plan on these engines.
    pub fn on(self, engines: Engines) -> Sampling {
        Sampling {
            plan: self,
            engines: Some(engines),
            todo: Vec::new(),
            expected: 0,
            running: None,
            is_in_memory: false,
        }
    }
}

/// The job of `sample`.
pub struct Sampling {
    plan: CheckedPlan,
    /// Until the first step hands them to the driver.
    engines: Option<Engines>,
    /// For each point, the indices of the first round that it lacks.
    todo: Vec<Vec<IndexRange>>,
    /// The keys that the study will probably end with, over all the points.
    expected: u128,
    running: Option<Running>,
    is_in_memory: bool,
}

struct Running {
    driver: Driver,
    earlier_engine_runs: usize,
    /// Keys, over all the points.
    done: u128,
    /// The rows that may still be kept.
    room: u64,
    has_met_row_limit: bool,
    /// Where the last step went.
    last_point: usize,
}

impl Sampling {
    /// The job that counts the keys of a finished sample again, gaps and all. It needs no `take_up`.
    pub fn again(study: &Study, engines: Engines) -> Self {
        let turns = Turns::new(None, None, study.design.span);
        let plan = CheckedPlan { blank: study.blank(), has_seed: true, turns, max_rows: u64::MAX };
        let todo = study.points.iter().map(|point| point.ranges().collect()).collect();
        Self { todo, expected: study.keys(), ..plan.on(engines) }
    }

    fn start(&mut self, study: &Study, engines: Engines, watcher: &mut dyn Watcher) {
        let queries = study.queries();
        let kept = study.rows().filter(|_| study.filter().is_some() || self.is_in_memory);
        watcher.progress(study.keys(), self.expected);
        self.running = Some(Running {
            driver: Driver::start(engines, queries.into_iter().zip(self.todo.drain(..)).collect()),
            earlier_engine_runs: study.engine_runs.len(),
            done: study.keys(),
            room: kept.map_or(u64::MAX, |kept| self.plan.max_rows.saturating_sub(kept)),
            has_met_row_limit: false,
            last_point: 0,
        });
    }

    /// Counts a step, or begins the next round. Says whether there was either.
    fn take_step(&mut self, study: &mut Study, watcher: &mut dyn Watcher) -> Result<bool> {
        let Self {
            plan: CheckedPlan { turns, max_rows, .. },
            running: Some(running),
            expected,
            ..
        } = self
        else {
            return Ok(false);
        };
        if let Some(step) = running.next_step(watcher)? {
            running.count(study, step);
            watcher.progress(running.done, *expected);
        } else if running.has_met_row_limit {
            return Err(Error::RowLimit(*max_rows));
        } else if let Some(round) = turns.next_round(study) {
            turns.warning(study).inspect(|warning| watcher.warn(warning));
            let keys = turns.expected_keys(study).max(round.count());
            *expected = study.points.len() as u128 * u128::from(keys);
            let before = std::mem::replace(&mut study.design.span, round);
            round.skip(before.count()).inspect(|&added| running.driver.go_on_with(added));
        } else {
            turns.shortfall(study).inspect(|shortfall| watcher.warn(shortfall));
            return Ok(false);
        }
        Ok(true)
    }
}

impl Job for Sampling {
    type Work = Study;

    fn blank(&self) -> Result<Study> {
        Ok(self.plan.blank.clone())
    }

    fn admit(&mut self, earlier: &Study, place: &dyn Display) -> Result<()> {
        if !self.plan.has_seed {
            self.plan.blank.design.seed = earlier.design.seed;
        }
        // Counts of flips name the same points as their shares, which the study keeps.
        if self.plan.blank.design.flip_shares.is_empty() {
            self.plan.blank.design.flip_shares.clone_from(&earlier.design.flip_shares);
        }
        check_same_study(earlier, &self.plan.blank, place)
    }

    fn is_met_by(&self, study: &Study) -> bool {
        let range = self.plan.turns.first_round(study);
        study.points.iter().all(|point| point.first_gap(range).is_none())
            && self.plan.turns.accepts(study)
    }

    fn take_up(&mut self, study: &mut Study, replaced: Option<&Study>) -> Result<()> {
        let turns = &mut self.plan.turns;
        if let Some(replaced) = replaced {
            turns.reach_at_least(replaced);
            study.timed_seconds = study.timed_seconds.max(replaced.timed_seconds);
        } else if study.keys() == 0 {
            turns.check_time(study)?;
        }
        study.design = self.plan.blank.design.clone();
        turns.begin(study);
        let range = turns.first_round(study);
        self.todo = study.points.iter().map(|point| point.gaps(range)).collect();
        self.expected = study.keys_with(range);
        Ok(())
    }

    fn advance(&mut self, study: &mut Study, watcher: &mut dyn Watcher) -> Result<bool> {
        if let Some(engines) = self.engines.take() {
            self.start(study, engines, watcher);
        }
        let outcome = self.take_step(study, watcher);
        if let Some(running) = &self.running {
            study.engine_runs.truncate(running.earlier_engine_runs);
            study.engine_runs.extend(running.driver.engine_runs());
        }
        study.timed_seconds = self.plan.turns.timed_seconds().unwrap_or(study.timed_seconds);
        outcome
    }

    fn total(&self) -> Option<u128> {
        self.plan.turns.total(&self.plan.blank)
    }

    fn expected(&self) -> u128 {
        self.expected
    }

    fn can_be_saved(&self) -> bool {
        true
    }

    fn stay_in_memory(&mut self) -> Result<()> {
        self.is_in_memory = true;
        let CheckedPlan { blank, turns, max_rows, .. } = &self.plan;
        let rows = blank.keys_with(turns.cap());
        let are_all_kept = blank.filter().is_none() && blank.condition().is_none();
        if blank.design.rows.is_some() && are_all_kept && rows > (*max_rows).into() {
            refuse!(
                TooLarge,
                "{rows} rows are more than the {max_rows} that may stay in memory; raise {MAX_ROWS}, or write them to a folder with {OUT}"
            );
        }
        Ok(())
    }
}

impl Running {
    /// The next step of the round, or `None` at its end or at the limit of rows.
    fn next_step(&mut self, watcher: &mut dyn Watcher) -> Result<Option<Step>> {
        while let Some(step) = self.driver.next(watcher)? {
            let room = self.room.try_into().unwrap_or(usize::MAX);
            let Some(excess) = step.outcome.rows.get(room) else { return Ok(Some(step)) };
            // The stop comes just before the first row too many, wherever the steps happen to fall.
            self.has_met_row_limit = true;
            match excess.index - step.range().first() {
                0 => break,
                keys => self.driver.end_with(step.point(), step.range().take(keys)),
            }
        }
        Ok(None)
    }

    fn count(&mut self, study: &mut Study, mut step: Step) {
        let left = std::mem::replace(&mut self.last_point, step.point());
        if left != step.point() {
            study.points[left].tally.pack();
        }
        let (point, rows) = (&mut study.points[step.point()], step.outcome.rows.len() as u64);
        point.mark_finished(CountedRange { range: step.range(), rows });
        self.driver.credit(&step);
        (self.done, self.room) = (self.done + u128::from(step.range().count()), self.room - rows);
        if point.rows.is_empty() {
            point.rows = std::mem::take(&mut step.outcome.rows);
        }
        point.rows.append(&mut step.outcome.rows);
        point.tally.absorb(step.outcome.tally);
    }
}
