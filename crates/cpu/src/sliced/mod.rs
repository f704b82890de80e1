//! The kernel for orders up to 10: one key in each bit of a vector, one vector for each digit.
//!
//! Every measure is then a Boolean circuit, run on all the keys at once.

mod coverage;
mod cycles;

use starmaze_core::{Measure, Order};

use self::coverage::Coverage;
use crate::bits::{BitCounter, insert_zero, remove_bit, transpose};
use crate::feed::{Feed, Source};
use crate::kernel::Kernel;
use crate::simd::{Vector, lanes};

pub(crate) struct Sliced<V> {
    order: Order,
    /// Flattened, this is one vector for each digit. Key `k` is bit `k / LANES` of lane `k % LANES`.
    words: Vec<[V; 32]>,
    coverage: Coverage<V>,
}

impl<V: Vector> Sliced<V> {
    pub(crate) fn new(order: Order) -> Self {
        Self { order, words: bytemuck::zeroed_vec(order.words()), coverage: Coverage::new(order) }
    }

    fn digits(&self) -> &[V] {
        &self.words.as_flattened()[..self.order.digits()]
    }
}

impl<V: Vector> Kernel for Sliced<V> {
    fn load(&mut self, source: Source) {
        V::compiled(
            #[inline(always)]
            || {
                let mut feed = Feed::new(source);
                // A few words at a time, so that they are still in the L1 cache when transposed.
                for rows in self.words.chunks_mut(8) {
                    feed.fill(rows);
                    for row in rows {
                        transpose(row);
                    }
                }
            },
        )
    }

    fn measure(&mut self, measure: Measure, values: &mut [u32]) {
        let n = self.order.get() as usize;
        let digits = &self.words.as_flattened()[..self.order.digits()];
        V::compiled(
            #[inline(always)]
            || {
                let mut counter = BitCounter::new();
                match measure {
                    Measure::Coverage => self.coverage.count(n, digits, &mut counter),
                    Measure::Cycles => cycles::count(n, digits, &mut counter),
                    Measure::Ones => counter.add_each(
                        digits.len(),
                        #[inline(always)]
                        |j| digits[j],
                    ),
                    _ => count_poles(n, digits, measure == Measure::Sources, &mut counter),
                }
                values.copy_from_slice(lanes(counter.counts()));
            },
        )
    }

    fn patterns(&self, key: usize, patterns: &mut [u16]) {
        let (lane, bit) = (key % V::LANES, key / V::LANES);
        patterns.fill(0);
        for (d, digits) in self.digits().chunks(patterns.len() / 2).enumerate() {
            for (edge, vector) in lanes(digits).chunks_exact(V::LANES).enumerate() {
                // A 1 leaves the edge's lower corner, and a 0 its upper one.
                let digit = (vector[lane] >> bit & 1) as usize;
                patterns[insert_zero(edge, d) | (digit ^ 1) << d] |= 1 << d;
            }
        }
    }
}

/// Counts the corners whose cells are all `open`, or all not: the sources, or the sinks.
#[inline(always)]
fn count_poles<V: Vector>(n: usize, digits: &[V], open: bool, counter: &mut BitCounter<V>) {
    let corners = 1 << n;
    let mut poles = [V::zeroed(); 16];
    for first in (0..corners).step_by(16) {
        poles.fill(V::filled(true));
        for d in 0..n {
            let dimension = &digits[d << (n - 1)..][..corners / 2];
            let flip = [V::filled(!open), V::filled(open)];
            for (corner, pole) in (first..corners).zip(&mut poles) {
                *pole = *pole & (dimension[remove_bit(corner, d)] ^ flip[corner >> d & 1]);
            }
        }
        counter.add_each(
            corners.min(16),
            #[inline(always)]
            |k| poles[k],
        );
    }
}
