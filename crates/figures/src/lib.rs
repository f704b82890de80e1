//! Figures for papers, as SVG and PNG.
//!
//! Each constructor of [`Figure`] plots plain data, draws a key or maps the starmaze of order 5.
//! Letters are outlines from a bundled font, so a figure looks the same on every machine.
//!
//! ```
//! use starmaze_figures::{Figure, Heading};
//!
//! let heading = Heading::new("Coverage and cycles", "Order 2, every key");
//! let figure = Figure::heat_map(&heading, [(2, 0, 2), (2, 1, 2), (4, 0, 12)]);
//! assert!(figure.svg().contains("Order 2, every key"));
//! ```

mod canvas;
mod chart;
mod drawing;
mod figure;
mod font;
mod palette;
mod shape;

pub use chart::{Band, Bin, Heading, Scale, Series, Speed, SweepPoint, Swept, TailPoint};
pub use figure::{Figure, FigureError};
pub use font::missing_letters;
