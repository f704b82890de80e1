//! Coverage of sliced keys, as a Boolean matrix product.
//!
//! The plain form is `seen[pattern] = true`, but each key has its own pattern. So split a pattern
//! into a row and a column number, decode each into one-hot form, and do
//! `seen[r][c] |= row[r] & column[c]` for every `r` and `c`.
//! Each of the two [halves](super::halves) of the corners has a product of its own.

use starmaze_core::Order;

use super::halves::Edge;
use super::layout::{Counter, sorts};
use crate::simd::Vector;

/// The one-hot forms of a chunk of corners take this much, to share the L1 cache with `seen`.
const CHUNK_BYTES: usize = 16 << 10;

/// How the patterns of order `N`, less their last cell, are laid out as a matrix.
struct Shape<const N: usize>;

impl<const N: usize> Shape<N> {
    const COLUMN_BITS: usize = if N >= 8 {
        4
    } else if N >= 6 {
        3
    } else {
        2
    };
    /// At least 2, so that the matrix holds a whole tile.
    const ROW_BITS: usize = if N >= 7 { N - 1 - Self::COLUMN_BITS } else { 2 };
    const COLUMNS: usize = 1 << Self::COLUMN_BITS;
    const ROWS: usize = 1 << Self::ROW_BITS;
    /// The vectors of one decoded pattern: its columns, then its rows.
    const DECODED: usize = Self::COLUMNS + Self::ROWS;
    const EDGES: usize = 1 << (N - 1);

    /// How many edges are decoded at a time. It is even, so order 1 marks its one edge twice.
    const fn chunk<V>() -> usize {
        let fitting = 1 << (CHUNK_BYTES / size_of::<V>() / 32).ilog2();
        if fitting < Self::EDGES { fitting } else { Self::EDGES.next_multiple_of(2) }
    }
}

pub(super) struct Product<V> {
    seen: Vec<V>,
    decoded: Vec<V>,
}

impl<V: Vector> Product<V> {
    pub(super) fn new(order: Order) -> Self {
        Self {
            seen: bytemuck::zeroed_vec(order.edges_per_dimension().max(16)),
            decoded: bytemuck::zeroed_vec(Shape::<10>::chunk::<V>() * Shape::<10>::DECODED),
        }
    }

    #[inline(always)]
    pub(super) fn count(&mut self, n: usize, digits: &[V], counter: &mut Counter<V>) {
        for last_cell_open in [false, true] {
            macro_rules! with_constant_order {
                ($($n:literal)*) => {
                    match n {
                        $($n if const { !sorts::<V>($n) } => {
                            self.mark_half::<$n>(digits, last_cell_open)
                        })*
                        _ => unreachable!("order {n} has another method"),
                    }
                };
            }
            with_constant_order!(1 2 3 4 5 6 7 8 9 10);
            let seen = self.seen.as_chunks::<16>().0;
            counter.add_sixteens(
                seen.len(),
                #[inline(always)]
                |sixteen| &seen[sixteen],
                #[inline(always)]
                |seen, k| seen[k],
            );
        }
    }

    fn mark_half<const N: usize>(&mut self, digits: &[V], last_cell_open: bool) {
        V::compiled(
            #[inline(always)]
            || {
                let chunk = const { Shape::<N>::chunk::<V>() };
                let digits = &digits[..N * Shape::<N>::EDGES];
                if const { Shape::<N>::ROWS * Shape::<N>::COLUMNS == 16 && V::REGISTERS >= 32 } {
                    return self.seen[..16]
                        .copy_from_slice(&one_tile::<V, N>(digits, last_cell_open));
                }
                let decoded = &mut self.decoded[..chunk * Shape::<N>::DECODED];
                let seen = &mut self.seen[..Shape::<N>::ROWS * Shape::<N>::COLUMNS];
                seen.fill(V::zeroed());
                for first in (0..Shape::<N>::EDGES).step_by(chunk) {
                    for (edge, out) in (first..).zip(decoded.chunks_exact_mut(Shape::<N>::DECODED))
                    {
                        decode::<V, N>(digits, edge % Shape::<N>::EDGES, last_cell_open, out);
                    }
                    // A tile takes half the registers, and its operands most of the rest.
                    if V::REGISTERS >= 32 {
                        multiply::<V, N, 4>(decoded, seen);
                    } else {
                        multiply::<V, N, 2>(decoded, seen);
                    }
                }
            },
        )
    }
}

/// Where `seen` is a single tile, each pattern is marked as it is decoded, all in registers.
#[inline(always)]
fn one_tile<V: Vector, const N: usize>(digits: &[V], last_cell_open: bool) -> [V; 16] {
    let (mut seen, mut decoded) = ([V::zeroed(); 16], [V::zeroed(); 8]);
    for edge in 0..Shape::<N>::EDGES {
        decode::<V, N>(digits, edge, last_cell_open, &mut decoded);
        for (i, mark) in seen.iter_mut().enumerate() {
            *mark = mark.or_and(decoded[4 + i / 4], decoded[i % 4]);
        }
    }
    seen
}

/// Decodes the pattern at one end of an edge of the last dimension.
#[inline(always)]
fn decode<V: Vector, const N: usize>(digits: &[V], edge: usize, open_end: bool, out: &mut [V]) {
    let edge = Edge { first: 0, k: edge, run: Shape::<N>::EDGES };
    let mut cells = [V::zeroed(); 9];
    for (d, cell) in cells[..N - 1].iter_mut().enumerate() {
        *cell = edge.cell::<V, N>(digits, open_end, d)[0];
    }
    let (columns, rows) = out.split_at_mut(Shape::<N>::COLUMNS);
    let (column_cells, row_cells) = cells.split_at(Shape::<N>::COLUMN_BITS);
    one_hot(column_cells, columns);
    one_hot(&row_cells[..Shape::<N>::ROW_BITS], rows);
}

/// Sets `out[i]` where the two or more `bits` spell `i`.
#[inline(always)]
fn one_hot<V: Vector>(bits: &[V], out: &mut [V]) {
    let (a, b) = (bits[0], bits[1]);
    let low = [V::filled(true).and_not(a | b), a.and_not(b), b.and_not(a), a & b];
    for (high, four) in out.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let mut spelled = V::filled(true);
        for (place, &bit) in bits[2..].iter().enumerate() {
            spelled = if high >> place & 1 == 1 { spelled & bit } else { spelled.and_not(bit) };
        }
        *four = [spelled & low[0], spelled & low[1], spelled & low[2], spelled & low[3]];
    }
}

/// Marks the decoded patterns in `seen`, a tile of `TILE_ROWS` by 4 at a time.
#[inline(always)]
fn multiply<V: Vector, const N: usize, const TILE_ROWS: usize>(decoded: &[V], seen: &mut [V]) {
    let column_tiles = Shape::<N>::COLUMNS / 4;
    // Only the number of marks matters, so each tile is stored in one piece.
    let tiles = seen.as_chunks_mut::<4>().0.as_chunks_mut::<TILE_ROWS>().0;
    for (t, stored) in tiles.iter_mut().enumerate() {
        let (first_row, first_column) = (t / column_tiles * TILE_ROWS, t % column_tiles * 4);
        let mut tile = *stored;
        // Two patterns to a trip, which halves the loop's own instructions.
        for two in decoded.chunks_exact(2 * Shape::<N>::DECODED) {
            for pattern in two.chunks_exact(Shape::<N>::DECODED) {
                let columns = &pattern[first_column..][..4];
                let rows = &pattern[Shape::<N>::COLUMNS + first_row..][..TILE_ROWS];
                for (marks, &row) in tile.iter_mut().zip(rows) {
                    for (mark, &column) in marks.iter_mut().zip(columns) {
                        *mark = mark.or_and(row, column);
                    }
                }
            }
        }
        *stored = tile;
    }
}

#[cfg(test)]
mod tests {
    use starmaze_core::{Dice, Measure, Measures, Probability, Score};

    use super::*;
    use crate::simd::Scalar;

    /// Engines take these products only on AVX-512, which the machine may lack.
    #[test]
    fn the_orders_that_others_sort_match_the_reference() {
        for n in 8..=10 {
            let order = Order::new(n).unwrap();
            let dice = Dice::new(order, Probability::new(0.6).unwrap(), 1);
            let keys: Vec<_> = (0..32).map(|index| dice.key(index)).collect();
            let digit = |j: usize| {
                let bits = keys.iter().map(|key| key.words()[j / 32] >> (j % 32) & 1);
                Scalar(bits.rev().fold(0, |word, bit| word << 1 | bit))
            };
            let digits: Vec<_> = (0..order.digits()).map(digit).collect();
            let (mut counter, mut found) = (Counter::new(), [0; 32]);
            Product::new(order).count(n as usize, &digits, &mut counter);
            counter.write_counts(&mut found);
            let expected =
                keys.iter().map(|key| Score::of(key, Measures::PLAIN)[Measure::Coverage]);
            assert!(expected.eq(found), "order {n}");
        }
    }
}
