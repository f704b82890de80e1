//! Why some text or file gave no key.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use starmaze_core::Order;

use crate::digraph6;
use crate::text::Excerpt;

/// Why no key could be built or read. It displays as one line: the place, the cause and the fix.
#[derive(Debug)]
pub struct KeyError(Box<Located>);

#[derive(Debug)]
struct Located {
    file: Option<PathBuf>,
    /// The first and the last line at fault.
    lines: Option<(u64, u64)>,
    column: Option<usize>,
    problem: Problem,
}

impl KeyError {
    /// The line at fault, counted from 1, or the first line of a wrapped key.
    pub fn line(&self) -> Option<u64> {
        self.0.lines.map(|(first, _)| first)
    }

    pub(crate) fn problem(&self) -> &Problem {
        &self.0.problem
    }

    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file = Some(file.into());
        self
    }

    pub(crate) fn on_line(mut self, line: u64) -> Self {
        self.0.lines = Some((line, line));
        self
    }

    pub(crate) fn on_lines(mut self, first: u64, last: u64) -> Self {
        self.0.lines = Some((first, last));
        self.0.column = None;
        self
    }

    /// Points at the first character of `part`, which is a slice of `whole`.
    pub(crate) fn at(mut self, whole: &str, part: &str) -> Self {
        self.0.column = Some(1);
        self.within(whole, part)
    }

    /// Recounts the column, if there is one, from the start of `whole` instead of its slice `part`.
    pub(crate) fn within(mut self, whole: &str, part: &str) -> Self {
        let offset = part.as_ptr().addr().wrapping_sub(whole.as_ptr().addr());
        let before = whole.get(..offset).filter(|before| !before.contains('\n'));
        self.0.column = self.0.column.zip(before).map(|(at, before)| at + before.chars().count());
        self
    }
}

impl Problem {
    pub(crate) fn on_line(self, line: u64) -> KeyError {
        KeyError::from(self).on_line(line)
    }
}

impl From<Problem> for KeyError {
    fn from(problem: Problem) -> Self {
        Self(Box::new(Located { file: None, lines: None, column: None, problem }))
    }
}

impl From<GraphFault> for KeyError {
    fn from(fault: GraphFault) -> Self {
        Problem::Graph(fault).into()
    }
}

impl fmt::Display for KeyError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Located { file, lines, column, problem } = &*self.0;
        if let Some(file) = file {
            write!(f, "{}: ", file.display().to_string().replace(char::is_control, "?"))?;
        }
        match (lines, column) {
            (Some((first, last)), _) if first != last => {
                write!(f, "lines {first} to {last}: {problem}")
            }
            (Some((line, _)), Some(column)) => write!(f, "line {line}, column {column}: {problem}"),
            (Some((line, _)), None) => write!(f, "line {line}: {problem}"),
            (None, Some(column)) => write!(f, "column {column}: {problem}"),
            (None, None) => problem.fmt(f),
        }
    }
}

impl std::error::Error for KeyError {}

#[derive(Debug, thiserror::Error)]
pub(crate) enum Problem {
    #[error("there is no key here; write one such as starmaze, 3:1619 or 011001010011")]
    Empty,
    #[error(
        "{0} is not a key; use a catalogue name such as starmaze, digits, ORDER:NUMBER or a recipe such as neutral:9:170"
    )]
    Unknown(Excerpt),
    #[error("there is no key called {0}; did you mean {1}?")]
    Misspelt(Excerpt, &'static str),
    #[error("unexpected character {found:?}; use only {allowed}")]
    Character { found: char, allowed: &'static str },
    #[error("found {found} digits; order {nearest} needs {}; {fix}", nearest.digits())]
    Length { found: usize, nearest: Order, fix: &'static str },
    #[error("found {found} hex numerals; order {order} needs {needed}; {fix}")]
    HexLength { found: usize, order: Order, needed: usize, fix: &'static str },
    #[error("'...' stands for digits that were left out; print them all, as numpy's tolist() does")]
    Elided,
    #[error("there are more digits than any key has; use an order up to {}", Order::MAX)]
    TooManyDigits,
    #[error("there are no keys of order {0}; use an order from 1 to {max}", max = Order::MAX)]
    Order(Excerpt),
    #[error("{0} is a number with no order; write ORDER:NUMBER, as in 3:1619 or 3:0x653")]
    NoOrder(Excerpt),
    #[error(
        "the decimal number {0} has a leading zero; remove it, or write binary digits with nothing before them"
    )]
    LeadingZero(Excerpt),
    #[error("the number is too large for order {0}; use one below 2^{digits}", digits = .0.digits())]
    NumberTooLarge(Order),
    #[error("decimal numbers are read up to order {0}; write this key in hex or digits")]
    DecimalOrder(u32),
    #[error("{found} is not of the form {form}; write it like {example}")]
    Form { found: Excerpt, form: &'static str, example: &'static str },
    #[error("the {role} {found} is not a pattern of order {order}; use a number from 0 to {}", order.corners() - 1)]
    Pattern { role: &'static str, found: Excerpt, order: Order },
    #[error(
        "mask {mask} does not flip its own cell, {cell}, but a move always closes the chosen cell; use {fixed}"
    )]
    OwnCell { mask: u32, cell: u32, fixed: u32 },
    #[error("there is no starmaze key of order {0}; use an odd order from 3 to 19")]
    MazeOrder(Excerpt),
    #[error(
        "{0} was turned into a number by a spreadsheet; enter the key again as ORDER:0xHEX, or in a column formatted as text"
    )]
    SpreadsheetNumber(Excerpt),
    #[error(
        "{0} was turned into a time by a spreadsheet; enter the key again as ORDER:0xHEX, or in a column formatted as text"
    )]
    SpreadsheetTime(Excerpt),
    #[error(
        "the key stops at 32767 characters, where a spreadsheet cuts a cell; keep it in a text file"
    )]
    SpreadsheetCut,
    #[error(transparent)]
    Graph(GraphFault),
    #[error(
        "this short key is among longer ones, so a spreadsheet may have dropped its leading zeros; write it as ORDER:0xHEX"
    )]
    MaybeLostZeros,
    #[error(
        "the row's order is {stated}, but its key has the digits of order {found}; a spreadsheet may have dropped its leading zeros, so restore them or write ORDER:0xHEX"
    )]
    ShorterThanOrder { stated: Excerpt, found: Order },
    #[error(
        "the row's order is {stated}, but its key has order {found}; correct one of them, or rename the column if it means something else"
    )]
    OtherOrder { stated: Excerpt, found: Order },
    #[error("cannot read it: {0}; check the path and its permissions")]
    Io(io::Error),
    #[error(
        "it is a folder, not a key; a study's keys are in its extremes.csv, keys.csv or witnesses.csv"
    )]
    Folder,
    #[error(
        "found a NUL byte, so the file is damaged, or is a workbook, an archive, Parquet, UTF-32 or UTF-16 with no byte-order mark; save the keys as CSV or plain text in UTF-8"
    )]
    NotText,
    #[error("the {what} is over {mebibytes} MiB, longer than any key; check that it holds keys")]
    TooLong { what: &'static str, mebibytes: usize },
    #[error(
        "the file goes on after its key; keep one key in it and start any note with #, or read many keys with eval"
    )]
    SecondKey,
    #[error("no column is headed 'key'; put a header such as name,key above the rows")]
    NoKeyColumn,
    #[error(
        "this key is above the header on line {0}; move the header to the top, or start this line with #"
    )]
    AboveHeader(u64),
    #[error("this header is below a key; move it to the top, or remove it")]
    LateHeader,
    #[error(
        "the key seems to run on into the next cell; put double quotes round any cell that holds {0:?}"
    )]
    SplitKey(char),
    #[error("a quoted heading is not closed on this line; keep the header on one line")]
    OpenHeading,
    #[error("two columns are headed '{0}'; rename one")]
    TwoColumns(&'static str),
    #[error(
        "the row has nothing in its key column; fill it in, or remove the row if it holds totals or notes"
    )]
    MissingKey,
    #[error(
        "the row has {found} cells but the header has {expected}; put double quotes round any cell that holds {delimiter:?}"
    )]
    ExtraCells { found: usize, expected: usize, delimiter: char },
    #[error(
        "a quoted cell is not closed properly; end it with \" and write any quote inside it as \"\""
    )]
    Quote,
}

/// Why a graph in one of nauty's formats is no key.
#[derive(Debug, thiserror::Error)]
pub(crate) enum GraphFault {
    #[error("this is {0}, whose edges have no direction; give a directed graph, in digraph6")]
    Undirected(&'static str),
    #[error("no digraph6 follows the header; a graph starts with &")]
    NoAmpersand,
    #[error(
        "the digraph6 is cut short before its number of vertices; copy all of it, and quote it in a shell"
    )]
    NoSize,
    #[error(
        "the graph's number of vertices is {0}, so it is no cube; that needs a power of two, from 2 up"
    )]
    Vertices(u64),
    #[error(
        "the graph has {0} vertices, and digraph6 is read up to {most}, which is order {order}; write a larger key in hex or digits",
        most = 1 << digraph6::MAX_ORDER,
        order = digraph6::MAX_ORDER
    )]
    TooLarge(u64),
    #[error(
        "the digraph6 is cut short: {vertices} vertices need a matrix of {needed} characters, and it has {found}; copy all of it, on one line"
    )]
    CutShort { vertices: u64, found: usize, needed: usize },
    #[error(
        "the digraph6 is too long: {vertices} vertices need a matrix of {needed} characters, and it has {found}; put each graph alone on a line"
    )]
    RunsOn { vertices: u64, found: usize, needed: usize },
    #[error("the digraph6 has bits set past the end of its matrix; check its last character")]
    Padding,
    #[error("the graph has a loop at vertex {0}, and a cube has none; remove it")]
    Loop(usize),
    #[error(
        "the graph has an arc from vertex {from} to {to}, which are not neighbours in the cube; number the vertices from 0, so that neighbours differ in one bit"
    )]
    NoNeighbours { from: usize, to: usize },
    #[error(
        "the graph has arcs both ways between vertices {lower} and {upper}; give each edge of the cube one direction"
    )]
    BothWays { lower: usize, upper: usize },
    #[error(
        "the graph has no arc between vertices {lower} and {upper}, which are neighbours in the cube; give each edge one direction"
    )]
    NoArc { lower: usize, upper: usize },
}
