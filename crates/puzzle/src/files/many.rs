//! Files of many keys.

use std::io::Read;
use std::iter::FusedIterator;

use starmaze_core::Key;

use super::lines::Lines;
use super::preamble::{Preamble, blame};
use super::table::{DELIMITERS, Row};
use crate::error::{KeyError, Problem};
use crate::text::is_blank;
use crate::{catalogue, parse_key};

/// A key from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedKey {
    /// The row's `name` cell; else the key's name in the catalogue; else `line N`.
    pub name: String,
    /// The line where the key's row starts, counted from 1.
    pub line: u64,
    /// The key.
    pub key: Key,
}

/// Streams keys of any orders from a list, one a line, or from a CSV with a `key` column.
///
/// Below any titles, each line is blank, a comment, a key or an error, and the first error ends
/// the stream. Keys take any form that [`parse_key`] does. The reader does its own buffering.
///
/// ```
/// use starmaze_puzzle::KeyReader;
///
/// let file = "Name;Key\ncube;3:1619\n;gray\n";
/// let keys = KeyReader::new(file.as_bytes()).collect::<Result<Vec<_>, _>>()?;
/// assert_eq!([&keys[0].name, &keys[1].name], ["cube", "gray"]);
/// # Ok::<(), starmaze_puzzle::KeyError>(())
/// ```
pub struct KeyReader<R> {
    lines: Lines<R>,
    preamble: Option<Preamble>,
    ended: bool,
}

impl<R: Read> KeyReader<R> {
    /// A reader that has read nothing yet.
    pub fn new(reader: R) -> Self {
        Self { lines: Lines::new(reader), preamble: None, ended: false }
    }

    /// The lines at the top that were passed over as titles, known once one key has been asked for.
    ///
    /// Telling a title from a mistyped key takes a guess, so show these to the user.
    pub fn title_lines(&self) -> &[u64] {
        self.preamble.as_ref().map_or(&[], |preamble| &preamble.titles)
    }

    fn next_row(&mut self) -> Result<Option<Row>, KeyError> {
        let preamble = match &mut self.preamble {
            Some(preamble) => preamble,
            None => match Preamble::read(&mut self.lines)? {
                Preamble { table: None, pending, .. } if pending.is_empty() => {
                    return Err(Problem::Empty.into());
                }
                preamble => self.preamble.insert(preamble),
            },
        };
        if let Some(table) = &mut preamble.table {
            return table.next_row(&mut self.lines);
        }
        let Some(line) = preamble.next_filled_line(&mut self.lines)? else { return Ok(None) };
        // A spreadsheet pads a list with empty cells if any other row is wider.
        let text = line.uncommented().trim_end_matches(|c| is_blank(c) || DELIMITERS.contains(&c));
        let key = parse_key(text).map_err(|error| blame(&line, error))?;
        Ok(Some(Row { line: line.number, name: None, key }))
    }
}

impl<R: Read> Iterator for KeyReader<R> {
    type Item = Result<NamedKey, KeyError>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.ended {
            return None;
        }
        let row = self.next_row().transpose();
        self.ended = !matches!(row, Some(Ok(_)));
        Some(row?.map(|Row { line, name, key }| {
            let name = name.unwrap_or_else(|| default_name(&key, line));
            NamedKey { name, line, key }
        }))
    }
}

impl<R: Read> FusedIterator for KeyReader<R> {}

fn default_name(key: &Key, line: u64) -> String {
    match catalogue().iter().find(|entry| entry.key == *key) {
        Some(entry) => entry.name.into(),
        None => format!("line {line}"),
    }
}
