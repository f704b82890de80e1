//! Files outside a study's own, such as figures and datasets, that appear whole or not at all.

use std::io;
use std::path::Path;

use starmaze_folder::{Draft, is_part_of_a_study};

/// Begins a file, unless its place is that of a study's own.
pub(crate) fn draft(path: &Path) -> io::Result<Draft> {
    if is_part_of_a_study(path) {
        return Err(io::Error::other("that place belongs to a study's own file"));
    }
    Draft::beside(path)
}

/// Writes a file whole, or leaves its place as it was.
#[cfg(feature = "figures")]
pub(crate) fn write_whole(path: &Path, contents: &[u8]) -> crate::Result<()> {
    let written = draft(path).and_then(|draft| draft.finish(contents));
    written.map_err(|cause| crate::Error::Io { action: "write", path: path.into(), cause })
}
