//! Guesses that were made in reading a file.

use std::fmt;

/// A guess about a file that might be wrong, so show it to the user. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note(pub(super) Guess);

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Guess {
    Title(u64),
    /// Comments with the shape of rows. They share a note so that any number take no more memory.
    Comments {
        first: u64,
        last: u64,
        count: u64,
    },
    JoinedKeys(u64),
    JoinedNumber(u64),
}

impl Note {
    pub(super) fn title(line: u64) -> Self {
        Self(Guess::Title(line))
    }

    pub(super) fn add_comment(notes: &mut Vec<Self>, line: u64) {
        match notes.last_mut() {
            Some(Self(Guess::Comments { last, count, .. })) => (*last, *count) = (line, *count + 1),
            _ => notes.push(Self(Guess::Comments { first: line, last: line, count: 1 })),
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Guess::Title(line) => write!(f, "line {line} was taken for a title, and passed over"),
            Guess::Comments { first, count: 1, .. } => {
                write!(f, "line {first} has a row's cells, but was passed over as a comment")
            }
            Guess::Comments { first, last, count } => write!(
                f,
                "{count} lines, from line {first} to line {last}, have a row's cells, but were passed over as comments"
            ),
            Guess::JoinedKeys(lines) => write!(
                f,
                "{lines} lines were joined into one key, though each is a key itself; eval scores many keys"
            ),
            Guess::JoinedNumber(lines) => write!(
                f,
                "{lines} lines were joined into one key, in a form whose length cannot be checked; hex or digits are safer"
            ),
        }
    }
}
