//! Which cells flip which in a starmaze. Cells count from 0, and the order has no upper limit.
//!
//! All cells but one stand in a ring, yin and yang by turns, round a centre.

/// The Lo Shu magic square, which numbers the cells of order 9 from 1.
pub(crate) const LO_SHU: [[usize; 3]; 3] = [[4, 9, 2], [3, 5, 7], [8, 1, 6]];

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
