//! The rows of a table with a `key` column.

use std::io::Read;

use starmaze_core::Key;

use super::cells::{BadQuote, Cell, Splitter};
use super::header::{Header, LINE_END};
use super::lines::{Line, Lines, MAX_LINE_MEBIBYTES};
use super::note::Note;
use super::resemblance::{DELIMITERS, is_plainly_key, resembles_key};
use super::zeros::Spelling;
use crate::error::{KeyError, Problem};
use crate::notation::parse_key;
use crate::text::{is_blank, is_decimal, trim, unquote};
use crate::{catalogue, digraph6};

/// A quote that is still open after this many lines is taken for a mistake.
const MAX_ROW_LINES: u64 = 1000;

/// A key, the line where it starts, and what else its row says.
pub(super) struct Row {
    pub(super) line: u64,
    pub(super) name: Option<String>,
    pub(super) key: Key,
    pub(super) spelling: Spelling,
    pub(super) others: Vec<String>,
}

pub(super) struct Table {
    header: Header,
    /// The header as it was written. Files that were joined end to end repeat it.
    header_line: String,
    splitter: Splitter,
    /// The columns whose cells go into [`Row::others`].
    kept: Vec<usize>,
}

impl Table {
    pub(super) fn new(header: Header, line: &Line) -> Self {
        let splitter = Splitter::new(header.delimiter);
        Self { header, header_line: trim(&line.text).into(), splitter, kept: Vec::new() }
    }

    pub(super) fn has_one_column(&self) -> bool {
        self.header.delimiter == LINE_END
    }

    /// Keeps every column but `key` and `name`, and returns their headings.
    pub(super) fn keep_other_columns(&mut self) -> Vec<String> {
        let Header { headings, key, name, .. } = &self.header;
        self.kept = (0..headings.len()).filter(|&at| at != *key && Some(at) != *name).collect();
        self.kept.iter().map(|&at| headings[at].clone()).collect()
    }

    /// Whether a line above the header holds a key. A lone "Starmaze" may still be a title.
    pub(super) fn would_lose(&mut self, line: &Line) -> bool {
        let row = self.splitter.split(&line.text).unwrap_or_default();
        let mut parts = line.uncommented().split(DELIMITERS).map(unquote);
        filled_width(&row) > 1 && parse_key(cell(&row, self.header.key).raw).is_ok()
            || parts.any(|part| part.len() > 1 && is_plainly_key(part))
    }

    pub(super) fn next_row(
        &mut self,
        lines: &mut Lines<impl Read>,
        notes: &mut Vec<Note>,
    ) -> Result<Option<Row>, KeyError> {
        while let Some(mut line) = lines.next_line()? {
            self.close_quotes(&mut line, lines)?;
            if line.is_empty() || trim(&line.text).eq_ignore_ascii_case(&self.header_line) {
                continue;
            }
            if !self.is_comment(&line) {
                return self.parse_row(&line).map(Some).map_err(|error| error.on_line(line.number));
            }
            // A comment could be a row if it reaches the key column and has two cells.
            if line.text.split(self.header.delimiter).count() > self.header.key.max(1) {
                Note::add_comment(notes, line.number);
            }
        }
        Ok(None)
    }

    /// Appends the lines that a quoted cell runs over.
    fn close_quotes(
        &mut self,
        row: &mut Line,
        lines: &mut Lines<impl Read>,
    ) -> Result<(), KeyError> {
        let mut is_open = self.splitter.ends_open(&row.text);
        while is_open
            && row.text.len() <= MAX_LINE_MEBIBYTES << 20
            && let Some(next) = lines.next_line()?
        {
            // A quote in front stands for the row so far, which would be slow to split again.
            is_open = next.number - row.number < MAX_ROW_LINES
                && self.splitter.ends_open(&format!("\"{}", next.text));
            row.text.extend(["\n", &next.text]);
        }
        Ok(())
    }

    /// A name may start with `#` too, so a line with something like a key in its place is a row.
    fn is_comment(&mut self, line: &Line) -> bool {
        if !line.is_comment() || line.text.contains('\n') {
            return false;
        }
        let key = match self.splitter.split(&line.text) {
            Ok(row) if self.header.key > 0 => cell(&row, self.header.key).raw,
            Err(BadQuote::Open) => return false,
            _ => return true,
        };
        let after_mark = trim(&line.text).trim_start_matches(['"', '#', '/']);
        (key.is_empty() || after_mark.starts_with(is_blank))
            && !resembles_key(key)
            && parse_key(key).is_err()
            && catalogue::similar_name(key).is_none()
    }

    fn parse_row(&mut self, line: &Line) -> Result<Row, KeyError> {
        let text = if self.has_one_column() { line.uncommented() } else { &line.text };
        let row = self.splitter.split(text).map_err(|_| Problem::Quote)?;
        let Header { delimiter, ref headings, key: key_column, name, order } = self.header;
        let (found, expected) = (filled_width(&row), headings.len());
        let written = cell(&row, key_column).raw;
        if found > expected {
            return Err(Problem::ExtraCells { found, expected, delimiter }.into());
        } else if written.is_empty() {
            return Err(Problem::MissingKey.into());
        } else if runs_on(row[key_column], &row[key_column + 1..found], delimiter) {
            return Err(Problem::SplitKey(delimiter).into());
        }
        // A cell that held ="0110" is saved with those quotes doubled.
        let written = written.strip_prefix("=\"\"").unwrap_or(written);
        let key = parse_key(written).map_err(|error| error.within(text, written))?;
        let spelling = check_order(order.map_or("", |at| cell(&row, at).raw), &key, written)?;
        let name = name.map(|at| cell(&row, at).text()).filter(|name| !name.is_empty());
        let others = self.kept.iter().map(|&at| cell(&row, at).text()).collect();
        Ok(Row { line: line.number, name, key, spelling, others })
    }
}

/// A row may leave out its last cells, which are then empty.
fn cell<'a>(row: &[Cell<'a>], column: usize) -> Cell<'a> {
    row.get(column).copied().unwrap_or_default()
}

/// The number of cells up to the last that is not empty.
fn filled_width(row: &[Cell]) -> usize {
    row.iter().rposition(|cell| !cell.raw.is_empty()).map_or(0, |last| last + 1)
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

/// Whether a cell is only the start of a key that has the delimiter in it.
fn runs_on(start: Cell, later: &[Cell], delimiter: char) -> bool {
    if start.quoted || later.is_empty() || digraph6::is_graph(unquote(start.raw)) {
        return false;
    }
    let key = start.raw;
    let mut later = later.iter().map(|cell| if cell.quoted { "" } else { cell.raw });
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
