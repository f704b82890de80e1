//! Which keys belong to a phase, and the bins into which its walkers sort them.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use starmaze_core::Order;

use super::lattice::{Lattice, Shape};

/// A bin has a link to itself, and to at most seven higher bins that a flip can reach.
pub(super) const LINKS: usize = 8;

/// For orders 5 to 9, and for 1, 2, 3... tied cells: the coverages at which the phase is walked.
/// Past them it holds under a thousandth of the keys, so it is left out. A span should go no lower
/// than it must: five cells of order 9 have a glassy state at coverage 20 that traps walkers.
const SPANS: [&[(usize, usize)]; 5] = [
    &[(7, 32), (6, 22), (4, 16), (4, 12), (4, 7)],
    &[(14, 64), (11, 35), (7, 24), (4, 19), (4, 12)],
    &[(28, 128), (25, 52), (18, 39), (11, 33), (10, 15)],
    &[(57, 256), (56, 73), (40, 66), (21, 51), (12, 27), (10, 14)],
    &[(114, 512), (115, 124), (82, 124), (44, 93), (22, 52), (12, 27), (10, 14)],
];

/// The least coverage that phases estimate. Below it are kinds of key that walkers can miss.
pub(super) fn least_estimated(order: Order) -> usize {
    if order.get() < 7 { 6 } else { 12 }
}

/// The keys that have as many tied pairs as `cells` cells make, and fewer than one cell more makes.
/// Those with that many locked pairs are *perfect*. One cell makes the liquid, all of it perfect.
///
/// A bin holds the keys of one coverage and one count of the rarest pattern. Odd bins hold the
/// perfect keys, and even bins the others. The odd or the even bins of a coverage make a *class*.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Phase {
    pub(super) order: Order,
    pub(super) cells: u32,
    pub(super) span: RangeInclusive<usize>,
    /// The part of the span that was asked for.
    pub(super) wanted: RangeInclusive<usize>,
    /// The usual coverage of its perfect keys, whose class is *home*.
    pub(super) home: usize,
    /// The coverages at which perfect keys are walked: the span, and the way to it from home.
    perfect_span: RangeInclusive<usize>,
    /// Only a perfect key of at most this coverage may take a defect.
    gate: usize,
    tied_pairs: Range<u32>,
    /// By coverage.
    first_bins: Vec<usize>,
    /// By bin.
    coverages: Vec<usize>,
}

impl fmt::Display for Phase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.cells {
            1 => f.write_str("the liquid"),
            cells => write!(f, "the phase of {cells} locked cells"),
        }
    }
}

impl Phase {
    /// Those that hold keys in `range`.
    pub(super) fn all(order: Order, range: RangeInclusive<usize>) -> Vec<Self> {
        let spans = (1..).zip(SPANS[order.get() as usize - 5]);
        let phases = spans.filter_map(|(cells, &(low, high))| {
            let wanted =
                low.max(least_estimated(order)).max(*range.start())..=high.min(*range.end());
            (!wanted.is_empty()).then(|| Self::new(order, cells, low..=high, wanted))
        });
        phases.collect()
    }

    pub(super) fn new(
        order: Order,
        cells: u32,
        span: RangeInclusive<usize>,
        wanted: RangeInclusive<usize>,
    ) -> Self {
        let (corners, pairs) = (order.corners() as usize, |cells| cells * (cells - 1) / 2);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(0);
        let mut drawn =
            [(); 33].map(|()| Lattice::locked(order, cells, &mut random).shape.coverage);
        drawn.sort_unstable();
        let (home, open_patterns) = (drawn[drawn.len() / 2], corners >> (cells - 1));
        // The liquid is walked no higher than it must be.
        let (span, top) = match cells {
            1 if *wanted.end() + 2 < corners => {
                let top = home.max(*wanted.end());
                (*span.start()..=top, top)
            }
            _ => (span, open_patterns),
        };
        let perfect_span = home.min(*span.start())..=top;
        // Nearer home, two or three tied cells have so many defects that a walker who took one
        // would not find the way back.
        let gate = match cells {
            2 => open_patterns / 2,
            3 => open_patterns * 7 / 8,
            _ => open_patterns,
        };
        let (mut first_bins, mut coverages) = (vec![0], Vec::new());
        // A flip changes coverage by at most 2, and one that is refused is counted too.
        let proposed = perfect_span.start().saturating_sub(2).max(1)..=top.max(*span.end()) + 2;
        for coverage in 0..=*proposed.end() {
            // The last bin takes in the counts that chance alone often gives.
            let counts = match proposed.contains(&coverage) {
                true if cells > 2 => (2 * corners / (3 * coverage)).max(2) - 1,
                is_proposed => is_proposed.into(),
            };
            coverages.extend(std::iter::repeat_n(coverage, 2 * counts));
            first_bins.push(coverages.len());
        }
        let tied_pairs = pairs(cells)..pairs(cells + 1);
        Self {
            order,
            cells,
            span,
            wanted,
            home,
            perfect_span,
            gate,
            tied_pairs,
            first_bins,
            coverages,
        }
    }

    /// With fewer tied cells, some pattern is nearly always at one corner alone.
    pub(super) fn follows_rarest(&self) -> bool {
        self.cells > 2
    }

    /// Whether a walker there is held for long by its choice of the patterns to empty.
    pub(super) fn is_glassy_at(&self, coverage: usize) -> bool {
        self.cells > 3 && coverage < self.home
    }

    /// The logarithm of the chance that a key has `cells` locked cells, counted once for each way
    /// to choose them and their signs. Each of their subcubes then has 2 states left.
    pub(super) fn log_chance_of_locking(&self) -> f64 {
        let (n, k) = (self.order.get(), self.cells);
        let choices = (0..k).fold(1, |ways, taken| ways * (n - taken) / (taken + 1));
        let ways = if k == 1 { 1 } else { choices << (k - 1) };
        let bits = f64::from(k << (n - 1)) - f64::from(1 << (n - k));
        libm::log(ways.into()) - bits * std::f64::consts::LN_2
    }

    pub(super) fn bins(&self) -> usize {
        self.coverages.len()
    }

    /// The coverages that have bins.
    pub(super) fn coverages(&self) -> Range<usize> {
        0..self.first_bins.len() - 1
    }

    pub(super) fn coverage(&self, bin: usize) -> usize {
        self.coverages[bin]
    }

    pub(super) fn classes(&self) -> usize {
        2 * self.coverages().end
    }

    /// By rising count of the rarest pattern.
    pub(super) fn bins_of(&self, class: usize) -> impl Iterator<Item = usize> + Clone + use<> {
        (self.first_bins[class / 2] + class % 2..self.first_bins[class / 2 + 1]).step_by(2)
    }

    #[inline(always)]
    pub(super) fn holds(&self, shape: Shape) -> bool {
        self.tied_pairs.contains(&shape.tied_pairs())
    }

    /// For a key of the phase that is at most one flip outside its spans.
    #[inline(always)]
    pub(super) fn bin(&self, shape: Shape) -> usize {
        let (first, next) = (self.first_bins[shape.coverage], self.first_bins[shape.coverage + 1]);
        (first + 2 * shape.rarest).min(next) - 2 + usize::from(self.is_perfect(shape))
    }

    /// The bin of any key, if a walker may be there.
    pub(super) fn place(&self, shape: Shape) -> Option<usize> {
        (self.holds(shape) && self.spans(shape.coverage, self.is_perfect(shape)))
            .then(|| self.bin(shape))
    }

    #[inline(always)]
    fn is_perfect(&self, shape: Shape) -> bool {
        shape.locked_pairs() >= self.tied_pairs.start
    }

    fn spans(&self, coverage: usize, is_perfect: bool) -> bool {
        if is_perfect { &self.perfect_span } else { &self.span }.contains(&coverage)
    }

    /// Whether a walker may go between two bins, either way.
    pub(super) fn allows(&self, one: usize, other: usize) -> bool {
        let is_gated = one % 2 != other % 2
            && self.coverage(if one % 2 == 1 { one } else { other }) > self.gate;
        !is_gated && [one, other].iter().all(|&bin| self.spans(self.coverage(bin), bin % 2 == 1))
    }

    /// The number of the link between two bins, the higher of which has `rise` more coverage. A
    /// flip that adds a pattern leaves it at one corner, and any other moves the rarest by 1 at most.
    #[inline(always)]
    pub(super) fn link(low: usize, high: usize, rise: usize) -> usize {
        LINKS * low + if rise == 0 { high - low } else { 2 + 2 * rise + high % 2 }
    }

    /// The bins at the ends of a link, the lower first, if there are such bins.
    pub(super) fn ends(&self, link: usize) -> Option<(usize, usize)> {
        let (low, slot) = (link / LINKS, link % LINKS);
        let rise = (slot / 2).saturating_sub(1);
        let coverage = self.coverage(low) + rise;
        let high = if rise == 0 { low + slot } else { self.first_bins.get(coverage)? + slot % 2 };
        (self.coverages.get(high) == Some(&coverage)).then_some((low, high))
    }

    /// Each link between two bins that walkers may use, and its ends. Tables of proposals have the
    /// flips up a link at twice its number, and those down it next.
    pub(super) fn open_links(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        (0..LINKS * self.bins()).filter_map(|link| {
            let (low, high) = self.ends(link)?;
            (low != high && self.allows(low, high)).then_some((link, low, high))
        })
    }
}
