//! A cube's edges and a pattern's cells.

use starmaze_core::Order;

/// The Lo Shu magic square, which numbers the cells of order 9 from 1.
pub(crate) const LO_SHU: [[usize; 3]; 3] = [[4, 9, 2], [3, 5, 7], [8, 1, 6]];

/// The lower corner of each edge along dimension `d`, in the order of the key's digits.
pub(crate) fn lower_corners(order: Order, d: u32) -> impl Iterator<Item = usize> {
    (0..order.edges_per_dimension()).map(move |edge| edge & ((1 << d) - 1) | edge >> d << (d + 1))
}

/// The cells, from 1, that are open in a pattern.
pub fn open_cells(pattern: u32) -> Vec<u32> {
    set_bits(pattern).map(|bit| bit as u32 + 1).collect()
}

/// Rows of cell numbers, from 1, for showing a pattern: the Lo Shu square at order 9, else one row.
///
/// Cell `c` is open in a pattern that has bit `c - 1` set.
pub fn cell_layout(order: Order) -> Vec<Vec<u32>> {
    match order.get() {
        9 => LO_SHU.iter().map(|row| row.iter().map(|&cell| cell as u32).collect()).collect(),
        cells => vec![(1..=cells).collect()],
    }
}

/// The places, from 0, of the bits that are 1.
pub(crate) fn set_bits(mut pattern: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (pattern != 0).then(|| pattern.trailing_zeros() as usize)?;
        pattern &= pattern - 1;
        Some(bit)
    })
}
