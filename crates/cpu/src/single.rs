//! The kernel for orders from 17: one key at a time, with one of its subcubes in each lane.
//!
//! The key's top two, three or four dimensions are *outer*: they pick the lane. The rest are
//! *inner*, and [`Cubes`] measures the subcubes as if each were a key. That leaves the edges along
//! outer dimensions, each of which joins a corner to the same corner of another lane.

use starmaze_core::Order;

use crate::bits::{insert_zero, is_cycle, transpose};
use crate::cubes::{Counter, Cubes, count_uniform_corners, line_up, sides};
use crate::feed::{Feed, Keys};
use crate::kernel::Kernel;
use crate::simd::{Scalar, Vector, lanes, lanes_mut};

/// A cache line holds the marks of 2^9 patterns.
const LINE_BITS: u32 = 9;

pub(crate) struct Single<V> {
    inner: Cubes<V>,
    /// For each outer dimension and each slab, the corners at which that cell is open. So each
    /// edge is here twice: its digit in the lower lane, and the inverse in the upper.
    outer: Vec<Vec<V>>,
    /// A bit for each pattern.
    seen: Box<[u32; 1 << (Order::MAX - 5)]>,
}

impl<V: Vector> Single<V> {
    const OUTER: usize = V::LANES.ilog2() as usize;

    pub(crate) fn new(order: Order) -> Self {
        let inner = Cubes::new(order.get() as usize - Self::OUTER);
        let outer = vec![bytemuck::zeroed_vec(inner.slabs()); Self::OUTER];
        Self { inner, outer, seen: bytemuck::zeroed_box() }
    }

    #[inline(always)]
    fn open_cells(&self, slab: usize) -> [V; 32] {
        let mut cells = self.inner.open_cells(slab);
        for (cell, slabs) in cells[self.inner.dimensions()..].iter_mut().zip(&self.outer) {
            *cell = slabs[slab];
        }
        cells
    }

    /// Row `i` has the pattern of the slab's corner `i`.
    #[inline(always)]
    fn slab_patterns(&self, slab: usize) -> [V; 32] {
        let mut rows = self.open_cells(slab);
        transpose(&mut rows);
        rows
    }

    #[inline(always)]
    fn count_patterns(&mut self) -> u32 {
        let words = self.inner.slabs() * V::LANES;
        self.seen[..words].fill(0);
        for slab in 0..self.inner.slabs() {
            let mut patterns = self.slab_patterns(slab);
            // Any renaming of the patterns gives the same count. Without this one, nearly neutral
            // keys send their lanes a power of two apart, all into one set of the cache.
            for pattern in &mut patterns {
                *pattern = *pattern ^ (*pattern >> self.inner.dimensions() as u32) << LINE_BITS;
            }
            for &pattern in lanes(&patterns) {
                self.seen[pattern as usize / 32 % self.seen.len()] |= 1 << (pattern % 32);
            }
        }
        self.seen[..words].iter().map(|word| word.count_ones()).sum()
    }

    /// A face with an outer dimension lies in two lanes, or in four, and each of them counts it.
    #[inline(always)]
    fn count_cycles(&self) -> u32 {
        let (mut in_two_lanes, mut in_four_lanes) = (Counter::new(), Counter::new());
        for (j, cells_j) in self.outer.iter().enumerate() {
            for i in 0..self.inner.dimensions() {
                let along_i = self.inner.along(i);
                in_two_lanes.add_each(
                    along_i.len(),
                    #[inline(always)]
                    |w| {
                        let (near, far) = sides(cells_j, i, w);
                        is_cycle(along_i[w], along_i[w].swap_lanes(1 << j), near, far)
                    },
                );
            }
            for (i, cells_i) in self.outer[..j].iter().enumerate() {
                in_four_lanes.add_each(
                    cells_i.len(),
                    #[inline(always)]
                    |slab| {
                        let (a, c) = (cells_i[slab], cells_j[slab]);
                        is_cycle(a, a.swap_lanes(1 << j), c, c.swap_lanes(1 << i))
                    },
                );
            }
        }
        sum(self.inner.cycles())
            + sum(in_two_lanes.lane_totals()) / 2
            + sum(in_four_lanes.lane_totals()) / 4
    }

    #[inline(always)]
    fn count_ones(&self) -> u32 {
        let mut ones = sum(self.inner.ones());
        for (d, cells) in self.outer.iter().enumerate() {
            let mut counter = Counter::new();
            counter.add_all(cells);
            let in_lower_lanes = V::from_fn(|lane| (lane as u32 >> d & 1).wrapping_sub(1));
            ones += sum(counter.lane_totals() & in_lower_lanes);
        }
        ones
    }
}

#[inline(always)]
fn sum<V: Vector>(totals: V) -> u32 {
    lanes(&[totals]).iter().sum()
}

/// Reads one key word by word, since each draw depends on the last, and deals it out to lanes.
struct Dealer<'a> {
    source: Keys<'a>,
    feed: Feed<Scalar, 1>,
    next_word: usize,
}

impl Dealer<'_> {
    /// Fills one lane of each vector.
    fn deal<V: Vector>(&mut self, vectors: &mut [V], lane: usize) {
        let first = self.next_word;
        self.next_word += vectors.len();
        let out = &mut lanes_mut(vectors)[lane..];
        self.feed.read(self.source, first..self.next_word, |w, [[Scalar(word)]]| {
            out[(w - first) * V::LANES] = word;
        });
    }
}

impl<V: Vector> Kernel for Single<V> {
    fn width(&self) -> usize {
        1
    }

    fn load(&mut self, source: Keys) {
        let mut dealer = Dealer { source, feed: Feed::new(), next_word: 0 };
        V::compiled(
            #[inline(always)]
            || {
                for d in 0..self.inner.dimensions() {
                    let words = self.inner.along_mut(d);
                    (0..V::LANES).for_each(|lane| dealer.deal(words, lane));
                    line_up(words, d);
                }
                for (d, cells) in self.outer.iter_mut().enumerate() {
                    (0..V::LANES / 2).for_each(|pair| dealer.deal(cells, insert_zero(pair, d)));
                    let is_upper = V::from_fn(|lane| lane as u32 >> d & 1);
                    for cell in cells {
                        *cell = is_upper.if_zero(*cell, cell.swap_lanes(1 << d) ^ V::filled(true));
                    }
                }
            },
        )
    }

    fn coverage(&mut self, values: &mut [u32]) {
        values[0] = V::compiled(
            #[inline(always)]
            || self.count_patterns(),
        );
    }

    fn cycles(&self, values: &mut [u32]) {
        values[0] = V::compiled(
            #[inline(always)]
            || self.count_cycles(),
        );
    }

    fn ones(&self, values: &mut [u32]) {
        values[0] = V::compiled(
            #[inline(always)]
            || self.count_ones(),
        );
    }

    fn uniform_corners(&self, open: bool, values: &mut [u32]) {
        values[0] = sum(V::compiled(
            #[inline(always)]
            || {
                count_uniform_corners(
                    self.inner.slabs(),
                    self.inner.dimensions() + Self::OUTER,
                    open,
                    #[inline(always)]
                    |slab| self.open_cells(slab),
                )
            },
        ));
    }

    fn patterns(&mut self, _: usize, patterns: &mut [u32]) {
        V::compiled(
            #[inline(always)]
            || {
                for slab in 0..self.inner.slabs() {
                    let rows = self.slab_patterns(slab);
                    let subcubes = patterns.chunks_exact_mut(32 * self.inner.slabs());
                    for (lane, subcube) in subcubes.enumerate() {
                        for (corner, out) in subcube[32 * slab..][..32].iter_mut().enumerate() {
                            *out = lanes(&rows)[corner * V::LANES + lane];
                        }
                    }
                }
            },
        )
    }
}
