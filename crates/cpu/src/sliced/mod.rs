//! The kernel for orders up to 11: one key in each bit of a vector, one vector for each digit.
//!
//! Every measure is then a Boolean circuit, run on all the keys at once. That of coverage, in
//! [`product`], grows as 4^n, so from order 8 [`sorting`] takes its place where it can.

mod coins;
mod cubes;
mod cycles;
mod halves;
mod layout;
mod network;
mod product;
mod sorting;

use starmaze_core::Order;

use self::coins::Tosser;
use self::layout::{Counter, place, sorts, stride};
use self::product::Product;
use self::sorting::Sorter;
use crate::bits::{insert_zero, remove_bit, transpose};
use crate::feed::{Feed, Keys};
use crate::kernel::Kernel;
use crate::repeats::RepeatColumns;
use crate::simd::{Vector, lanes};

enum Coverage<V> {
    Product(Product<V>),
    Sorter(Sorter<V>),
}

pub(crate) struct Sliced<V, const TEAM: usize> {
    order: Order,
    /// Flattened, this is one vector for each digit, with gaps as [`stride`] says. Key `k` is bit
    /// `k / LANES` of lane `k % LANES`.
    words: Vec<[V; 32]>,
    /// Between them, these read 32 vectors of keys.
    feeds: Vec<Feed<V, TEAM>>,
    tosser: Tosser<V>,
    coverage: Coverage<V>,
    /// Each corner's pattern in the keys of one bit, and which bit that is.
    patterns: Vec<V>,
    patterns_bit: Option<usize>,
}

impl<V: Vector, const TEAM: usize> Sliced<V, TEAM> {
    pub(crate) fn new(order: Order) -> Self {
        Self {
            order,
            words: bytemuck::zeroed_vec(place::<V>(order, order.words())),
            feeds: vec![Feed::new(); 32 / TEAM],
            tosser: Tosser::new(order),
            coverage: if sorts::<V>(order.get() as usize) {
                Coverage::Sorter(Sorter::new(order))
            } else {
                Coverage::Product(Product::new(order))
            },
            patterns: bytemuck::zeroed_vec(order.corners() as usize),
            patterns_bit: None,
        }
    }

    #[inline(always)]
    fn digits(&self) -> &[V] {
        &self.words.as_flattened()[..self.n() * stride::<V>(self.n())]
    }

    #[inline(always)]
    fn n(&self) -> usize {
        self.order.get() as usize
    }
}

impl<V: Vector, const TEAM: usize> Kernel for Sliced<V, TEAM> {
    fn width(&self) -> usize {
        32 * V::LANES
    }

    fn list_bytes(&self) -> usize {
        match &self.coverage {
            Coverage::Product(_) => 0,
            Coverage::Sorter(sorter) => sorter.bytes(),
        }
    }

    fn load(&mut self, source: Keys) {
        self.patterns_bit = None;
        if const { !V::HAS_TERNARY_LOGIC }
            && let Keys::Tossed { stream, first } = source
            && self.tosser.toss(stream, first, &mut self.words)
        {
            return;
        }
        V::compiled(
            #[inline(always)]
            || {
                // A few words at a time, so that they are still in the L1 cache when transposed.
                let words = self.order.words();
                for first in (0..words).step_by(8) {
                    let rows =
                        &mut self.words[place::<V>(self.order, first)..][..(words - first).min(8)];
                    for (team, feed) in self.feeds[..32 / TEAM].iter_mut().enumerate() {
                        feed.read(
                            source.skip((team * TEAM * V::LANES) as u64),
                            first..first + rows.len(),
                            #[inline(always)]
                            |w, [words]| rows[w - first].as_chunks_mut().0[team] = words,
                        );
                    }
                    for row in rows {
                        transpose(row);
                    }
                }
            },
        )
    }

    fn coverage(&mut self, values: &mut [u32]) {
        let (n, digits) = (self.n(), self.words.as_flattened());
        match &mut self.coverage {
            Coverage::Product(product) => count(
                values,
                #[inline(always)]
                |counter| product.count(n, digits, counter),
            ),
            Coverage::Sorter(sorter) => sorter.count(n, digits, values, None),
        }
    }

    fn coverage_and_repeats(&mut self, coverage: &mut [u32], repeats: RepeatColumns) -> bool {
        let (n, digits) = (self.n(), self.words.as_flattened());
        let Coverage::Sorter(sorter) = &mut self.coverage else { return false };
        sorter.count(n, digits, coverage, Some(repeats));
        true
    }

    fn cycles(&self, values: &mut [u32]) {
        count(
            values,
            #[inline(always)]
            |counter| cycles::count(self.n(), self.digits(), counter),
        )
    }

    fn ones(&self, values: &mut [u32]) {
        count(
            values,
            #[inline(always)]
            |counter| counter.add_all(self.digits()),
        )
    }

    fn uniform_corners(&self, open: bool, values: &mut [u32]) {
        count(
            values,
            #[inline(always)]
            |counter| count_uniform_corners(self.n(), self.digits(), open, counter),
        )
    }

    fn patterns(&mut self, key: usize, patterns: &mut [u32]) {
        let (lane, bit) = (key % V::LANES, key / V::LANES);
        if self.patterns_bit.replace(bit) != Some(bit) {
            let (n, digits) = (self.n(), self.words.as_flattened());
            V::compiled(
                #[inline(always)]
                || find_patterns(n, digits, bit as u32, &mut self.patterns),
            );
        }
        for (pattern, row) in patterns.iter_mut().zip(lanes(&self.patterns).chunks_exact(V::LANES))
        {
            *pattern = row[lane];
        }
    }
}

#[inline(always)]
fn find_patterns<V: Vector>(n: usize, digits: &[V], bit: u32, patterns: &mut [V]) {
    // A 1 leaves the edge's lower corner, and a 0 its upper one.
    for (corner, pattern) in (0..).zip(&mut *patterns) {
        *pattern = V::splat(corner);
    }
    for d in 0..n {
        for (edge, &digit) in digits[d * stride::<V>(n)..][..1 << (n - 1)].iter().enumerate() {
            let (cell, lower) = ((digit >> bit & V::splat(1)) << d as u32, insert_zero(edge, d));
            for corner in [lower, lower | 1 << d] {
                patterns[corner] = patterns[corner] ^ cell;
            }
        }
    }
}

/// Writes, for each key, how many ones `add` gives to a counter.
#[inline(always)]
fn count<V: Vector>(values: &mut [u32], add: impl FnOnce(&mut Counter<V>)) {
    V::compiled(
        #[inline(always)]
        || {
            let mut counter = Counter::new();
            add(&mut counter);
            counter.write_counts(values);
        },
    )
}

#[inline(always)]
fn count_uniform_corners<V: Vector>(n: usize, digits: &[V], open: bool, counter: &mut Counter<V>) {
    let corners = 1 << n;
    let mut uniform = [V::zeroed(); 16];
    for first in (0..corners).step_by(16) {
        uniform.fill(V::filled(true));
        for d in 0..n {
            let dimension = &digits[d * stride::<V>(n)..][..corners / 2];
            let flip = [V::filled(!open), V::filled(open)];
            for (corner, so_far) in (first..corners).zip(&mut uniform) {
                *so_far = *so_far & (dimension[remove_bit(corner, d)] ^ flip[corner >> d & 1]);
            }
        }
        counter.add_all(&uniform[..corners.min(16)]);
    }
}
