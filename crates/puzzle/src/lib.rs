//! John Cartan's hypercube puzzles, one key at a time.
//!
//! A key gives a direction to every edge of a cube. [`parse_key`] reads one from a name, digits,
//! a number or a recipe, and an [`Inspection`] tells all about it:
//!
//! ```
//! use starmaze_core::Measure;
//! use starmaze_puzzle::{Inspection, parse_key};
//!
//! let cube = parse_key("0110 0101 0011")?;
//! assert_eq!(cube, parse_key("3:1619")?);
//! let found = Inspection::of(&cube);
//! assert_eq!((found.score[Measure::Coverage], found.score[Measure::Cycles]), (8, 1));
//! assert_eq!(found.missing_patterns().count(), 0);
//! assert_eq!(found.rules.unwrap().masks(), [3, 7, 5]);
//! # Ok::<(), starmaze_puzzle::KeyError>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | list the named keys | [`catalogue()`] |
//! | read a file of one key, or of many | [`read_key`], [`KeyReader`] |
//! | write a key for another program | [`Format`] |
//! | find a shortest way through a key | [`Way`] |
//! | solve a starmaze of any order | [`Starmaze`] |

mod catalogue;
mod cube;
mod digits;
mod digraph6;
mod error;
mod export;
mod files;
mod game;
mod inspection;
mod job_errors;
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
pub use cube::{cell_layout, open_cells};
pub use error::KeyError;
pub use export::{ExportError, Format};
pub use files::{FoundKey, KeyReader, NamedKey, Note, read_key, resolve_key, resolve_keys};
pub use game::Game;
pub use inspection::Inspection;
pub use maze::{MazeError, Phase, RandomWalk, ShortestSolutions, Starmaze};
pub use notation::parse_key;
pub use rules::Rules;
pub use spreadsheet::spreadsheet_text;
pub use way::{Spot, Way};
