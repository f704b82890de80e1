//! The lock that keeps a second process out of a folder, and shows that the folder is still ours.
//!
//! The system's lock may cover only one machine, as with Lustre's `localflock`, or be missing. So the
//! holder also signs the file, and before each change to the folder it checks the signature and
//! touches the file. A newcomer that sees it touched stays out. One that does not signs in its
//! turn, and the old holder, if it was only slow, stops before it changes anything.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant, SystemTime};

use same_file::Handle;

use super::layout::LOCK;
use crate::error::unless_missing;

/// Starts a signature. The host, the process and a random number follow.
const SIGNED: &str = "starmaze ";
/// A holder touches the file several times a second, but some file systems keep whole seconds.
const WATCHING_TIME: Duration = Duration::from_millis(2500);
const LOOK_EVERY: Duration = Duration::from_millis(50);
/// More than any signature has.
const MOST_BYTES: u64 = 1024;

/// The system releases it when the process ends, however it ends.
pub(super) struct Lock {
    path: PathBuf,
    /// Windows lets no other handle read a locked file, and threads share this one's position.
    file: Mutex<Handle>,
    /// `None` if the file is someone's own, which is left as it is.
    signature: Option<String>,
    /// False on a file system that has no locks.
    pub(super) is_enforced: bool,
}

impl Lock {
    /// `None` if another process has it.
    pub(super) fn take(folder: &Path) -> io::Result<Option<Self>> {
        let path = folder.join(LOCK);
        let this_host = format!("{SIGNED}{} ", gethostname::gethostname().display());
        loop {
            // Windows cannot lock a file that is open only to append.
            let mut file =
                File::options().read(true).write(true).create(true).truncate(false).open(&path)?;
            let is_enforced = match file.try_lock() {
                Ok(()) => true,
                Err(TryLockError::Error(_)) => false,
                Err(TryLockError::WouldBlock) => return Ok(None),
            };
            let found = text_of(&file)?;
            let is_signed = found.starts_with(SIGNED);
            let signer_has_ended = is_enforced && found.starts_with(&this_host);
            if is_signed && !signer_has_ended && is_being_touched(&path)? {
                return Ok(None);
            }
            // Containers on two machines can have the same name and the same process number.
            let signature = (is_signed || found.is_empty()).then(|| {
                format!("{this_host}{} {:x}\n", std::process::id(), rand::random::<u64>())
            });
            if let Some(signature) = &signature {
                file.rewind()?;
                file.write_all(signature.as_bytes())?;
                file.set_len(signature.len() as u64)?;
            }
            let file = Mutex::new(Handle::from_file(file)?);
            let lock = Self { path: path.clone(), file, signature, is_enforced };
            // The last holder may have removed the file between our opening and locking it.
            if lock.is_in_place()? {
                return Ok(Some(lock));
            }
        }
    }

    /// False once the folder has been removed, moved or replaced, or another process has signed.
    pub(super) fn is_in_place(&self) -> io::Result<bool> {
        use io::ErrorKind::{NotADirectory, NotFound, StaleNetworkFileHandle};
        let file = self.file.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same_file = match Handle::from_path(&self.path) {
            Err(gone)
                if [NotFound, NotADirectory, StaleNetworkFileHandle].contains(&gone.kind()) =>
            {
                false
            }
            found => found? == *file,
        };
        let Some(signature) = self.signature.as_ref().filter(|_| is_same_file) else {
            return Ok(is_same_file);
        };
        let is_ours = text_of(file.as_file())? == *signature;
        if is_ours {
            // Untouched, the folder may be taken over, which the next check would show.
            let _ = file.as_file().set_modified(SystemTime::now());
        }
        Ok(is_ours)
    }
}

fn text_of(mut file: &File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST_BYTES).read_to_end(&mut bytes)?;
    // A power cut can leave zeros in place of a signature.
    Ok(String::from_utf8_lossy(&bytes).trim_matches('\0').into())
}

/// The file's times are compared only with each other, since machines' clocks may differ.
fn is_being_touched(path: &Path) -> io::Result<bool> {
    // Opening it makes a network file system ask its server.
    let touched = || unless_missing(File::open(path).and_then(|file| file.metadata()?.modified()));
    let (first, started) = (touched()?, Instant::now());
    while started.elapsed() < WATCHING_TIME {
        std::thread::sleep(LOOK_EVERY);
        match touched()? {
            None => break,
            now if now != first => return Ok(true),
            _ => {}
        }
    }
    Ok(false)
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A file that stays behind is harmless, so failure here needs no report.
        if self.signature.is_some() && self.is_in_place().unwrap_or(false) {
            let _ = fs::remove_file(&self.path);
        }
        let _ = self.file.get_mut().unwrap_or_else(PoisonError::into_inner).as_file().unlock();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A lock as another machine holds it: signed, and unknown to this machine's system.
    fn held_elsewhere(folder: &Path) -> Lock {
        let mut lock = Lock::take(folder).unwrap().unwrap();
        lock.file.get_mut().unwrap().as_file().unlock().unwrap();
        fs::write(&lock.path, lock.signature.insert(format!("{SIGNED}another node 1 1\n")))
            .unwrap();
        lock
    }

    #[test]
    fn a_holder_at_work_on_another_machine_keeps_its_folder() {
        let folder = tempfile::tempdir().unwrap();
        let holder = held_elsewhere(folder.path());
        std::thread::scope(|scope| {
            let newcomer = scope.spawn(|| Lock::take(folder.path()).unwrap());
            while !newcomer.is_finished() {
                assert!(holder.is_in_place().unwrap());
                std::thread::sleep(LOOK_EVERY);
            }
            assert!(newcomer.join().unwrap().is_none());
        });
    }

    #[test]
    fn a_silent_holder_on_another_machine_loses_its_folder_and_leaves_the_lock_alone() {
        let folder = tempfile::tempdir().unwrap();
        let silent = held_elsewhere(folder.path());
        let newcomer = Lock::take(folder.path()).unwrap().unwrap();
        assert!(!silent.is_in_place().unwrap());
        drop(silent);
        assert!(newcomer.is_in_place().unwrap());
        drop(newcomer);
        assert!(!folder.path().join(LOCK).exists());
    }
}
