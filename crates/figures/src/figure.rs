//! A finished figure.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::canvas::Sheet;
use crate::data::Data;
use crate::error::FigureError;
use crate::formats::{pdf, png, svg};

/// A plot or drawing, ready to be saved. Its serialised form is for the same release only.
#[derive(Clone, Serialize, Deserialize)]
pub struct Figure {
    sheet: Sheet,
    svg: String,
    dpi: u32,
    data: Option<Data>,
    warnings: Vec<String>,
}

impl PartialEq for Figure {
    fn eq(&self, other: &Self) -> bool {
        (&self.svg, self.dpi, &self.data) == (&other.svg, other.dpi, &other.data)
    }
}

impl fmt::Debug for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Figure").field(&self.svg).finish()
    }
}

impl Figure {
    pub(crate) fn new(sheet: Sheet) -> Self {
        let svg = svg::write(&sheet);
        Self { sheet, svg, dpi: png::USUAL_DPI, data: None, warnings: Vec::new() }
    }

    pub(crate) fn of_chart(sheet: Sheet, data: Data, warnings: Vec<String>) -> Self {
        Self { data: Some(data), warnings, ..Self::new(sheet) }
    }

    /// The same figure, whose PNG has this many dots an inch: from 10 to 2400.
    pub fn with_dpi(self, dpi: u32) -> Result<Self, FigureError> {
        if png::DPIS.contains(&dpi) { Ok(Self { dpi, ..self }) } else { Err(FigureError::Dpi(dpi)) }
    }

    /// The numbers that a chart draws. A drawing has none.
    pub fn data(&self) -> Option<&Data> {
        self.data.as_ref()
    }

    /// How much of the data the axes hide, and which of the author's choices could not be met.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The text of an SVG file, which needs no font or other file.
    pub fn svg(&self) -> &str {
        &self.svg
    }

    /// The bytes of a PNG file, by default at 300 dots an inch. It records its resolution.
    pub fn png(&self) -> Result<Vec<u8>, FigureError> {
        png::write(&self.svg, self.sheet.printed_size(), self.dpi.into())
    }

    /// The bytes of a PDF file of one page. Its text is text, in an embedded font.
    pub fn pdf(&self) -> Vec<u8> {
        pdf::write(&self.sheet)
    }
}
