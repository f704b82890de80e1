//! The life of a folder: open, resume or reopen, save, publish. It is safe to cut short anywhere,
//! because `run.json` says that the work is complete only while all its files are whole and in place.

use std::fs;
use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::checkpoint::{self, Schedule};
use super::checksum::Checksums;
use super::folder::{
    EARLIER, FIGURES, Folder, Staged, remove_if_present, sync_directory, unfinished_path,
};
use super::header::{RUN_JSON, read_run_json};
use crate::error::{IoContext, Result, StudyError, refusal, unless_missing};
use crate::watcher::Watcher;

/// Work that a folder can hold.
pub(crate) trait Stored: Sized {
    /// What `run.json` holds.
    type Record: Serialize + DeserializeOwned;
    /// All that is needed to go on. Its field `record` is a `Record`.
    type Checkpoint: Serialize + DeserializeOwned;
    /// What finished work is called while it is being extended.
    const LESSER: &str;

    /// Whether starmaze may have written a file of this name, for work of any kind.
    fn is_own_file(name: &str) -> bool;
    /// Refuses a record whose `kind` belongs to other work.
    fn check_kind(kind: &str, path: &Path) -> Result<()>;
    /// `path` is the file that the record came from.
    fn from_record(record: Self::Record, path: &Path) -> Result<Recorded<Self>>;
    /// `path` is the checkpoint's file.
    fn from_checkpoint(checkpoint: Self::Checkpoint, folder: &Path, path: &Path) -> Result<Self>;
    /// The record of unfinished work.
    fn record(&self) -> Self::Record;
    fn checkpoint(&self) -> Self::Checkpoint;
    /// The files of finished work, apart from `run.json`.
    fn file_names(&self) -> Vec<String>;
}

/// What `run.json` alone tells. The results are in other files.
pub(crate) enum Recorded<W> {
    Finished(W),
    /// The work with nothing done, and how much the record says was done, if any was.
    Unfinished(W, Option<String>),
}

pub(crate) fn read_record<W: Stored>(folder: &Path) -> Result<Option<Recorded<W>>> {
    let record = read_run_json(folder, W::check_kind)?;
    record.map(|record| W::from_record(record, &folder.join(RUN_JSON))).transpose()
}

/// What a folder held when it was opened.
pub(crate) enum Found<W> {
    Nothing,
    /// As it was last saved.
    Unfinished(W),
    /// Its results are not read yet.
    Finished(W),
}

/// Where finished work stays whole while it is being extended.
pub(crate) fn earlier_path(folder: &Path) -> PathBuf {
    unfinished_path(folder, EARLIER)
}

/// A folder that is open and locked.
pub(crate) struct Store<W> {
    folder: Folder,
    notices: Vec<String>,
    has_lost_work: bool,
    schedule: Schedule,
    work: PhantomData<fn() -> W>,
}

impl<W: Stored> Store<W> {
    /// Creates or opens a folder, and finds its work. It changes none of that.
    pub(crate) fn open(path: &Path) -> Result<(Self, Found<W>)> {
        let folder = Folder::claim(path, W::is_own_file)?;
        let (found, lost_work) = Self::find(path)?;
        let store = Self {
            has_lost_work: lost_work.is_some(),
            notices: folder.lock_warning().into_iter().chain(lost_work).collect(),
            folder,
            schedule: Schedule::after_save(Instant::now()),
            work: PhantomData,
        };
        Ok((store, found))
    }

    /// Also says what was lost, if later work than this is gone.
    fn find(path: &Path) -> Result<(Found<W>, Option<String>)> {
        let record = match read_record(path) {
            Ok(Some(Recorded::Finished(work))) => return Ok((Found::Finished(work), None)),
            Ok(Some(Recorded::Unfinished(blank, done))) => Ok(Some((blank, done))),
            Ok(None) => Ok(None),
            // A checkpoint has a copy of the record, so it can stand in for a damaged one.
            Err(damage @ StudyError::Damaged { .. }) => Err(damage),
            Err(other) => return Err(other),
        };
        let accept = |checkpoint, file: &Path| W::from_checkpoint(checkpoint, path, file);
        if let Some((work, lost_work)) = checkpoint::restore(path, W::check_kind, accept)? {
            return Ok((Found::Unfinished(work), lost_work));
        }
        let record = record.map_err(|damage| {
            refusal!(Unsound, "{damage}; restore it, or choose another folder with {Out}")
        })?;
        // With no checkpoint nothing is done, but the record still has the seed.
        let gone =
            |done| format!("the checkpoint of {done} is gone; starting over with the same seed");
        Ok(record.map_or((Found::Nothing, None), |(blank, done)| {
            (Found::Unfinished(blank), done.map(gone))
        }))
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.folder
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Passes on what the user should know about the folder.
    pub(crate) fn tell(&mut self, watcher: &mut dyn Watcher) {
        self.notices.drain(..).for_each(|notice| watcher.notice(&notice));
    }

    /// Accepts finished work whose files have been checked, and clears what a kill left beside it.
    pub(crate) fn accept_finished(&self) -> Result<()> {
        self.folder.clear_unfinished()
    }

    /// Starts on new or unfinished work. Nothing in the folder can then be taken for its result.
    pub(crate) fn resume(&mut self, work: &W) -> Result<()> {
        if self.has_lost_work {
            checkpoint::discard_latest(&self.folder)?;
        }
        self.folder.write_record(&work.record())?;
        self.withdraw(work)
    }

    /// Starts on finished work again. `unpack` turns its files back into what a checkpoint needs.
    pub(crate) fn reopen(
        &mut self,
        work: &mut W,
        unpack: impl FnOnce(&Folder, &mut W) -> Result<()>,
    ) -> Result<()> {
        self.set_aside(work)?;
        unpack(&self.folder, work)?;
        // Twice, so that the finished work has a fallback before its files go.
        self.save(work)?;
        self.save(work)?;
        self.withdraw(work)
    }

    /// For work that is to grow.
    pub(crate) fn note_stale_figures(&mut self) {
        let figures = self.path().join(FIGURES);
        if figures.exists() {
            let (figures, lesser) = (figures.display(), W::LESSER);
            self.notices.push(format!("{figures} shows {lesser}; plot again when this is done"));
        }
    }

    pub(crate) fn save(&mut self, work: &W) -> Result<()> {
        let started = Instant::now();
        checkpoint::save(&self.folder, &work.checkpoint())?;
        self.folder.write_record(&work.record())?;
        self.schedule = Schedule::after_save(started);
        Ok(())
    }

    pub(crate) fn is_save_due(&self) -> bool {
        self.schedule.is_due()
    }

    /// The time since the last save.
    pub(crate) fn unsaved(&self) -> Duration {
        self.schedule.unsaved()
    }

    /// Puts the staged files in place, and then the record that calls them complete.
    pub(crate) fn publish(
        &self,
        files: Vec<Staged>,
        record: impl FnOnce(Checksums) -> W::Record,
    ) -> Result<Checksums> {
        let checksums = self.folder.install_all(files)?;
        self.folder.write_record(&record(checksums.clone()))?;
        Ok(checksums)
    }

    /// Keeps finished work whole, so that an extension begun by mistake costs nothing.
    fn set_aside(&self, work: &W) -> Result<()> {
        let earlier = earlier_path(self.path());
        fs::create_dir_all(&earlier).during("write", &earlier)?;
        for name in work.file_names().iter().map(String::as_str).chain([RUN_JSON]) {
            let (from, to) = (self.path().join(name), earlier.join(name));
            let copied = fs::hard_link(&from, &to).or_else(|_| fs::copy(&from, &to).map(drop));
            // Work can be reopened just to write a lost table again.
            unless_missing(copied).during("write", &to)?;
        }
        sync_directory(&earlier);
        Ok(())
    }

    /// Removes the files of work that `run.json` no longer calls complete.
    fn withdraw(&self, work: &W) -> Result<()> {
        work.file_names().iter().try_for_each(|name| remove_if_present(&self.path().join(name)))
    }
}
