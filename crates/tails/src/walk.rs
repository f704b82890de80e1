//! All the walkers, through a plain walk's two stages: learning weights, and sampling under them.

use std::collections::BTreeMap;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use rayon::prelude::*;
use starmaze_core::Key;
use starmaze_core::job::Result;

use crate::band::Band;
use crate::looks::KeptKeys;
use crate::target::{REPEATS, Target};
use crate::trips::Trips;
use crate::walker::{Arrival, Finds, StepRules, Walker};
use crate::weights;

/// Two for each repeat. With fewer, a repeat still remembers where it began.
pub(crate) const LEAST_ROUND_TRIPS: u64 = 2 * REPEATS as u64;
/// The most steps that a walker takes in a round, so that a stop is heard soon.
const MAX_STRIDE: u64 = 1 << 18;
/// Weights are improved this many times while the steps so far grow by a factor of e.
const ROUNDS_PER_GROWTH: u64 = 64;
/// A first round of learning has a step for each digit, and this many more. Like the two above, it
/// decides which steps a seed gives, so it is part of the method's version.
const FIRST_STRIDE_BEYOND_DIGITS: u64 = 256;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Walk {
    pub(crate) target: Target,
    pub(crate) learning: Learning,
    /// Sampling is begun afresh after each round of learning.
    pub(crate) sampling: Frozen,
}

impl Walk {
    pub(crate) fn begin(target: Target) -> Self {
        let learning = Learning::begin(&target);
        Self { sampling: Frozen::begin(&target, &learning), target, learning }
    }

    /// The steps that each walker has taken.
    pub(crate) fn steps(&self) -> u64 {
        self.learning.steps + self.sampling.steps
    }

    /// The length of the next round of learning. It depends on nothing but the steps so far.
    pub(crate) fn learning_stride(&self) -> u64 {
        let least = self.target.order.digits() as u64 + FIRST_STRIDE_BEYOND_DIGITS;
        (self.learning.steps / ROUNDS_PER_GROWTH).clamp(least, MAX_STRIDE)
    }

    /// One round of learning. Like [`Self::sample`], it returns the steps of all the walkers.
    pub(crate) fn learn(&mut self) -> Result<u64> {
        let stride = self.learning_stride();
        self.learning.advance(&self.target, stride)?;
        self.sampling = Frozen::begin(&self.target, &self.learning);
        Ok(stride * REPEATS as u64)
    }

    /// How the steps are cut into rounds makes no difference to the outcome.
    pub(crate) fn sample(&mut self, most: u64) -> Result<u64> {
        let mut stride = most.min(MAX_STRIDE);
        if self.sampling.looks.is_some() {
            // Looks are thinned at each power of two, so a round must end there.
            stride =
                stride.min((self.sampling.steps + 1).next_power_of_two() - self.sampling.steps);
        }
        self.sampling.advance(&self.target, &self.learning.log_weights, stride)?;
        Ok(stride * REPEATS as u64)
    }
}

/// The first stage. Steps are counted for each walker.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Learning {
    pub(crate) steps: u64,
    pub(crate) walkers: Vec<Walker>,
    /// Every walker's proposals, the older ones counting for less.
    pub(crate) proposals: Band<f64>,
    pub(crate) log_weights: Vec<f64>,
}

impl Learning {
    fn begin(target: &Target) -> Self {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(target.seed);
        let walker = |index| {
            random.jump();
            Walker::at(target.plain_key(index), random.clone())
        };
        Self {
            steps: 0,
            walkers: (0..REPEATS).map(walker).collect(),
            proposals: target.band(),
            log_weights: vec![0.0; target.values()],
        }
    }

    /// Whether the weights have proved themselves, by carrying walkers across the range.
    pub(crate) fn is_finished(&self) -> bool {
        crossings(&self.walkers) >= REPEATS as u64
    }

    fn advance(&mut self, target: &Target, stride: u64) -> Result<()> {
        let rules = StepRules::new(target, &self.log_weights, vec![false; target.values()]);
        let mut counts = vec![target.band(); REPEATS];
        walk_all(&mut self.walkers, &mut counts, &rules, stride)?;
        forget_inner_trips(&mut self.walkers);
        self.steps += stride;
        // Early counts come from walkers that had not settled, and must fade.
        let fading = 1.0 - stride as f64 / (self.steps + stride) as f64;
        self.proposals = self.proposals.map(|count| count * fading * fading);
        for counts in &counts {
            self.proposals.combine(counts, |pooled, count| pooled + count as f64);
        }
        self.log_weights = weights::improved(target, &self.proposals, &self.log_weights);
        Ok(())
    }
}

/// The second stage, in which the weights are frozen and the walkers share nothing.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Frozen {
    pub(crate) steps: u64,
    pub(crate) walkers: Vec<Walker>,
    /// Each walker's own proposals.
    pub(crate) proposals: Vec<Band<u64>>,
    /// For each value in the range, the first key that any walker met with it.
    pub(crate) witnesses: BTreeMap<usize, Key>,
    /// If the target keeps keys.
    pub(crate) looks: Option<KeptKeys>,
}

impl Frozen {
    /// Goes on from copies of the walkers, so that learning can still be taken up again.
    fn begin(target: &Target, learning: &Learning) -> Self {
        let afresh = |walker: &Walker| Walker::at(walker.key.clone(), walker.random.clone());
        Self {
            steps: 0,
            walkers: learning.walkers.iter().map(afresh).collect(),
            proposals: vec![target.band(); REPEATS],
            witnesses: BTreeMap::new(),
            looks: target.keep.as_ref().map(|_| KeptKeys::begin(target)),
        }
    }

    fn advance(&mut self, target: &Target, log_weights: &[f64], stride: u64) -> Result<()> {
        let is_wanted =
            |value| target.range().contains(&value) && !self.witnesses.contains_key(&value);
        let rules =
            StepRules::new(target, log_weights, (0..target.values()).map(is_wanted).collect());
        let rules = match &self.looks {
            Some(looks) => rules.looking(self.steps, looks),
            None => rules,
        };
        let mut finds = walk_all(&mut self.walkers, &mut self.proposals, &rules, stride)?;
        self.steps += stride;
        if crossings(&self.walkers) / 2 >= LEAST_ROUND_TRIPS {
            forget_inner_trips(&mut self.walkers);
        }
        if let Some(looks) = &mut self.looks {
            for (walker, finds) in finds.iter_mut().enumerate() {
                finds.looks.drain(..).for_each(|look| looks.add(target, walker, look));
            }
            if self.steps.is_power_of_two() {
                looks.thin(target.order);
            }
        }
        let mut arrivals: Vec<_> = finds.into_iter().flat_map(|finds| finds.arrivals).collect();
        arrivals.sort_by_key(|arrival| arrival.step); // stable, so that a tie goes to the first walker
        for Arrival { value, key, .. } in arrivals {
            self.witnesses.entry(value).or_insert(key);
        }
        Ok(())
    }
}

pub(crate) fn crossings(walkers: &[Walker]) -> u64 {
    walkers.iter().map(|walker| walker.trips.crossings).sum()
}

/// Drops the inner trips, once no verdict can need them. The walk is then stored just as the first method stored it.
fn forget_inner_trips(walkers: &mut [Walker]) {
    walkers.iter_mut().for_each(|walker| walker.inner_trips = Trips::default());
}

fn walk_all(
    walkers: &mut [Walker],
    proposals: &mut [Band<u64>],
    rules: &StepRules,
    stride: u64,
) -> Result<Vec<Finds>> {
    let each = walkers.par_iter_mut().zip(proposals).with_max_len(1);
    each.map(|(walker, counts)| walker.walk(rules, stride, counts)).collect()
}
