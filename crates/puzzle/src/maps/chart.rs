//! The corners in the order of their addresses.

use super::cube::{CORNERS, Cube, moves};
use super::map::Map;

const COLUMNS: u32 = 8;

impl Map {
    /// The corners by address, in four rows of eight: the inner tesseract above the outer.
    pub fn chart() -> Self {
        let cube = Cube::new();
        let rooms = cube.rooms(CORNERS / COLUMNS, COLUMNS, |row, column| row * COLUMNS + column);
        let moves = moves(&rooms, |from, to| Some((to.offset_from(from), false)));
        cube.solved_map(rooms, moves)
    }
}
