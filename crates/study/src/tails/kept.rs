//! What the kept keys of a finished walk say about the keys that pass its filter.

use starmaze_core::{Filter, Key, Measure, Score};

use super::estimate::jackknife_se;
use super::looks::{Look, Looks};
use super::walk::Walk;

/// The keys that passed a walk's filter. Within each value of the walk's measure they follow the
/// dice, but the walk's weights decide how many each value has.
#[derive(Clone, Debug)]
pub struct Kept {
    filter: Filter,
    measure: Measure,
    log_weights: Vec<f64>,
    looks: Looks,
}

/// An average over kept keys.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeptMean {
    /// The number of keys.
    pub keys: usize,
    /// The estimate of the average under the dice.
    pub mean: f64,
    /// Its standard error, from the independent walkers. There is none if one walker has every key.
    pub se: Option<f64>,
}

impl Kept {
    pub(super) fn of(Walk { target, learning, sampling }: &Walk) -> Option<Self> {
        let (filter, mut looks) = (target.keep.clone()?, sampling.looks.clone()?);
        looks.thin(target.order);
        let log_weights = learning.log_weights.clone();
        Some(Self { filter, measure: target.measure, log_weights, looks })
    }

    /// What the keys passed.
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// Each key, with its coverage, cycles and the filter's measures, by walker and then by step.
    pub fn keys(&self) -> impl Iterator<Item = (&Key, Score)> {
        self.looks.all().map(|look| (&look.key, look.score))
    }

    /// The steps that a walker took between two looks at its key.
    pub fn spacing(&self) -> u64 {
        self.looks.spacing
    }

    /// The correlation of the digits of a walker's successive keys, if there are enough to tell.
    pub fn likeness(&self) -> Option<f64> {
        self.looks.likeness()
    }

    /// The average of `quantity` over the keys for which it gives a number, if there are any. Each
    /// key counts by one over its weight, so that the average is the dice's across values too.
    pub fn mean(&self, quantity: impl Fn(&Score) -> Option<f64>) -> Option<KeptMean> {
        let term = |look: &Look| {
            Some((self.log_weights[look.score[self.measure] as usize], quantity(&look.score)?))
        };
        let terms = self.looks.all().filter_map(term);
        let least = terms.clone().map(|(log_weight, _)| log_weight).reduce(f64::min)?;
        let add = |(weights, sum), (log_weight, quantity): (f64, f64)| {
            let weight = libm::exp(least - log_weight);
            (weights + weight, sum + weight * quantity)
        };
        let of_walker = |looks: &Vec<Look>| looks.iter().filter_map(term).fold((0.0, 0.0), add);
        let sums: Vec<(f64, f64)> = self.looks.by_walker.iter().map(of_walker).collect();
        let without = |left_out: Option<usize>| {
            let rest = sums.iter().enumerate().filter(|&(walker, _)| Some(walker) != left_out);
            let (weights, sum) = rest.fold((0.0, 0.0), |a, (_, b)| (a.0 + b.0, a.1 + b.1));
            (weights > 0.0).then(|| sum / weights)
        };
        let se = jackknife_se((0..sums.len()).map(|walker| without(Some(walker))));
        Some(KeptMean { keys: terms.count(), mean: without(None)?, se })
    }

    /// Cycles in a walk on coverage, and coverage in a walk on cycles.
    #[doc(hidden)]
    pub fn other_measure(&self) -> Measure {
        if self.measure == Measure::Coverage { Measure::Cycles } else { Measure::Coverage }
    }

    /// The mean of the other measure, at each value of the walk's own that has keys.
    #[doc(hidden)]
    pub fn by_value(&self) -> impl Iterator<Item = (u32, KeptMean)> {
        let other = self.other_measure();
        (0..self.log_weights.len() as u32).filter_map(move |value| {
            let at_value =
                |score: &Score| (score[self.measure] == value).then(|| score[other].into());
            Some((value, self.mean(at_value)?))
        })
    }
}
