//! Tables with a `key` column.

use std::io::Read;

use starmaze_core::Key;

use super::cells::{BadQuote, Cell, cells};
use super::lines::{Line, Lines, MAX_LINE_MEBIBYTES};
use super::preamble::resembles_key;
use crate::error::{KeyError, Problem};
use crate::parse_key;
use crate::text::{is_blank, trim, unquote};

pub(super) const DELIMITERS: [char; 4] = [',', ';', '\t', '|'];
/// A quote that is still open after this many lines is taken for a mistake.
const MAX_ROW_LINES: usize = 1000;

/// A key, the line where it starts, and the name that the file gives it.
pub(super) struct Row {
    pub(super) line: u64,
    pub(super) name: Option<String>,
    pub(super) key: Key,
}

#[derive(Clone, Copy, PartialEq)]
struct Header {
    /// None if there is only one column.
    delimiter: Option<char>,
    columns: usize,
    key: usize,
    name: Option<usize>,
}

impl Header {
    fn of(line: &Line) -> Result<Option<Self>, Problem> {
        if memchr::memchr2(b'k', b'K', line.text.as_bytes()).is_none() {
            return Ok(None); // spares a long list of digits five passes
        }
        for delimiter in [None].into_iter().chain(DELIMITERS.map(Some)) {
            if let Some(header) = Self::split_by(line, delimiter)? {
                // numpy puts a # before its header. Any other comment is just a comment.
                let leads = header.key == 0 || header.name == Some(0);
                let has_hash_column = cells(&line.text, delimiter).flatten().any(|c| c.raw == "#");
                if !line.is_comment() || delimiter.is_some() && (leads || has_hash_column) {
                    return Ok(Some(header));
                }
            }
        }
        Ok(None)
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
        if headings().any(|cell| resembles_key(cell.raw) && cell.raw.len() > 4) {
            return Ok(None);
        }
        Ok(Some(Self { delimiter, columns: headings().count(), key, name: column("name")? }))
    }
}

/// The cells of a row that matter.
#[derive(Default)]
struct Picked<'a> {
    key: &'a str,
    name: Option<Cell<'a>>,
    /// The number of cells up to the last that is not empty.
    filled: usize,
}

pub(super) struct Table {
    header: Header,
    heading: String,
    leading_zeros: LeadingZeros,
}

impl Table {
    /// The table that starts here, if the line is a header with a `key` column.
    pub(super) fn under(line: &Line) -> Result<Option<Self>, KeyError> {
        let header =
            Header::of(line).map_err(|problem| KeyError::from(problem).on_line(line.number));
        Ok(header?.map(|header| Self {
            header,
            heading: trim(&line.text).into(),
            leading_zeros: LeadingZeros::default(),
        }))
    }

    pub(super) fn has_one_column(&self) -> bool {
        self.header.delimiter.is_none()
    }

    pub(super) fn next_row(
        &mut self,
        lines: &mut Lines<impl Read>,
    ) -> Result<Option<Row>, KeyError> {
        while let Some(mut line) = lines.next_line()? {
            self.close_quotes(&mut line, lines)?;
            if line.is_empty() || self.is_comment(&line) || self.repeats_header(&line) {
                continue;
            }
            return self.parse_row(&line).map(Some).map_err(|error| error.on_line(line.number));
        }
        Ok(None)
    }

    /// As happens when files are joined end to end.
    fn repeats_header(&self, line: &Line) -> bool {
        trim(&line.text).eq_ignore_ascii_case(&self.heading)
    }

    /// A name may start with `#` too, so a line with something like a key in its place is a row.
    fn is_comment(&self, line: &Line) -> bool {
        if !line.is_comment() || line.text.contains('\n') {
            return false;
        }
        let key = match self.pick(&line.text) {
            Ok(picked) if self.header.key > 0 => picked.key,
            Err(BadQuote::Open) => return false,
            _ => return true,
        };
        let after_mark = trim(&line.text).trim_start_matches(['"', '#', '/']);
        let reads_as_remark = key.is_empty() || after_mark.starts_with(is_blank);
        reads_as_remark && !resembles_key(key) && parse_key(key).is_err()
    }

    /// Appends the lines that a quoted cell runs over.
    fn close_quotes(&self, line: &mut Line, lines: &mut Lines<impl Read>) -> Result<(), KeyError> {
        for _ in 0..MAX_ROW_LINES {
            let is_open = memchr::memchr(b'"', line.text.as_bytes()).is_some()
                && matches!(self.pick(&line.text), Err(BadQuote::Open));
            if !is_open || line.text.len() > MAX_LINE_MEBIBYTES << 20 {
                break;
            }
            let Some(next) = lines.next_line()? else { break };
            line.text.extend(["\n", &next.text]);
        }
        Ok(())
    }

    fn pick<'a>(&self, row: &'a str) -> Result<Picked<'a>, BadQuote> {
        let mut picked = Picked::default();
        for (column, cell) in cells(row, self.header.delimiter).enumerate() {
            let cell = cell?;
            if cell.raw.is_empty() {
                continue;
            }
            picked.filled = column + 1;
            if column == self.header.key {
                picked.key = cell.raw;
            } else if Some(column) == self.header.name {
                picked.name = Some(cell);
            }
        }
        Ok(picked)
    }

    fn parse_row(&mut self, line: &Line) -> Result<Row, KeyError> {
        let Header { delimiter, columns: expected, .. } = self.header;
        let row = if delimiter.is_none() { line.uncommented() } else { &line.text };
        let picked = self.pick(row).map_err(|_| Problem::Quote)?;
        if let Some(delimiter) = delimiter
            && picked.filled > expected
        {
            return Err(Problem::ExtraCells { found: picked.filled, expected, delimiter }.into());
        }
        if picked.key.is_empty() {
            return Err(Problem::MissingKey.into());
        }
        // A cell that held ="0110" is saved with those quotes doubled.
        let text = picked.key.strip_prefix("=\"\"").unwrap_or(picked.key);
        let key = parse_key(text).map_err(|error| error.within(row, text))?;
        self.leading_zeros.check(text)?;
        Ok(Row { line: line.number, name: picked.name.map(|cell| cell.text().into()), key })
    }
}

/// Watches for `000000001001` saved as the number 1001, which is a key too, but of order 2.
#[derive(Default)]
struct LeadingZeros {
    have_survived: bool,
    longer_key_seen: bool,
}

impl LeadingZeros {
    fn check(&mut self, cell: &str) -> Result<(), Problem> {
        if cell.len() > 12 || !cell.bytes().all(|byte| matches!(byte, b'0' | b'1')) {
            return Ok(());
        }
        self.have_survived |= cell.len() > 1 && cell.starts_with('0');
        self.longer_key_seen |= cell.len() == 12;
        if cell.len() < 12 && self.longer_key_seen && !self.have_survived {
            return Err(Problem::MaybeLostZeros(cell.into()));
        }
        Ok(())
    }
}
