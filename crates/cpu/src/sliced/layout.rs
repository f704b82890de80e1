//! Where the kernel keeps its digits, which depends on how it finds coverage.

use starmaze_core::Order;

use crate::counter::BitCounter;
use crate::simd::Vector;

/// No measure reaches 2^16 at these orders.
pub(super) type Counter<V> = BitCounter<V, 16>;

/// Whether coverage at order `n` is found by sorting, and not by a product.
pub(super) const fn sorts<V: Vector>(n: usize) -> bool {
    V::HAS_NARROW_LANES && n >= 8
}

/// From the first digit of one dimension to that of the next. Sorting reads all dimensions at once,
/// so long ones get a word of zeros after them, to spread them over the sets of the cache.
pub(super) const fn stride<V: Vector>(n: usize) -> usize {
    (1 << (n - 1)) + if sorts::<V>(n) && n >= 9 { 32 } else { 0 }
}

/// Where word `w` of the keys is kept.
#[inline(always)]
pub(super) fn place<V: Vector>(order: Order, w: usize) -> usize {
    let n = order.get() as usize;
    let gap = stride::<V>(n) - (1 << (n - 1));
    w + ((32 * w) >> (n - 1)) * gap / 32
}
