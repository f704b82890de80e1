//! What the user is told about how a file was read.

use std::fmt;

/// A guess about a file that might be wrong, so show it to the user. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum Note {
    Title(u64),
    // Comments share a note, so that any number of them take no more memory.
    Comments { first: u64, last: u64, count: u64 },
    JoinedKeys(u64),
    JoinedNumber(u64),
}

impl Note {
    pub(super) fn add_comment(notes: &mut Vec<Self>, line: u64) {
        match notes.last_mut() {
            Some(Self::Comments { last, count, .. }) => (*last, *count) = (line, *count + 1),
            _ => notes.push(Self::Comments { first: line, last: line, count: 1 }),
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Title(line) => write!(f, "line {line} was taken for a title, and passed over"),
            Self::Comments { first, count: 1, .. } => {
                write!(f, "line {first} has a row's cells, but was passed over as a comment")
            }
            Self::Comments { first, last, count } => write!(
                f,
                "{count} lines, from line {first} to line {last}, have a row's cells, but were passed over as comments"
            ),
            Self::JoinedKeys(lines) => write!(
                f,
                "{lines} lines were joined into one key, though each is a key itself; eval scores many keys"
            ),
            Self::JoinedNumber(lines) => write!(
                f,
                "{lines} lines were joined into one key, in a form whose length cannot be checked; hex or digits are safer"
            ),
        }
    }
}
