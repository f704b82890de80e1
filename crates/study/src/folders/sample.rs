//! Samples a study to its end in a folder, saving as it goes.

use std::path::Path;
use std::time::Duration;

use super::verify::sound;
use crate::error::{Result, StudyError, refuse};
use crate::formats::counts::{Segment, accept, must_recount, publish, rows};
use crate::provenance::new_seed;
use crate::sampler::{
    Design, Engines, Plan, Point, Sampling, Step, Study, Turns, first_difference,
};
use crate::store::{Found, RUN_JSON, Store, earlier_path};
use crate::watcher::Watcher;

/// A study whose folder is open and locked: new, unfinished, to be extended, or finished.
pub struct Run {
    store: Store<Study>,
    study: Study,
    turns: Turns,
    max_rows: u64,
}

impl Run {
    /// [`Run::open`], with typed refusals.
    #[doc(hidden)]
    pub fn claim(folder: &Path, plan: &Plan) -> Result<Self> {
        let mut study = plan.blank_study(plan.seed.unwrap_or_else(new_seed))?;
        let (mut turns, max_rows) = (Turns::new(plan, study.design.range()?), plan.max_rows);
        let (mut store, found) = Store::<Study>::open(folder)?;
        if let Found::Finished(found) | Found::Unfinished(found) = &found {
            study.design.seed = plan.seed.unwrap_or(found.design.seed);
            check_same_study(folder, found, &study)?;
        }
        if let Found::Finished(found) = &found
            && must_recount(&mut store, found)?
        {
            study.timed_seconds = found.timed_seconds;
            turns.reach_at_least(found);
            turns.begin(&mut study);
            rows::check_room(&store, &study, study.design.range()?.count())?;
            store.remake(&mut study)?;
            return Ok(Self { store, study, turns, max_rows });
        }
        let was_finished = matches!(found, Found::Finished(_));
        let so_far = match found {
            Found::Finished(found) => {
                let range = turns.first_round(&found);
                if found.points.iter().all(|point| point.first_gap(range).is_none()) {
                    let study = accept(&mut store, found)?;
                    if turns.accepts(&study) {
                        return Ok(Self { store, study, turns, max_rows });
                    }
                }
                // Once new keys are added, a fault in the old ones could no longer be seen.
                Some(sound(&store.results())?)
            }
            Found::Unfinished(found) => {
                if let Some(replaced) = store.replaced() {
                    check_same_study(folder, &replaced, &study)?;
                    turns.reach_at_least(&replaced);
                }
                Some(found)
            }
            Found::Nothing => {
                turns.check_time(&study)?;
                None
            }
        };
        if let Some(Study { points, stints, timed_seconds, earlier_format, .. }) = so_far {
            study = Study { points, stints, timed_seconds, earlier_format, ..study };
        }
        turns.begin(&mut study);

        let keys = study.design.range()?.count();
        if was_finished {
            store.accept_finished(&study)?;
            rows::check_room(&store, &study, keys)?;
            store.note_stale_figures();
            store.reopen(&mut study, rows::gather_published)?;
        } else {
            rows::check_room(&store, &study, keys)?;
            store.resume(&mut study, rows::gather_saved)?;
        }
        Ok(Self { store, study, turns, max_rows })
    }

    /// Whether the folder has the study's files already, so that there is nothing to do.
    pub fn is_finished(&self) -> bool {
        self.study.is_published()
    }

    /// The keys that are finished already, over all the points.
    pub fn keys_done(&self) -> u128 {
        self.study.keys()
    }

    /// The keys that the folder is to hold, over all the points. If a time or a standard error is to
    /// end the study, it is only the least that it can end with.
    pub fn keys_wanted(&self) -> u128 {
        self.study.keys_with(self.turns.first_round(&self.study))
    }

    /// Does the remaining work and writes the study's files. On any error, it first saves what is
    /// done, if it can.
    pub fn finish(mut self, engines: Engines, watcher: &mut dyn Watcher) -> Result<Study> {
        watcher.opened(self.is_finished(), self.keys_done(), self.turns.total(&self.study));
        self.store.tell(watcher);
        if self.is_finished() {
            return Ok(self.study);
        }
        let mut sampling =
            Sampling::start(&self.study, self.turns.clone(), self.max_rows, engines, watcher);
        match self.sample_and_publish(&mut sampling, watcher) {
            Ok(()) => Ok(self.study),
            Err(error) if self.is_finished() => Err(error),
            Err(lost @ StudyError::FolderLost(_)) => Err(lost),
            // A stop promises that progress is saved, so a failure to save is the greater news.
            Err(stop @ (StudyError::Interrupted | StudyError::RowLimit(_))) => {
                self.save(&sampling, watcher).and(Err(stop))
            }
            Err(error) => {
                if let Err(unsaved) = self.save(&sampling, watcher) {
                    watcher
                        .notice(&format!("work since the last checkpoint is not saved: {unsaved}"));
                }
                Err(error)
            }
        }
    }

    fn sample_and_publish(
        &mut self,
        sampling: &mut Sampling,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let mut expected = sampling.keys_expected();
        while let Some(step) = sampling.next(&mut self.study, watcher)? {
            // Under a rule, each round gives a better guess at the size of the study.
            if std::mem::replace(&mut expected, sampling.keys_expected()) != expected {
                let keys = expected / self.study.points.len() as u128;
                rows::check_room(&self.store, &self.study, keys as u64)?;
            }
            // The rows go first: if writing them fails, the study is as it was.
            let row_bytes = self.write_rows(&step)?;
            sampling.count(&mut self.study, step, row_bytes, watcher);
            if self.store.is_save_due()? {
                self.save(sampling, watcher)?;
            }
        }
        // Joining rows and writing a large sweep take a while, and a kill then should lose little.
        if self.store.unsaved() > Duration::from_secs(1) {
            self.save(sampling, watcher)?;
        }
        sampling.record_stints(&mut self.study);
        let rows = Segment::all_spooled(self.store.path(), &self.study);
        publish(&self.store, &mut self.study, &rows, watcher)
    }

    /// Returns the number of bytes.
    fn write_rows(&mut self, step: &Step) -> Result<u64> {
        let text = rows::format(&self.study.design, step.query().dice(), &step.outcome.rows);
        if !text.is_empty() {
            rows::check_room_for_more(&self.store, text.len())?;
            let point = &mut self.study.points[step.point()];
            rows::spool(&mut self.store, point, |out| out.write_all(&text))?;
        }
        Ok(text.len() as u64)
    }

    fn save(&mut self, sampling: &Sampling, watcher: &mut dyn Watcher) -> Result<()> {
        sampling.record_stints(&mut self.study);
        self.store.save(&self.study, watcher)
    }
}

fn check_same_study(path: &Path, found: &Study, asked: &Study) -> Result<()> {
    let (folder, Study { design, points, .. }) = (path.display(), asked);
    let describe = |design: &Design| match design.shard {
        Some(shard) => format!(
            "shard {shard} of {} keys from index {}",
            design.span.count(),
            design.span.first()
        ),
        None => format!("keys from index {}", design.span.first()),
    };
    let unlike = |a: &str, b: &str| (a != b).then(|| (a.to_owned(), b.to_owned()));
    let difference = first_difference(&found.settings(), &asked.settings())
        .or_else(|| different_point(&found.points, points))
        .or_else(|| unlike(&describe(&found.design), &describe(design)));
    if let Some((has, asked)) = difference {
        let other = format!("{folder} holds another study, with {has} where this has {asked}");
        if design.shard.is_some() {
            refuse!(
                OtherStudy,
                "{other}; use another {Out} (a shard cannot grow: run further indices with {First}, and merge)"
            );
        }
        refuse!(OtherStudy, "{other}; match it, or use another {Out}");
    }

    let range = design.range()?;
    let last = found.points.iter().flat_map(Point::ranges).map(|done| done.last()).max();
    if let Some(last) = last.filter(|&last| last > range.last()) {
        let keys = u128::from(last - range.first()) + 1;
        let earlier = earlier_path(path);
        let kept = if earlier.join(RUN_JSON).exists() {
            format!(" (the study as it was last finished is in {})", earlier.display())
        } else {
            String::new()
        };
        refuse!(
            AlreadyLarger,
            "{folder} already holds more keys than the {} asked for; use {Keys} {keys} or more, or another {Out}{kept}",
            range.count()
        );
    }
    let has_gap = |point: &Point| point.ranges().any(|done| done.first() != range.first());
    if design.rows.is_some() && found.points.iter().any(has_gap) {
        refuse!(
            OtherStudy,
            "{folder} has gaps between its rows; sample the missing indices into another {Out}, and merge"
        );
    }
    Ok(())
}

fn different_point(found: &[Point], asked: &[Point]) -> Option<(String, String)> {
    let name = |points: &[Point], at: usize| {
        points.get(at).map_or("no further point".into(), Point::to_string)
    };
    (0..found.len().max(asked.len()))
        .map(|at| (name(found, at), name(asked, at)))
        .find(|(a, b)| a != b)
}
