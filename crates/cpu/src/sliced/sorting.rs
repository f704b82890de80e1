//! Coverage of sliced keys, by sorting their patterns. Repeats are then neighbours.
//!
//! A transpose gives each key a narrow lane: a byte up to order 9, and 16 bits above. A *list* has
//! one half's patterns for a vector of such keys, and [`network`] sorts all its lanes at once.

use starmaze_core::Order;

use super::halves::Edge;
use super::layout::stride;
use super::network;
use crate::bits::transpose;
use crate::repeats::RepeatColumns;
use crate::simd::{Vector, lanes};

/// The keys of a batch fill 8 vectors of bytes, so these lists hold both halves. With lanes of 16
/// bits they hold one half at a time.
const LISTS: usize = 16;
/// Vectors left between things that are read together, to spread those over the sets of the cache.
const PADDING: usize = 2;

/// From one run of a list to its next.
const fn run_stride(width: usize) -> usize {
    LISTS * network::run_length(width) + PADDING
}

pub(super) struct Sorter<V> {
    /// The first run of every list, then the second, and so on. Whole lists would be written in long
    /// strides, which lead the CPU to prefetch far past the end, and so from other threads' lists.
    lists: Vec<V>,
    /// Room for one list, or for the newest part of each.
    work: Vec<V>,
}

/// How a list's patterns repeat, in each narrow lane. Each is below the list's length, so it fits.
#[derive(Clone, Copy)]
struct Repetition<V> {
    /// Entries that equal the one before.
    repeats: V,
    /// Patterns that are repeated.
    repeated: V,
    /// The most repeats of one pattern.
    longest: V,
}

impl<V: Vector> Sorter<V> {
    pub(super) fn new(order: Order) -> Self {
        let edges = order.edges_per_dimension();
        Self {
            lists: bytemuck::zeroed_vec(LISTS * (edges + PADDING)),
            work: bytemuck::zeroed_vec(edges.max(16 * LISTS) + LISTS * PADDING),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        (self.lists.len() + self.work.len()) * size_of::<V>()
    }

    pub(super) fn count(
        &mut self,
        n: usize,
        digits: &[V],
        coverage: &mut [u32],
        repeats: Option<RepeatColumns>,
    ) {
        match n {
            _ if const { !V::HAS_NARROW_LANES } => unreachable!("only narrow lanes are sorted"),
            8 => self.count_in_lanes::<8, 8, 8>(digits, coverage, repeats),
            9 => self.count_in_lanes::<9, 8, 16>(digits, coverage, repeats),
            10 => self.count_in_lanes::<10, 16, 32>(digits, coverage, repeats),
            11 => self.count_in_lanes::<11, 16, 64>(digits, coverage, repeats),
            _ => unreachable!("order {n} is not sorted"),
        }
    }

    /// A list has `16 * WIDTH` entries, with lanes of `BITS`.
    fn count_in_lanes<const N: usize, const BITS: usize, const WIDTH: usize>(
        &mut self,
        digits: &[V],
        coverage: &mut [u32],
        repeats: Option<RepeatColumns>,
    ) {
        let edges = 1 << (N - 1);
        let none = Repetition { repeats: V::zeroed(), repeated: V::zeroed(), longest: V::zeroed() };
        let mut found = [[none; BITS]; 2];
        for (pass, found) in found.as_flattened_mut().chunks_mut(LISTS).enumerate() {
            fill::<V, N, BITS, WIDTH>(digits, pass == 1, &mut self.work, &mut self.lists);
            let sorted = &mut self.work[..edges];
            for (list, found) in found.iter_mut().enumerate() {
                let runs = &self.lists[list * network::run_length(WIDTH)..];
                V::compiled(
                    #[inline(always)]
                    || network::merge_runs::<V, BITS, WIDTH>(runs, run_stride(WIDTH), sorted),
                );
                if repeats.is_some() {
                    network::weave_in_place::<V, BITS, 1>(sorted);
                    *found = find_repetition::<V, BITS>(sorted);
                } else {
                    found.repeats = weave_and_count_repeats::<V, BITS>(sorted);
                }
            }
        }
        let corners = 2 * edges as u32;
        write_keys(&found, coverage, |found| found.repeats, |a, b| corners - a - b);
        if let Some(RepeatColumns { unique, multiplicity }) = repeats {
            write_keys(&found, multiplicity, |found| found.longest, |a, b| a.max(b) + 1);
            // The unique patterns are all those shown, less the repeated ones.
            write_keys(&found, unique, |found| found.repeated, |a, b| a + b);
            unique.iter_mut().zip(coverage).for_each(|(unique, all)| *unique = *all - *unique);
        }
    }
}

/// Fills the first `BITS` lists with one half's patterns, in sorted runs, and any more lists with
/// the other half's. It takes a run of edges at a time, whose patterns stay in the L1 cache.
fn fill<V: Vector, const N: usize, const BITS: usize, const WIDTH: usize>(
    digits: &[V],
    open_end: bool,
    work: &mut [V],
    lists: &mut [V],
) {
    V::compiled(
        #[inline(always)]
        || {
            let (edges, run) = (16 * WIDTH, network::run_length(WIDTH));
            let digits = &digits[..N * stride::<V>(N)];
            let work = &mut work[..LISTS * (run + PADDING)];
            for first in (0..edges / run).map(|i| i * run) {
                for k in 0..run {
                    let edge = Edge { first, k, run };
                    let mut ends = [[V::zeroed(); BITS]; 2];
                    // Cell 0 is the top bit. Neighbouring corners often differ in the low cells, so
                    // each row gets an even spread of values. Only speed depends on that.
                    for (bit, d) in (0..N - 1).rev().enumerate() {
                        [ends[0][bit], ends[1][bit]] =
                            edge.cell::<V, N>(digits, BITS == 16 && open_end, d);
                    }
                    unrolled!(END in [0, 1] => {
                        if const { END * BITS < LISTS } {
                            transpose(&mut ends[END]);
                            for (list, &pattern) in (END * BITS..).zip(&ends[END]) {
                                work[list * (run + PADDING) + k] = pattern;
                            }
                        }
                    });
                }
                let runs = work.chunks_exact_mut(run + PADDING);
                let places = &mut lists[first / run * run_stride(WIDTH)..][..LISTS * run];
                for (given, place) in runs.zip(places.chunks_exact_mut(run)) {
                    network::sort_run::<V, BITS, WIDTH>(given, place);
                }
            }
        },
    )
}

/// Counts as it merges, so that the sorted list is never stored.
fn weave_and_count_repeats<V: Vector, const BITS: usize>(list: &mut [V]) -> V {
    V::compiled(
        #[inline(always)]
        || {
            let (mut previous, mut repeats) = (list[0], V::zeroed());
            network::weave::<V, BITS, 1>(
                list.as_chunks_mut().0,
                0,
                #[inline(always)]
                |_, entry| {
                    repeats = repeats.minus::<BITS>(entry.equals::<BITS>(previous));
                    previous = entry;
                },
            );
            repeats
        },
    )
}

fn find_repetition<V: Vector, const BITS: usize>(sorted: &[V]) -> Repetition<V> {
    V::compiled(
        #[inline(always)]
        || {
            let [mut repeats, mut repeated, mut longest, mut streak, mut was_repeat] =
                [V::zeroed(); 5];
            for two in sorted.windows(2) {
                // All ones is -1, so to subtract it counts it.
                let is_repeat = two[0].equals::<BITS>(two[1]);
                repeats = repeats.minus::<BITS>(is_repeat);
                repeated = repeated.minus::<BITS>(is_repeat.and_not(was_repeat));
                streak = streak.minus::<BITS>(is_repeat) & is_repeat;
                longest = longest.min_max::<BITS>(streak).1;
                was_repeat = is_repeat;
            }
            Repetition { repeats, repeated, longest }
        },
    )
}

/// Writes for each key what `join` makes of one figure of its two halves.
#[inline(always)]
fn write_keys<V: Vector, const BITS: usize>(
    [closed, open]: &[[Repetition<V>; BITS]; 2],
    values: &mut [u32],
    figure: impl Fn(&Repetition<V>) -> V,
    join: impl Fn(u32, u32) -> u32,
) {
    V::compiled(
        #[inline(always)]
        || {
            // The transpose left the key of a lane's bit `b` in list `b % BITS`.
            for (bit, values) in values.chunks_exact_mut(V::LANES).enumerate() {
                let (list, shift) = (bit % BITS, (bit - bit % BITS) as u32);
                let mask = V::splat((1 << BITS) - 1);
                let (a, b) =
                    (figure(&closed[list]) >> shift & mask, figure(&open[list]) >> shift & mask);
                values.copy_from_slice(lanes(&[a.zip_with(b, &join)]));
            }
        },
    )
}
