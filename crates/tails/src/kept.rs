//! What the kept keys of a finished walk say about the keys that pass its filter.

use std::collections::BTreeMap;

use starmaze_core::{Filter, Key, Measure, Score};

use crate::looks::KeptKey;
use crate::target::Target;
use crate::walk::Walk;
use crate::weighted::{LEAST_HEAVIEST_KEYS, Term, WeightedSample};

/// The keys that passed a walk's filter. Within each value of the walk's measure they follow the
/// dice. The walk decides how many each value has, and each key's weight makes up for that.
#[derive(Clone, Debug)]
pub struct Kept {
    filter: Filter,
    target: Target,
    is_converged: bool,
    /// By walker and then by step.
    looks: Vec<(usize, KeptKey)>,
    /// For each value, the logarithm of what one key stands for, but for a common factor.
    log_weights: Vec<f64>,
    spacing: u64,
    likeness: Option<f64>,
}

/// An average over kept keys.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct KeptMean {
    /// The number of keys.
    pub keys: usize,
    /// The estimate of the average under the dice.
    pub mean: f64,
    /// The mean's standard error, from the independent walkers. There is none if every key gives the same
    /// number, and nothing bounds what another might give.
    pub se: Option<f64>,
}

impl Kept {
    pub(crate) fn of(
        Walk { target, learning, sampling }: &Walk,
        is_converged: bool,
    ) -> Option<Self> {
        let (filter, mut looks) = (target.keep.clone()?, sampling.looks.clone()?);
        looks.thin(target.order);
        let spacing = |value| looks.spacing(target, value);
        let log_weight = |(value, favour)| libm::log(spacing(value) as f64) - favour;
        Some(Self {
            filter,
            is_converged,
            looks: looks
                .in_order()
                .into_iter()
                .map(|(walker, look)| (walker, look.clone()))
                .collect(),
            log_weights: learning.log_weights.iter().copied().enumerate().map(log_weight).collect(),
            spacing: target.range().filter(|&value| target.may_keep(value)).map(spacing).min()?,
            likeness: looks.likeness(),
            target: target.clone(),
        })
    }

    /// What the keys passed.
    pub fn filter(&self) -> &Filter {
        &self.filter
    }

    /// Each key, with its coverage, cycles and the filter's measures, by walker and then by step.
    pub fn keys(&self) -> impl Iterator<Item = (&Key, Score)> {
        self.looks.iter().map(|(_, look)| (&look.key, look.score))
    }

    /// The weight of each of [`Kept::keys`]. They sum to 1, and a mean under them is the dice's.
    pub fn weights(&self) -> Vec<f64> {
        self.sample(|_| Some(0.0)).shares()
    }

    /// The number of keys of equal weight that would give as precise a mean.
    pub fn effective_keys(&self) -> f64 {
        let squares: f64 = self.weights().iter().map(|weight| weight * weight).sum();
        if self.looks.is_empty() { 0.0 } else { 1.0 / squares }
    }

    /// The least number of steps that a walker took between two looks at its key.
    pub fn spacing(&self) -> u64 {
        self.spacing
    }

    /// The correlation of the digits of a walker's successive keys of one value, if there are enough
    /// to tell.
    pub fn likeness(&self) -> Option<f64> {
        self.likeness
    }

    /// Why no mean over all the keys can be trusted, and what to do about it.
    pub fn doubt(&self) -> Option<String> {
        let (measure, sample) = (self.target.measure, self.sample(|_| Some(0.0)));
        if !self.is_converged {
            return Some("the walk has not converged; take more steps".into());
        } else if sample.is_enough() {
            return None;
        }
        let more = match sample.heaviest_keys() {
            found @ 1.0.. => {
                format!("about {:.0} times the", (1.5 * LEAST_HEAVIEST_KEYS / found).max(2.0))
            }
            _ => "far more".into(),
        };
        let is_filtered =
            |measure| self.filter.comparisons().iter().any(|it| it.measure == measure);
        let other_way = match self.other_measure() {
            other if is_filtered(other) => {
                format!("walk on that measure, {other}, if it is the rare one; or ")
            }
            _ if !self.filters_own_measure_alone() => {
                format!("name in the filter the values of {measure} that can pass; or ")
            }
            _ if !self.target.thins_by_value => {
                "start the walk afresh, which keeps more keys there; or ".into()
            }
            _ => String::new(),
        };
        Some(format!(
            "too few keys came from near {measure} {}, where each counts most; {other_way}take {more} steps",
            self.heaviest_value()
        ))
    }

    fn filters_own_measure_alone(&self) -> bool {
        self.filter.comparisons().iter().all(|it| it.measure == self.target.measure)
    }

    /// The dice's average of `quantity`, over the keys for which it gives a number. There is none
    /// where it could not be trusted: see [`Kept::doubt`].
    pub fn mean(&self, quantity: impl Fn(&Score) -> Option<f64>) -> Option<KeptMean> {
        self.trusted_mean(&self.sample(quantity), None)
    }

    /// [`Kept::mean`] for one of the keys' measures, whose bounds give it an error even if all keys agree.
    pub fn mean_of(&self, measure: Measure) -> Option<KeptMean> {
        self.filter.measures().contains(measure).then_some(())?;
        let sample = self.sample(|score| Some(score[measure].into()));
        let mean = self.trusted_mean(&sample, self.bounds(measure))?;
        // The walk visits every value of its own measure, so none that passes can lie unseen.
        Some(if measure == self.target.measure && self.filters_own_measure_alone() {
            KeptMean { se: sample.se_by_spread(), ..mean }
        } else {
            mean
        })
    }

    /// Cycles in a walk on coverage, and coverage in a walk on cycles.
    pub fn other_measure(&self) -> Measure {
        if self.target.measure == Measure::Coverage { Measure::Cycles } else { Measure::Coverage }
    }

    /// Each value of the walk's measure that has keys, their number, and the mean of the other
    /// measure there if that can be trusted.
    pub fn by_value(&self) -> impl Iterator<Item = (u32, usize, Option<KeptMean>)> {
        self.samples_by_value().map(|(value, sample)| {
            let bounds = self.bounds(self.other_measure());
            (value, sample.len(), self.trusted_mean(&sample, bounds))
        })
    }

    /// The other measure's mean and the jackknife's error at each value, however few its keys are.
    pub fn plain_means_by_value(&self) -> impl Iterator<Item = [Option<f64>; 2]> {
        self.samples_by_value().map(|(_, sample)| [sample.mean(), sample.jackknife_se()])
    }

    /// The other measure, at each value that has keys.
    fn samples_by_value(&self) -> impl Iterator<Item = (u32, WeightedSample)> {
        let mut terms = BTreeMap::<u32, Vec<Term>>::new();
        for &(walker, KeptKey { score, .. }) in &self.looks {
            let term =
                Term { walker, log_weight: 0.0, quantity: score[self.other_measure()].into() };
            terms.entry(score[self.target.measure]).or_default().push(term);
        }
        terms.into_iter().map(|(value, terms)| (value, WeightedSample::new(terms, 0.0)))
    }

    fn trusted_mean(
        &self,
        sample: &WeightedSample,
        bounds: Option<(f64, f64)>,
    ) -> Option<KeptMean> {
        let mean = sample.mean().filter(|_| self.is_converged && sample.is_enough())?;
        Some(KeptMean { keys: sample.len(), mean, se: sample.se(bounds) })
    }

    /// The least and the greatest value that a kept key could have.
    fn bounds(&self, measure: Measure) -> Option<(f64, f64)> {
        let values = 0..=measure.ceiling(self.target.order);
        let mut allowed = values.filter(|&value| self.target.allows(measure, value));
        Some((allowed.clone().next()?.into(), allowed.next_back()?.into()))
    }

    /// The value at which a key would weigh most, whether or not one was found there.
    fn heaviest_value(&self) -> usize {
        let allowed = self.target.range().filter(|&value| self.target.may_keep(value));
        allowed.max_by(|&a, &b| self.log_weights[a].total_cmp(&self.log_weights[b])).unwrap_or(0)
    }

    fn sample(&self, quantity: impl Fn(&Score) -> Option<f64>) -> WeightedSample {
        let term = |&(walker, KeptKey { ref score, .. }): &(usize, KeptKey)| {
            let log_weight = self.log_weights[score[self.target.measure] as usize];
            Some(Term { walker, log_weight, quantity: quantity(score)? })
        };
        let terms = self.looks.iter().filter_map(term).collect();
        WeightedSample::new(terms, self.log_weights[self.heaviest_value()])
    }
}
