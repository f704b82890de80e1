//! The keys that a walk keeps: those that pass its filter at multiples of a fixed number of steps.
//!
//! No one knows beforehand how soon a walker forgets its key. So the looks start close together,
//! and every other one is dropped for as long as successive keys are measurably alike. Each value
//! is thinned by itself: walkers forget fastest at the common values, which count most in a mean.

use std::collections::BTreeMap;

use starmaze_core::{Key, Measures, Order, Score};

use crate::spread::moments;
use crate::target::{REPEATS, Target};

/// The first spacing is about this many steps for each digit.
const FIRST_SWEEPS: u64 = 8;
/// Fewer pairs of successive keys than this say too little about their likeness.
const LEAST_PAIRS: usize = 16;
/// The correlation of successive keys above which they are not nearly independent.
const MOST_LIKENESS: f64 = 0.1;
/// The two limits that bound the size of the folder.
const MOST_KEYS: usize = 1 << 17;
const MOST_DIGITS: usize = 1 << 25;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeptKey {
    /// The steps that the walker had taken under frozen weights.
    pub(crate) step: u64,
    pub(crate) key: Key,
    pub(crate) score: Score,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct KeptKeys {
    /// By [`Target::series_of`] their value.
    pub(crate) series: BTreeMap<usize, Series>,
}

/// The looks that are thinned together.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Series {
    /// A power of two.
    pub(crate) spacing: u64,
    /// Each walker's own, by rising step.
    pub(crate) by_walker: Vec<Vec<KeptKey>>,
}

fn first_spacing(order: Order) -> u64 {
    (FIRST_SWEEPS * order.digits() as u64).next_power_of_two()
}

impl KeptKeys {
    pub(crate) fn begin(target: &Target) -> Self {
        let only = (!target.thins_by_value).then(|| (0, Series::begin(target.order)));
        Self { series: only.into_iter().collect() }
    }

    /// The steps between two looks at keys of this value.
    pub(crate) fn spacing(&self, target: &Target, value: usize) -> u64 {
        let series = self.series.get(&target.series_of(value));
        series.map_or(first_spacing(target.order), |series| series.spacing)
    }

    pub(crate) fn add(&mut self, target: &Target, walker: usize, look: KeptKey) {
        let series = self.series.entry(target.series_of(look.score[target.measure] as usize));
        series.or_insert_with(|| Series::begin(target.order)).by_walker[walker].push(look);
    }

    /// Doubles spacings until the keys are few enough, and not measurably alike.
    pub(crate) fn thin(&mut self, order: Order) {
        let most = MOST_KEYS.min(MOST_DIGITS / order.digits());
        loop {
            let keys: usize = self.series.values().map(Series::len).sum();
            match self.series.values_mut().max_by_key(|series| series.len()) {
                Some(longest) if keys > most => longest.halve(),
                _ => break,
            }
        }
        for series in self.series.values_mut() {
            while series.are_alike() {
                series.halve();
            }
        }
    }

    /// Each look with its walker, by walker and then by step.
    pub(crate) fn in_order(&self) -> Vec<(usize, &KeptKey)> {
        let by_walker = self.series.values().flat_map(|series| series.by_walker.iter().enumerate());
        let mut looks: Vec<_> = by_walker
            .flat_map(|(walker, looks)| looks.iter().map(move |look| (walker, look)))
            .collect();
        looks.sort_by_key(|&(walker, look)| (walker, look.step));
        looks
    }

    /// The correlation of the digits of a walker's successive keys in a series, averaged over keys.
    pub(crate) fn likeness(&self) -> Option<f64> {
        let of_series =
            |series: &Series| Some((series.correlation(differing_digits)?.0, series.len() as f64));
        let known: Vec<_> = self.series.values().filter_map(of_series).collect();
        let keys: f64 = known.iter().map(|&(_, keys)| keys).sum();
        known.iter().map(|&(likeness, its_keys)| likeness * (its_keys / keys)).reduce(|a, b| a + b)
    }
}

impl Series {
    fn begin(order: Order) -> Self {
        Self { spacing: first_spacing(order), by_walker: vec![Vec::new(); REPEATS] }
    }

    fn len(&self) -> usize {
        self.by_walker.iter().map(Vec::len).sum()
    }

    fn halve(&mut self) {
        self.spacing *= 2;
        for looks in &mut self.by_walker {
            looks.retain(|look| look.step.is_multiple_of(self.spacing));
        }
    }

    /// The measures count too, since a walker can change every digit and stay among keys of one sort.
    fn are_alike(&self) -> bool {
        let of_measures = Measures::PLAIN.iter().filter_map(|measure| {
            self.correlation(|a, b| u64::from(a.score[measure].abs_diff(b.score[measure])).pow(2))
        });
        let mut all = self.correlation(differing_digits).into_iter().chain(of_measures);
        all.any(|(correlation, se)| correlation - 2.0 * se > MOST_LIKENESS)
    }

    /// The correlation is 1 if a walker's successive keys are at distance 0, and 0 if they are as far
    /// apart as the keys of two walkers. It comes with a rough standard error.
    fn correlation(&self, distance: impl Fn(&KeptKey, &KeptKey) -> u64) -> Option<(f64, f64)> {
        let distance = |(a, b)| distance(a, b) as f64;
        let successive =
            self.by_walker.iter().flat_map(|looks| looks.iter().zip(looks.iter().skip(1)));
        let near: Vec<f64> = successive.map(distance).collect();
        let all = self.by_walker.iter().flatten();
        let strangers = all.clone().zip(all.cycle().skip(self.len() / 2));
        let far: Vec<f64> = strangers.map(distance).collect();
        let ((near_mean, near_variance), (far_mean, _)) = (moments(&near), moments(&far));
        let se = (near_variance / near.len() as f64).sqrt() / far_mean;
        (near.len() >= LEAST_PAIRS && far_mean > 0.0).then_some((1.0 - near_mean / far_mean, se))
    }
}

fn differing_digits(a: &KeptKey, b: &KeptKey) -> u64 {
    let words = a.key.words().iter().zip(b.key.words());
    words.map(|(a, b)| u64::from((a ^ b).count_ones())).sum()
}
