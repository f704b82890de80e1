//! The maze of order 5, which every map lays out in its own way.

use super::map::{Corner, Landmark, Map, Room, Step};
use crate::cube::set_bits;
use crate::maze::Starmaze;

const ORDER: u32 = 5;
pub(super) const CORNERS: u32 = 1 << ORDER;
/// The centre's bit: in an address, it tells the outer tesseract from the inner.
pub(super) const OUTER: u32 = CORNERS / 2;

pub(super) struct Cube {
    patterns: Vec<u32>,
    ends: Option<(u32, u32)>,
    /// The cells of the seven-phase solution.
    solution: Vec<u32>,
}

impl Cube {
    pub(super) fn new() -> Self {
        let maze = Starmaze::new(ORDER).expect("5 is odd");
        let phases = maze.seven_phase().expect("order 5 is proper");
        Self {
            patterns: maze.key().expect("order 5 has a key").patterns(),
            ends: maze.start_and_goal(),
            solution: phases.into_iter().flat_map(|phase| phase.cells).collect(),
        }
    }

    fn corner(&self, address: u32) -> Corner {
        let pattern = self.patterns[address as usize];
        let landmark = Landmark::of(pattern, ORDER, self.ends);
        Corner { address, pattern, landmark }
    }

    /// A grid in which each place holds the corner `address(row, column)`.
    pub(super) fn rooms(
        &self,
        rows: u32,
        columns: u32,
        address: impl Fn(u32, u32) -> u32,
    ) -> Vec<Room> {
        let places = (0..rows).flat_map(|row| (0..columns).map(move |column| (row, column)));
        let room = |(row, column)| Room { row, column, corner: self.corner(address(row, column)) };
        places.map(room).collect()
    }

    /// A map with its solution, from the first room that holds the start.
    pub(super) fn solved_map(&self, rooms: Vec<Room>, moves: Vec<Step>) -> Map {
        let mut at = rooms.iter().position(|room| room.corner.landmark == Some(Landmark::Start));
        let follow = |&cell: &u32| {
            let step = *moves.iter().find(|step| Some(step.from) == at && step.cell == cell)?;
            at = Some(step.to);
            Some(step)
        };
        let solution = self.solution.iter().map_while(follow).collect();
        Map { rooms, moves, solution }
    }
}

/// A step for each open cell of each room. Given a room that holds the corner the cell leads
/// to, `travel` gives the offset and whether it wraps, or nothing for a copy that is too far.
pub(super) fn moves(
    rooms: &[Room],
    travel: impl Fn(&Room, &Room) -> Option<((i32, i32), bool)>,
) -> Vec<Step> {
    let mut moves = Vec::new();
    for (from, room) in rooms.iter().enumerate() {
        for d in set_bits(room.corner.pattern) {
            for (to, next) in rooms.iter().enumerate() {
                if next.corner.address == room.corner.address ^ 1 << d
                    && let Some(((down, right), wraps)) = travel(room, next)
                {
                    moves.push(Step { from, to, cell: d as u32 + 1, down, right, wraps });
                }
            }
        }
    }
    moves
}
