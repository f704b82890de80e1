//! The keys that a walk keeps: those that pass its filter at multiples of a fixed number of steps.
//!
//! No one knows beforehand how soon a walker forgets its key. So the looks start close together,
//! and every other one is dropped for as long as successive keys are measurably alike.

use starmaze_core::{Key, Measures, Order, Score};

use super::estimate::moments;
use super::target::REPEATS;

/// The first spacing is about this many steps for each digit.
const FIRST_SWEEPS: u64 = 8;
/// Fewer pairs of successive keys than this say too little about their likeness.
const LEAST_PAIRS: usize = 16;
/// The correlation of successive keys above which they are not nearly independent.
const MOST_LIKENESS: f64 = 0.1;
/// These bound the size of the folder.
const MOST_KEYS: usize = 1 << 17;
const MOST_DIGITS: usize = 1 << 25;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Look {
    /// The steps that the walker had taken under frozen weights.
    pub(crate) step: u64,
    pub(crate) key: Key,
    pub(crate) score: Score,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Looks {
    /// A power of two.
    pub(crate) spacing: u64,
    /// Each walker's own, by rising step.
    pub(crate) by_walker: Vec<Vec<Look>>,
}

impl Looks {
    pub(super) fn begin(order: Order) -> Self {
        let spacing = (FIRST_SWEEPS * order.digits() as u64).next_power_of_two();
        Self { spacing, by_walker: vec![Vec::new(); REPEATS] }
    }

    /// Doubles the spacing until the keys are few enough, and not measurably alike.
    pub(super) fn thin(&mut self, order: Order) {
        while self.all().count() > MOST_KEYS.min(MOST_DIGITS / order.digits()) || self.are_alike() {
            self.spacing *= 2;
            for looks in &mut self.by_walker {
                looks.retain(|look| look.step.is_multiple_of(self.spacing));
            }
        }
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Look> + Clone {
        self.by_walker.iter().flatten()
    }

    /// The correlation of the digits of a walker's successive keys.
    pub(super) fn likeness(&self) -> Option<f64> {
        self.correlation(differing_digits).map(|(correlation, _)| correlation)
    }

    /// The measures count too, since a walker can change every digit and stay among keys of one sort.
    fn are_alike(&self) -> bool {
        let of_measures = Measures::PLAIN.iter().filter_map(|measure| {
            self.correlation(|a, b| u64::from(a.score[measure].abs_diff(b.score[measure])).pow(2))
        });
        let mut all = self.correlation(differing_digits).into_iter().chain(of_measures);
        all.any(|(correlation, se)| correlation - 2.0 * se > MOST_LIKENESS)
    }

    /// It is 1 if a walker's successive keys are at distance 0, and 0 if they are as far apart as
    /// the keys of two walkers. It comes with a rough standard error.
    fn correlation(&self, distance: impl Fn(&Look, &Look) -> u64) -> Option<(f64, f64)> {
        let distance = |(a, b)| distance(a, b) as f64;
        let successive =
            self.by_walker.iter().flat_map(|looks| looks.iter().zip(looks.iter().skip(1)));
        let near: Vec<f64> = successive.map(distance).collect();
        let strangers = self.all().zip(self.all().cycle().skip(self.all().count() / 2));
        let far: Vec<f64> = strangers.map(distance).collect();
        let ((near_mean, near_variance), (far_mean, _)) = (moments(&near), moments(&far));
        let se = (near_variance / near.len() as f64).sqrt() / far_mean;
        (near.len() >= LEAST_PAIRS && far_mean > 0.0).then_some((1.0 - near_mean / far_mean, se))
    }
}

fn differing_digits(a: &Look, b: &Look) -> u64 {
    let words = a.key.words().iter().zip(b.key.words());
    words.map(|(a, b)| u64::from((a ^ b).count_ones())).sum()
}
