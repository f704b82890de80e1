//! Tables with a `key` column.

use std::io::Read;

use starmaze_core::Key;

use super::cells::{BadQuote, Cell, cells, ends_open, stays_open};
use super::header::{DELIMITERS, Header};
use super::lines::{Line, Lines, MAX_LINE_MEBIBYTES};
use super::note::Note;
use super::preamble::resembles_key;
use super::zeros::Spelling;
use crate::error::{KeyError, Problem};
use crate::text::{is_blank, is_decimal, trim, unquote};
use crate::{catalogue, parse_key};

/// A quote that is still open after this many lines is taken for a mistake.
const MAX_ROW_LINES: usize = 1000;

/// A key, the line where it starts, and the name that the file gives it.
pub(super) struct Row {
    pub(super) line: u64,
    pub(super) name: Option<String>,
    pub(super) key: Key,
    pub(super) spelling: Spelling,
    /// Its cells under the other headings, if they were asked for.
    pub(super) others: Vec<String>,
}

/// The cells of a row that matter.
#[derive(Default)]
struct Picked<'a> {
    key: &'a str,
    name: Option<Cell<'a>>,
    order: &'a str,
    /// The number of cells up to the last that is not empty.
    filled: usize,
}

pub(super) struct Table {
    header: Header,
    heading: String,
}

impl Table {
    /// The table that starts here, if the line is a header with a `key` column.
    pub(super) fn under(
        line: &Line,
        lines: &mut Lines<impl Read>,
    ) -> Result<Option<Self>, KeyError> {
        let header =
            Header::of(line).map_err(|problem| KeyError::from(problem).on_line(line.number));
        let Some(header) = header? else { return Ok(None) };
        let is_prose = lines.peek_filled()?.is_some_and(|below| header.is_prose(line, below));
        Ok((!is_prose).then(|| Self { header, heading: line.text.clone() }))
    }

    /// Whether a line above the header holds a key. A lone "Starmaze" may still be a title.
    pub(super) fn would_lose(&self, line: &Line) -> bool {
        let is_row = |picked: Picked| picked.filled > 1 && parse_key(picked.key).is_ok();
        let is_plainly_key = |cell: &str| {
            catalogue::is_exact_name(cell)
                || cell.len() > 1 && resembles_key(cell) && parse_key(cell).is_ok()
        };
        self.pick(&line.text).is_ok_and(is_row)
            || line.uncommented().split(DELIMITERS).map(unquote).any(is_plainly_key)
    }

    pub(super) fn has_one_column(&self) -> bool {
        self.header.delimiter.is_none()
    }

    pub(super) fn next_row(
        &self,
        lines: &mut Lines<impl Read>,
        notes: &mut Vec<Note>,
        keeps_others: bool,
    ) -> Result<Option<Row>, KeyError> {
        while let Some(mut line) = lines.next_line()? {
            self.close_quotes(&mut line, lines)?;
            if line.is_empty() || self.repeats_header(&line) {
                continue;
            }
            if self.is_comment(&line) {
                if self.has_cells_of_row(&line) {
                    Note::add_comment(notes, line.number);
                }
                continue;
            }
            let mut row = self.parse_row(&line).map_err(|error| error.on_line(line.number))?;
            if keeps_others {
                row.others = self.other_cells(&line.text);
            }
            return Ok(Some(row));
        }
        Ok(None)
    }

    /// The headings of all the columns but `key` and `name`.
    pub(super) fn other_headings(&self) -> Vec<String> {
        self.other_cells(&self.heading)
    }

    /// One for each of those columns, even if the row stops short.
    fn other_cells(&self, row: &str) -> Vec<String> {
        let Header { delimiter, columns, key, name, .. } = self.header;
        let texts = cells(row, delimiter).flatten().map(|cell| cell.text().into_owned());
        let texts = texts.chain(std::iter::repeat(String::new())).take(columns).enumerate();
        texts.filter(|&(at, _)| at != key && Some(at) != name).map(|(_, text)| text).collect()
    }

    /// As happens when files are joined end to end.
    fn repeats_header(&self, line: &Line) -> bool {
        trim(&line.text).eq_ignore_ascii_case(trim(&self.heading))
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
        reads_as_remark
            && !resembles_key(key)
            && parse_key(key).is_err()
            && catalogue::similar_name(key).is_none()
    }

    /// A row may leave out the cells after its key.
    fn has_cells_of_row(&self, line: &Line) -> bool {
        let Header { delimiter, key, .. } = self.header;
        delimiter.is_some_and(|delimiter| line.text.split(delimiter).count() > key.max(1))
    }

    /// Appends the lines that a quoted cell runs over.
    fn close_quotes(&self, line: &mut Line, lines: &mut Lines<impl Read>) -> Result<(), KeyError> {
        let mut is_open = ends_open(&line.text, self.header.delimiter);
        for _ in 0..MAX_ROW_LINES {
            if !is_open || line.text.len() > MAX_LINE_MEBIBYTES << 20 {
                break;
            }
            let Some(next) = lines.next_line()? else { break };
            is_open = stays_open(&next.text, self.header.delimiter);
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
            } else if Some(column) == self.header.order {
                picked.order = cell.raw;
            }
        }
        Ok(picked)
    }

    fn parse_row(&self, line: &Line) -> Result<Row, KeyError> {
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
        if let Some(delimiter) = delimiter
            && picked.filled > self.header.key + 1
            && runs_on(cells(row, Some(delimiter)).flatten().skip(self.header.key), delimiter)
        {
            return Err(Problem::SplitKey(delimiter).into());
        }
        // A cell that held ="0110" is saved with those quotes doubled.
        let text = picked.key.strip_prefix("=\"\"").unwrap_or(picked.key);
        let key = parse_key(text).map_err(|error| error.within(row, text))?;
        let name = picked.name.map(|cell| cell.text().into());
        let spelling = check_order(picked.order, &key, text)?;
        Ok(Row { line: line.number, name, key, spelling, others: Vec::new() })
    }
}

/// Holds a key, written as `text`, against its row's `order` cell. Says what doubt that leaves
/// about its leading zeros.
///
/// Zeros are never put back, since `1110` at order 3 could also be the decimal number of a cube.
fn check_order(cell: &str, key: &Key, text: &str) -> Result<Spelling, Problem> {
    let (found, spelling) = (key.order(), Spelling::of(text));
    // A column with gaps comes back from pandas as 3.0, and from a spreadsheet perhaps as 3,00.
    let stated =
        unquote(cell).replace(',', ".").parse::<f64>().ok().filter(|order| !order.is_nan());
    let is_short = matches!(spelling, Spelling::Short);
    match stated {
        Some(order) if order == f64::from(found.get()) => {
            Ok(if is_short { Spelling::Other } else { spelling })
        }
        Some(order) if order > f64::from(found.get()) && is_decimal(unquote(text)) => {
            Err(Problem::ShorterThanOrder { stated: cell.into(), found })
        }
        None if !is_short || cell.is_empty() => Ok(spelling),
        _ => Err(Problem::OtherOrder { stated: cell.into(), found }),
    }
}

/// Whether the first of these cells is only the start of a key that has the delimiter in it.
fn runs_on<'a>(mut cells: impl Iterator<Item = Cell<'a>>, delimiter: char) -> bool {
    let Some(Cell { raw: key, quoted: false }) = cells.next() else { return false };
    let mut later = cells.map(|cell| if cell.quoted { "" } else { cell.raw });
    let is_binary = |text: &str| !text.is_empty() && text.bytes().all(|byte| b"01".contains(&byte));
    match unquote(key).split_once(':') {
        Some((recipe, masks)) if trim(recipe).eq_ignore_ascii_case("rules") => {
            let is_mask = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit());
            delimiter == ',' && !masks.contains('@') && later.next().is_some_and(is_mask)
        }
        Some(_) => false,
        None if key.contains(['[', '(', '{']) => !key.contains([']', ')', '}']),
        // Digits in equal groups, as in 0110,0101,0011. Two alike could be chance.
        None => {
            later.take(2).filter(|cell| cell.len() == key.len() && is_binary(cell)).count() == 2
                && is_binary(key)
        }
    }
}
