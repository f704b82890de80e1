//! The starmaze of one order.

use num_bigint::BigUint;
use starmaze_core::{Key, Order};

use super::error::MazeError;
use super::limits;
use super::ring::{exists, flips, ring_and_centre, starmaze_key};

/// The starmaze of one order: a puzzle that starts with only the centre open and is won when all
/// but the centre are open.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Starmaze {
    order: u32,
}

impl Starmaze {
    /// The largest order.
    pub const MAX_ORDER: u32 = limits::MAX_ORDER;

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
        Order::new(self.order).ok().map(starmaze_key)
    }

    /// The patterns of the start and the goal, if there is a key for them to belong to.
    pub fn start_and_goal(self) -> Option<(u32, u32)> {
        let every_cell = Order::new(self.order).ok()?.corners() - 1;
        let start = 1 << (self.centre() - 1);
        Some((start, every_cell ^ start))
    }
}
