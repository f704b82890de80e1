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

mod chess;
mod colour_maze;
mod cube;
mod floorplans;

pub use colour_maze::{Colour, ColourMaze, FusedRoom, Pipe};

use cube::{CORNERS, Cube, moves};

/// A corner of the cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Corner {
    /// Its number. Bit `c - 1` is its coordinate along cell `c`.
    pub address: u32,
    /// What a player sees there. Bit `c - 1` is set when cell `c` is open.
    pub pattern: u32,
    /// What sets it apart, if anything.
    pub landmark: Option<Landmark>,
}

/// A corner that a map should mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Landmark {
    /// Only the centre is open.
    Start,
    /// All but the centre are open.
    Goal,
    /// No cell is open.
    Sink,
    /// Every cell is open, so no move leads here.
    Source,
}

impl Landmark {
    /// What a pattern of this many `cells` marks. `ends` are the start and the goal, if any.
    pub fn of(pattern: u32, cells: u32, ends: Option<(u32, u32)>) -> Option<Self> {
        match ends {
            Some((start, _)) if pattern == start => Some(Self::Start),
            Some((_, goal)) if pattern == goal => Some(Self::Goal),
            _ if pattern == 0 => Some(Self::Sink),
            _ => (pattern.count_ones() == cells).then_some(Self::Source),
        }
    }
}

/// A corner at its place on a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Room {
    /// From the top, from 0.
    pub row: u32,
    /// From the left, from 0.
    pub column: u32,
    /// The corner that it stands for.
    pub corner: Corner,
}

/// A move from one room to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The room it leaves, as an index into the map's rooms.
    pub from: usize,
    /// The room it enters, likewise.
    pub to: usize,
    /// The cell that makes the move.
    pub cell: u32,
    /// The rows it travels; up is negative.
    pub down: i32,
    /// The columns it travels; left is negative.
    pub right: i32,
    /// Whether it runs off an edge and comes back at the opposite one.
    pub wraps: bool,
}

/// Rooms on a grid, and the one-way moves between them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// Row by row from the top left, with no gaps.
    pub rooms: Vec<Room>,
    /// Every legal move.
    pub moves: Vec<Step>,
    /// The moves of the seven-phase solution, in order.
    pub solution: Vec<Step>,
}

impl Map {
    /// The corners by address, in four rows of eight: the inner tesseract above the outer.
    pub fn chart() -> Self {
        const COLUMNS: u32 = 8;
        let cube = Cube::new();
        let rooms = cube.rooms(CORNERS / COLUMNS, COLUMNS, |row, column| row * COLUMNS + column);
        let moves = moves(&rooms, |from, to| Some((to.offset_from(from), false)));
        Self::solved(&cube, rooms, moves)
    }

    /// Adds the solution, from the first room that holds the start.
    fn solved(cube: &Cube, rooms: Vec<Room>, moves: Vec<Step>) -> Self {
        let mut at = rooms.iter().position(|room| room.corner.landmark == Some(Landmark::Start));
        let follow = |&cell: &u32| {
            let step = *moves.iter().find(|step| Some(step.from) == at && step.cell == cell)?;
            at = Some(step.to);
            Some(step)
        };
        let solution = cube.solution.iter().map_while(follow).collect();
        Self { rooms, moves, solution }
    }
}

impl Room {
    /// Rows down and columns right.
    fn offset_from(&self, other: &Self) -> (i32, i32) {
        (self.row as i32 - other.row as i32, self.column as i32 - other.column as i32)
    }

    /// The offset to a neighbour on a square torus, and whether the way there wraps.
    fn offset_on_torus(&self, neighbour: &Self, side: u32) -> ((i32, i32), bool) {
        let side = side as i32;
        let shortest = |offset: i32| (offset + side / 2).rem_euclid(side) - side / 2;
        let (down, right) = neighbour.offset_from(self);
        let offset = (shortest(down), shortest(right));
        (offset, offset != (down, right))
    }
}
