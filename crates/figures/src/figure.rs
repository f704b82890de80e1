//! A finished figure.

use std::fmt;

use crate::canvas::Sheet;
use crate::error::FigureError;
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
