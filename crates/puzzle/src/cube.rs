//! Walking over a cube's edges and a pattern's cells.

use starmaze_core::Order;

/// The lower corner of each edge along dimension `d`, in the order of the key's digits.
pub(crate) fn lower_corners(order: Order, d: u32) -> impl Iterator<Item = usize> {
    (0..order.edges_per_dimension()).map(move |edge| edge & ((1 << d) - 1) | edge >> d << (d + 1))
}

/// The cells, from 1, that are open in a pattern.
pub fn open_cells(pattern: u32) -> Vec<u32> {
    set_bits(pattern).map(|bit| bit as u32 + 1).collect()
}

/// The places, from 0, of the bits that are 1.
pub(crate) fn set_bits(mut pattern: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (pattern != 0).then(|| pattern.trailing_zeros() as usize)?;
        pattern &= pattern - 1;
        Some(bit)
    })
}
