//! Runs a study to its end, saving as it goes.

mod opening;
mod progress;

use std::path::Path;
use std::time::{Duration, Instant};

use starmaze_core::IndexRange;

use crate::checkpoint::Schedule;
use crate::driver::{Driver, Step};
use crate::engines::Engines;
use crate::error::{Result, StudyError};
use crate::folder::Folder;
use crate::plan::Plan;
use crate::point::Stretch;
use crate::publish;
use crate::rows::{self, Part, Segment};
use crate::study::Study;
use crate::watcher::Watcher;

/// A study whose folder is open and locked: new, unfinished, to be extended, or finished.
pub struct Run {
    folder: Folder,
    study: Study,
    range: IndexRange,
    max_rows: u64,
    notices: Vec<String>,
}

impl Run {
    /// Checks the plan and the folder, which it creates if need be. If the folder has the same
    /// study already, the run goes on from there.
    pub fn open(folder: &Path, plan: &Plan) -> Result<Self> {
        opening::open(folder, plan)
    }

    /// Whether the folder has the study's files already, so that there is nothing to do.
    pub fn is_finished(&self) -> bool {
        self.study.is_complete()
    }

    /// The keys that are finished already, over all the points.
    pub fn keys_done(&self) -> u128 {
        self.study.keys()
    }

    /// The keys that the folder is to hold, over all the points.
    pub fn keys_wanted(&self) -> u128 {
        self.study.points.len() as u128 * u128::from(self.range.count())
    }

    /// Does the remaining work and writes the study's files. On any error, it first saves what is
    /// done, if it can.
    pub fn finish(mut self, engines: Engines, watcher: &mut dyn Watcher) -> Result<Study> {
        self.notices.iter().for_each(|notice| watcher.notice(notice));
        if self.study.is_complete() {
            return Ok(self.study);
        }
        let earlier_stints = self.study.stints.len();
        let Study { design, points, .. } = &self.study;
        let remaining = |point| Ok((design.query(point)?, point.gaps(self.range)));
        let remaining = points.iter().map(remaining).collect::<Result<_>>()?;
        let mut work = Work {
            run: &mut self,
            driver: Driver::start(engines, remaining),
            watcher,
            part: None,
            earlier_stints,
            schedule: Schedule::after_save(Instant::now()),
        };
        match work.sample_and_publish() {
            Ok(()) => Ok(self.study),
            Err(error) if work.run.study.is_complete() => Err(error),
            // A stop promises that progress is saved, so a failure to save is the greater news.
            Err(stop @ (StudyError::Interrupted | StudyError::RowLimit(_))) => {
                work.save().and(Err(stop))
            }
            Err(error) => {
                if let Err(unsaved) = work.save() {
                    work.watcher
                        .notice(&format!("work since the last checkpoint is not saved: {unsaved}"));
                }
                Err(error)
            }
        }
    }
}

struct Work<'a> {
    run: &'a mut Run,
    driver: Driver,
    watcher: &'a mut dyn Watcher,
    /// The rows of the point in hand.
    part: Option<Part>,
    earlier_stints: usize,
    schedule: Schedule,
}

impl Work<'_> {
    fn sample_and_publish(&mut self) -> Result<()> {
        self.sample()?;
        // Joining rows and writing a large sweep take a while, and a kill then should lose little.
        if self.schedule.unsaved() > Duration::from_secs(1) {
            self.save()?;
        }
        self.record_stints();
        let Run { folder, study, .. } = self.run;
        let parts: Vec<_> =
            study.points.iter().map(|point| Segment::of_part(folder, point)).collect();
        publish::publish(folder, study, &parts)
    }

    fn sample(&mut self) -> Result<()> {
        let (mut done, wanted) = (self.run.keys_done(), self.run.keys_wanted());
        let kept = self.run.study.design.keep().and(self.run.study.rows());
        let mut room = kept.map_or(u64::MAX, |kept| self.run.max_rows.saturating_sub(kept));
        let mut ending = Ok(());
        self.watcher.progress(done, wanted);
        while let Some(step) = self.driver.next(self.watcher)? {
            // The stop comes just before the first row too many, wherever the steps happen to fall.
            if let Some(excess) = step.outcome.rows.get(room.try_into().unwrap_or(usize::MAX)) {
                ending = Err(StudyError::RowLimit(self.run.max_rows));
                match excess.index - step.range().first() {
                    0 => break,
                    keys => self.driver.end_with(step.point(), step.range().take(keys)),
                }
                continue;
            }
            room -= step.outcome.rows.len() as u64;
            done += u128::from(step.range().count());
            self.accept(step)?;
            self.watcher.progress(done, wanted);
            if self.schedule.is_due() {
                self.save()?;
            }
        }
        ending
    }

    /// The rows go first: if writing them fails, the study is as it was.
    fn accept(&mut self, step: Step) -> Result<()> {
        let Run { folder, study: Study { design, points, .. }, range, .. } = self.run;
        let point = &mut points[step.point()];
        let text = rows::format(design, step.query().dice(), &step.outcome.rows);
        if !text.is_empty() {
            let part = match &mut self.part {
                Some(part) => part,
                unopened => unopened.insert(Part::open(folder, point)?),
            };
            point.rows_crc = part.append(&text, point.rows_crc)?;
        }
        let (rows, row_bytes) = (step.outcome.rows.len() as u64, text.len() as u64);
        point.mark_finished(Stretch { range: step.range(), rows, row_bytes });
        self.driver.credit(&step);
        point.tally.absorb(step.outcome.tally);
        if point.first_gap(*range).is_none() {
            self.part.as_ref().map_or(Ok(()), Part::sync)?;
            self.part = None;
        }
        Ok(())
    }

    fn record_stints(&mut self) {
        self.run.study.stints.truncate(self.earlier_stints);
        self.run.study.stints.extend(self.driver.stints());
    }

    fn save(&mut self) -> Result<()> {
        // Rows must reach the disk in any case, so their sync is not a cost of saving often.
        self.part.as_ref().map_or(Ok(()), Part::sync)?;
        let started = Instant::now();
        self.record_stints();
        progress::save(&self.run.folder, &self.run.study)?;
        self.schedule = Schedule::after_save(started);
        Ok(())
    }
}
