//! The ring of a starmaze, and the rules that follow from it.

use starmaze_core::{Key, Order};

use crate::cube::LO_SHU;
use crate::rules::key_from_rules;

/// Whether there is a starmaze with this many cells.
pub(crate) fn exists(order: usize) -> bool {
    order >= 3 && order % 2 == 1
}

/// The key of the starmaze of an order that [`exists`].
pub(crate) fn starmaze_key(order: Order) -> Key {
    let flips = flips(order.get() as usize);
    key_from_rules(order, 0, |d| flips[d].iter().fold(0, |mask, cell| mask | 1 << cell))
}

/// The cells that each cell flips, in rising order.
pub(super) fn flips(order: usize) -> Vec<Vec<usize>> {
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
pub(super) fn ring_and_centre(order: usize) -> (Vec<usize>, usize) {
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
