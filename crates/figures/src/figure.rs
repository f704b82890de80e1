//! A finished figure.

use std::fmt;
use std::ops::RangeInclusive;

use crate::canvas::Sheet;
use crate::formats::{pdf, png, svg};

/// A plot or drawing, ready to be saved.
#[derive(Clone)]
pub struct Figure {
    sheet: Sheet,
    svg: String,
}

impl PartialEq for Figure {
    fn eq(&self, other: &Self) -> bool {
        self.svg == other.svg
    }
}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Figure").field(&self.svg).finish()
    }
}

/// Why there is no figure, or no PNG of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FigureError {
    /// The image would have over 100 million pixels.
    #[error("the figure is too large for a PNG; save it as SVG or PDF")]
    TooLarge,
    /// The renderer or the encoder refused the figure.
    #[error("cannot make a PNG of the figure: {0}")]
    Render(String),
    /// The key's order is not one that this kind of drawing takes.
    #[error("the key has order {order}, but this drawing {}", describe_orders(orders))]
    #[allow(missing_docs)]
    Order { order: u32, orders: RangeInclusive<u32> },
    /// A solution was asked for, but the key has no start or goal.
    #[error("only a starmaze has a start and a goal; draw starmaze:3, or leave out the solution")]
    NoSolution,
}

impl From<FigureError> for starmaze_core::job::Error {
    fn from(error: FigureError) -> Self {
        Self::Failed(error.into())
    }
}

fn describe_orders(orders: &RangeInclusive<u32>) -> String {
    match (orders.start(), orders.end()) {
        (only, last) if only == last => {
            format!("needs order {only}; use such a key, or draw this one's grid or circles")
        }
        (_, last) => format!("goes up to order {last}; use a smaller key"),
    }
}

impl Figure {
    pub(crate) fn new(sheet: Sheet) -> Self {
        Self { svg: svg::write(&sheet), sheet }
    }

    /// The text of an SVG file, which needs no font or other file.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The bytes of a PNG file, at 300 dots an inch.
    pub fn png(&self) -> Result<Vec<u8>, FigureError> {
        png::write(&self.svg, self.sheet.printed_size())
    }

    /// The bytes of a PDF file of one page. Its text is text, in an embedded font.
    pub fn pdf(&self) -> Vec<u8> {
        pdf::write(&self.sheet)
    }
}
