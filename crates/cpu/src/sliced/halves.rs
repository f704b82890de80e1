//! The patterns of sliced keys, in two halves that share none.
//!
//! Each edge of the last dimension has that cell open at one end and closed at the other. So the
//! closed ends and the open ends can be taken apart, and their patterns need one cell less.

use super::layout::stride;
use crate::bits::remove_bit;
use crate::simd::Vector;

/// An edge that meets the lower end of an edge of the last dimension.
#[derive(Clone, Copy)]
struct Neighbour {
    /// The edge's number within its own dimension.
    number: u32,
    /// All ones if that corner is its upper end, where a 1 closes the cell.
    inversion: u32,
}

/// By edge of the last dimension and by dimension. Looking up is cheaper than computing.
static NEIGHBOURS: [[Neighbour; 9]; 512] = {
    let mut table = [[Neighbour { number: 0, inversion: 0 }; 9]; 512];
    let mut entry = 0;
    while entry < 512 * 9 {
        let (edge, d) = (entry / 9, entry % 9);
        let inversion = (edge as u32 >> d & 1).wrapping_neg();
        table[edge][d] = Neighbour { number: remove_bit(edge, d) as u32, inversion };
        entry += 1;
    }
    table
};

/// Edge `first + k` of the last dimension. `first` is a multiple of `run`, a power of two up to
/// 512, and `k` is below that. In a loop over `k`, only the low cells then need the table.
#[derive(Clone, Copy)]
pub(super) struct Edge {
    pub(super) first: usize,
    pub(super) k: usize,
    pub(super) run: usize,
}

impl Edge {
    /// Cell `d` at the edge's open or closed end, and then at its other end.
    #[inline(always)]
    pub(super) fn cell<V: Vector, const N: usize>(
        self,
        digits: &[V],
        open_end: bool,
        d: usize,
    ) -> [V; 2] {
        let (Self { first, k, run }, half, stride) = (self, (1 << N) / 4, stride::<V>(N));
        let at_upper_end = digits[(N - 1) * stride + first + k] ^ V::filled(open_end);
        let (offset, span, inversion) = if 1 << d < run {
            let Neighbour { number, inversion } = NEIGHBOURS[k][d];
            (number as usize % (run / 2), run / 2, V::splat(inversion))
        } else {
            (k, run, V::filled(first >> d & 1 == 1))
        };
        let along = &digits[d * stride + remove_bit(first, d)..][..half + span];
        let (lower, upper) = (along[offset], along[half + offset]);
        let cell = at_upper_end.select(upper, lower) ^ inversion;
        [cell, cell ^ (upper ^ lower)]
    }
}
