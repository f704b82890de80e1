//! A study folder, held by one process, in which every file appears whole or not at all.

use std::fs::{self, File, TryLockError};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::checksum::{Checksums, Hashing};
use super::header::RUN_JSON;
use crate::error::{IoContext, Result, refusal, refuse, unless_missing};

/// Holds all that is not final: checkpoints, row parts and files being written.
pub(crate) const UNFINISHED: &str = "checkpoint";
/// In there: a finished study's files, while it is being extended.
pub(crate) const EARLIER: &str = "earlier";
pub(crate) const FIGURES: &str = "figures";
/// In there too: the two newest checkpoints.
pub(crate) const LATEST: &str = "latest";
pub(crate) const PREVIOUS: &str = "previous";
/// Ends the name of a file that grows in there, and is never final.
pub(crate) const PART: &str = ".part";
const LOCK: &str = ".lock";
/// What `plot` and file managers leave beside a study.
const HARMLESS: [&str; 5] = [LOCK, FIGURES, ".DS_Store", "Thumbs.db", "desktop.ini"];

pub(crate) struct Folder {
    path: PathBuf,
    /// The system releases the lock when the process ends, however it ends.
    lock: File,
    /// False on a file system that has no locks.
    is_locked: bool,
}

impl Folder {
    /// Creates or opens a folder that holds nothing but a study, and locks it.
    pub(crate) fn claim(path: &Path, is_own_file: fn(&str) -> bool) -> Result<Self> {
        let unusable = |cause: io::Error| {
            let cause = if path.is_file() { "it is a file".into() } else { cause.to_string() };
            refusal!(
                Unwritable,
                "cannot write to the folder '{}': {cause}; choose another folder with {Out}",
                path.display()
            )
        };
        fs::create_dir_all(path).map_err(unusable)?;
        if let Some(name) = foreign_file(path, is_own_file).map_err(unusable)? {
            refuse!(
                ForeignFile,
                "{} holds {name}, which is no part of a study; move it, or choose a new folder with {Out}",
                path.display()
            );
        }
        loop {
            let lock_path = path.join(LOCK);
            let lock =
                File::options().create(true).append(true).open(&lock_path).map_err(unusable)?;
            let is_locked = match lock.try_lock() {
                Ok(()) => true,
                Err(TryLockError::Error(_)) => false,
                Err(TryLockError::WouldBlock) => {
                    refuse!(
                        Busy,
                        "another starmaze is working in {}; wait for it, or choose another folder with {Out}",
                        path.display()
                    )
                }
            };
            // The last holder may have removed the file between our opening and locking it.
            if is_still_at(&lock, &lock_path) {
                return Ok(Self { path: path.into(), lock, is_locked });
            }
        }
    }

    /// What to tell the user if the lock could not be taken.
    pub(crate) fn lock_warning(&self) -> Option<String> {
        let path = self.path.display();
        (!self.is_locked).then(|| {
            format!("{path} cannot be locked, so take care to run one starmaze in it at a time")
        })
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn create_unfinished(&self) -> io::Result<()> {
        fs::create_dir_all(self.path.join(UNFINISHED))
    }

    /// Writes and syncs a file that can then be moved into place.
    pub(crate) fn stage(
        &self,
        name: &str,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Staged> {
        let mut staged =
            Staged { name: name.into(), path: self.staging_path(name), sha256: String::new() };
        let attempt = || {
            self.create_unfinished()?;
            let file = File::create(&staged.path)?;
            let mut out = Hashing::new(BufWriter::with_capacity(1 << 16, &file));
            write(&mut out)?;
            out.flush()?;
            file.sync_all()?;
            Ok(out.sha256())
        };
        staged.sha256 = attempt().during("write", &staged.path)?;
        Ok(staged)
    }

    /// Moves staged files into place under their names. Staging all of them first means that a full
    /// disk leaves none.
    pub(crate) fn install_all(&self, staged: Vec<Staged>) -> Result<Checksums> {
        let checksums =
            staged.iter().map(|file| (file.name.clone(), file.sha256.clone())).collect();
        for file in staged {
            let target = self.path.join(&file.name);
            file.install(&target)?;
        }
        sync_directory(&self.path);
        Ok(checksums)
    }

    pub(crate) fn write_record(&self, record: &impl Serialize) -> Result<()> {
        let staged =
            self.stage(RUN_JSON, |out| writeln!(out, "{}", serde_json::to_string_pretty(record)?))?;
        self.install_all(vec![staged]).map(drop)
    }

    /// Frees the space of a file that a killed process was staging.
    pub(crate) fn unstage(&self, name: &str) -> Result<()> {
        remove_if_present(&self.staging_path(name))
    }

    fn staging_path(&self, name: &str) -> PathBuf {
        unfinished_path(&self.path, &format!("{name}.new"))
    }

    pub(crate) fn clear_unfinished(&self) -> Result<()> {
        let unfinished = self.path.join(UNFINISHED);
        unless_missing(fs::remove_dir_all(&unfinished)).during("remove", &unfinished).map(drop)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        // A lock file that stays behind is harmless, so failure here needs no report.
        let _ = fs::remove_file(self.path.join(LOCK));
        let _ = self.lock.unlock();
    }
}

/// A whole, synced file that is not yet in its place. Dropping it frees its space.
pub(crate) struct Staged {
    name: String,
    path: PathBuf,
    sha256: String,
}

impl Staged {
    pub(crate) fn install(self, target: &Path) -> Result<()> {
        fs::rename(&self.path, target).during("write", target)
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// The place of a file that is not final.
pub(crate) fn unfinished_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(UNFINISHED).join(name)
}

/// Makes the renames in a directory survive a power cut, where the system can.
pub(crate) fn sync_directory(path: &Path) {
    // Windows and some network file systems cannot sync a directory.
    let _ = File::open(path).and_then(|directory| directory.sync_all());
}

pub(crate) fn remove_if_present(path: &Path) -> Result<()> {
    unless_missing(fs::remove_file(path)).during("remove", path).map(drop)
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    matches!((file.metadata(), fs::metadata(path)), (Ok(held), Ok(named)) if held.ino() == named.ino())
}

#[cfg(not(unix))]
fn is_still_at(_: &File, path: &Path) -> bool {
    path.exists()
}

/// A file that no study would have put there. Without a record or a checkpoint beside it, even a
/// `coverage.csv` is the user's own.
pub(crate) fn foreign_file(
    path: &Path,
    is_own_file: fn(&str) -> bool,
) -> io::Result<Option<String>> {
    let names = |path: &Path| -> io::Result<Vec<String>> {
        let entries = unless_missing(fs::read_dir(path))?.into_iter().flatten();
        let mut names = entries
            .map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned()))
            .collect::<io::Result<Vec<_>>>()?;
        // NFS keeps a removed file under such a name for as long as it is open.
        names.retain(|name| !HARMLESS.contains(&name.as_str()) && !name.starts_with(".nfs"));
        names.sort();
        Ok(names)
    };
    let (outer, inner) = (names(path)?, names(&path.join(UNFINISHED))?);
    let is_study = outer.iter().any(|name| name == RUN_JSON) || !inner.is_empty();
    let is_final = |name: &str| name == RUN_JSON || is_own_file(name) && !name.ends_with(PART);
    let is_in_progress = |name: &str| {
        name.strip_suffix(".new").is_some_and(|name| is_final(name) || name == LATEST)
            || [LATEST, PREVIOUS, EARLIER].contains(&name)
            || is_own_file(name) && name.ends_with(PART)
    };
    let outer = outer.into_iter().find(|name| name != UNFINISHED && !(is_study && is_final(name)));
    let inner = inner.iter().find(|name| !is_in_progress(name));
    Ok(outer.or(inner.map(|name| format!("{UNFINISHED}/{name}"))))
}
