//! Cycles of sliced keys, six faces at a time.
//!
//! Without ternary logic, adding a face to the count costs as much as testing it. The faces of a
//! 3-cube are cheaper to add, and take two loads each and not four.

use super::layout::{Counter, stride};
use crate::bits::{insert_zero, is_cycle};
use crate::simd::{Vector, reload};

/// The dimensions of the cubes. Any two dimensions below 9 are together in exactly one of these.
/// The triples are in order of their highest dimension, so a lower order takes the first few.
const TRIPLES: [[usize; 3]; 12] = [
    [0, 1, 2],
    [3, 4, 5],
    [0, 3, 6],
    [2, 4, 6],
    [1, 5, 6],
    [1, 4, 7],
    [2, 3, 7],
    [0, 5, 7],
    [6, 7, 8],
    [2, 5, 8],
    [0, 4, 8],
    [1, 3, 8],
];

/// The edges of one dimension that are taken at a time: all those of order 9.
const BLOCK: usize = 256;

/// Below this order, a triple has too few cubes to repay its call.
pub(super) const LEAST_ORDER: usize = 7;

/// Adds the cycles in the cubes of every triple that order `n` has to a new counter. Returns for
/// each dimension a bit for each lower one whose faces with it are now counted.
#[inline(always)]
pub(super) fn count<V: Vector>(n: usize, digits: &[V], counter: &mut Counter<V>) -> [u16; 16] {
    let (edges, stride, mut counted) = (1 << (n - 1), stride::<V>(n), [0; 16]);
    for (triple, &[i, j, k]) in TRIPLES.iter().enumerate().take_while(|(_, [.., k])| *k < n) {
        for block in (0..edges).step_by(BLOCK) {
            let along = |d: usize| &digits[d * stride + block..][..edges.min(BLOCK)];
            counter.add_by(edges.min(BLOCK) / 16, |low, carries| {
                unrolled!(T in [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] => {
                    if T == triple {
                        add_cubes::<V, T>([along(i), along(j), along(k)], low, carries);
                    }
                });
            });
        }
        counted[j] |= 1 << i;
        counted[k] |= 1 << i | 1 << j;
    }
    counted
}

/// Adds the cubes of `TRIPLES[T]` to the `low` digits of the count. Each four cubes give a carry.
fn add_cubes<V: Vector, const T: usize>(along: [&[V]; 3], low: &mut [V; 4], carries: &mut [V]) {
    V::compiled(
        #[inline(always)]
        || {
            let [i, j, k] = TRIPLES[T];
            let mut x = Edges { digits: along[0], across: [j - 1, k - 1], first: 0 };
            let mut y = Edges { digits: along[1], across: [i, k - 1], first: 0 };
            let mut z = Edges { digits: along[2], across: [i, j], first: 0 };
            let [mut ones, mut twos, mut fours, mut eights] = *low;
            for carry in carries {
                let (x, y, z) = (x.next_four(), y.next_four(), z.next_four());
                let a = add_cube(&mut ones, [x[0], y[0], z[0]]);
                let b = add_cube(&mut ones, [x[1], y[1], z[1]]);
                let first = add_pairs(&mut twos, [a, b]);
                let c = add_cube(&mut ones, [x[2], y[2], z[2]]);
                let d = add_cube(&mut ones, [x[3], y[3], z[3]]);
                let second = add_pairs(&mut twos, [c, d]);
                let Pair { is_one, is_two } = add_pairs(&mut fours, [first, second]);
                (eights, *carry) = (eights ^ is_one, is_one.select(eights, is_two));
            }
            *low = [ones, twos, fours, eights];
        },
    )
}

/// Walks through the cubes' edges along one of their dimensions.
struct Edges<'a, V> {
    digits: &'a [V],
    /// The bits of an edge's number that stand for the other two dimensions.
    across: [usize; 2],
    /// The first edge of the next cube, among other bits that a mask takes out.
    first: usize,
}

impl<'a, V> Edges<'a, V> {
    /// The four edges of each of the next four cubes.
    #[inline(always)]
    fn next_four(&mut self) -> [[&'a V; 4]; 4] {
        let [low, high] = self.across;
        let first_of = |cube| insert_zero(insert_zero(cube, low), high);
        let (low, high, mask) = (1 << low, 1 << high, first_of(BLOCK / 4 - 4));
        let first = self.first & mask;
        let edges = &self.digits[first..first + first_of(3) + low + high + 1];
        // Subtracting a mask counts up in its bits.
        self.first = first.wrapping_sub(mask);
        let four =
            |at: usize| [&edges[at], &edges[at + low], &edges[at + high], &edges[at + low + high]];
        [four(0), four(first_of(1)), four(first_of(2)), four(first_of(3))]
    }
}

/// A count from 0 to 2 for each key. `is_two` means nothing where `is_one` is set.
#[derive(Clone, Copy)]
struct Pair<V> {
    is_one: V,
    is_two: V,
}

/// The cycles among the three faces at a cube's lowest corner, whose edges are number 0, or at its
/// highest, whose edges are number 3.
///
/// A cycle has one cell open and one closed at each of its corners. Three cells cannot all differ,
/// so at most two of these faces are cycles.
#[inline(always)]
fn cycles_at_corner<V: Vector>([x, y, z]: [[&V; 4]; 3], edge: usize) -> Pair<V> {
    let xy = is_cycle(*x[edge], *x[edge ^ 1], *y[edge], *y[edge ^ 1]);
    let xz = is_cycle(*x[edge], *x[edge ^ 2], *z[edge], *z[edge ^ 1]);
    let yz = is_cycle(*y[edge], *y[edge ^ 2], *z[edge], *z[edge ^ 2]);
    Pair { is_one: xy ^ xz ^ yz, is_two: xy | xz }
}

/// Adds a cube's cycles to a digit, given its edges along each dimension, and returns the carries.
#[inline(always)]
fn add_cube<V: Vector>(digit: &mut V, cube: [[&V; 4]; 3]) -> Pair<V> {
    reload();
    let lowest = cycles_at_corner(cube, 0);
    if const { V::REGISTERS < 32 } {
        reload();
    }
    add_pairs(digit, [lowest, cycles_at_corner(cube, 3)])
}

/// Adds two pairs to a digit, and returns the carries. That is two full adders in eight gates and
/// not ten: the MDFA block of Demenkov, Kojevnikov, Kulikov and Yaroslavtsev (2010).
#[inline(always)]
fn add_pairs<V: Vector>(digit: &mut V, [p, q]: [Pair<V>; 2]) -> Pair<V> {
    let between = *digit ^ p.is_one;
    let before = std::mem::replace(digit, between ^ q.is_one);
    if const { V::PREFERS_SELECT } {
        let carries = (p.is_one.select(before, p.is_two), q.is_one.select(between, q.is_two));
        return Pair { is_one: carries.0 ^ carries.1, is_two: carries.0 };
    }
    // The carries again, each xor `between`.
    let (first, second) = (p.is_two ^ before | p.is_one, (q.is_two ^ between).and_not(q.is_one));
    Pair { is_one: first ^ second, is_two: first ^ between }
}
