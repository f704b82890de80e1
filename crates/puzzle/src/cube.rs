//! Walking over a cube's edges and a pattern's cells.

use starmaze_core::Order;

/// The lower corner of each edge along dimension `d`, in the order of the key's digits.
pub(crate) fn lower_corners(order: Order, d: u32) -> impl Iterator<Item = usize> {
    (0..order.edges_per_dimension()).map(move |edge| edge & ((1 << d) - 1) | edge >> d << (d + 1))
}

/// The cells of a pattern that are open.
pub(crate) fn open_cells(mut pattern: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let cell = (pattern != 0).then(|| pattern.trailing_zeros() as usize)?;
        pattern &= pattern - 1;
        Some(cell)
    })
}
