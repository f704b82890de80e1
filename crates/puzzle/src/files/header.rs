//! Telling a table's header from a row, a title or a comment.

use super::cells::{BadQuote, Cell, Splitter};
use super::lines::Line;
use super::resemblance::{DELIMITERS, holds_long_key, resembles_key};
use crate::error::{KeyError, Problem};
use crate::notation::{has_prefix, parse_key};
use crate::text::unquote;

/// The delimiter of a table of one column, where only the end of a line ends a cell.
pub(super) const LINE_END: char = '\n';

/// A table's headings, and the places of the columns that matter.
pub(super) struct Header {
    pub(super) delimiter: char,
    pub(super) headings: Vec<String>,
    pub(super) key: usize,
    pub(super) name: Option<usize>,
    pub(super) order: Option<usize>,
}

impl Header {
    /// The header that `line` is, if some delimiter gives it a `key` column.
    pub(super) fn of(line: &Line) -> Result<Option<Self>, KeyError> {
        let has_key = |&delimiter: &char| line.text.split(delimiter).any(|h| is_headed(h, "key"));
        [LINE_END]
            .into_iter()
            .chain(DELIMITERS)
            .filter(has_key)
            .find_map(|delimiter| Self::split_by(line, delimiter).transpose())
            .transpose()
            .map_err(|problem| problem.on_line(line.number))
    }

    fn split_by(line: &Line, delimiter: char) -> Result<Option<Self>, Problem> {
        let cells = match Splitter::new(delimiter).split(&line.text) {
            Err(BadQuote::Open) if delimiter != LINE_END && !line.is_comment() => {
                return Err(Problem::OpenHeading);
            }
            cells => cells.unwrap_or_default(),
        };
        let column = |wanted| {
            let mut found = (0..cells.len()).filter(|&at| is_headed(cells[at].raw, wanted));
            match (found.next(), found.next()) {
                (first, None) => Ok(first),
                _ => Err(Problem::TwoColumns(wanted)),
            }
        };
        // "key,3:1619" is a row with no header above it, and must not be lost as one.
        let is_key = |&Cell { raw, .. }: &Cell| {
            raw.len() > 4
                && resembles_key(raw)
                && (has_prefix(raw) || holds_long_key(raw) || parse_key(raw).is_ok())
        };
        let Some(key) = column("key")?.filter(|_| !cells.iter().any(is_key)) else {
            return Ok(None);
        };
        let (name, order) = (column("name")?, column("order")?);
        // NumPy puts a # before its header, and people head a column of numbers with one.
        let explains_hash =
            [Some(key), name, order].contains(&Some(0)) || cells.iter().any(|cell| cell.raw == "#");
        let is_header = !line.is_comment() || delimiter != LINE_END && explains_hash;
        let headings = cells.into_iter().map(Cell::text).collect();
        Ok(is_header.then_some(Self { delimiter, headings, key, name, order }))
    }

    /// Whether `line` is only words that have "key" among them, to judge by the line `below`.
    pub(super) fn is_prose(&self, line: &Line, below: &Line) -> bool {
        let reads_as_words = self.name.is_none() && line.text.contains(' ');
        let is_above_header = matches!(Self::of(below), Ok(Some(_)));
        let text = below.uncommented();
        let cells = Splitter::new(self.delimiter).split(text).map_or(1, |row| row.len());
        let is_above_list = cells != self.headings.len() && parse_key(text).is_ok()
            || cells == 1 && (line.is_comment() || resembles_key(text));
        self.delimiter != LINE_END
            && ((reads_as_words || line.is_comment()) && is_above_header
                || reads_as_words && is_above_list)
    }
}

fn is_headed(cell: &str, wanted: &str) -> bool {
    let heading = unquote(cell).trim_start_matches('#').trim_end_matches(':');
    unquote(heading).eq_ignore_ascii_case(wanted)
}
