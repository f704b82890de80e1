//! The top of a file: titles and comments, then a header or the first key.

use std::collections::VecDeque;
use std::io::Read;

use starmaze_core::Key;

use super::header::Header;
use super::lines::{Line, Lines};
use super::note::Note;
use super::resemblance::{
    DELIMITERS, MAX_TITLE_BYTES, holds_long_key, is_plainly_key, is_row_with_key, is_title,
};
use super::table::Table;
use crate::digits::without_array;
use crate::error::{KeyError, Problem};
use crate::notation::{is_mostly_digits, parse_key};
use crate::text::unquote;

const MAX_TITLES: usize = 100;

/// A file that was read as far as a header, or a line that can only be meant as a key.
pub(super) struct KeyFile<R> {
    pub(super) lines: Lines<R>,
    /// Notes that the user has yet to be shown.
    pub(super) notes: Vec<Note>,
    /// Lines that were read and are still to be taken as keys.
    pub(super) pending: VecDeque<Line>,
    pub(super) table: Option<Table>,
}

impl<R: Read> KeyFile<R> {
    pub(super) fn open(reader: R) -> Result<Self, KeyError> {
        let mut lines = Lines::new(reader)?;
        let (mut pending, mut table) = (VecDeque::<Line>::new(), None);
        while let Some(line) = lines.next_line()? {
            if let Some(header) = Header::of(&line)?
                && !lines.peek_filled()?.is_some_and(|below| header.is_prose(&line, below))
            {
                let table = table.insert(Table::new(header, &line));
                if let Some(row) = pending.iter().find(|above| table.would_lose(above)) {
                    return Err(Problem::AboveHeader(line.number).on_line(row.number));
                }
                break;
            } else if line.is_filled() {
                let text = line.uncommented();
                let is_last = text.len() > MAX_TITLE_BYTES
                    || pending.len() == MAX_TITLES
                    || holds_long_key(text)
                    || is_plainly_key(text);
                pending.push_back(line);
                if is_last {
                    break;
                }
            }
        }
        let titles = match table {
            Some(_) => pending.len(),
            None if pending.is_empty() => return Err(Problem::Empty.into()),
            // With no header to vouch for them, titles must look the part, and head something.
            None => pending.iter().position(|line| !is_title(&line.text)).unwrap_or(0),
        };
        let notes = pending.drain(..titles).map(|line| Note::Title(line.number)).collect();
        Ok(Self { lines, notes, pending, table })
    }

    /// The next line below the titles that is neither empty nor a comment.
    pub(super) fn next_filled_line(&mut self) -> Result<Option<Line>, KeyError> {
        while self.pending.is_empty()
            && let Some(line) = self.lines.next_line()?
        {
            if line.is_filled() {
                return Ok(Some(line));
            }
        }
        Ok(self.pending.pop_front())
    }
}

/// The key in `text`, which starts a `line` of a list. An error says if the line is from a table.
pub(super) fn parse_listed(line: &Line, text: &str) -> Result<Key, KeyError> {
    parse_key(text).map_err(|error| match Header::of(line) {
        Ok(Some(Header { name: Some(_), .. })) => Problem::LateHeader.on_line(line.number),
        _ if is_from_table(&line.text, &error) => Problem::NoKeyColumn.on_line(line.number),
        _ => error.on_line(line.number),
    })
}

fn is_from_table(text: &str, error: &KeyError) -> bool {
    let Some((first, _)) = text.split_once(DELIMITERS) else { return false };
    let cells = || text.split(DELIMITERS).map(unquote).filter(|cell| !cell.is_empty());
    let is_header = || {
        cells().any(|cell| cell.eq_ignore_ascii_case("name"))
            || cells().count() > 1 && cells().all(|cell| cell.starts_with(char::is_alphabetic))
    };
    match error.problem() {
        _ if without_array(text).starts_with(['[', '(', '{']) => false,
        Problem::Unknown(_) => is_header() || is_row_with_key(text),
        Problem::Character { found, .. } => DELIMITERS.contains(found) || !is_mostly_digits(first),
        _ => false,
    }
}
