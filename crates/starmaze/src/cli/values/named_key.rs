//! The `KEY` that many commands take.

use starmaze_core::Key;
use starmaze_puzzle::{KeyError, Note, resolve_key};

use crate::cli::output::note;

/// The key that an argument names. Says what was guessed in reading a file.
pub(crate) fn named_key(name: &str) -> Result<Key, KeyError> {
    let found = resolve_key(name)?;
    note_guesses(if name == "-" { "standard input" } else { name }, &found.notes);
    Ok(found.key)
}

/// A guess about a file may be wrong, so none is made in silence.
pub(crate) fn note_guesses(file: &str, guesses: &[Note]) {
    for guess in guesses {
        note(format!("note: {file}: {guess}"));
    }
}
