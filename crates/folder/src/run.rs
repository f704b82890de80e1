//! The one life of a folder, for work of every kind: open it, go on from what it holds, save on the
//! way, and publish.

use std::path::Path;
use std::time::Duration;

use starmaze_core::job::{Error, Job, Refusal, RefusalKind, Result, Saving, Watcher, Work};

use crate::compare::compare_table;
use crate::finished::is_own_file;
use crate::publish::{publish, repair};
use crate::store::layout::{FIGURES, earlier_path};
use crate::store::lifecycle::Store;
use crate::store::opening::Found;
use crate::store::record::FORMAT_VERSION;
use crate::store::rows::{Room, RowPlaces};
use crate::store::stored::{Held, Role, Stored};
use crate::verify::{check_checksums, check_soundness, read_counts};

/// Publishing can take a while, and a kill then should lose no more work than this.
const MOST_UNSAVED: Duration = Duration::from_secs(1);

/// A job whose folder is open and locked.
pub struct Run<J: Job<Work: Stored>> {
    job: J,
    store: Store<J::Work>,
    held: Held<J::Work>,
    left: Left,
    warnings: Vec<String>,
    /// False once rows have been lost on their way to the spool.
    has_all_rows: bool,
}

/// What is left to do.
#[derive(Clone, Copy, PartialEq)]
enum Left {
    Work,
    /// The work is done, but its files are to be written in today's format.
    Publishing,
    Nothing,
}

impl<J: Job<Work: Stored>> Run<J> {
    /// Opens a folder, which it creates if need be. If that has the same work already, the job goes
    /// on from there. `command` is for the record.
    pub fn open(folder: &Path, command: &str, mut job: J) -> Result<Self> {
        // Earlier work may supply what a plan leaves out, but no folder is made for a bad plan.
        let blank = (!folder.is_dir()).then(|| job.blank()).transpose()?;
        let (mut store, found) = Store::open(folder, is_own_file)?;
        let is_finished = matches!(found, Found::Finished(_));
        let (held, replaced) = match found {
            Found::Nothing => (Held::new(blank.map_or_else(|| job.blank(), Ok)?), None),
            Found::Unfinished(held) => admit(&mut job, held, store.replaced(), folder)?,
            Found::Finished(outline) => admit(&mut job, outline, None, folder)?,
        };
        let warnings = store.take_warnings();
        let mut run = Self { job, store, held, left: Left::Work, warnings, has_all_rows: true };
        let replaced = if is_finished { run.examine_finished()? } else { replaced };
        if run.left == Left::Work {
            run.job.take_up(&mut run.held.work, replaced.as_ref().map(|held| &held.work))?;
        }
        if run.left != Left::Nothing {
            run.check_room()?;
        }
        run.held.command = command.into();
        match (run.left, is_finished) {
            (Left::Nothing, _) => {}
            (_, true) => run.store.reopen(&mut run.held)?,
            (_, false) => run.store.resume(&mut run.held)?,
        }
        Ok(run)
    }

    /// Decides what finished work still needs. If it must all be done again, returns its outline.
    fn examine_finished(&mut self) -> Result<Option<Held<J::Work>>> {
        let (results, folder) = (self.store.results(), self.store.path().to_owned());
        let (_, lost) = self.held.present_and_lost(&results);
        let needing_work = lost.iter().filter(|table| table.role != Role::Derived);
        let needing_work: Vec<_> = needing_work.map(|table| table.name.as_str()).collect();
        if self.store.is_writable() && !needing_work.is_empty() {
            // The files that are left will be replaced, so none may hold a user's changes.
            check_checksums(&results, &self.held)?;
            self.store.accept_finished(&self.held.work)?;
            let (folder, lost) = (folder.display(), needing_work.join(" and "));
            self.warnings
                .push(format!("{folder} has lost {lost}, so its work is being done again"));
            return Ok(Some(std::mem::replace(&mut self.held, Held::new(self.job.blank()?))));
        }

        read_counts(&results, &mut self.held)?;
        self.store.accept_finished(&self.held.work)?;
        let must_convert =
            self.held.format < FORMAT_VERSION && !lost.is_empty() && self.store.is_writable();
        self.left = match self.job.is_met_by(&self.held.work) {
            true if must_convert => Left::Publishing,
            true => Left::Nothing,
            false => Left::Work,
        };
        if self.left == Left::Nothing {
            self.warnings.extend(repair(&self.store, &self.held, &lost)?);
            self.warnings.extend(outdated_table(&folder, &self.held));
            return Ok(None);
        } else if self.left == Left::Publishing {
            let (folder, lost) = (folder.display(), &lost[0].name);
            self.warnings.push(format!("{folder} has lost {lost}, so its files are being written again, in study format {FORMAT_VERSION}"));
        }
        // Once work is added, a fault in the old could no longer be seen.
        check_soundness(&folder, &mut self.held)?;
        let (figures, smaller) = (folder.join(FIGURES), J::Work::WORDS.before_extension);
        if self.left == Left::Work && figures.exists() {
            self.warnings.push(format!(
                "{} shows {smaller}; plot again when this is done",
                figures.display()
            ));
        }
        Ok(None)
    }

    /// Whether the folder has the finished work already, so that there is nothing to do.
    pub fn is_finished(&self) -> bool {
        self.left == Left::Nothing
    }

    /// The keys or steps that are done already.
    pub fn done(&self) -> u128 {
        self.held.work.done()
    }

    /// The keys or steps that the folder is to hold, if that is known.
    pub fn total(&self) -> Option<u128> {
        self.job.total()
    }

    /// Says where the rows lie that the job's work will have, if they are in other folders.
    pub(crate) fn bring_rows(&mut self, rows: RowPlaces) {
        if self.left == Left::Work {
            self.held.rows = rows;
        }
    }

    /// Does the remaining work and writes the files. On any error, it first saves what is done, if
    /// it can.
    pub fn finish(mut self, watcher: &mut dyn Watcher) -> Result<J::Work> {
        self.warnings.iter().for_each(|warning| watcher.warn(warning));
        if !self.is_finished() {
            self.work_and_publish(watcher).or_else(|error| self.save_after(error, watcher))?;
            watcher.saving(Saving::Done);
            self.store.clear_unfinished()?;
        }
        Ok(self.held.work)
    }

    fn work_and_publish(&mut self, watcher: &mut dyn Watcher) -> Result<()> {
        let mut expected = self.job.expected();
        while self.left == Left::Work && self.job.advance(&mut self.held.work, watcher)? {
            let bytes =
                self.store.spool_rows(&mut self.held).inspect_err(|_| self.has_all_rows = false)?;
            if bytes > 0 {
                Room::of(self.store.path()).check_for_more(bytes)?;
            }
            // Under a rule, each round gives a better guess at the size of the study.
            if std::mem::replace(&mut expected, self.job.expected()) != expected {
                self.check_room()?;
            }
            if self.store.is_save_due()? {
                self.store.save(&self.held, watcher)?;
            }
        }
        if self.job.can_be_saved() && self.store.unsaved() > MOST_UNSAVED {
            self.store.save(&self.held, watcher)?;
        }
        publish(&self.store, &self.held, watcher)
    }

    /// Always fails, with the error that is the greater news.
    fn save_after(&mut self, error: Error, watcher: &mut dyn Watcher) -> Result<()> {
        if matches!(error, Error::FolderLost(_)) || !self.job.can_be_saved() || !self.has_all_rows {
            return Err(error);
        }
        match (self.store.save(&self.held, watcher), &error) {
            // A stop promises that progress is saved.
            (Err(unsaved), Error::Interrupted | Error::RowLimit(_)) => return Err(unsaved),
            (Err(unsaved), _) => {
                watcher.warn(&format!("work since the last checkpoint is not saved: {unsaved}"))
            }
            (Ok(()), _) => {}
        }
        Err(error)
    }

    fn check_room(&self) -> Result<()> {
        // A killed run may have left most of a joined file.
        let mut rows = self.held.work.tables().into_iter().filter(|table| table.role == Role::Rows);
        rows.try_for_each(|table| self.store.folder().unstage(&table.name))?;
        self.held
            .work
            .check_room(self.job.expected().max(self.done()), &Room::of(self.store.path()))
    }
}

/// A warning, if a table of an earlier format has other numbers than the report will give.
fn outdated_table<W: Stored>(folder: &Path, held: &Held<W>) -> Option<String> {
    let (present, _) = held.present_and_lost(folder);
    let mut derived =
        present.iter().filter(|table| held.format < FORMAT_VERSION && table.role == Role::Derived);
    let table = derived.rfind(|table| {
        compare_table(&folder.join(&table.name), "", |out| table.write(&held.work, out)).is_err()
    })?;
    Some(format!(
        "{} is as an earlier release wrote it, and today's differs; to bring the folder up to date, delete that file and run this again",
        folder.join(&table.name).display()
    ))
}

type Admitted<W> = (Held<W>, Option<Held<W>>);

/// Has the job admit the work that a folder holds, and any that this is to replace.
fn admit<J: Job>(
    job: &mut J,
    held: Held<J::Work>,
    replaced: Option<Held<J::Work>>,
    folder: &Path,
) -> Result<Admitted<J::Work>> {
    let admit = |held: &Held<J::Work>| job.admit(&held.work, &folder.display());
    let verdict = [&held].into_iter().chain(&replaced).try_for_each(admit);
    match verdict {
        Err(Error::Refused(refusal))
            if refusal.kind() == RefusalKind::AlreadyLarger && replaced.is_some() =>
        {
            let earlier = earlier_path(folder);
            Err(Error::Refused(Refusal::new(refusal.kind(), |caller| {
                format!(
                    "{} (the study as it was last finished is in {})",
                    refusal.worded(caller),
                    earlier.display()
                )
            })))
        }
        admitted => admitted.map(|()| (held, replaced)),
    }
}
