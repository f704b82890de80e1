//! The kernel for orders from 11: one key in each lane, 32 digits to a word.
//!
//! A *slab* is 32 corners that differ only in dimensions 0 to 4, so that one word holds a bit for
//! each. Along dimensions from 5 up, a word of the key is the edges of two facing slabs as it
//! stands. Along a lower dimension `d` it is the edges of two slabs that differ in dimension 5,
//! and loading shuffles it so that bit `d` of a position tells which slab.

use starmaze_core::{Measure, Order};

use crate::bits::{BitCounter, LOW, insert_zero, is_cycle, remove_bit, transpose};
use crate::feed::{Feed, Source};
use crate::kernel::Kernel;
use crate::simd::{Vector, lanes};

pub(crate) struct Packed<V> {
    keys: Keys<V>,
    /// For each pattern, a bit for each lane that has shown it.
    seen: Box<[u16; 1 << 16]>,
}

struct Keys<V> {
    n: usize,
    words: Vec<[V; 1]>,
}

impl<V: Vector> Packed<V> {
    pub(crate) fn new(order: Order) -> Self {
        let keys = Keys { n: order.get() as usize, words: bytemuck::zeroed_vec(order.words()) };
        Self { keys, seen: bytemuck::zeroed_box() }
    }

    #[inline(always)]
    fn coverage(&mut self) -> V {
        let corners = 1 << self.keys.n;
        self.seen[..corners].fill(0);
        for slab in 0..corners / 32 {
            let patterns = self.keys.patterns(slab);
            for row in &patterns {
                let halves: &[u16] = bytemuck::cast_slice(std::slice::from_ref(row));
                for (half, &pattern) in halves.iter().enumerate() {
                    self.seen[usize::from(pattern)] |= 1 << (half / 2);
                }
            }
        }
        let seen = &self.seen[..corners];
        V::from_fn(
            #[inline(always)]
            |lane| {
                // Sums of 16 bits vectorise twice as wide, and half the table cannot overflow one.
                let (low, high) = seen.split_at(corners / 2);
                u32::from(count_bit(low, lane)) + u32::from(count_bit(high, lane))
            },
        )
    }
}

#[inline(always)]
fn count_bit(words: &[u16], bit: usize) -> u16 {
    let mut count = 0u16;
    for word in words {
        count = count.wrapping_add(word >> bit & 1);
    }
    count
}

impl<V: Vector> Kernel for Packed<V> {
    fn load(&mut self, source: Source) {
        let Keys { n, words } = &mut self.keys;
        V::compiled(
            #[inline(always)]
            || {
                let mut feed = Feed::new(source);
                for (d, dimension) in words.chunks_mut(1 << (*n - 6)).enumerate() {
                    feed.fill(dimension);
                    // Dimension 5 starts as bit 4 of the position, and moves down to bit `d`.
                    for place in (d..4).rev() {
                        for [word] in dimension.iter_mut() {
                            *word = swap_position_bits(*word, place, place + 1);
                        }
                    }
                }
            },
        )
    }

    fn measure(&mut self, measure: Measure, values: &mut [u32]) {
        let totals = V::compiled(
            #[inline(always)]
            || match measure {
                Measure::Coverage => self.coverage(),
                Measure::Cycles => self.keys.cycles(),
                Measure::Ones => self.keys.ones(),
                _ => self.keys.poles(measure == Measure::Sources),
            },
        );
        values.copy_from_slice(lanes(&[totals]));
    }

    fn patterns(&self, key: usize, patterns: &mut [u16]) {
        V::compiled(
            #[inline(always)]
            || {
                for (slab, out) in patterns.chunks_exact_mut(32).enumerate() {
                    let rows = self.keys.patterns(slab);
                    for (corner, row) in lanes(&rows).chunks_exact(V::LANES).enumerate() {
                        (out[corner], out[corner + 16]) =
                            (row[key] as u16, (row[key] >> 16) as u16);
                    }
                }
            },
        )
    }
}

impl<V: Vector> Keys<V> {
    #[inline(always)]
    fn dimension(&self, d: usize) -> &[V] {
        &self.words.as_flattened()[d << (self.n - 6)..][..1 << (self.n - 6)]
    }

    /// For each dimension, the corners of the slab at which that cell is open.
    #[inline(always)]
    fn open_cells(&self, slab: usize) -> [V; 16] {
        let mut cells = [V::zeroed(); 16];
        for (d, cell) in cells[..5].iter_mut().enumerate() {
            let word = self.dimension(d)[slab / 2];
            let at_lower_end = word >> ((slab as u32 & 1) << d) & V::splat(LOW[d]);
            *cell = at_lower_end | (at_lower_end ^ V::splat(LOW[d])) << (1 << d);
        }
        for (bit, cell) in cells[5..self.n].iter_mut().enumerate() {
            *cell =
                self.dimension(5 + bit)[remove_bit(slab, bit)] ^ V::filled(slab >> bit & 1 == 1);
        }
        cells
    }

    /// Row `i` has the patterns of the slab's corners `i` and `i + 16`, in its two halves.
    #[inline(always)]
    fn patterns(&self, slab: usize) -> [V; 16] {
        let mut rows = self.open_cells(slab);
        transpose(&mut rows);
        rows
    }

    #[inline(always)]
    fn ones(&self) -> V {
        let mut counter = BitCounter::new();
        counter.add_each(
            self.words.len(),
            #[inline(always)]
            |w| self.words[w][0],
        );
        counter.lane_totals()
    }

    /// The corners whose cells are all `open`, or all not: the sources, or the sinks.
    #[inline(always)]
    fn poles(&self, open: bool) -> V {
        let mut counter = BitCounter::new();
        let mut poles = [V::zeroed(); 16];
        for first in (0..1 << (self.n - 5)).step_by(16) {
            for (slab, pole) in (first..).zip(&mut poles) {
                *pole = V::filled(true);
                for &cell in &self.open_cells(slab)[..self.n] {
                    *pole = *pole & (cell ^ V::filled(!open));
                }
            }
            counter.add_each(
                16,
                #[inline(always)]
                |k| poles[k],
            );
        }
        counter.lane_totals()
    }

    #[inline(always)]
    fn cycles(&self) -> V {
        let mut counter = BitCounter::new();
        for j in 1..self.n {
            for i in 0..j {
                let (along_i, along_j) = (self.dimension(i), self.dimension(j));
                if j <= 5 {
                    faces_within_words(along_i, along_j, i, j, &mut counter);
                } else {
                    faces_across_words(along_i, along_j, i, j, &mut counter);
                }
            }
        }
        counter.lane_totals()
    }
}

/// Swaps bits `low` and `high` of every bit's position in the word.
#[inline(always)]
fn swap_position_bits<V: Vector>(word: V, low: usize, high: usize) -> V {
    let distance = (1 << high) - (1 << low);
    let differing = (word ^ word >> distance) & V::splat(!LOW[low] & LOW[high]);
    word ^ differing ^ differing << distance
}

/// Faces of dimensions `i < j <= 5`, where one word has both of a face's parallel edges.
#[inline(always)]
fn faces_within_words<V: Vector>(
    along_i: &[V],
    along_j: &[V],
    i: usize,
    j: usize,
    counter: &mut BitCounter<V>,
) {
    counter.add_each(
        along_i.len(),
        #[inline(always)]
        |w| {
            // Line the words up: in both, bit `i` of a position then tells the near edge from the far.
            let a = if j < 5 { swap_position_bits(along_i[w], i, j) } else { along_i[w] };
            let c = along_j[w];
            is_cycle(a, a >> (1 << i), c, c >> (1 << i)) & V::splat(LOW[i])
        },
    );
}

/// Faces of dimensions `i < j` with `j > 5`, where the edges along `i` lie in two words.
#[inline(always)]
fn faces_across_words<V: Vector>(
    along_i: &[V],
    along_j: &[V],
    i: usize,
    j: usize,
    counter: &mut BitCounter<V>,
) {
    let (across_j, across_i) = (j - 6, i.saturating_sub(5));
    counter.add_each(
        along_i.len() / 2,
        #[inline(always)]
        |w| {
            let (a, c) = (insert_zero(w, across_j), insert_zero(w, across_i));
            let (mut near, mut far) = (along_j[c], along_j[c + (1 << across_i)]);
            if i < 5 {
                // These two words differ in dimension 5. Trade that for dimension `i`.
                (near, far) = V::exchange(near, far, V::splat(LOW[i]), 1 << i);
            }
            is_cycle(along_i[a], along_i[a + (1 << across_j)], near, far)
        },
    );
}
