//! Both floorplans fused into one, with colours in place of arrows.

use super::cube::{Cube, OUTER, moves};
use super::floorplans::{SIDE, inner_address};
use super::map::{Corner, Landmark, Map, Room, Step};

/// The colour of a pipe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it all")]
pub enum Colour {
    Red,
    Blue,
}

/// A room that stands for two corners with inverse patterns, one from each tesseract.
///
/// Moves alternate in colour even within one tesseract, so red cannot mean the inner corner
/// everywhere: it does where row + column is even, and blue does in the other rooms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FusedRoom {
    /// The row from the top, counted from 0.
    pub row: u32,
    /// The column from the left, counted from 0.
    pub column: u32,
    /// Where a player stands who came in by a red pipe.
    pub by_red: Corner,
    /// Where a player stands who came in by a blue pipe.
    pub by_blue: Corner,
}

/// A pipe, which can be taken either way. It is curved when it is two rows long: the centre's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Pipe {
    /// The way through the pipe.
    pub step: Step,
    /// The pipe's colour from end to end.
    pub colour: Colour,
}

/// A 4×4 torus of rooms, in which a player must leave by the colour that they did not enter by.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColourMaze {
    /// The rooms, row by row from the top left.
    pub rooms: Vec<FusedRoom>,
    /// Each pipe once, running down or right.
    pub pipes: Vec<Pipe>,
    /// The room that an extra blue pipe leads into: the start by blue, and the goal by red.
    pub entrance: usize,
    /// The pipes of the seven-phase solution, in order and in the direction taken.
    pub solution: Vec<Pipe>,
}

impl ColourMaze {
    /// Lays the outer floorplan, shifted two rows, on the inner one.
    #[expect(clippy::new_without_default, reason = "it is computed, not a blank")]
    pub fn new() -> Self {
        let cube = Cube::new();
        let mut layers = cube.rooms(SIDE, SIDE, inner_address);
        let count = layers.len();
        layers.extend(cube.rooms(SIDE, SIDE, |row, column| OUTER + inner_address(row + 2, column)));
        let moves = moves(&layers, |from, to| {
            let is_curved = (from.corner.address ^ to.corner.address) == OUTER;
            Some(if is_curved {
                (to.offset_from(from), false)
            } else {
                from.offset_on_torus(to, SIDE)
            })
        });
        let Map { rooms: layers, moves, solution } = cube.solved_map(layers, moves);

        let pipe = |step: Step| Pipe {
            step: Step { from: step.from % count, to: step.to % count, ..step },
            colour: colour_into(layers[step.to].corner),
        };
        let rooms: Vec<_> = (0..count).map(|i| fuse(layers[i], layers[count + i])).collect();
        let is_entrance = |room: &FusedRoom| room.by_blue.landmark == Some(Landmark::Start);
        Self {
            // A pipe's other direction is a move between the other corners of its two rooms.
            pipes: moves.into_iter().filter(|step| step.down + step.right > 0).map(pipe).collect(),
            entrance: rooms.iter().position(is_entrance).expect("the start is an odd corner"),
            solution: solution.into_iter().map(pipe).collect(),
            rooms,
        }
    }
}

/// Every move changes the parity of the address, so this colouring alternates along any path.
fn colour_into(corner: Corner) -> Colour {
    if corner.address.count_ones().is_multiple_of(2) { Colour::Red } else { Colour::Blue }
}

fn fuse(inner: Room, outer: Room) -> FusedRoom {
    let (by_red, by_blue) = match colour_into(inner.corner) {
        Colour::Red => (inner.corner, outer.corner),
        Colour::Blue => (outer.corner, inner.corner),
    };
    FusedRoom { row: inner.row, column: inner.column, by_red, by_blue }
}
