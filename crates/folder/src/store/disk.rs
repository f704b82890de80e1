//! File operations that differ between systems.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use starmaze_core::job::Result;

use crate::error::{IoContext, unless_missing};

/// Makes a file's contents survive a power cut, as far as its file system can.
///
/// On macOS `sync_all` also flushes the drive's cache, which an SMB share cannot do. The plain
/// `fsync` that follows still reports a failure to write.
#[cfg(unix)]
pub fn sync(file: &File) -> io::Result<()> {
    use rustix::io::Errno;
    let is_unsupported = |error: &io::Error| {
        let codes = [Errno::NOTSUP, Errno::OPNOTSUPP, Errno::NOTTY, Errno::NOSYS, Errno::INVAL];
        Errno::from_io_error(error).is_some_and(|code| codes.contains(&code))
    };
    let plain =
        |error| if is_unsupported(&error) { Ok(rustix::fs::fsync(file)?) } else { Err(error) };
    file.sync_all()
        .or_else(plain)
        .or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Makes a file's contents survive a power cut.
#[cfg(not(unix))]
pub fn sync(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Makes the renames in a directory survive a power cut, where the system can.
pub(super) fn sync_directory(path: &Path) {
    // Windows and some network file systems cannot sync a directory.
    let _ = File::open(path).and_then(|directory| sync(&directory));
}

/// Gives a file a second name, or else copies it.
pub(super) fn duplicate(from: &Path, to: &Path) -> io::Result<()> {
    // Copying onto an earlier link would empty both.
    unless_missing(fs::remove_file(to))?;
    fs::hard_link(from, to).or_else(|_| {
        let (mut original, mut copy) = (File::open(from)?, File::create(to)?);
        io::copy(&mut original, &mut copy).and_then(|_| sync(&copy))
    })
}

pub(super) fn remove_if_present(path: &Path) -> Result<()> {
    unless_missing(fs::remove_file(path)).during("remove", path).map(drop)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_cannot_be_synced_is_no_failure() {
        let device = File::create("/dev/null").unwrap();
        assert!(device.sync_all().is_err() && sync(&device).is_ok());
    }
}
