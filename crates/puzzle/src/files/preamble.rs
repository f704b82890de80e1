//! The top of a file: titles and comments, then a header or the first key.

use std::collections::VecDeque;
use std::io::Read;

use super::header::{DELIMITERS, Header};
use super::lines::{Line, Lines};
use super::note::Note;
use super::table::Table;
use crate::catalogue;
use crate::digits::without_array;
use crate::error::{KeyError, Problem};
use crate::notation::{has_prefix, is_mostly_digits, parse_key};
use crate::text::{is_blank, trim, unquote};

const MAX_TITLES: usize = 100;
const MAX_TITLE_BYTES: usize = 4096;

/// What was found by reading as far as a header, or a line that can only be meant as a key.
pub(super) struct Preamble {
    /// Guesses that the user has yet to be told of, starting with the titles.
    pub(super) notes: Vec<Note>,
    /// The lines that were read and are still to be taken as keys.
    pub(super) pending: VecDeque<Line>,
    pub(super) table: Option<Table>,
}

impl Preamble {
    pub(super) fn read(lines: &mut Lines<impl Read>) -> Result<Self, KeyError> {
        let mut pending = VecDeque::<Line>::new();
        while let Some(line) = lines.next_line()? {
            if let Some(table) = Table::under(&line, lines)? {
                if let Some(row) = pending.iter().find(|above| table.would_lose(above)) {
                    return Err(
                        KeyError::from(Problem::AboveHeader(line.number)).on_line(row.number)
                    );
                }
                let notes = pending.drain(..).map(|line| Note::title(line.number)).collect();
                return Ok(Self { notes, pending, table: Some(table) });
            }
            if line.is_empty() || line.is_comment() {
                continue;
            }
            let text = line.uncommented();
            let is_last = text.len() > MAX_TITLE_BYTES
                || pending.len() == MAX_TITLES
                || holds_long_key(text)
                || resembles_key(text) && parse_key(text).is_ok()
                || catalogue::is_exact_name(unquote(text));
            pending.push_back(line);
            if is_last {
                break;
            }
        }
        // With no header to vouch for them, titles must look the part, and must head something.
        let first_key = pending.iter().position(|line| !is_title(&line.text)).unwrap_or(0);
        let notes = pending.drain(..first_key).map(|line| Note::title(line.number)).collect();
        Ok(Self { notes, pending, table: None })
    }

    /// The next line below the titles that is neither empty nor a comment.
    pub(super) fn next_filled_line(
        &mut self,
        lines: &mut Lines<impl Read>,
    ) -> Result<Option<Line>, KeyError> {
        if let Some(line) = self.pending.pop_front() {
            return Ok(Some(line));
        }
        while let Some(line) = lines.next_line()? {
            if !line.is_empty() && !line.is_comment() {
                return Ok(Some(line));
            }
        }
        Ok(None)
    }
}

/// Whether `text` is digits, a number or a recipe, perhaps with a slip in it.
pub(super) fn resembles_key(text: &str) -> bool {
    !unquote(text).is_empty() && (has_prefix(text) || is_mostly_digits(text))
}

/// Whether `text` reads as words, with nothing in it that might be a key.
pub(super) fn is_title(text: &str) -> bool {
    let text = unquote(text.trim_end_matches(DELIMITERS));
    let reads_as_prose = text.contains(is_blank)
        || text.ends_with(':')
        || text.starts_with(|c: char| c.is_alphabetic() && !c.is_ascii_lowercase());
    reads_as_prose
        && text.len() <= MAX_TITLE_BYTES
        && !resembles_key(text)
        && !holds_long_key(text)
        && !is_row_with_key(text)
        && catalogue::similar_name(text).is_none()
}

pub(super) fn holds_long_key(text: &str) -> bool {
    text.contains(":0x") || text.split(|c| c != '0' && c != '1').any(|run| run.len() >= 12)
}

fn is_row_with_key(text: &str) -> bool {
    text.split(DELIMITERS).take(100).any(|cell| trim(cell).len() > 1 && parse_key(cell).is_ok())
}

/// Places an error in a line that was to be one key, and says so if it looks like a table's row.
pub(super) fn blame(line: &Line, error: KeyError) -> KeyError {
    let text = &line.text;
    let is_header = || {
        let headings = || text.split(DELIMITERS).map(unquote).filter(|cell| !cell.is_empty());
        headings().any(|cell| cell.eq_ignore_ascii_case("name"))
            || headings().count() > 1
                && headings().all(|cell| cell.starts_with(char::is_alphabetic))
    };
    if matches!(Header::of(line), Ok(Some(header)) if header.name.is_some()) {
        return KeyError::from(Problem::LateHeader).on_line(line.number);
    }
    let is_list = without_array(text).starts_with(['[', '(', '{']);
    let is_in_table = text.contains(DELIMITERS)
        && !is_list
        && match error.problem() {
            Problem::Unknown(_) => is_header() || is_row_with_key(text),
            Problem::Character { found, .. } => {
                DELIMITERS.contains(found)
                    || !is_mostly_digits(text.split(DELIMITERS).next().unwrap_or(""))
            }
            _ => false,
        };
    if is_in_table { Problem::NoKeyColumn.into() } else { error }.on_line(line.number)
}
