//! Adds to a study the keys that it lacks. The caller decides where rows go, and when to save.

use super::driver::{Driver, Step};
use super::engines::Engines;
use super::plan::Plan;
use super::point::Stretch;
use super::study::Study;
use super::turns::Turns;
use crate::error::refuse;
use crate::error::{Result, StudyError};
use crate::provenance::new_seed;
use crate::watcher::Watcher;

pub(crate) struct Sampling {
    driver: Driver,
    turns: Turns,
    earlier_stints: usize,
    /// Keys, over all the points.
    done: u128,
    wanted: u128,
    max_rows: u64,
    /// The rows that may still be kept.
    room: u64,
    has_met_row_limit: bool,
    /// Where the last step went.
    last_point: usize,
}

impl Sampling {
    /// Sets the engines to work on what each point lacks of the first round.
    pub(crate) fn start(
        study: &Study,
        turns: Turns,
        max_rows: u64,
        engines: Engines,
        watcher: &mut dyn Watcher,
    ) -> Self {
        let range = turns.first_round(study);
        let work = study.points.iter().map(|point| (study.design.query(point), point.gaps(range)));
        let (done, wanted) = (study.keys(), study.keys_with(range));
        let kept = study.design.keep().and(study.rows());
        watcher.progress(done, wanted);
        Self {
            driver: Driver::start(engines, work.collect()),
            turns,
            earlier_stints: study.stints.len(),
            done,
            wanted,
            max_rows,
            room: kept.map_or(u64::MAX, |kept| max_rows.saturating_sub(kept)),
            has_met_row_limit: false,
            last_point: 0,
        }
    }

    /// The next step, which the caller then passes to [`Self::count`], or `None` at the end.
    pub(crate) fn next(
        &mut self,
        study: &mut Study,
        watcher: &mut dyn Watcher,
    ) -> Result<Option<Step>> {
        loop {
            if let Some(step) = self.next_of_the_round(watcher)? {
                return Ok(Some(step));
            }
            let Some(round) = self.turns.next_round(study) else {
                self.turns.shortfall(study).inspect(|shortfall| watcher.notice(shortfall));
                return Ok(None);
            };
            let expected = self.turns.expected_keys(study).max(round.count());
            self.wanted = study.points.len() as u128 * u128::from(expected);
            let before = std::mem::replace(&mut study.design.span, round);
            round.skip(before.count()).inspect(|&added| self.driver.go_on_with(added));
        }
    }

    fn next_of_the_round(&mut self, watcher: &mut dyn Watcher) -> Result<Option<Step>> {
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
        if self.has_met_row_limit { Err(StudyError::RowLimit(self.max_rows)) } else { Ok(None) }
    }

    /// Adds a step whose rows are safe, and took `row_bytes` if they went to a file.
    pub(crate) fn count(
        &mut self,
        study: &mut Study,
        step: Step,
        row_bytes: u64,
        watcher: &mut dyn Watcher,
    ) {
        let left = std::mem::replace(&mut self.last_point, step.point());
        if left != step.point() {
            study.points[left].tally.pack();
        }
        let (point, rows) = (&mut study.points[step.point()], step.outcome.rows.len() as u64);
        point.mark_finished(Stretch { range: step.range(), rows, row_bytes });
        self.driver.credit(&step);
        (self.done, self.room) = (self.done + u128::from(step.range().count()), self.room - rows);
        point.tally.absorb(step.outcome.tally);
        watcher.progress(self.done, self.wanted);
    }

    /// The keys that the study will probably end with, over all the points.
    pub(crate) fn keys_expected(&self) -> u128 {
        self.wanted
    }

    /// Brings the study's account of who did the work, and of its time, up to date.
    pub(crate) fn record_stints(&self, study: &mut Study) {
        study.stints.truncate(self.earlier_stints);
        study.stints.extend(self.driver.stints());
        study.timed_seconds = self.turns.timed_seconds().unwrap_or(study.timed_seconds);
    }
}

impl Plan {
    /// Runs the study in memory, rows and all.
    #[doc(hidden)]
    pub fn sample(&self, engines: Engines, watcher: &mut dyn Watcher) -> Result<Study> {
        let mut study = self.blank_study(self.seed.unwrap_or_else(new_seed))?;
        let (range, max_rows) = (study.design.range()?, self.max_rows);
        let rows = study.keys_with(range);
        if study.design.rows.is_some() && study.design.keep().is_none() && rows > max_rows.into() {
            refuse!(
                TooLarge,
                "{rows} rows are more than the {max_rows} that may stay in memory; raise {MaxRows}, or write them to a folder with {Out}"
            );
        }
        let mut turns = Turns::new(self, range);
        turns.check_time(&study)?;
        turns.begin(&mut study);
        let mut sampling = Sampling::start(&study, turns, max_rows, engines, watcher);
        while let Some(step) = sampling.next(&mut study, watcher)? {
            study.points[step.point()].rows.extend(&step.outcome.rows);
            sampling.count(&mut study, step, 0, watcher);
        }
        sampling.record_stints(&mut study);
        study.confirm_extremes()?;
        Ok(study)
    }
}
