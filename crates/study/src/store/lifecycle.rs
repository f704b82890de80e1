//! The life of a folder: open, resume or reopen, save, publish. It is safe to cut short anywhere,
//! because `run.json` says that the work is complete only while all its files are whole and in place.

use std::fs;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::checksum::{Checksums, check_sum};
use super::disk::{duplicate, sync_directory};
use super::folder::{Folder, Staged};
use super::journal::Journal;
use super::layout::{
    FIGURES, RUN_JSON, UNFINISHED, earlier_path, is_format_1_part, is_working_file,
};
use super::opening::{Findings, Found, find, own_files};
use super::spool::Spool;
use super::stored::{Recorded, Stored, read_record};
use crate::error::{IoContext, Result, refuse};
use crate::watcher::{Saving, Watcher};

/// Work goes on for 100 times as long as the last save took, within these bounds. The upper one
/// keeps the save at a stop short.
const SAVE_EVERY: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(30)];
const WORK_PER_SAVE: u32 = 100;

/// A folder that is open and locked.
pub(crate) struct Store<W> {
    folder: Folder,
    findings: Findings,
    notices: Vec<String>,
    journal: Journal,
    spool: Spool,
    last_save: Instant,
    save_time: Duration,
    work: PhantomData<fn() -> W>,
}

impl<W: Stored> Store<W> {
    /// Creates or opens a folder, and finds its work. It changes none of that.
    pub(crate) fn open(path: &Path) -> Result<(Self, Found<W>)> {
        let folder = Folder::claim(path, W::is_own_file)?;
        let (found, mut findings) = find(path)?;
        let store = Self {
            notices: folder.lock_warning().into_iter().chain(findings.loss.take()).collect(),
            folder,
            findings,
            journal: Journal::default(),
            spool: Spool::default(),
            last_save: Instant::now(),
            save_time: Duration::ZERO,
            work: PhantomData,
        };
        Ok((store, found))
    }

    pub(crate) fn folder(&self) -> &Folder {
        &self.folder
    }

    pub(crate) fn path(&self) -> &Path {
        self.folder.path()
    }

    /// The folder that has the files of the finished work that was found.
    pub(crate) fn results(&self) -> PathBuf {
        if self.findings.is_fallback { earlier_path(self.path()) } else { self.path().into() }
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.folder.is_writable()
    }

    /// Something that the user should know about the folder.
    pub(crate) fn note(&mut self, notice: String) {
        self.notices.push(notice);
    }

    /// For finished work that is to be done again, for the sake of its lost files. Those that are left
    /// will be replaced, so none may hold a user's changes.
    pub(crate) fn begin_remaking(&mut self, lost: &[String], checksums: &Checksums) -> Result<()> {
        let folder = self.results();
        let mut left = checksums.keys().filter(|name| folder.join(name).exists());
        left.try_for_each(|name| check_sum(&folder, name, checksums))?;
        let (path, lost) = (self.path().display(), lost.join(" and "));
        self.note(format!("{path} has lost {lost}, so its work is being done again"));
        Ok(())
    }

    /// The record of the finished work that the work in hand is to replace, if there is any.
    pub(crate) fn replaced(&self) -> Option<W> {
        match read_record(&earlier_path(self.path())) {
            Ok(Some(Recorded::Finished(work))) => Some(work),
            _ => None,
        }
    }

    /// Sets finished work aside, and starts on it again from nothing.
    pub(crate) fn remake(&mut self, blank: &mut W) -> Result<()> {
        self.accept_finished(blank)?;
        self.reopen(blank, |_, _| Ok(()))
    }

    /// For work that is to grow.
    pub(crate) fn note_stale_figures(&mut self) {
        let figures = self.path().join(FIGURES);
        if figures.exists() {
            self.note(format!(
                "{} shows {}; plot again when this is done",
                figures.display(),
                W::LESSER
            ));
        }
    }

    pub(crate) fn tell(&mut self, watcher: &mut dyn Watcher) {
        self.notices.drain(..).for_each(|notice| watcher.notice(&notice));
    }

    /// Accepts finished work whose files have been checked, and clears what a kill left beside it.
    pub(crate) fn accept_finished(&mut self, work: &W) -> Result<()> {
        if self.findings.is_fallback {
            self.refuse_to_overwrite(work)?;
            let stage = |name: &str| self.folder.stage_from(&earlier_path(self.path()), name);
            let files = own_files(&self.results(), work);
            let files = files.iter().map(|name| stage(name)).collect::<Result<_>>()?;
            self.folder.swap_in(files, stage(RUN_JSON)?)?;
            self.findings.is_fallback = false;
        }
        if self.is_writable() { self.clear_unfinished() } else { Ok(()) }
    }

    /// Starts on new or unfinished work. Nothing in the folder can then be taken for its result.
    /// `gather` adds to the spool any rows that are elsewhere.
    pub(crate) fn resume(
        &mut self,
        work: &mut W,
        gather: impl FnOnce(&mut Self, &mut W) -> Result<()>,
    ) -> Result<()> {
        self.refuse_to_overwrite(work)?;
        let outdated = own_files(self.path(), work);
        self.spool = Spool::resume(&self.folder, self.findings.spool)?;
        gather(self, work)?;
        if work.done() > 0 || self.findings.has_journal {
            // Twice, so that there is a second copy, and no trace of saves that were passed over.
            for _ in 0..2 {
                self.journal = Journal::start(&self.folder, work, self.spool.sync(&self.folder)?)?;
            }
        }
        self.folder.swap_out(&outdated, &work.record())?;
        self.last_save = Instant::now();
        self.folder.clear(&self.path().join(UNFINISHED), is_format_1_part)
    }

    /// Starts on finished work again. That stays whole meanwhile, so that an extension which was
    /// begun by mistake, or is damaged, costs nothing.
    pub(crate) fn reopen(
        &mut self,
        work: &mut W,
        gather: impl FnOnce(&mut Self, &mut W) -> Result<()>,
    ) -> Result<()> {
        self.refuse_to_overwrite(work)?;
        let earlier = earlier_path(self.path());
        fs::create_dir_all(&earlier).during("write", &earlier)?;
        for name in own_files(self.path(), work).iter().map(String::as_str).chain([RUN_JSON]) {
            let copy = earlier.join(name);
            duplicate(&self.path().join(name), &copy).during("write", &copy)?;
        }
        sync_directory(&earlier);
        self.resume(work, gather)
    }

    /// Adds rows to the spool, and says where they lie in it.
    pub(crate) fn spool(
        &mut self,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Range<u64>> {
        self.spool.append(&self.folder, write)
    }

    /// To be asked after each step. It fails if the folder is lost, since work is then in vain.
    pub(crate) fn is_save_due(&self) -> Result<bool> {
        let [least, most] = SAVE_EVERY;
        let is_due = self.unsaved() >= (self.save_time * WORK_PER_SAVE).clamp(least, most);
        self.folder.check_held().map(|()| is_due)
    }

    /// The time since the last save.
    pub(crate) fn unsaved(&self) -> Duration {
        self.last_save.elapsed()
    }

    pub(crate) fn save(&mut self, work: &W, watcher: &mut dyn Watcher) -> Result<()> {
        let started = Instant::now();
        watcher.saving(Saving::Begun);
        let spool = self.spool.sync(&self.folder)?;
        self.journal.save(&self.folder, work, spool)?;
        self.folder.write_record(&work.record())?;
        watcher.saving(Saving::Done);
        if self.journal.is_untidy() && !watcher.should_stop() {
            self.journal = Journal::start(&self.folder, work, spool)?;
        }
        (self.last_save, self.save_time) = (Instant::now(), started.elapsed());
        Ok(())
    }

    /// Puts the staged files in place, and then the record that calls them complete.
    pub(crate) fn publish(
        &self,
        files: Vec<Staged>,
        record: impl FnOnce(Checksums) -> W::Record,
    ) -> Result<Checksums> {
        let checksums = checksums_of(&files);
        let record = self.folder.stage_record(&record(checksums.clone()))?;
        if let Some(name) = checksums.keys().find(|name| self.holds(name)) {
            let cause =
                io::Error::other("a file that is no part of the study has that name; move it");
            return Err(cause).during("write", &self.path().join(name));
        }
        self.folder.swap_in(files, record).map(|()| checksums)
    }

    /// Gives finished work back the files that it lost. `checksums` is what its record lists.
    pub(crate) fn repair(
        &self,
        files: Vec<Staged>,
        checksums: &Checksums,
        record: impl FnOnce(Checksums) -> W::Record,
    ) -> Result<Checksums> {
        let mut now = checksums.clone();
        now.extend(checksums_of(&files));
        // A later release may fill more cells. The record goes first, since a lost file is no fault.
        if now != *checksums {
            self.folder.write_record(&record(now.clone()))?;
        }
        files.into_iter().try_for_each(Staged::publish)?;
        self.clear_unfinished().map(|()| now)
    }

    /// Leaves alone whatever starmaze did not write.
    pub(crate) fn clear_unfinished(&self) -> Result<()> {
        let is_final = |name: &str| name == RUN_JSON || W::is_own_file(name);
        self.folder.clear(&earlier_path(self.path()), is_final)?;
        self.folder.clear(&self.path().join(UNFINISHED), |name| is_working_file(name, is_final))
    }

    fn holds(&self, name: &str) -> bool {
        self.path().join(name).symlink_metadata().is_ok()
    }

    /// Refuses a folder in which someone's file has a name that the work needs.
    fn refuse_to_overwrite(&self, work: &W) -> Result<()> {
        self.folder.check_held()?;
        let (path, own) = (self.path(), own_files(self.path(), work));
        let mut needed = work.file_names();
        needed.retain(|name| !own.contains(name));
        needed.extend((!path.join(RUN_JSON).is_file()).then(|| RUN_JSON.into()));
        needed.extend((!path.join(UNFINISHED).is_dir()).then(|| UNFINISHED.into()));
        if let Some(name) = needed.iter().find(|name| self.holds(name)) {
            refuse!(
                ForeignFile,
                "{} holds {name}, which is no part of a study, and would be overwritten; move it, or choose a new folder with {Out}",
                path.display()
            );
        }
        Ok(())
    }
}

fn checksums_of(files: &[Staged]) -> Checksums {
    files.iter().map(|file| (file.name.clone(), file.sha256.clone())).collect()
}
