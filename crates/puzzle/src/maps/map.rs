//! What every map is made of: corners, the rooms that stand for them, and steps between rooms.

/// A corner of the cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Corner {
    /// The corner's number. Bit `c - 1` is its coordinate along cell `c`.
    pub address: u32,
    /// What a player sees there. Bit `c - 1` is set when cell `c` is open.
    pub pattern: u32,
    /// What sets the corner apart, if anything.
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
    /// The row from the top, counted from 0.
    pub row: u32,
    /// The column from the left, counted from 0.
    pub column: u32,
    /// The corner that the room stands for.
    pub corner: Corner,
}

/// A move from one room to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Step {
    /// The room that the move leaves, as an index into the map's rooms.
    pub from: usize,
    /// The room that the move enters, as such an index.
    pub to: usize,
    /// The cell that makes the move.
    pub cell: u32,
    /// The rows travelled; up is negative.
    pub down: i32,
    /// The columns travelled; left is negative.
    pub right: i32,
    /// Whether the move runs off an edge and comes back at the opposite one.
    pub wraps: bool,
}

/// Rooms on a grid, and the one-way moves between them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Map {
    /// The rooms, row by row from the top left, with no gaps.
    pub rooms: Vec<Room>,
    /// Every legal move.
    pub moves: Vec<Step>,
    /// The moves of the seven-phase solution, in order.
    pub solution: Vec<Step>,
}

impl Room {
    /// Rows down and columns right.
    pub(super) fn offset_from(&self, other: &Self) -> (i32, i32) {
        (self.row as i32 - other.row as i32, self.column as i32 - other.column as i32)
    }

    /// The offset to a neighbour on a square torus, and whether the way there wraps.
    pub(super) fn offset_on_torus(&self, neighbour: &Self, side: u32) -> ((i32, i32), bool) {
        let side = side as i32;
        let shortest = |offset: i32| (offset + side / 2).rem_euclid(side) - side / 2;
        let (down, right) = neighbour.offset_from(self);
        let offset = (shortest(down), shortest(right));
        (offset, offset != (down, right))
    }
}
