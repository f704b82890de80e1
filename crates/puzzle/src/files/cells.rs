//! The cells of a CSV row, as slices of it, so that an error can name its column.

use std::borrow::Cow;
use std::cell::RefCell;

use csv_core::{Reader, ReaderBuilder, Terminator};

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
    // People type a space before a quote, which the parser would then take for plain text.
    let start = row.trim_start_matches(|c| is_blank(c) && Some(c) != delimiter);
    // Only quotes need parsing, and a search gets through a long key many times as fast.
    let length = match start.starts_with('"') {
        true => PARSER.with_borrow_mut(|parser| parser.cell_length(start, delimiter))?,
        false => delimiter.and_then(|delimiter| start.find(delimiter)).unwrap_or(start.len()),
    };
    let (raw, rest) = (trim(&start[..length]), start.get(length + 1..));
    let Some(inside) = raw.strip_prefix('"') else {
        return Ok((Cell { raw, quoted: false }, rest));
    };
    // The parser forgives a stray quote, which can swallow whole rows.
    let is_sound = |inside: &&str| !inside.split("\"\"").any(|part| part.contains('"'));
    let inside = inside.strip_suffix('"').filter(is_sound).ok_or(BadQuote::Stray)?;
    Ok((Cell { raw: trim(inside), quoted: true }, rest))
}

thread_local! {
    /// Building a parser takes far longer than reading a row.
    static PARSER: RefCell<Parser> =
        const { RefCell::new(Parser { by_delimiter: Vec::new(), scratch: [0; 1024] }) };
}

struct Parser {
    by_delimiter: Vec<(u8, Reader)>,
    scratch: [u8; 1024],
}

impl Parser {
    // Neither byte occurs in UTF-8.
    const NO_DELIMITER: u8 = 0xfe;
    const NO_TERMINATOR: Terminator = Terminator::Any(0xff);

    /// The number of bytes in the first cell of `text`, with its quotes.
    fn cell_length(&mut self, text: &str, delimiter: Option<char>) -> Result<usize, BadQuote> {
        let delimiter = delimiter.map_or(Self::NO_DELIMITER, |delimiter| delimiter as u8);
        let known = self.by_delimiter.iter().position(|(known, _)| *known == delimiter);
        let index = known.unwrap_or_else(|| {
            let reader =
                ReaderBuilder::new().delimiter(delimiter).terminator(Self::NO_TERMINATOR).build();
            self.by_delimiter.push((delimiter, reader));
            self.by_delimiter.len() - 1
        });
        let reader = &mut self.by_delimiter[index].1;
        reader.reset();
        let mut length = 0;
        // With a delimiter after the text, only an open quote keeps the cell from ending.
        for mut input in [text.as_bytes(), &[delimiter]] {
            while !input.is_empty() {
                let (_, read, _, ended) = reader.read_record(input, &mut self.scratch, &mut [0]);
                (input, length) = (&input[read..], length + read);
                if ended == 1 {
                    return Ok(length - 1);
                }
            }
        }
        Err(BadQuote::Open)
    }
}
