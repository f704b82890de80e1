//! Files outside a study's own, such as figures, that appear whole or not at all.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::{Error, Result};

/// A file that takes its name only when it is finished. Dropping it leaves nothing behind.
pub struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    /// Begins beside `path`, or beside the file that it links to. That is never a study's own.
    pub fn create(path: &Path) -> io::Result<Self> {
        if starmaze_study::is_part_of_a_study(path) {
            return Err(io::Error::other("that place belongs to a study's own file"));
        }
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
    pub(crate) fn file(&self) -> &File {
        self.file.as_file()
    }

    pub(crate) fn folder(&self) -> &Path {
        self.target.parent().unwrap_or(&self.target)
    }

    /// Whether `path` leads to the file that this one is to replace.
    pub(crate) fn replaces(&self, path: &Path) -> bool {
        path.canonicalize().is_ok_and(|real| real == self.target)
    }

    /// Writes the last of the contents, and gives the file its name.
    pub fn finish(mut self, contents: &[u8]) -> io::Result<()> {
        self.file.as_file_mut().write_all(contents)?;
        starmaze_study::sync(self.file.as_file())?;
        self.file.persist(self.target).map(drop).map_err(Into::into)
    }
}

/// Writes a file whole, or leaves its place as it was.
pub fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    let written = Draft::create(path).and_then(|draft| draft.finish(contents));
    written.map_err(|cause| Error::Io { action: "write", path: path.into(), cause })
}
