//! Turns the scores of the keys that stand for the orbits into the counts and the rows of every key.
//!
//! A symmetry keeps every measure but `ones`. It moves the digits of a key's tail, and inverts all
//! of them or none. So the ones of a key's images depend only on its head and on its tail's ones.

use starmaze_core::{Allowed, Filter, Measure, Measures, Order, Row, Score, Tally, Witness};

use super::symmetry::{Orbit, Symmetries};
use crate::design::Design;

/// No measure here exceeds 32, so the last bin takes only an engine's wrong answers.
const VALUES: usize = 34;

/// A filter, with its limit on `ones` set apart.
struct Sieve {
    symmetric: Vec<Allowed>,
    ones: Allowed,
    limits_ones: bool,
}

impl Sieve {
    fn new(filter: &Filter) -> Self {
        let (ones, symmetric): (Vec<_>, _) =
            filter.limits().partition(|allowed| allowed.measure == Measure::Ones);
        Self { symmetric, ones: filter.allowed(Measure::Ones), limits_ones: !ones.is_empty() }
    }

    fn may_pass(&self, score: &Score) -> bool {
        self.symmetric.iter().all(|allowed| allowed.contains(score[allowed.measure]))
    }

    fn passes(&self, number: u32) -> bool {
        self.ones.contains(number.count_ones())
    }
}

/// A tally without a map look-up for each key.
pub(super) struct Counter<'a> {
    order: Order,
    symmetries: &'a Symmetries,
    measures: Measures,
    condition: Sieve,
    keep: Option<Sieve>,
    joint: [[u64; VALUES]; VALUES],
    /// The least key in each bin of `joint`.
    least: [[u32; VALUES]; VALUES],
    extras: Vec<(Measure, [u64; VALUES])>,
    ones: [u64; VALUES],
    /// If not, every key counts, and Pascal's triangle gives their ones.
    follows_ones: bool,
    pub(super) rows: Vec<Row>,
}

impl<'a> Counter<'a> {
    pub(super) fn new(design: &Design, order: Order, symmetries: &'a Symmetries) -> Self {
        let condition = design.condition.clone().unwrap_or(Filter::EVERY_KEY);
        let extras = design.measures.extras().filter(|&measure| measure != Measure::Ones);
        Self {
            order,
            symmetries,
            measures: design.measures,
            condition: Sieve::new(&condition),
            keep: design.rows.as_ref().map(|keep| Sieve::new(&keep.and(&condition))),
            joint: [[0; VALUES]; VALUES],
            least: [[u32::MAX; VALUES]; VALUES],
            extras: extras.map(|measure| (measure, [0; VALUES])).collect(),
            ones: [0; VALUES],
            follows_ones: design.measures.contains(Measure::Ones)
                && (design.condition.is_some() || design.rows.is_some()),
            rows: Vec::new(),
        }
    }

    /// The measures that an engine is to find.
    pub(super) fn symmetric_measures(&self) -> Measures {
        self.extras.iter().map(|&(measure, _)| measure).collect()
    }

    /// Adds every key of an orbit, given the score of each tail under its least head.
    pub(super) fn add(&mut self, orbit: Orbit, scores: &[Score]) {
        let tail_digits = self.order.edges_per_dimension();
        let (first, symmetries) = (orbit.head << tail_digits, self.symmetries);
        let spreading = std::cell::LazyCell::new(|| symmetries.spreading(orbit));
        let images = |number: u32| spreading.iter().map(move |symmetry| symmetry.apply(number));
        // For each count of ones in the tail: the images of one such key, and how many of them pass.
        let like_tail = |ones: usize| images(first | ((1 << ones) - 1));
        let passing = |sieve: &Sieve| -> Vec<u64> {
            let count = |ones| match sieve.limits_ones {
                true => like_tail(ones).filter(|&image| sieve.passes(image)).count() as u64,
                false => orbit.size,
            };
            (0..=tail_digits).map(count).collect()
        };
        let (weights, mut tails) = (passing(&self.condition), vec![0; tail_digits + 1]);
        let kept = self.keep.as_ref().map(passing).unwrap_or_default();

        for (tail, score) in (0u32..).zip(scores) {
            let (number, tail_ones) = (first | tail, tail.count_ones() as usize);
            if weights[tail_ones] == 0 || !self.condition.may_pass(score) {
                continue;
            }
            let bin = |measure| (score[measure] as usize).min(VALUES - 1);
            let (coverage, cycles) = (bin(Measure::Coverage), bin(Measure::Cycles));
            self.joint[coverage][cycles] += weights[tail_ones];
            for (measure, bins) in &mut self.extras {
                bins[bin(*measure)] += weights[tail_ones];
            }
            tails[tail_ones] += 1;
            // No image is less than the key itself.
            let least = &mut self.least[coverage][cycles];
            if number < *least {
                let passing = images(number).filter(|&image| self.condition.passes(image));
                *least = passing.fold(*least, u32::min);
            }
            if let Some(keep) = &self.keep
                && kept[tail_ones] > 0
                && keep.may_pass(score)
            {
                let row = |image: u32| {
                    let value =
                        |of| if of == Measure::Ones { image.count_ones() } else { score[of] };
                    Row { index: image.into(), score: Score::from_fn(self.measures, value) }
                };
                self.rows.extend(images(number).filter(|&image| keep.passes(image)).map(row));
            }
        }
        for (ones, tails) in
            tails.into_iter().enumerate().filter(|it| self.follows_ones && it.1 > 0)
        {
            for image in like_tail(ones).filter(|&image| self.condition.passes(image)) {
                self.ones[image.count_ones() as usize] += tails;
            }
        }
    }

    /// The counts, and the rows by rising number.
    pub(super) fn finish(mut self) -> (Tally, Vec<Row>) {
        let mut tally = Tally::default();
        for (coverage, (row, least)) in (0..).zip(self.joint.iter().zip(self.least)) {
            for ((cycles, &keys), least) in (0..).zip(row).zip(least).filter(|it| *it.0.1 > 0) {
                tally.add_joint(coverage, cycles, keys);
                for (measure, value) in [(Measure::Coverage, coverage), (Measure::Cycles, cycles)] {
                    tally.add_witness(measure, Witness { value, index: least.into() });
                }
            }
        }
        if self.measures.contains(Measure::Ones) && !self.follows_ones {
            let digits = self.order.digits();
            self.ones[0] = 1;
            for ones in 1..=digits {
                self.ones[ones] = self.ones[ones - 1] * (digits + 1 - ones) as u64 / ones as u64;
            }
        }
        for (measure, bins) in self.extras.into_iter().chain([(Measure::Ones, self.ones)]) {
            (0..).zip(bins).for_each(|(value, keys)| tally.add_extra(measure, value, keys));
        }
        self.rows.sort_unstable_by_key(|row| row.index);
        (tally, self.rows)
    }
}
