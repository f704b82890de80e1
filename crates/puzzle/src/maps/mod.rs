//! Maps of the starmaze of order 5, as positions and moves worked out from its key.
//!
//! Cells 1 to 4 are north, east, south and west, of which north and south are yin; cell 5 is the
//! centre. Corners 0 to 15 are the inner tesseract and 16 to 31 the outer. Rows count from the top
//! and columns from the left, both from 0. Every map's solution is the same seven moves.
//!
//! ```
//! use starmaze_puzzle::maps::Map;
//!
//! let board = Map::chess();
//! let last = board.solution[6];
//! assert_eq!(board.rooms[last.to].corner.address, 15);
//! ```

mod chart;
mod chess;
mod colour_maze;
mod cube;
mod floorplans;
mod map;

pub use colour_maze::{Colour, ColourMaze, FusedRoom, Pipe};
pub use map::{Corner, Landmark, Map, Room, Step};
