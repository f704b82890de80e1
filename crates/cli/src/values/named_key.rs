//! The `KEY` that many commands take.

use starmaze_core::Key;
use starmaze_puzzle::{KeyError, resolve_key};

use crate::output::note;

/// The key that an argument names. Says which lines of a file were passed over.
pub(crate) fn named_key(name: &str) -> Result<Key, KeyError> {
    let found = resolve_key(name)?;
    note_titles(if name == "-" { "standard input" } else { name }, &found.title_lines);
    Ok(found.key)
}

/// A title may really be a mistyped key, so none is passed over in silence.
pub(crate) fn note_titles(file: &str, lines: &[u64]) {
    for line in lines {
        note(format!("note: {file}: line {line} was taken for a title, and passed over"));
    }
}
