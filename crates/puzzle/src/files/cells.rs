//! The cells of a CSV row, as slices of it, so that an error can name its column.

use csv_core::{Reader, ReaderBuilder};

use crate::text::{is_blank, trim};

/// One cell, without the spaces and quotes round it.
#[derive(Clone, Copy, Default)]
pub(super) struct Cell<'a> {
    pub(super) raw: &'a str,
    pub(super) quoted: bool,
}

impl Cell<'_> {
    /// The cell with its doubled quotes made single.
    pub(super) fn text(self) -> String {
        if self.quoted && self.raw.contains('"') {
            self.raw.replace("\"\"", "\"")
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

pub(super) struct Splitter {
    delimiter: char,
    parser: Reader,
}

impl Splitter {
    pub(super) fn new(delimiter: char) -> Self {
        Self { delimiter, parser: ReaderBuilder::new().delimiter(delimiter as u8).build() }
    }

    pub(super) fn split<'a>(&mut self, row: &'a str) -> Result<Vec<Cell<'a>>, BadQuote> {
        let (mut cells, mut rest) = (Vec::with_capacity(8), Some(row));
        while let Some(text) = rest {
            // People type a space before a quote, which the parser would take for plain text.
            let text = text.trim_start_matches(|c| is_blank(c) && c != self.delimiter);
            let quoted = text.starts_with('"');
            let length = match quoted {
                true => self.quoted_length(text).ok_or(BadQuote::Open)?,
                false => text.find(self.delimiter).unwrap_or(text.len()),
            };
            let raw = trim(&text[..length]);
            let raw = if quoted { inside_quotes(raw).ok_or(BadQuote::Stray)? } else { raw };
            cells.push(Cell { raw, quoted });
            rest = text.get(length + 1..);
        }
        Ok(cells)
    }

    pub(super) fn ends_open(&mut self, row: &str) -> bool {
        row.contains('"') && matches!(self.split(row), Err(BadQuote::Open))
    }

    /// The bytes in the first cell of `text`, with its quotes, if they are closed.
    fn quoted_length(&mut self, text: &str) -> Option<usize> {
        self.parser.reset();
        let mut length = 0;
        // With a delimiter after the text, only an open quote keeps the cell from ending.
        for mut input in [text.as_bytes(), &[self.delimiter as u8]] {
            while !input.is_empty() {
                let (_, read, _, ended) = self.parser.read_record(input, &mut [0; 1024], &mut [0]);
                (input, length) = (&input[read..], length + read);
                if ended == 1 {
                    return Some(length - 1);
                }
            }
        }
        None
    }
}

/// The parser forgives a stray quote, which can swallow whole rows, so that is refused here.
fn inside_quotes(cell: &str) -> Option<&str> {
    let inside = cell.strip_prefix('"')?.strip_suffix('"')?;
    let is_sound = !inside.contains('"') || !inside.replace("\"\"", "").contains('"');
    is_sound.then(|| trim(inside))
}
