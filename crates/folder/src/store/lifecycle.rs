//! The steps by which a folder changes: resume or reopen, save, publish. Each is safe to cut short,
//! because `run.json` says that the work is complete only while all its files are whole and in place.

use std::marker::PhantomData;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, io};

use starmaze_core::job::{Result, Saving, Watcher};
use starmaze_core::refuse;

use super::disk::{duplicate, sync_directory};
use super::journal::Journal;
use super::layout::{RUN_JSON, UNFINISHED, earlier_path, is_working_file, spool_path};
use super::locked::{Folder, Staged};
use super::opening::{Found, Recovery, file_names, find, own_files, set_aside};
use super::record::Sums;
use super::rows::{NewRows, PointRows, Segment};
use super::spool::Spool;
use super::stored::{Held, Stored};
use crate::earlier;
use crate::error::IoContext;

/// Work goes on for 100 times as long as the last save took, within these bounds. The upper one
/// keeps the save at a stop short.
const SAVE_EVERY: [Duration; 2] = [Duration::from_secs(5), Duration::from_secs(30)];
const WORK_PER_SAVE: u32 = 100;

/// A folder that is open and locked.
pub(crate) struct Store<W> {
    folder: Folder,
    recovery: Recovery,
    /// Whether starmaze may have written a file of this name, for work of any kind.
    is_own_file: fn(&str) -> bool,
    journal: Journal,
    spool: Spool,
    last_save: Instant,
    save_time: Duration,
    work: PhantomData<fn() -> W>,
}

impl<W: Stored> Store<W> {
    /// Creates or opens a folder, and finds its work. Opening changes none of that.
    pub(crate) fn open(path: &Path, is_own_file: fn(&str) -> bool) -> Result<(Self, Found<W>)> {
        let folder = Folder::claim(path, is_own_file)?;
        let (found, recovery) = find(path)?;
        let store = Self {
            folder,
            recovery,
            is_own_file,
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
        if self.recovery.is_fallback { earlier_path(self.path()) } else { self.path().into() }
    }

    pub(crate) fn is_writable(&self) -> bool {
        self.folder.is_writable()
    }

    /// What the user should know about how the folder was found.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        self.folder.lock_warning().into_iter().chain(self.recovery.loss.take()).collect()
    }

    /// The outline of the finished work that the work in hand is to replace, if there is any.
    pub(crate) fn replaced(&self) -> Option<Held<W>> {
        set_aside(self.path())
    }

    /// Accepts finished work whose files have been checked, and clears what a kill left beside it.
    pub(crate) fn accept_finished(&mut self, work: &W) -> Result<()> {
        if self.recovery.is_fallback {
            self.refuse_to_overwrite(work)?;
            let stage = |name: &str| self.folder.stage_from(&earlier_path(self.path()), name);
            let files = own_files(&self.results(), work);
            let files = files.iter().map(|name| stage(name)).collect::<Result<_>>()?;
            self.folder.swap_in(files, stage(RUN_JSON)?)?;
            self.recovery.is_fallback = false;
        }
        if self.is_writable() { self.clear_unfinished() } else { Ok(()) }
    }

    /// Starts on new or unfinished work. Nothing in the folder can then be taken for its result.
    pub(crate) fn resume(&mut self, held: &mut Held<W>) -> Result<()> {
        self.refuse_to_overwrite(&held.work)?;
        let outdated = own_files(self.path(), &held.work);
        self.spool = Spool::resume(&self.folder, self.recovery.spool)?;
        held.rows.0.values_mut().try_for_each(|rows| self.gather(rows))?;
        if held.work.done() > 0 || self.recovery.has_journal {
            // Twice, so that there is a second copy, and no trace of saves that were passed over.
            for _ in 0..2 {
                self.journal = Journal::start(&self.folder, held, self.spool.sync(&self.folder)?)?;
            }
        }
        self.folder.swap_out(&outdated, &held.record(Sums::new()))?;
        self.last_save = Instant::now();
        self.folder.clear(&self.path().join(UNFINISHED), earlier::is_format_1_rows)
    }

    /// Starts on finished work again. That stays whole meanwhile, so that an extension which was
    /// begun by mistake, or is damaged, costs nothing.
    pub(crate) fn reopen(&mut self, held: &mut Held<W>) -> Result<()> {
        self.refuse_to_overwrite(&held.work)?;
        let earlier = earlier_path(self.path());
        fs::create_dir_all(&earlier).during("write", &earlier)?;
        for name in own_files(self.path(), &held.work).iter().map(String::as_str).chain([RUN_JSON])
        {
            let copy = earlier.join(name);
            duplicate(&self.path().join(name), &copy).during("write", &copy)?;
        }
        sync_directory(&earlier);
        self.resume(held)
    }

    /// Brings a point's rows into the spool, unless they are there just as they should be.
    fn gather(&mut self, rows: &mut PointRows) -> Result<()> {
        let spool = spool_path(self.path());
        if rows.segments.iter().any(|it| it.path != spool || it.conversion.is_some()) {
            for segment in std::mem::take(&mut rows.segments) {
                let place = self.spool.append(&self.folder, |out| segment.copy_to(out))?;
                rows.push(Segment::new(spool.clone(), place));
            }
        }
        Ok(())
    }

    /// Moves the work's new rows to the spool, and returns their size.
    pub(crate) fn spool_rows(&mut self, held: &mut Held<W>) -> Result<u64> {
        let mut bytes = 0;
        for NewRows { point, first, text } in held.work.take_rows() {
            let (place, rows) =
                (self.spool.append(&self.folder, |out| out.write_all(&text))?, held.rows.at(point));
            rows.push(Segment::new(spool_path(self.path()), place));
            *rows.bytes.entry(first).or_default() += text.len() as u64;
            bytes += text.len() as u64;
        }
        Ok(bytes)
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

    pub(crate) fn save(&mut self, held: &Held<W>, watcher: &mut dyn Watcher) -> Result<()> {
        let started = Instant::now();
        watcher.saving(Saving::Begun);
        let spool = self.spool.sync(&self.folder)?;
        self.journal.save(&self.folder, held, spool)?;
        self.folder.write_record(&held.record(Sums::new()))?;
        watcher.saving(Saving::Done);
        if self.journal.is_untidy() && !watcher.should_stop() {
            self.journal = Journal::start(&self.folder, held, spool)?;
        }
        (self.last_save, self.save_time) = (Instant::now(), started.elapsed());
        Ok(())
    }

    /// Puts the staged files in place, and then the record that calls them complete.
    pub(crate) fn publish(&self, files: Vec<Staged>, held: &Held<W>) -> Result<()> {
        let record = held.record(checksums_of(&files));
        let record = self.folder.stage_record(&record, self.path().join(RUN_JSON))?;
        if let Some(Staged { name, .. }) = files.iter().find(|file| self.holds(&file.name)) {
            let cause =
                io::Error::other("a file that is no part of the study has that name; move it");
            return Err(cause).during("write", &self.path().join(name));
        }
        self.folder.swap_in(files, record)
    }

    /// Gives finished work back the files that it lost.
    pub(crate) fn repair(&self, files: Vec<Staged>, held: &Held<W>) -> Result<()> {
        let mut now = held.files.0.clone();
        now.extend(checksums_of(&files));
        // A later release may fill more cells. The record goes first, since a lost file is no fault.
        if now != held.files.0 {
            self.folder.write_record(&held.record(now))?;
        }
        files.into_iter().try_for_each(Staged::install)?;
        self.clear_unfinished()
    }

    /// Leaves alone whatever starmaze did not write.
    pub(crate) fn clear_unfinished(&self) -> Result<()> {
        let is_final = |name: &str| name == RUN_JSON || (self.is_own_file)(name);
        self.folder.clear(&earlier_path(self.path()), is_final)?;
        let is_working =
            |name: &str| is_working_file(name, is_final) || earlier::is_format_1_rows(name);
        self.folder.clear(&self.path().join(UNFINISHED), is_working)
    }

    fn holds(&self, name: &str) -> bool {
        self.path().join(name).symlink_metadata().is_ok()
    }

    /// Refuses a folder in which someone's file has a name that the work needs.
    fn refuse_to_overwrite(&self, work: &W) -> Result<()> {
        self.folder.check_held()?;
        let (path, own) = (self.path(), own_files(self.path(), work));
        let mut needed = file_names(work);
        needed.retain(|name| !own.contains(name));
        needed.extend((!path.join(RUN_JSON).is_file()).then(|| RUN_JSON.into()));
        needed.extend((!path.join(UNFINISHED).is_dir()).then(|| UNFINISHED.into()));
        if let Some(name) = needed.iter().find(|name| self.holds(name)) {
            refuse!(
                ForeignFile,
                "{} holds {name}, which is no part of a study, and would be overwritten; move it, or choose a new folder with {OUT}",
                path.display()
            );
        }
        Ok(())
    }
}

fn checksums_of(files: &[Staged]) -> Sums {
    files.iter().map(|file| (file.name.clone(), file.sha256.clone())).collect()
}
