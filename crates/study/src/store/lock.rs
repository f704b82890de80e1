//! The lock that keeps a second process out of a folder, and shows that the folder is still ours.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::layout::LOCK;

/// The system releases it when the process ends, however it ends.
pub(super) struct Lock {
    path: PathBuf,
    file: Handle,
    /// False on a file system that has no locks.
    pub(super) is_enforced: bool,
}

impl Lock {
    /// `None` if another process has it.
    pub(super) fn take(folder: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(LOCK);
        loop {
            // Windows cannot lock a file that is open only to append.
            let file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            let is_enforced = match file.try_lock() {
                Ok(()) => true,
                Err(TryLockError::Error(_)) => false,
                Err(TryLockError::WouldBlock) => return Ok(None),
            };
            let lock = Self { path: path.clone(), file: Handle::from_file(file)?, is_enforced };
            // The last holder may have removed the file between our opening and locking it.
            if lock.is_in_place()? {
                return Ok(Some(lock));
            }
        }
    }

    /// False once the folder has been removed, moved or replaced.
    pub(super) fn is_in_place(&self) -> io::Result<bool> {
        use io::ErrorKind::{NotADirectory, NotFound, StaleNetworkFileHandle};
        match Handle::from_path(&self.path) {
            Err(gone)
                if [NotFound, NotADirectory, StaleNetworkFileHandle].contains(&gone.kind()) =>
            {
                Ok(false)
            }
            found => Ok(found? == self.file),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Ours is empty. One that stays behind is harmless, so failure here needs no report.
        let is_empty = self.file.as_file().metadata().is_ok_and(|file| file.len() == 0);
        if is_empty && self.is_in_place().unwrap_or(false) {
            let _ = fs::remove_file(&self.path);
        }
        let _ = self.file.as_file().unlock();
    }
}
