//! A study folder, held by one process, in which every file appears whole or not at all.
//!
//! Each change first makes sure that the folder is still the one that was claimed.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;
use starmaze_core::job::{Error, Result};
use starmaze_core::{refusal, refuse};

use super::checksum::Hashing;
use super::disk::{remove_if_present, sync_directory};
use super::draft::Draft;
use super::layout::{PARKED, RUN_JSON, STAGED, UNFINISHED, record_path, unfinished_path};
use super::lock::Lock;
use super::reserved::is_reserved;
use crate::error::{IoContext, unless_missing};

pub(crate) struct Folder {
    path: PathBuf,
    /// A folder that cannot be written to has the cause instead, and can still be read.
    lock: Result<Lock, String>,
}

fn unwritable(path: &Path, cause: &impl ToString) -> Error {
    let cause = if path.is_file() { "it is a file".into() } else { cause.to_string() };
    refusal!(
        Unwritable,
        "cannot write to the folder '{}': {cause}; choose another folder with {OUT}",
        path.display()
    )
}

impl Folder {
    /// Creates or opens a folder, and locks it.
    pub(super) fn claim(path: &Path, is_result: impl Fn(&str) -> bool) -> Result<Self> {
        if path.as_os_str().is_empty() {
            refuse!(BadPlan, "{OUT} is empty; name a folder");
        }
        if is_reserved(path, is_result) {
            return Err(unwritable(path, &"that place belongs to the study around it"));
        }
        fs::create_dir_all(path).map_err(|cause| unwritable(path, &cause))?;
        let Some(lock) = Lock::take(path).transpose() else {
            refuse!(
                Busy,
                "another starmaze is working in {}; wait for it, or choose another folder with {OUT}",
                path.display()
            );
        };
        Ok(Self { path: path.into(), lock: lock.map_err(|cause| cause.to_string()) })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn is_writable(&self) -> bool {
        self.lock.is_ok()
    }

    /// What to tell the user if the lock keeps nobody out.
    pub(super) fn lock_warning(&self) -> Option<String> {
        let path = self.path.display();
        self.lock.as_ref().is_ok_and(|lock| !lock.is_enforced).then(|| {
            format!("{path} cannot be locked, so take care to run one starmaze in it at a time")
        })
    }

    /// Fails unless this process may change what is at the folder's path.
    pub(super) fn check_held(&self) -> Result<()> {
        let lock = self.lock.as_ref().map_err(|cause| unwritable(&self.path, cause))?;
        let is_held = lock.is_in_place().during("read", &self.path)?;
        is_held.then_some(()).ok_or_else(|| Error::FolderLost(self.path.clone()))
    }

    /// Makes ready to write a file that is not final, and gives its place.
    pub(super) fn prepare(&self, name: &str) -> Result<PathBuf> {
        self.check_held()?;
        let unfinished = self.path.join(UNFINISHED);
        if !unfinished.is_dir() {
            // Another of our threads may be first.
            let made = fs::create_dir(&unfinished);
            made.or_else(|cause| unfinished.is_dir().then_some(()).ok_or(cause))
                .during("write", &unfinished)?;
        }
        Ok(unfinished.join(name))
    }

    /// Writes and syncs a file that is to have this name in the folder.
    pub(crate) fn stage(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged<'_>> {
        self.stage_for(self.path.join(name), name, write)
    }

    /// Like [`Self::stage`], for a file that is to go anywhere in the folder.
    pub(super) fn stage_for(
        &self,
        target: PathBuf,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged<'_>> {
        let path = self.prepare(&format!("{name}{STAGED}"))?;
        let mut staged =
            Staged { folder: self, name: name.into(), target, draft: None, sha256: String::new() };
        let attempt = || {
            let draft = staged.draft.insert(Draft::at(&path, staged.target.clone())?);
            let mut out = Hashing::new(BufWriter::with_capacity(1 << 16, draft.file()));
            write(&mut out)?;
            out.flush()?;
            draft.sync().map(|()| out.sha256())
        };
        staged.sha256 = attempt().during("write", &path)?;
        Ok(staged)
    }

    /// Stages a copy of the file of this name in another folder.
    pub(super) fn stage_from(&self, folder: &Path, name: &str) -> Result<Staged<'_>> {
        self.stage(name, |out| io::copy(&mut File::open(folder.join(name))?, out).map(drop))
    }

    /// Stages `run.json`, to go to `target`.
    pub(super) fn stage_record(
        &self,
        record: &impl Serialize,
        target: PathBuf,
    ) -> Result<Staged<'_>> {
        self.stage_for(target, RUN_JSON, |out| {
            writeln!(out, "{}", serde_json::to_string_pretty(record)?)
        })
    }

    /// Frees the space of a file that a killed process was staging.
    pub(crate) fn unstage(&self, name: &str) -> Result<()> {
        self.check_held()?;
        remove_if_present(&unfinished_path(&self.path, &format!("{name}{STAGED}")))
    }

    pub(super) fn write_record(&self, record: &impl Serialize) -> Result<()> {
        self.stage_record(record, record_path(&self.path))?.install()?;
        sync_directory(&self.path);
        Ok(())
    }

    /// Moves in the files of finished work, and then its record. Meanwhile the old record is
    /// parked, so that no result ever lies beside a `run.json` that calls it unfinished.
    pub(super) fn swap_in(&self, files: Vec<Staged>, record: Staged) -> Result<()> {
        let (usual, parked) = (self.path.join(RUN_JSON), self.prepare(PARKED)?);
        unless_missing(fs::rename(&usual, &parked)).during("write", &parked)?;
        self.sync();
        files.into_iter().try_for_each(Staged::install)?;
        self.sync();
        record.install().map(|()| self.sync())
    }

    /// The reverse: takes out these files, and ends with the record of unfinished work.
    pub(super) fn swap_out(&self, names: &[String], record: &impl Serialize) -> Result<()> {
        let (usual, parked) = (self.path.join(RUN_JSON), self.prepare(PARKED)?);
        self.stage_record(record, parked.clone())?.install()?;
        if !names.is_empty() {
            self.sync();
            remove_if_present(&usual)?;
            names.iter().try_for_each(|name| remove_if_present(&self.path.join(name)))?;
            self.sync();
        }
        fs::rename(&parked, &usual).during("write", &usual).map(|()| self.sync())
    }

    fn sync(&self) {
        sync_directory(&self.path.join(UNFINISHED));
        sync_directory(&self.path);
    }

    /// Removes the files that `is_ours` picks from a directory within, and it too if that empties it.
    pub(super) fn clear(&self, directory: &Path, is_ours: impl Fn(&str) -> bool) -> Result<()> {
        self.check_held()?;
        if !directory.is_dir() {
            return Ok(());
        }
        for entry in fs::read_dir(directory).during("read", directory)? {
            let entry = entry.during("read", directory)?;
            if entry.file_name().to_str().is_some_and(&is_ours) {
                remove_if_present(&entry.path())?;
            }
        }
        let _ = fs::remove_dir(directory); // it goes only if it is empty
        Ok(())
    }
}

/// A whole, synced file that is not yet in its place. Dropping it frees its space.
pub(crate) struct Staged<'a> {
    folder: &'a Folder,
    pub(super) name: String,
    target: PathBuf,
    draft: Option<Draft>,
    pub(super) sha256: String,
}

impl Staged<'_> {
    pub(super) fn install(mut self) -> Result<()> {
        self.folder.check_held()?;
        self.draft.take().map_or(Ok(()), Draft::install).during("write", &self.target)
    }
}

/// In a folder that was lost, a file of the draft's name is another process's.
impl Drop for Staged<'_> {
    fn drop(&mut self) {
        if let Some(draft) = self.draft.as_mut().filter(|_| self.folder.check_held().is_err()) {
            draft.abandon();
        }
    }
}
