//! Counts exactly the keys of low coverage in which all but a few cells are locked.
//!
//! With k cells locked and alike, a key is 2^k small cubes over the other cells, which are
//! independent. In half of them the locked cells have some state at each corner, and in the other
//! half the opposite state. So the keys that show no pattern outside a given set are counted by a
//! power, and inclusion and exclusion give those of each coverage.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use starmaze_core::{Key, Order};

use super::fit::log_sum;
use super::lattice::{MAX_ORDER, key_of};
use super::phase::least_estimated;

/// A small cube of this order shows at most 16 patterns, whose sets can all be listed.
const MOST_FREE_CELLS: u32 = 3;

/// The keys of one coverage that are counted.
#[derive(Clone, Debug)]
pub(super) struct Counted {
    /// By the size of their largest group of locked cells: the logarithm of their probability.
    pub(super) by_cells: Vec<(u32, f64)>,
    /// For a coverage that no walker goes to.
    pub(super) witness: Option<Key>,
}

impl Counted {
    pub(super) fn log_probability(&self) -> f64 {
        log_sum(self.by_cells.iter().map(|&(_, log)| log))
    }
}

/// By coverage.
pub(super) fn counted(order: Order) -> &'static BTreeMap<usize, Counted> {
    static BY_ORDER: [OnceLock<BTreeMap<usize, Counted>>; MAX_ORDER as usize + 1] =
        [const { OnceLock::new() }; _];
    BY_ORDER[order.get() as usize].get_or_init(|| count(order))
}

fn count(order: Order) -> BTreeMap<usize, Counted> {
    let (n, mut all) = (order.get(), BTreeMap::new());
    // A key has at most one group of over half of its cells, so none is counted twice.
    let most_free = MOST_FREE_CELLS.min((n - 1) / 2);
    let mut by_largest_group: Vec<(u32, Vec<BigInt>)> = Vec::new();
    for free in 0..=most_free {
        let (cells, cubes) = (n - free, SmallCubes::of(free));
        let mut keys = cubes.keys_by_coverage(cells);
        for (coverage, keys) in keys.iter_mut().enumerate() {
            *keys *= choose(n as usize, cells as usize) << (cells - 1);
            for (more, larger) in &by_largest_group {
                *keys -= larger
                    .get(coverage)
                    .map(|it| it * choose(*more as usize, cells as usize))
                    .unwrap_or_default();
            }
            if keys.is_positive() {
                let counted =
                    all.entry(coverage).or_insert(Counted { by_cells: Vec::new(), witness: None });
                counted.by_cells.insert(0, (cells, log_share(keys, order)));
                if counted.witness.is_none() && coverage < least_estimated(order) {
                    counted.witness = cubes.witness(order, coverage);
                }
            }
        }
        by_largest_group.push((cells, keys));
    }
    all
}

/// Every key of a small order, as the patterns of its corners.
struct SmallCubes {
    corners: usize,
    patterns: Vec<Vec<usize>>,
}

impl SmallCubes {
    fn of(order: u32) -> Self {
        let corners = 1 << order;
        let mut patterns = vec![vec![0; corners]];
        for (corner, along) in
            (0..corners).flat_map(|corner| (0..order).map(move |cell| (corner, 1 << cell)))
        {
            if corner & along == 0 {
                let leaving = |mut cube: Vec<usize>, end: usize| {
                    cube[end] |= along;
                    cube
                };
                let both_ways = |cube: Vec<usize>| {
                    [leaving(cube.clone(), corner), leaving(cube, corner | along)]
                };
                patterns = patterns.into_iter().flat_map(both_ways).collect();
            }
        }
        Self { corners, patterns }
    }

    /// One for each class of the locked cells' states, with the size of its class. Bit `v` is the
    /// state at corner `v`. Reflecting the cube or inverting the states changes no count.
    fn states(&self) -> BTreeMap<usize, u64> {
        let mut classes = BTreeMap::new();
        for states in 0..1usize << self.corners {
            let reflected =
                |by: usize| (0..self.corners).map(|v| (states >> (v ^ by) & 1) << v).sum::<usize>();
            let alike = (0..self.corners).map(reflected).flat_map(|it| [it, self.opposite(it)]);
            *classes.entry(alike.min().unwrap_or(states)).or_default() += 1;
        }
        classes
    }

    fn opposite(&self, states: usize) -> usize {
        states ^ ((1 << self.corners) - 1)
    }

    /// For each cube, the set of patterns that it shows, the locked cells included.
    fn shown(&self, states: usize) -> impl Iterator<Item = usize> {
        self.patterns.iter().map(move |cube| {
            let patterns =
                cube.iter().enumerate().map(|(v, pattern)| 2 * pattern + (states >> v & 1));
            patterns.fold(0, |set, pattern| set | 1 << pattern)
        })
    }

    /// For each set of patterns, the cubes that show no other.
    fn within(&self, states: usize) -> Vec<u32> {
        let mut cubes = vec![0; 1 << (2 * self.corners)];
        self.shown(states).for_each(|set| cubes[set] += 1);
        for pattern in 0..2 * self.corners {
            for sets in cubes.chunks_mut(2 << pattern) {
                let (without, with) = sets.split_at_mut(1 << pattern);
                with.iter_mut().zip(without).for_each(|(with, without)| *with += *without);
            }
        }
        cubes
    }

    /// The keys in which a given group of `cells` cells is alike at every corner.
    fn keys_by_coverage(&self, cells: u32) -> Vec<BigInt> {
        let mut sets = BTreeMap::<(usize, u32), u64>::new();
        for (states, alike) in self.states() {
            let halves = self.within(states).into_iter().zip(self.within(self.opposite(states)));
            for (set, (one, other)) in
                halves.enumerate().filter(|(_, (one, other))| one * other > 0)
            {
                *sets.entry((set.count_ones() as usize, one * other)).or_default() += alike;
            }
        }
        let patterns = 2 * self.corners;
        let mut keys = vec![BigInt::ZERO; patterns + 1];
        for ((size, pairs_of_cubes), sets) in sets {
            keys[size] += BigInt::from(pairs_of_cubes).pow(1 << (cells - 1)) * sets;
        }
        // So far a key is counted once for each set that holds all of its patterns.
        for coverage in 0..=patterns {
            let of_less =
                (0..coverage).map(|less| &keys[less] * choose(patterns - less, coverage - less));
            keys[coverage] = &keys[coverage] - of_less.sum::<BigInt>();
        }
        keys
    }

    /// A key of this coverage that has one small cube in each half, if there is one.
    fn witness(&self, order: Order, coverage: usize) -> Option<Key> {
        let fitting = |states| -> BTreeMap<usize, usize> {
            self.shown(states)
                .zip(0..)
                .filter(|(set, _)| set.count_ones() as usize <= coverage)
                .collect()
        };
        let (states, cubes) = self.states().into_keys().find_map(|states| {
            let others = fitting(self.opposite(states));
            fitting(states).into_iter().find_map(|(set, one)| {
                let other = others
                    .iter()
                    .find(|&(more, _)| (set | more).count_ones() as usize == coverage)?;
                Some((states, [one, *other.1]))
            })
        })?;
        let cells = order.get() - self.corners.ilog2();
        let group = (1 << cells) - 1;
        Some(key_of(order, |corner| {
            let (half, v) = ((corner & group).count_ones() as usize % 2, corner >> cells);
            self.patterns[cubes[half]][v] << cells | ((states >> v & 1 ^ half) * group)
        }))
    }
}

fn choose(from: usize, taken: usize) -> usize {
    (0..taken).fold(1, |ways, done| ways * (from - done) / (done + 1))
}

/// The logarithm of the probability of that many keys.
fn log_share(keys: &BigInt, order: Order) -> f64 {
    let dropped = keys.bits().saturating_sub(f64::MANTISSA_DIGITS.into());
    let leading = (keys >> dropped).to_f64().unwrap_or_default();
    libm::log(leading) + (dropped as f64 - order.digits() as f64) * std::f64::consts::LN_2
}
