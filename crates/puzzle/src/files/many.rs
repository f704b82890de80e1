//! Files of many keys.

use std::collections::VecDeque;
use std::io::Read;
use std::iter::FusedIterator;
use std::mem;

use starmaze_core::Key;

use super::header::DELIMITERS;
use super::lines::Lines;
use super::note::Note;
use super::preamble::{Preamble, blame};
use super::table::{Row, Table};
use super::zeros::{LeadingZeros, Spelling};
use crate::error::{KeyError, Problem};
use crate::text::{is_blank, trim};
use crate::{known_name, parse_key};

/// Past this, rows in doubt are given out, and any error about them comes at the end of the file.
const MAX_HELD_BYTES: usize = 4 << 20;

/// A key from a file.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NamedKey {
    /// The row's `name` cell; else the key's name as a named key or a starmaze; else `line N`.
    pub name: String,
    /// The line where the key's row starts, counted from 1.
    pub line: u64,
    /// The key.
    pub key: Key,
    /// The row's other cells, after [`KeyReader::keeping_columns`].
    #[doc(hidden)]
    pub others: Vec<String>,
}

/// Streams keys of any orders from a list, one a line, or from a CSV with a `key` column.
///
/// Below any titles, each line is blank, a comment, a key or an error, and the first error ends
/// the stream. Keys take any form that [`parse_key`] does, and must agree with any `order` column.
/// The reader does its own buffering.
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
    zeros: LeadingZeros,
    ready: VecDeque<Result<NamedKey, KeyError>>,
    bytes_in_doubt: usize,
    ended: bool,
    keeps_columns: bool,
}

impl<R: Read> KeyReader<R> {
    /// A reader that has read nothing yet.
    pub fn new(reader: R) -> Self {
        Self {
            lines: Lines::new(reader),
            preamble: None,
            zeros: LeadingZeros::default(),
            ready: VecDeque::new(),
            bytes_in_doubt: 0,
            ended: false,
            keeps_columns: false,
        }
    }

    /// Has each key bring the other cells of its row.
    #[doc(hidden)]
    pub fn keeping_columns(self, keeps_columns: bool) -> Self {
        Self { keeps_columns, ..self }
    }

    /// The headings of those cells, once a key or the end has been read. A list has none.
    #[doc(hidden)]
    pub fn other_headings(&self) -> Vec<String> {
        let table = self.preamble.as_ref().and_then(|preamble| preamble.table.as_ref());
        table.filter(|_| self.keeps_columns).map(Table::other_headings).unwrap_or_default()
    }

    /// The guesses made since the last call, to be shown to the user. Ask after each key, and
    /// again at the end.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.preamble.as_mut().map(|preamble| mem::take(&mut preamble.notes)).unwrap_or_default()
    }

    /// Reads one more row, or finds the end.
    fn advance(&mut self) {
        match self.next_row() {
            Ok(Some(Row { line, name, key, spelling, others })) => {
                self.zeros.see(line, spelling);
                let name =
                    name.or_else(|| known_name(&key)).unwrap_or_else(|| format!("line {line}"));
                if self.zeros.are_in_doubt() {
                    self.bytes_in_doubt += size_of::<NamedKey>()
                        + name.len()
                        + size_of_val(key.words())
                        + others.iter().map(String::len).sum::<usize>();
                }
                self.ready.push_back(Ok(NamedKey { name, line, key, others }));
            }
            Ok(None) => {
                self.ended = true;
                if let Some(line) = self.zeros.lost_on() {
                    self.ready =
                        [Err(KeyError::from(Problem::MaybeLostZeros).on_line(line))].into();
                }
            }
            Err(error) => {
                self.ended = true;
                self.ready.push_back(Err(error));
            }
        }
    }

    /// Whether rows must wait, since the first of them may turn out to have lost its zeros.
    fn is_holding_back(&self) -> bool {
        self.zeros.are_in_doubt() && self.bytes_in_doubt < MAX_HELD_BYTES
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
        if let Some(table) = &preamble.table {
            return table.next_row(&mut self.lines, &mut preamble.notes, self.keeps_columns);
        }
        let Some(line) = preamble.next_filled_line(&mut self.lines)? else { return Ok(None) };
        // A spreadsheet pads a list with empty cells if any other row is wider.
        let text = line.uncommented().trim_end_matches(|c| is_blank(c) || DELIMITERS.contains(&c));
        let key = parse_key(text).map_err(|error| blame(&line, error))?;
        Ok(Some(Row {
            line: line.number,
            name: None,
            key,
            spelling: Spelling::of(trim(text)),
            others: Vec::new(),
        }))
    }
}

impl<R: Read> Iterator for KeyReader<R> {
    type Item = Result<NamedKey, KeyError>;

    fn next(&mut self) -> Option<Self::Item> {
        while !self.ended && (self.ready.is_empty() || self.is_holding_back()) {
            self.advance();
        }
        self.ready.pop_front()
    }
}

impl<R: Read> FusedIterator for KeyReader<R> {}
