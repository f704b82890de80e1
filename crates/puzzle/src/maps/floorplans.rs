//! Each tesseract as a 4×4 torus.

use super::cube::{Cube, OUTER, moves};
use super::map::Map;

pub(super) const SIDE: u32 = 4;

/// The address in the inner floorplan, which repeats in both directions.
pub(super) fn inner_address(row: u32, column: u32) -> u32 {
    // Gray codes, so that neighbours differ in one cell: a yin down a column, a yang along a row.
    const ROWS: [u32; 4] = [0, 4, 5, 1];
    const COLUMNS: [u32; 4] = [0, 2, 10, 8];
    ROWS[(row % SIDE) as usize] + COLUMNS[(column % SIDE) as usize]
}

impl Map {
    /// Two 4×4 floorplans side by side: the inner tesseract in columns 0 to 3 and the outer in 4
    /// to 7. Each is a torus, on which a yin moves one row and a yang one column. The centre hops
    /// four columns, to the same place in the other floorplan.
    pub fn floorplans() -> Self {
        let cube = Cube::new();
        let address = |row, column| inner_address(row, column) + column / SIDE * OUTER;
        let rooms = cube.rooms(SIDE, 2 * SIDE, address);
        let moves = moves(&rooms, |from, to| {
            let hops = from.column / SIDE != to.column / SIDE;
            Some(if hops { (to.offset_from(from), false) } else { from.offset_on_torus(to, SIDE) })
        });
        cube.solved_map(rooms, moves)
    }
}
