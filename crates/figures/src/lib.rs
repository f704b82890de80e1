//! Charts and drawings of hypercube puzzles for papers, as SVG, PNG and PDF.
//!
//! Each constructor of [`Figure`] plots results, draws a key, or maps the starmaze of order 5.
//! Letters are outlines from a bundled font, so a figure looks the same on every machine.
//!
//! ```
//! use starmaze_figures::Figure;
//! use starmaze_puzzle::parse_key;
//!
//! let figure = Figure::grid("Cube 1619", &parse_key("3:1619")?)?;
//! assert!(figure.svg().contains("Order 3, coverage 8, cycles 1"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod canvas;
mod chart;
mod data;
mod drawing;
mod error;
mod figure;
mod font;
mod formats;
mod palette;
mod shape;

pub use chart::{
    Along, AxisOptions, Curves, Design, Highlight, Histogram, SampleBins, Scale, Series, Speed,
    Value, WalkEstimates,
};
pub use data::{Cell, Data, Row};
pub use error::FigureError;
pub use figure::Figure;
pub use font::{missing_letters, superscript};
