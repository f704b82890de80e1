//! The one writer of files that appear whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use super::disk::sync;

/// A file that takes its name only when it is finished. Dropping it leaves nothing behind.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// Begins under a name of the caller's own, so that what a kill leaves can be found and removed.
    pub(super) fn at(path: &Path, target: PathBuf) -> io::Result<Self> {
        Ok(Self {
            file: NamedTempFile::from_parts(File::create(path)?, TempPath::try_from_path(path)?),
            target,
        })
    }

    /// Leaves the draft where it is, even when it is dropped.
    pub(super) fn abandon(&mut self) {
        self.file.disable_cleanup(true);
    }

    /// Begins beside `path`, or beside the file that it links to.
    pub fn beside(path: &Path) -> io::Result<Self> {
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        // Renaming would replace a device or a pipe, and would not respect a read-only file.
        if let Ok(old) = target.metadata() {
            if !old.is_file() {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            File::options().write(true).open(&target)?;
        }
        // Opened by us, so that it gets the permissions of any new file.
        let file = tempfile::Builder::new()
            .prefix("starmaze-")
            .suffix(".part")
            .make_in(target.parent().unwrap_or(&target), |path| File::create_new(path))?;
        Ok(Self { file, target })
    }

    /// For contents that come in pieces.
    pub fn file(&self) -> &File {
        self.file.as_file()
    }

    /// Where the file is to be.
    pub fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    /// Whether `path` leads to the file that this one is to replace.
    pub fn replaces(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real == self.target)
    }

    /// Makes the contents survive a power cut.
    pub(super) fn sync(&self) -> io::Result<()> {
        sync(self.file())
    }

    /// Gives a synced draft its name.
    pub(super) fn install(self) -> io::Result<()> {
        self.file.persist(self.target).map(drop).map_err(Into::into)
    }

    /// Writes the last of the contents, and gives the file its name.
    pub fn finish(self, contents: &[u8]) -> io::Result<()> {
        self.file().write_all(contents)?;
        self.sync()?;
        self.install()
    }
}
