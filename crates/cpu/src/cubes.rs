//! A cube in each lane, 32 digits to a word.
//!
//! A *slab* is 32 corners that differ only in dimensions 0 to 4, so that one word holds a bit for
//! each. Along dimensions from 5 up, a word of the key is the edges of two facing slabs as it
//! stands. Along a lower dimension `d` it is the edges of two slabs that differ in dimension 5,
//! and [`line_up`] shuffles it so that bit `d` of a position tells which slab.

use crate::bits::{LOW, insert_zero, is_cycle, remove_bit};
use crate::counter::BitCounter;
use crate::simd::Vector;

pub(crate) type Counter<V> = BitCounter<V, 32>;

pub(crate) struct Cubes<V> {
    n: usize,
    words: Vec<V>,
}

impl<V: Vector> Cubes<V> {
    /// Cubes of `n` dimensions, which must be 9 or more.
    pub(crate) fn new(n: usize) -> Self {
        Self { n, words: bytemuck::zeroed_vec(n << (n - 6)) }
    }

    #[inline(always)]
    pub(crate) fn dimensions(&self) -> usize {
        self.n
    }

    #[inline(always)]
    pub(crate) fn slabs(&self) -> usize {
        1 << (self.n - 5)
    }

    /// The words of dimension `d`.
    #[inline(always)]
    pub(crate) fn along(&self, d: usize) -> &[V] {
        &self.words[d << (self.n - 6)..][..1 << (self.n - 6)]
    }

    /// Whoever fills these with the keys' words then calls [`line_up`].
    #[inline(always)]
    pub(crate) fn along_mut(&mut self, d: usize) -> &mut [V] {
        &mut self.words[d << (self.n - 6)..][..1 << (self.n - 6)]
    }

    /// For each dimension, the corners of the slab at which that cell is open. Spare rows are 0.
    #[inline(always)]
    pub(crate) fn open_cells<const ROWS: usize>(&self, slab: usize) -> [V; ROWS] {
        let mut cells = [V::zeroed(); ROWS];
        for (d, cell) in cells[..5].iter_mut().enumerate() {
            let word = self.along(d)[slab / 2];
            let at_lower_end = word >> ((slab as u32 & 1) << d) & V::splat(LOW[d]);
            *cell = at_lower_end | (at_lower_end ^ V::splat(LOW[d])) << (1 << d);
        }
        for (bit, cell) in cells[5..self.n].iter_mut().enumerate() {
            *cell = self.along(5 + bit)[remove_bit(slab, bit)] ^ V::filled(slab >> bit & 1 == 1);
        }
        cells
    }

    #[inline(always)]
    pub(crate) fn ones(&self) -> V {
        let mut counter = Counter::new();
        counter.add_all(&self.words);
        counter.lane_totals()
    }

    #[inline(always)]
    pub(crate) fn cycles(&self) -> V {
        let mut counter = Counter::new();
        for j in 1..self.n {
            for i in 0..j {
                if j <= 5 {
                    self.add_faces_within_words(i, j, &mut counter);
                } else {
                    self.add_faces_across_words(i, j, &mut counter);
                }
            }
        }
        counter.lane_totals()
    }

    /// Faces of dimensions `i < j <= 5`, where one word has both of a face's parallel edges.
    #[inline(always)]
    fn add_faces_within_words(&self, i: usize, j: usize, counter: &mut Counter<V>) {
        let (along_i, along_j) = (self.along(i), self.along(j));
        counter.add_each(
            along_i.len(),
            #[inline(always)]
            |w| {
                // Line the words up: in both, bit `i` of a position then tells near edge from far.
                let a = if j < 5 { swap_position_bits(along_i[w], i, j) } else { along_i[w] };
                let c = along_j[w];
                is_cycle(a, a >> (1 << i), c, c >> (1 << i)) & V::splat(LOW[i])
            },
        );
    }

    /// Faces of dimensions `i < j` with `j > 5`, where the edges along `i` lie in two words.
    #[inline(always)]
    fn add_faces_across_words(&self, i: usize, j: usize, counter: &mut Counter<V>) {
        let (along_i, along_j) = (self.along(i), self.along(j));
        counter.add_each(
            along_i.len() / 2,
            #[inline(always)]
            |w| {
                let (a, (near, far)) = (insert_zero(w, j - 6), sides(along_j, i, w));
                is_cycle(along_i[a], along_i[a + (1 << (j - 6))], near, far)
            },
        );
    }
}

/// Shuffles the words of dimension `d` as they are drawn into the form that [`Cubes`] holds.
#[inline(always)]
pub(crate) fn line_up<V: Vector>(words: &mut [V], d: usize) {
    // Dimension 5 starts as bit 4 of the position, and moves down to bit `d`.
    for place in (d..4).rev() {
        for word in words.iter_mut() {
            *word = swap_position_bits(*word, place, place + 1);
        }
    }
}

/// Counts the corners whose first `n` cells are all `open`, or all not.
#[inline(always)]
pub(crate) fn count_uniform_corners<V: Vector, const ROWS: usize>(
    slabs: usize,
    n: usize,
    open: bool,
    open_cells: impl Fn(usize) -> [V; ROWS],
) -> V {
    let mut counter = Counter::new();
    for first in (0..slabs).step_by(16) {
        let mut uniform = [V::filled(true); 16];
        for (slab, so_far) in (first..).zip(&mut uniform) {
            for &cell in &open_cells(slab)[..n] {
                *so_far = *so_far & (cell ^ V::filled(!open));
            }
        }
        counter.add_all(&uniform);
    }
    counter.lane_totals()
}

/// Given a bit for each corner, slab by slab, picks those at the lower and the upper ends of the
/// edges in word `w` of dimension `i`.
#[inline(always)]
pub(crate) fn sides<V: Vector>(slabs: &[V], i: usize, w: usize) -> (V, V) {
    let across = i.saturating_sub(5);
    let first = insert_zero(w, across);
    let (near, far) = (slabs[first], slabs[first + (1 << across)]);
    // Below dimension 5, these two words differ in that dimension. Trade it for dimension `i`.
    if i < 5 { V::exchange(near, far, V::splat(LOW[i]), 1 << i) } else { (near, far) }
}

/// Swaps bits `low` and `high` of every bit's position in the word.
#[inline(always)]
fn swap_position_bits<V: Vector>(word: V, low: usize, high: usize) -> V {
    let distance = (1 << high) - (1 << low);
    let differing = (word ^ word >> distance) & V::splat(!LOW[low] & LOW[high]);
    word ^ differing ^ differing << distance
}
