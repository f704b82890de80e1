//! Starmazes: puzzles with one centre cell, circled by alternating yin and yang cells.
//!
//! Cells count from 1 in public items and from 0 in the others.

mod error;
mod random_walk;
mod search;
mod seven_phase;
mod wheel;

use num_bigint::BigUint;
use starmaze_core::{Key, Order};

pub use error::MazeError;
pub use random_walk::RandomWalk;
pub use search::Search;
pub use seven_phase::Phase;

use crate::recipes;

/// The Lo Shu magic square, which numbers the cells of order 9 from 1.
pub(crate) const LO_SHU: [[usize; 3]; 3] = [[4, 9, 2], [3, 5, 7], [8, 1, 6]];

/// The starmaze of one order: a puzzle that starts with only the centre open and is won when all
/// but the centre are open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Starmaze {
    order: u32,
}

impl Starmaze {
    /// The largest order.
    pub const MAX_ORDER: u32 = 10_001;

    /// Checks that `order` is odd and from 3 to [`Starmaze::MAX_ORDER`].
    pub fn new(order: u32) -> Result<Self, MazeError> {
        if !(3..=Self::MAX_ORDER).contains(&order) {
            Err(MazeError::Order(order))
        } else if !exists(order as usize) {
            Err(MazeError::EvenOrder(order))
        } else {
            Ok(Self { order })
        }
    }

    /// The starmaze that has this key, if there is one.
    pub fn of(key: &Key) -> Option<Self> {
        Self::new(key.order().get()).ok().filter(|maze| maze.key().as_ref() == Some(key))
    }

    /// The number of cells.
    pub fn order(self) -> u32 {
        self.order
    }

    /// Whether the ring holds an even number of yins, and so of yangs.
    pub fn is_proper(self) -> bool {
        (self.order - 1).is_multiple_of(4)
    }

    /// The cells clockwise round the ring: a yin, a yang, and so on by turns.
    pub fn ring(self) -> Vec<u32> {
        ring_and_centre(self.order as usize).0.into_iter().map(|cell| cell as u32 + 1).collect()
    }

    /// The cell in the middle.
    pub fn centre(self) -> u32 {
        ring_and_centre(self.order as usize).1 as u32 + 1
    }

    /// The rank of the rules over GF(2): the corners show 2 to this power different patterns.
    pub fn rank(self) -> u32 {
        // Independent sums of masks, each filed under its length in bits.
        let mut basis = vec![BigUint::ZERO; self.order as usize + 1];
        let mut rank = 0;
        for cells in flips(self.order as usize) {
            let mut mask = BigUint::ZERO;
            for cell in cells {
                mask.set_bit(cell as u64, true);
            }
            while mask != BigUint::ZERO {
                let known = &mut basis[mask.bits() as usize];
                if *known == BigUint::ZERO {
                    known.clone_from(&mask);
                    rank += 1;
                }
                mask ^= &*known;
            }
        }
        rank
    }

    /// The key, unless the order is above [`Order::MAX`].
    pub fn key(self) -> Option<Key> {
        Order::new(self.order).ok().map(recipes::starmaze)
    }

    /// The patterns of the start and the goal, if there is a key for them to belong to.
    pub fn start_and_goal(self) -> Option<(u32, u32)> {
        let every_cell = Order::new(self.order).ok()?.corners() - 1;
        let start = 1 << (self.centre() - 1);
        Some((start, every_cell ^ start))
    }
}

/// Whether there is a starmaze with this many cells.
pub(crate) fn exists(order: usize) -> bool {
    order >= 3 && order % 2 == 1
}

/// For each cell, the cells that choosing it flips, in rising order.
pub(crate) fn flips(order: usize) -> Vec<Vec<usize>> {
    let (ring, centre) = ring_and_centre(order);
    let mut flips = vec![Vec::new(); order];
    flips[centre].push(centre);
    for (place, &cell) in ring.iter().enumerate() {
        let before = ring[(place + ring.len() - 1) % ring.len()];
        let after = ring[(place + 1) % ring.len()];
        flips[cell].extend([before, cell, after]);
        let is_yin = place % 2 == 0;
        if is_yin {
            flips[cell].push(centre);
        } else {
            flips[centre].push(cell);
        }
    }
    for cells in &mut flips {
        cells.sort_unstable();
        cells.dedup(); // in a ring of two, both neighbours are the same cell
    }
    flips
}

/// The cells round the ring from a yin, and the centre. Orders 3 and 9 keep Cartan's numbering.
fn ring_and_centre(order: usize) -> (Vec<usize>, usize) {
    match order {
        3 => (vec![1, 0], 2),
        9 => {
            let [[nw, n, ne], [w, centre, e], [sw, s, se]] = LO_SHU;
            ([nw, n, ne, e, se, s, sw, w].map(|number| number - 1).into(), centre - 1)
        }
        _ => ((0..order - 1).collect(), order - 1),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mazes_too_large_for_a_key_have_rules_too() {
        let flips = flips(101);
        assert_eq!(flips[0], [0, 1, 99, 100]);
        assert_eq!(flips[99], [0, 98, 99]);
        assert_eq!(flips[100], (1..100).step_by(2).chain([100]).collect::<Vec<_>>());
    }
}
