//! Fixed rules: keys in which choosing a cell always flips the same cells.

use starmaze_core::{Key, Order};

use crate::error::{KeyError, Problem};

/// For each cell, the cells that choosing it flips; and the pattern at corner 0.
///
/// Rules give a key, and that key gives the same rules back.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    order: Order,
    masks: Vec<u32>,
    origin: u32,
}

impl Rules {
    /// Rules with one mask for each cell. Bit `e` of mask `d` says that cell `d + 1` flips cell
    /// `e + 1`, and every cell must flip itself.
    pub fn new(masks: Vec<u32>, origin: u32) -> Result<Self, KeyError> {
        let order = order_of_masks(masks.len())?;
        for (d, &mask) in (0..).zip(&masks) {
            check_pattern(order, "mask", mask)?;
            if mask >> d & 1 == 0 {
                return Err(Problem::OwnCell { mask, cell: d + 1, fixed: mask | 1 << d }.into());
            }
        }
        check_pattern(order, "origin", origin)?;
        Ok(Self { order, masks, origin })
    }

    /// The rules that a key follows, if they are the same at every corner.
    pub fn of(key: &Key) -> Option<Self> {
        Self::of_patterns(key.order(), &key.patterns())
    }

    pub(crate) fn of_patterns(order: Order, patterns: &[u32]) -> Option<Self> {
        let origin = patterns[0];
        let masks: Vec<u32> = (0..order.get()).map(|d| patterns[1 << d] ^ origin).collect();
        let follows = |corner: usize| {
            let d = corner.trailing_zeros() as usize;
            patterns[corner] == patterns[corner ^ 1 << d] ^ masks[d]
        };
        (1..patterns.len()).all(follows).then_some(Self { order, masks, origin })
    }

    /// The key that follows these rules.
    pub fn key(&self) -> Key {
        key_from_rules(self.order, self.origin, |d| self.masks[d])
    }

    /// The cells that each cell flips.
    pub fn masks(&self) -> &[u32] {
        &self.masks
    }

    /// The pattern at corner 0.
    pub fn origin(&self) -> u32 {
        self.origin
    }

    /// The rank of the masks over GF(2). The key's coverage is 2 to this power.
    pub fn rank(&self) -> u32 {
        let mut basis: Vec<u32> = Vec::new();
        for &mask in &self.masks {
            // The smaller of the two lacks the highest bit of `known`.
            let rest = basis.iter().fold(mask, |rest, known| rest.min(rest ^ known));
            if rest != 0 {
                basis.push(rest);
            }
        }
        basis.len() as u32
    }

    /// Whether each cell flips only itself, which makes a neutral key.
    pub(crate) fn is_neutral(&self) -> bool {
        self.masks.iter().all(|mask| mask.is_power_of_two())
    }

    /// Whether each cell flips every cell, which makes a key of coverage 2.
    pub(crate) fn is_minimum(&self) -> bool {
        self.masks.iter().all(|&mask| mask == self.order.corners() - 1)
    }
}

pub(crate) fn order_of_masks(count: usize) -> Result<Order, Problem> {
    let order = Order::all().find(|order| order.get() as usize == count);
    order.ok_or_else(|| Problem::Order(count.to_string().as_str().into()))
}

fn check_pattern(order: Order, role: &'static str, pattern: u32) -> Result<(), Problem> {
    if pattern < order.corners() {
        Ok(())
    } else {
        Err(Problem::Pattern { role, found: pattern.to_string().as_str().into(), order })
    }
}

/// The key in which a move along dimension `d` flips the cells `mask(d)`.
pub(crate) fn key_from_rules(order: Order, origin: u32, mask: impl Fn(usize) -> u32) -> Key {
    // An edge's digit is cell d at its lower corner: the origin's cell, flipped once by each move
    // on the way there that touches it. Those moves are numbered as edges are, with d left out.
    let cells = order.get() as usize;
    let moves_that_flip = |d: usize| -> usize {
        let others = (0..cells).filter(|&other| other != d).enumerate();
        others.map(|(bit, other)| (mask(other) as usize >> d & 1) << bit).sum()
    };
    let moves: Vec<usize> = (0..cells).map(moves_that_flip).collect();
    Key::from_fn(order, |j| {
        let d = j >> (cells - 1);
        ((j & moves[d]).count_ones() ^ origin >> d) & 1 == 1
    })
}
