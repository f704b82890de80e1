//! Files of many keys.

use std::collections::VecDeque;
use std::io::Read;
use std::iter::FusedIterator;
use std::mem;

use starmaze_core::Key;

use super::key_file::{KeyFile, parse_listed};
use super::note::Note;
use super::resemblance::DELIMITERS;
use super::table::Row;
use super::zeros::{LeadingZeros, Spelling};
use crate::catalogue::known_name;
use crate::error::{KeyError, Problem};
use crate::text::{is_blank, trim};

/// Rows in doubt are given out past this size, and any error about them comes at the end.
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
    pub others: Vec<String>,
}

/// Streams keys of any orders from a list, one a line, or from a CSV with a `key` column.
///
/// Below any titles, each line is blank, a comment, a key or an error, and the first error ends
/// the stream. Keys take any form that [`parse_key`](crate::parse_key) does, and must agree with
/// any `order` column. The reader does its own buffering.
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
    /// The file, unless it could not be opened.
    file: Option<KeyFile<R>>,
    other_headings: Vec<String>,
    zeros: LeadingZeros,
    ready: VecDeque<Result<NamedKey, KeyError>>,
    bytes_in_doubt: usize,
    ended: bool,
}

impl<R: Read> KeyReader<R> {
    /// Reads the top of the file. Any error there is the first item.
    pub fn new(reader: R) -> Self {
        let (file, ready) = match KeyFile::open(reader) {
            Ok(file) => (Some(file), VecDeque::new()),
            Err(error) => (None, [Err(error)].into()),
        };
        let zeros = LeadingZeros::default();
        Self { file, other_headings: Vec::new(), zeros, ready, bytes_in_doubt: 0, ended: false }
    }

    /// Has each key bring the other cells of its row.
    pub fn keeping_columns(mut self, keeps_columns: bool) -> Self {
        if keeps_columns && let Some(KeyFile { table: Some(table), .. }) = &mut self.file {
            self.other_headings = table.keep_other_columns();
        }
        self
    }

    /// The headings of the cells in [`NamedKey::others`]. A list has none.
    pub fn other_headings(&self) -> Vec<String> {
        self.other_headings.clone()
    }

    /// The notes made since the last call, to be shown to the user. Ask after each key, and
    /// again at the end.
    pub fn take_notes(&mut self) -> Vec<Note> {
        self.file.as_mut().map(|file| mem::take(&mut file.notes)).unwrap_or_default()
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
                    self.ready = [Err(Problem::MaybeLostZeros.on_line(line))].into();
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
        let Some(file) = &mut self.file else { return Ok(None) };
        if let Some(table) = &mut file.table {
            return table.next_row(&mut file.lines, &mut file.notes);
        }
        let Some(line) = file.next_filled_line()? else { return Ok(None) };
        // A spreadsheet pads a list with empty cells if any other row is wider.
        let text = line.uncommented().trim_end_matches(|c| is_blank(c) || DELIMITERS.contains(&c));
        let (key, spelling) = (parse_listed(&line, text)?, Spelling::of(trim(text)));
        Ok(Some(Row { line: line.number, name: None, key, spelling, others: Vec::new() }))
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
