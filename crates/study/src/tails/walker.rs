//! One Markov chain over keys, which steps by turning one edge round.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;
use serde::{Deserialize, Serialize};
use starmaze_core::{EngineError, Key, Measure};

use super::band::Band;
use super::landscape::{Coverage, Cycles, Edge, Landscape};
use super::target::Target;
use crate::error::Result;

/// The end of the range that a walker touched last.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum End {
    Low,
    High,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Walker {
    pub(crate) key: Key,
    pub(crate) random: Xoshiro256PlusPlus,
    pub(crate) last_end: Option<End>,
    /// Journeys from one end of the range to the other. Two make a round trip.
    pub(crate) crossings: u64,
}

/// What all the walkers of a round go by.
pub(crate) struct StepRules<'a> {
    target: &'a Target,
    /// A flip is taken if a random 64-bit number is at most its cell.
    accept: Band<u64>,
    /// The values for which a witness is still wanted.
    wanted: Vec<bool>,
}

impl<'a> StepRules<'a> {
    pub(crate) fn new(target: &'a Target, log_weights: &[f64], wanted: Vec<bool>) -> Self {
        let threshold = |chance: f64| (chance * u64::MAX as f64) as u64; // saturates at 1
        let rule = target.rule(log_weights);
        let accept =
            target.band().filled(|from, to, digit| threshold(rule.acceptance(from, to, digit)));
        Self { target, accept, wanted }
    }
}

/// The first key that a walker met with a wanted value.
pub(crate) struct Arrival {
    pub(crate) step: u64,
    pub(crate) value: usize,
    pub(crate) key: Key,
}

impl Walker {
    /// Takes `steps` steps, and counts each one's proposal, taken or not, in `proposals`.
    pub(crate) fn walk(
        &mut self,
        rules: &StepRules,
        steps: u64,
        proposals: &mut Band<u64>,
    ) -> Result<Vec<Arrival>> {
        let Target { measure, p, .. } = *rules.target;
        let walk = match (measure, p.is_fair()) {
            (Measure::Coverage, true) => Self::walk_on::<Coverage, true>,
            (Measure::Coverage, false) => Self::walk_on::<Coverage, false>,
            (_, true) => Self::walk_on::<Cycles, true>,
            (_, false) => Self::walk_on::<Cycles, false>,
        };
        let (value, arrivals) = walk(self, rules, steps, proposals);
        let confirmed = rules.target.value_of(&self.key);
        if confirmed != value {
            let problem = format!("a walker has {measure} {value}, but the reference {confirmed}");
            return Err(EngineError::WrongAnswer(problem).into());
        }
        Ok(arrivals)
    }

    fn walk_on<L: Landscape, const FAIR: bool>(
        &mut self,
        rules: &StepRules,
        steps: u64,
        proposals: &mut Band<u64>,
    ) -> (usize, Vec<Arrival>) {
        let order = rules.target.order;
        let (corner_mask, dimensions) = ((order.corners() - 1) as u16, u64::from(order.get()));
        let (mut landscape, mut random) = (L::of(&self.key), self.random.clone());
        let mut value = rules.target.value_of(&self.key);
        let mut log = Log::new(rules, self.last_end);
        let counts = &mut proposals.cells[..rules.accept.cells.len()];
        for step in 0..steps {
            if log.needs_logging[value] {
                self.crossings += log.enter(step, value, &landscape);
            }
            let bits = random.next_u64();
            let dimension = ((bits >> 32) * dimensions) >> 32;
            let edge = Edge { corner: bits as u16 & corner_mask, along: 1 << dimension };
            let next = value.wrapping_add_signed(landscape.change(edge));
            let place = rules.accept.place(value, next)
                + usize::from(!FAIR && landscape.cube().digit(edge));
            counts[place] += 1;
            if random.next_u64() <= rules.accept.cells[place] {
                landscape.flip(edge);
                value = next;
            }
        }
        (self.key, self.random, self.last_end) = (landscape.cube().key(), random, log.last_end);
        (value, log.arrivals)
    }
}

/// The rare events of a walk, behind one flag for each value so that a step tests only that.
struct Log {
    needs_logging: Vec<bool>,
    wanted: Vec<bool>,
    ends: (usize, usize),
    last_end: Option<End>,
    arrivals: Vec<Arrival>,
}

impl Log {
    fn new(rules: &StepRules, last_end: Option<End>) -> Self {
        let (wanted, ends) = (rules.wanted.clone(), rules.target.ends);
        let mut log =
            Self { needs_logging: wanted.clone(), wanted, ends, last_end, arrivals: Vec::new() };
        log.flag_values();
        log
    }

    fn new_end_at(&self, value: usize) -> Option<End> {
        let low = (value <= self.ends.0).then_some(End::Low);
        let high = (value >= self.ends.1).then_some(End::High);
        low.into_iter().chain(high).find(|&end| Some(end) != self.last_end)
    }

    fn flag_values(&mut self) {
        for value in 0..self.wanted.len() {
            self.needs_logging[value] = self.wanted[value] || self.new_end_at(value).is_some();
        }
    }

    /// Returns the number of crossings that this completes.
    #[cold]
    fn enter(&mut self, step: u64, value: usize, landscape: &impl Landscape) -> u64 {
        if std::mem::take(&mut self.wanted[value]) {
            self.arrivals.push(Arrival { step, value, key: landscape.cube().key() });
        }
        let end_before = self.new_end_at(value).and_then(|end| self.last_end.replace(end));
        self.flag_values();
        u64::from(end_before.is_some())
    }
}
