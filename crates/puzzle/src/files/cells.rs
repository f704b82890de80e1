//! Splitting a CSV row into cells.
//!
//! The `csv` crate is not used because it forgives a stray quote, which can swallow whole rows.

use std::borrow::Cow;

use crate::text::{is_blank, trim};

/// One cell, as a slice of its row, without the spaces and quotes round it.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    pub(super) raw: &'a str,
    pub(super) quoted: bool,
}

impl<'a> Cell<'a> {
    /// The cell with its doubled quotes made single.
    pub(super) fn text(self) -> Cow<'a, str> {
        if self.quoted && self.raw.contains('"') {
            self.raw.replace("\"\"", "\"").into()
        } else {
            self.raw.into()
        }
    }
}

pub(super) enum BadQuote {
    /// The row ends inside quotes, so it may go on in the next line.
    Open,
    /// Something other than a delimiter follows the closing quote.
    Stray,
}

/// The cells of a row, up to the first bad quote. With no delimiter the row is one cell.
pub(super) fn cells(
    row: &str,
    delimiter: Option<char>,
) -> impl Iterator<Item = Result<Cell<'_>, BadQuote>> {
    let mut rest = Some(row);
    std::iter::from_fn(move || {
        let split = split_first(rest.take()?, delimiter);
        Some(split.map(|(cell, after)| {
            rest = after;
            cell
        }))
    })
}

/// Whether a row that ended inside quotes still does with this line added.
pub(super) fn stays_open(line: &str, delimiter: Option<char>) -> bool {
    !line.contains('"') || ends_open(&format!("\"{line}"), delimiter)
}

pub(super) fn ends_open(row: &str, delimiter: Option<char>) -> bool {
    row.contains('"') && matches!(cells(row, delimiter).last(), Some(Err(BadQuote::Open)))
}

fn split_first(row: &str, delimiter: Option<char>) -> Result<(Cell<'_>, Option<&str>), BadQuote> {
    let until_delimiter = |text| match delimiter.and_then(|d| str::split_once(text, d)) {
        Some((cell, rest)) => (trim(cell), Some(rest)),
        None => (trim(text), None),
    };
    let start = row.trim_start_matches(|c| is_blank(c) && Some(c) != delimiter);
    let Some(inside) = start.strip_prefix('"') else {
        let (raw, rest) = until_delimiter(start);
        return Ok((Cell { raw, quoted: false }, rest));
    };
    let mut end = inside.find('"').ok_or(BadQuote::Open)?;
    while let Some(after_pair) = inside[end..].strip_prefix("\"\"") {
        end += 2 + after_pair.find('"').ok_or(BadQuote::Open)?;
    }
    match until_delimiter(&inside[end + 1..]) {
        ("", rest) => Ok((Cell { raw: trim(&inside[..end]), quoted: true }, rest)),
        _ => Err(BadQuote::Stray),
    }
}
