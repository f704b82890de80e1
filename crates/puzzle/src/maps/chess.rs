//! Both floorplans, turned through 45 degrees and woven into a chessboard.

use super::cube::{Cube, OUTER, moves};
use super::floorplans::inner_address;
use super::map::Map;

const SIDE: u32 = 8;

impl Map {
    /// An 8×8 torus on which every corner appears twice, four rows and four columns apart. The dark
    /// squares, where row + column is odd, hold the inner tesseract and the light ones the outer.
    /// Yins and yangs move one square diagonally, and the centre one square sideways.
    ///
    /// The layout is reconstructed from Cartan's description, not from his drawing.
    pub fn chess() -> Self {
        let cube = Cube::new();
        let rooms = cube.rooms(SIDE, SIDE, address);
        let moves = moves(&rooms, |from, to| {
            let ((down, right), wraps) = from.offset_on_torus(to, SIDE);
            (down.abs() <= 1 && right.abs() <= 1).then_some(((down, right), wraps))
        });
        cube.solved_map(rooms, moves)
    }
}

fn address(row: u32, column: u32) -> u32 {
    let is_light = (row + column).is_multiple_of(2);
    if is_light {
        return OUTER + address(row, (column + SIDE - 1) % SIDE);
    }
    // Down in a floorplan is down-left here, and right is down-right. The constants keep the sums
    // positive and put the solution in the middle of the board.
    inner_address((row + 9 - column) / 2, (row + column + 5) / 2)
}
