//! Writing a key for people and for other programs.

use std::fmt;
use std::io::{self, BufWriter, Write};
use std::str::FromStr;

use starmaze_core::{Key, Order};

use crate::cube::lower_corners;
use crate::digraph6;
use crate::number::{MAX_DECIMAL_ORDER, number_of};
use crate::text::Excerpt;

/// A way to write a key. The first three and the last read back with [`parse_key`](crate::parse_key).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// The digits, on one line.
    #[default]
    Digits,
    /// `ORDER:0xHEX`, padded with zeros.
    Hex,
    /// `ORDER:NUMBER`, up to order 16.
    Decimal,
    /// Each corner's pattern, one a line, from corner 0.
    Patterns,
    /// `FROM TO` for each edge, as corners, one a line, in the order of the digits.
    Edges,
    /// A Graphviz digraph, up to order 16. Corners show their patterns, and edges their cells.
    Dot,
    /// The adjacency matrix of the corners in nauty's digraph6 format, up to order 14.
    Digraph6,
}

/// Why a key was not written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// No format has this name.
    #[error("there is no format called {0}; use one of {all}", all = Format::ALL.map(Format::name).join(", "))]
    UnknownFormat(String),
    /// The key's order is too high for the format. Nothing was written.
    #[error("the {format} format goes up to order {}, not {order}; use hex or edges", format.max_order())]
    #[allow(missing_docs)]
    TooLarge { format: Format, order: Order },
    /// The output failed.
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Format {
    /// Every format.
    pub const ALL: [Self; 7] = {
        use Format::*;
        [Digits, Hex, Decimal, Patterns, Edges, Dot, Digraph6]
    };

    /// The name used in flags.
    pub fn name(self) -> &'static str {
        match self {
            Self::Digits => "digits",
            Self::Hex => "hex",
            Self::Decimal => "decimal",
            Self::Patterns => "patterns",
            Self::Edges => "edges",
            Self::Dot => "dot",
            Self::Digraph6 => "digraph6",
        }
    }

    /// The largest order that can be written.
    fn max_order(self) -> u32 {
        match self {
            Self::Digits | Self::Hex | Self::Patterns | Self::Edges => Order::MAX,
            Self::Decimal => MAX_DECIMAL_ORDER,
            // Half a million edges, far more than Graphviz can lay out.
            Self::Dot => 16,
            Self::Digraph6 => digraph6::MAX_ORDER,
        }
    }

    /// Writes a key and a final line end. The output is buffered here, and flushed.
    ///
    /// ```
    /// use starmaze_puzzle::{Format, parse_key};
    ///
    /// let mut text = Vec::new();
    /// Format::Decimal.write(&parse_key("starmaze:3")?, &mut text)?;
    /// assert_eq!(text, b"3:1619\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn write(self, key: &Key, out: impl Write) -> Result<(), ExportError> {
        let order = key.order();
        if order.get() > self.max_order() {
            return Err(ExportError::TooLarge { format: self, order });
        }
        let out = &mut BufWriter::with_capacity(1 << 16, out);
        match self {
            Self::Digits => write_digits(key, out),
            Self::Hex => writeln!(out, "{key}"),
            Self::Decimal => writeln!(out, "{order}:{}", number_of(key)),
            Self::Patterns => key.patterns().iter().try_for_each(|p| writeln!(out, "{p}")),
            Self::Edges => edges(key).try_for_each(|(from, to)| writeln!(out, "{from} {to}")),
            Self::Dot => write_dot(key, out),
            Self::Digraph6 => digraph6::write(key, out),
        }?;
        Ok(out.flush()?)
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Format {
    type Err = ExportError;

    fn from_str(text: &str) -> Result<Self, ExportError> {
        let named = |format: &Self| format.name().eq_ignore_ascii_case(text.trim());
        let unknown = || ExportError::UnknownFormat(Excerpt::from(text).to_string());
        Self::ALL.into_iter().find(named).ok_or_else(unknown)
    }
}

/// The corners that each edge leaves and enters, in the order of the digits.
fn edges(key: &Key) -> impl Iterator<Item = (usize, usize)> {
    let order = key.order();
    let along = move |d| lower_corners(order, d).map(move |lower| (lower, lower | 1 << d));
    let ends = (0..order.get()).flat_map(along);
    ends.zip(key.digits())
        .map(|((lower, upper), up)| if up { (lower, upper) } else { (upper, lower) })
}

fn write_digits(key: &Key, out: &mut impl Write) -> io::Result<()> {
    key.digits().try_for_each(|digit| out.write_all(&[b'0' + u8::from(digit)]))?;
    writeln!(out)
}

fn write_dot(key: &Key, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "digraph key {{")?;
    for (corner, pattern) in key.patterns().into_iter().enumerate() {
        writeln!(out, r#"  {corner} [label="corner {corner}\npattern {pattern}"];"#)?;
    }
    for (from, to) in edges(key) {
        writeln!(out, "  {from} -> {to} [label={}];", (from ^ to).ilog2() + 1)?;
    }
    writeln!(out, "}}")
}
