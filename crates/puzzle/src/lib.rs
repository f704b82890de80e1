//! Hypercube puzzle keys, one at a time: naming, building, reading, inspecting and exporting them;
//! and the starmazes among them: solving, mapping and playing them.
//!
//! ```
//! use starmaze_puzzle::parse_key;
//!
//! let cube = parse_key("0110 0101 0011")?;
//! assert_eq!(cube, parse_key("3:1619")?);
//! assert_eq!(cube, parse_key("rules:3,7,5")?);
//! assert_eq!(cube.patterns(), [0, 3, 7, 4, 5, 6, 2, 1]);
//! # Ok::<(), starmaze_puzzle::KeyError>(())
//! ```

mod catalogue;
mod cube;
mod digits;
mod error;
mod export;
mod files;
mod game;
mod inspection;
pub mod maps;
mod maze;
mod notation;
mod number;
mod recipes;
mod rules;
mod spreadsheet;
mod text;
mod way;

pub use catalogue::{CatalogueEntry, catalogue, known_name};
pub use cube::open_cells;
pub use error::KeyError;
pub use export::{ExportError, Format};
pub use files::{FoundKey, KeyReader, NamedKey, Note, read_key, resolve_key};
pub use game::Game;
pub use inspection::{Inspection, cell_layout};
pub use maze::{MazeError, Phase, RandomWalk, Search, Starmaze};
pub use notation::parse_key;
pub use rules::Rules;
pub use spreadsheet::spreadsheet_text;
pub use way::{Spot, Way};
