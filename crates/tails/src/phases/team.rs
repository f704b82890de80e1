//! The walkers of one phase, as they learn its weights and then sample under them.

use std::collections::BTreeMap;

use rand_xoshiro::Xoshiro256PlusPlus;
use rayon::prelude::*;
use starmaze_core::{EngineError, Key, Measure};

use super::climber::{Climber, Rules};
use super::fit::{Fit, Links, NONE, Proposals};
use super::phase::Phase;
use super::weights::{Weights, thresholds, weights};

/// The walkers of each phase. It is fixed, so that results do not depend on the number of threads.
pub(crate) const CLIMBERS: usize = 16;
/// The most steps that a walker takes in a round, so that a stop is heard soon.
pub(super) const MAX_STRIDE: u64 = 1 << 18;
/// The least, for each digit.
const LEAST_SWEEPS: u64 = 8;
/// Weights are improved this many times while the steps so far grow by a factor of e.
const ROUNDS_PER_GROWTH: u64 = 64;
/// Weights that have carried walkers on this many round trips are frozen.
const TRIPS_TO_LEARN: u64 = 24;
/// They are learnt further if sampling makes fewer in this many times the steps of learning.
const PATIENCE: u64 = 3;
/// Or if it later averages fewer than this for each such length, as when walkers find a kind of key
/// that the weights did not allow for, and stay there.
const LEAST_PACE: u64 = 4;
/// Or if the keys that flips led to, but walkers stayed out of, could be this share of a coverage.
const MOST_UNSEEN: f64 = 0.01;

/// Steps are counted for each walker.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Team {
    pub(crate) phase: Phase,
    pub(crate) learning_steps: u64,
    pub(crate) sampling_steps: u64,
    /// Until the weights are frozen: every walker's proposals, the older ones counting for less.
    pub(crate) lessons: Option<Proposals<f64>>,
    pub(crate) weights: Weights,
    pub(crate) climbers: Vec<Climber>,
    /// For each class, the times that a walker came there from home, since learning or sampling began.
    pub(crate) journeys: Vec<u64>,
    /// It follows from the rest, and is kept because every round asks for it.
    pub(super) slowest: Goal,
}

/// A coverage, and the round trips between home and the most of the phase's keys there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Goal {
    pub(super) round_trips: u64,
    pub(super) coverage: usize,
}

impl Team {
    pub(super) fn begin(phase: Phase, mut random: Xoshiro256PlusPlus) -> Self {
        let climber = |_| {
            random.jump();
            Climber::at_home(&phase, random.clone())
        };
        let mut weights = vec![None; phase.bins()];
        phase.bins_of(2 * phase.home + 1).for_each(|bin| weights[bin] = Some(0));
        let mut team = Self {
            learning_steps: 0,
            sampling_steps: 0,
            lessons: Some(Proposals::none(&phase)),
            weights,
            climbers: (0..CLIMBERS).map(climber).collect(),
            journeys: vec![0; phase.classes()],
            slowest: Goal::default(),
            phase,
        };
        team.review();
        team
    }

    pub(super) fn steps(&self) -> u64 {
        self.learning_steps + self.sampling_steps
    }

    /// Round trips under frozen weights.
    pub(super) fn round_trips(&self) -> u64 {
        if self.lessons.is_some() { 0 } else { self.slowest.round_trips }
    }

    /// Those that reached the kind of key, perfect or not, that is the commoner at a coverage.
    pub(super) fn round_trips_to(&self, coverage: usize, fit: &Fit) -> u64 {
        let [flawed, perfect] = [0, 1].map(|kind| fit.class(&self.phase, 2 * coverage + kind));
        self.journeys[2 * coverage + usize::from(perfect > flawed)]
    }

    /// A coverage at which the weights keep walkers from keys that could matter. Round trips do
    /// not show this, since they may all go to the other keys of that coverage.
    pub(super) fn shut_out(&self) -> Option<usize> {
        let (phase, proposals) = (&self.phase, self.proposals());
        let fit = Fit::of(phase, &proposals, Links::Measured);
        let unseen = fit.most_unseen(phase, &proposals);
        let could_matter =
            |&at: &usize| unseen[at] > fit.coverage(phase, at) + libm::log(MOST_UNSEEN);
        phase.wanted.clone().find(could_matter)
    }

    /// What is known so far: the lessons, or else all that was sampled.
    pub(super) fn proposals(&self) -> Proposals<f64> {
        let mut all = self.lessons.clone().unwrap_or_else(|| Proposals::none(&self.phase));
        self.climbers.iter().for_each(|climber| all.add(&climber.proposals, 1.0));
        all
    }

    /// Takes one round, whose length depends on nothing but the steps so far.
    pub(super) fn advance(
        &mut self,
        witnesses: &mut BTreeMap<usize, Key>,
    ) -> Result<u64, EngineError> {
        let (phase, weights) = (&self.phase, &self.weights);
        let least = LEAST_SWEEPS * phase.order.digits() as u64;
        // An even stride lets a record share the steps among 32 repeats.
        let stride =
            (self.steps() / ROUNDS_PER_GROWTH).clamp(least, MAX_STRIDE).next_multiple_of(2);
        let is_wanted =
            |coverage| phase.wanted.contains(&coverage) && !witnesses.contains_key(&coverage);
        let wanted = phase.coverages().map(is_wanted).collect();
        let rules = Rules { phase, weights, thresholds: thresholds(phase, weights), wanted };
        let each = self.climbers.par_iter_mut().with_max_len(1);
        for finds in
            each.map(|climber| climber.walk(&rules, stride)).collect::<Result<Vec<_>, _>>()?
        {
            self.journeys.iter_mut().zip(finds.journeys).for_each(|(sum, more)| *sum += more);
            for (coverage, key) in finds.witnesses {
                witnesses.entry(coverage).or_insert(key);
            }
        }
        match self.lessons {
            Some(_) => self.learn(stride),
            None => self.sample(stride),
        }
        Ok(stride * CLIMBERS as u64)
    }

    fn learn(&mut self, stride: u64) {
        self.learning_steps += stride;
        // Early counts come from walkers that had not settled, and must fade.
        let fading = 1.0 - stride as f64 / (self.learning_steps + stride) as f64;
        self.lessons
            .iter_mut()
            .flat_map(Proposals::cells_mut)
            .for_each(|count| *count *= fading * fading);
        self.lessons = Some(self.proposals());
        self.climbers
            .iter_mut()
            .flat_map(|it| it.proposals.cells_mut())
            .for_each(|count| *count = 0);
        let fit = self.review();
        // A bin keeps its weight if all its lessons have faded, since a walker may be there.
        let improved = weights(&self.phase, &fit);
        self.weights.iter_mut().zip(improved).for_each(|(old, new)| *old = new.or(*old));
        if self.slowest.round_trips >= TRIPS_TO_LEARN {
            self.start_again(None);
        }
    }

    fn sample(&mut self, stride: u64) {
        self.sampling_steps += stride;
        self.review();
        let expected = TRIPS_TO_LEARN.max(LEAST_PACE * self.sampling_steps / self.learning_steps);
        if self.sampling_steps > PATIENCE * self.learning_steps
            && (self.slowest.round_trips < expected || self.shut_out().is_some())
        {
            self.learning_steps += std::mem::take(&mut self.sampling_steps);
            self.start_again(Some(self.proposals()));
        }
    }

    fn start_again(&mut self, lessons: Option<Proposals<f64>>) {
        for climber in &mut self.climbers {
            *climber = Climber::at(&self.phase, climber.key.clone(), climber.random.clone());
        }
        self.lessons = lessons;
        self.journeys.fill(0);
        self.review();
    }

    /// Finds the goal that has had the fewest round trips. The goals are the two ends of what is
    /// wanted, and every coverage between that a flip would have reached.
    pub(super) fn review(&mut self) -> Fit {
        let (phase, fit) = (&self.phase, Fit::of(&self.phase, &self.proposals(), Links::Guessed));
        let goal = |coverage: usize| {
            let is_reached = fit.coverage(phase, coverage) > NONE;
            let is_end = [phase.wanted.start(), phase.wanted.end()].contains(&&coverage)
                && !Measure::Coverage.is_impossible(phase.order, coverage as u32);
            let round_trips = self.round_trips_to(coverage, &fit);
            (is_end || is_reached).then_some(Goal { round_trips, coverage })
        };
        self.slowest = phase.wanted.clone().filter_map(goal).min().unwrap_or_default();
        fit
    }
}
