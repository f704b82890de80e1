//! The kernel for orders up to 16: one key in each lane, and a pattern in each half of a lane.

use starmaze_core::Order;

use crate::bits::transpose;
use crate::cubes::{Cubes, count_uniform_corners, line_up};
use crate::feed::{Feed, Keys};
use crate::kernel::Kernel;
use crate::simd::{Vector, lanes};

pub(crate) struct Packed<V> {
    keys: Cubes<V>,
    /// For each pattern, a bit for each lane that has shown it.
    seen: Box<[u16; 1 << 16]>,
}

impl<V: Vector> Packed<V> {
    pub(crate) fn new(order: Order) -> Self {
        Self { keys: Cubes::new(order.get() as usize), seen: bytemuck::zeroed_box() }
    }

    /// Row `i` has the patterns of the slab's corners `i` and `i + 16`, in its two halves.
    #[inline(always)]
    fn slab_patterns(&self, slab: usize) -> [V; 16] {
        let mut rows = self.keys.open_cells(slab);
        transpose(&mut rows);
        rows
    }

    #[inline(always)]
    fn count_patterns(&mut self) -> V {
        let corners = 32 * self.keys.slabs();
        self.seen[..corners].fill(0);
        for slab in 0..self.keys.slabs() {
            for row in &self.slab_patterns(slab) {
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

#[inline(always)]
fn write_lanes<V: Vector>(values: &mut [u32], totals: impl FnOnce() -> V) {
    values.copy_from_slice(lanes(&[V::compiled(totals)]));
}

impl<V: Vector> Kernel for Packed<V> {
    fn width(&self) -> usize {
        V::LANES
    }

    fn load(&mut self, source: Keys) {
        V::compiled(
            #[inline(always)]
            || {
                let mut feed = Feed::new();
                for d in 0..self.keys.dimensions() {
                    let words = self.keys.along_mut(d);
                    let first = d * words.len();
                    feed.read(
                        source,
                        first..first + words.len(),
                        #[inline(always)]
                        |w, [[word]]| words[w - first] = word,
                    );
                    line_up(words, d);
                }
            },
        )
    }

    fn coverage(&mut self, values: &mut [u32]) {
        write_lanes(
            values,
            #[inline(always)]
            || self.count_patterns(),
        )
    }

    fn cycles(&self, values: &mut [u32]) {
        write_lanes(
            values,
            #[inline(always)]
            || self.keys.cycles(),
        )
    }

    fn ones(&self, values: &mut [u32]) {
        write_lanes(
            values,
            #[inline(always)]
            || self.keys.ones(),
        )
    }

    fn uniform_corners(&self, open: bool, values: &mut [u32]) {
        write_lanes(
            values,
            #[inline(always)]
            || {
                count_uniform_corners(
                    self.keys.slabs(),
                    self.keys.dimensions(),
                    open,
                    #[inline(always)]
                    |slab| self.keys.open_cells::<16>(slab),
                )
            },
        )
    }

    fn patterns(&mut self, key: usize, patterns: &mut [u32]) {
        V::compiled(
            #[inline(always)]
            || {
                for (slab, out) in patterns.chunks_exact_mut(32).enumerate() {
                    let rows = self.slab_patterns(slab);
                    for (corner, row) in lanes(&rows).chunks_exact(V::LANES).enumerate() {
                        (out[corner], out[corner + 16]) = (row[key] & 0xFFFF, row[key] >> 16);
                    }
                }
            },
        )
    }
}
