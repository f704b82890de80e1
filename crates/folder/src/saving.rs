//! Puts work that is finished already into a folder.

use std::fmt::Display;
use std::path::Path;

use starmaze_core::job::{Job, Result, Watcher};
use starmaze_core::refuse;
use starmaze_sampler::Study;

use crate::counts::loose_rows::{has_rows_in_memory, rows_file};
use crate::finished::Finished;
use crate::run::Run;
use crate::store::rows::RowPlaces;
use crate::store::stored::Stored;
use crate::verify::{compare_tables, read_sound};

/// Writes finished work as an ordinary folder, unless `out` has it already. Rows that are not in
/// memory are copied from `home`, the folder that it came from. `command` is for the record.
pub fn save(
    finished: &Finished,
    home: Option<&Path>,
    out: &Path,
    command: &str,
    watcher: &mut dyn Watcher,
) -> Result<()> {
    let destination = Destination { out, command, authority: "the study being saved gives" };
    match finished {
        Finished::Counts(_) if !finished.table_names().contains(&"extremes".into()) => refuse!(
            Unsound,
            "the study was read from a folder that had lost extremes.csv; the command that made that folder makes it again"
        ),
        Finished::Counts(study) => {
            destination.put(study, rows_elsewhere(study, home)?, watcher).map(drop)
        }
        Finished::Coverage(census) => destination.put(census, None, watcher).map(drop),
        Finished::Walk(tails) => destination.put(tails, None, watcher).map(drop),
    }
}

fn rows_elsewhere(study: &Study, home: Option<&Path>) -> Result<Option<RowPlaces>> {
    if has_rows_in_memory(study) {
        return Ok(None);
    }
    let Some(home) = home else {
        refuse!(BadPlan, "the study's rows are only in the folder that it came from; name that too")
    };
    rows_file(study, home)?;
    Ok(Some(read_sound::<Study>(home)?.rows))
}

pub(crate) struct Destination<'a> {
    pub(crate) out: &'a Path,
    pub(crate) command: &'a str,
    /// Where the work is from, as in "the parts give".
    pub(crate) authority: &'a str,
}

impl Destination<'_> {
    /// `rows` says where the work's rows lie, unless they are in memory. Returns whether the folder
    /// had the work already.
    pub(crate) fn put<W: Stored + Clone>(
        &self,
        work: &W,
        rows: Option<RowPlaces>,
        watcher: &mut dyn Watcher,
    ) -> Result<bool> {
        let job = Copying { work, is_copied: false, must_spool: rows.is_none() };
        let mut run = Run::open(self.out, self.command, job)?;
        let was_there = run.is_finished();
        if was_there {
            compare_tables(self.out, &read_sound(self.out)?, work, self.authority)?;
        }
        run.bring_rows(rows.unwrap_or_default());
        run.finish(watcher).map(|_| was_there)
    }
}

struct Copying<'a, W> {
    work: &'a W,
    is_copied: bool,
    /// A run spools rows only between two steps.
    must_spool: bool,
}

impl<W: Stored + Clone> Job for Copying<'_, W> {
    type Work = W;

    fn blank(&self) -> Result<W> {
        Ok(self.work.emptied())
    }

    /// A copy that was cut short has nothing done.
    fn admit(&mut self, earlier: &W, place: &dyn Display) -> Result<()> {
        let has_no_other_work = self.work.repeats(earlier) || self.work.emptied().repeats(earlier);
        if !self.work.has_settings_of(earlier) || !has_no_other_work {
            refuse!(OtherStudy, "{place} holds another study; choose a new folder with {OUT}");
        }
        Ok(())
    }

    fn advance(&mut self, work: &mut W, _: &mut dyn Watcher) -> Result<bool> {
        if std::mem::replace(&mut self.is_copied, true) {
            return Ok(false);
        }
        work.clone_from(self.work);
        Ok(self.must_spool)
    }
}
