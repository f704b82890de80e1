//! Telling a table's header from a row, a title or a comment.

use super::cells::{Cell, cells};
use super::lines::Line;
use super::preamble::{holds_long_key, resembles_key};
use crate::error::Problem;
use crate::notation::{has_prefix, parse_key};
use crate::text::unquote;

pub(super) const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Header {
    /// None if there is only one column.
    pub(super) delimiter: Option<char>,
    pub(super) columns: usize,
    pub(super) key: usize,
    pub(super) name: Option<usize>,
    pub(super) order: Option<usize>,
}

impl Header {
    pub(super) fn of(line: &Line) -> Result<Option<Self>, Problem> {
        if memchr::memchr2(b'k', b'K', line.text.as_bytes()).is_none() {
            return Ok(None); // spares a long list of digits five passes
        }
        for delimiter in [None].into_iter().chain(DELIMITERS.map(Some)) {
            if let Some(header) = Self::split_by(line, delimiter)? {
                // numpy puts a # before its header. Any other comment is just a comment.
                let leads = [Some(header.key), header.name, header.order].contains(&Some(0));
                let has_hash_column = cells(&line.text, delimiter).flatten().any(|c| c.raw == "#");
                if !line.is_comment() || delimiter.is_some() && (leads || has_hash_column) {
                    return Ok(Some(header));
                }
            }
        }
        Ok(None)
    }

    /// Whether `line` is only words that have "key" among them, to judge by the line `below`.
    pub(super) fn is_prose(self, line: &Line, below: &Line) -> bool {
        if self.delimiter.is_none() {
            return false;
        }
        let reads_as_words = self.name.is_none() && line.text.contains(' ');
        let is_above_header = matches!(Self::of(below), Ok(Some(_)));
        let text = below.uncommented();
        let is_above_list = || match cells(text, self.delimiter).count() {
            1 => line.is_comment() || resembles_key(text) || parse_key(text).is_ok(),
            count => count != self.columns && parse_key(text).is_ok(),
        };
        (reads_as_words || line.is_comment()) && is_above_header
            || reads_as_words && is_above_list()
    }

    fn split_by(line: &Line, delimiter: Option<char>) -> Result<Option<Self>, Problem> {
        let headings = || cells(&line.text, delimiter).map_while(Result::ok);
        let column = |wanted: &'static str| {
            let is_wanted = |cell: Cell<'_>| {
                let heading = unquote(cell.raw.trim_start_matches('#').trim_end_matches(':'));
                heading.eq_ignore_ascii_case(wanted)
            };
            let mut found = headings().enumerate().filter(|&(_, cell)| is_wanted(cell));
            match (found.next(), found.next()) {
                (first, None) => Ok(first.map(|(column, _)| column)),
                _ => Err(Problem::TwoColumns(wanted)),
            }
        };
        let Some(key) = column("key")? else { return Ok(None) };
        // "key,3:1619" is a row with no header above it, and must not be lost as one.
        let is_key = |text: &str| {
            text.len() > 4
                && resembles_key(text)
                && (has_prefix(text) || holds_long_key(text) || parse_key(text).is_ok())
        };
        if headings().any(|cell| is_key(cell.raw)) {
            return Ok(None);
        }
        let (name, order) = (column("name")?, column("order")?);
        Ok(Some(Self { delimiter, columns: headings().count(), key, name, order }))
    }
}
