//! One Markov chain over keys, which steps by turning one edge round.

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::Rng;
use starmaze_core::job::Result;
use starmaze_core::{EngineError, Key, Measure};

use crate::band::Band;
use crate::looks::{KeptKey, KeptKeys};
use crate::target::Target;
use crate::tracker::{Coverage, Cycles, Edge, Tracker};
use crate::trips::Trips;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Walker {
    pub(crate) key: Key,
    pub(crate) random: Xoshiro256PlusPlus,
    /// Between the target's ends.
    pub(crate) trips: Trips,
    /// Between its inner ends, if it has any.
    pub(crate) inner_trips: Trips,
}

/// What all the walkers of a round go by.
pub(crate) struct StepRules<'a> {
    target: &'a Target,
    /// A flip is taken if a random 64-bit number is at most its cell.
    accept: Band<u64>,
    /// The values for which a witness is still wanted.
    wanted: Vec<bool>,
    /// The steps before this round.
    earlier_steps: u64,
    /// For each value whose keys may be kept, the steps between two looks.
    spacings: Vec<Option<u64>>,
}

impl<'a> StepRules<'a> {
    pub(crate) fn new(target: &'a Target, log_weights: &[f64], wanted: Vec<bool>) -> Self {
        let threshold = |chance: f64| (chance * u64::MAX as f64) as u64; // saturates at 1
        let rule = target.rule(log_weights);
        let accept =
            target.band().filled(|from, to, digit| threshold(rule.acceptance(from, to, digit)));
        Self { target, accept, wanted, earlier_steps: 0, spacings: Vec::new() }
    }

    pub(crate) fn looking(self, earlier_steps: u64, looks: &KeptKeys) -> Self {
        let target = self.target;
        let spacing = |value| target.may_keep(value).then(|| looks.spacing(target, value));
        Self { earlier_steps, spacings: (0..target.values()).map(spacing).collect(), ..self }
    }
}

/// The first key that a walker met with a wanted value.
pub(crate) struct Arrival {
    pub(crate) step: u64,
    pub(crate) value: usize,
    pub(crate) key: Key,
}

/// The keys that a walker brings back from a round.
#[derive(Default)]
pub(crate) struct Finds {
    pub(crate) arrivals: Vec<Arrival>,
    pub(crate) looks: Vec<KeptKey>,
}

impl Walker {
    /// One that has made no trips.
    pub(crate) fn at(key: Key, random: Xoshiro256PlusPlus) -> Self {
        Self { key, random, trips: Trips::default(), inner_trips: Trips::default() }
    }

    /// Takes `steps` steps, and counts each one's proposal, taken or not, in `proposals`.
    pub(crate) fn walk(
        &mut self,
        rules: &StepRules,
        steps: u64,
        proposals: &mut Band<u64>,
    ) -> Result<Finds> {
        let Target { measure, p, .. } = *rules.target;
        let walk = match (measure, p.is_fair()) {
            (Measure::Coverage, true) => Self::walk_on::<Coverage, true>,
            (Measure::Coverage, false) => Self::walk_on::<Coverage, false>,
            (_, true) => Self::walk_on::<Cycles, true>,
            (_, false) => Self::walk_on::<Cycles, false>,
        };
        let (value, finds) = walk(self, rules, steps, proposals);
        let confirmed = rules.target.value_of(&self.key);
        if confirmed != value {
            let problem = format!("a walker has {measure} {value}, but the reference {confirmed}");
            return Err(EngineError::WrongAnswer(problem).into());
        }
        Ok(finds)
    }

    fn walk_on<L: Tracker, const FAIR: bool>(
        &mut self,
        rules: &StepRules,
        steps: u64,
        proposals: &mut Band<u64>,
    ) -> (usize, Finds) {
        let order = rules.target.order;
        let (corner_mask, dimensions) = ((order.corners() - 1) as u16, u64::from(order.get()));
        let (mut tracker, mut random) = (L::of(&self.key), self.random.clone());
        let mut value = rules.target.value_of(&self.key);
        let mut log = Log::new(rules, self);
        let counts = &mut proposals.cells[..rules.accept.cells.len()];
        let (mut done, last) = (rules.earlier_steps, rules.earlier_steps + steps);
        let least_spacing = rules.spacings.iter().flatten().copied().min().unwrap_or(u64::MAX);
        while done < last {
            let next_look = (done + 1).next_multiple_of(least_spacing);
            for step in done..next_look.min(last) {
                if log.needs_logging[value] {
                    log.enter(step, value, &tracker);
                }
                let bits = random.next_u64();
                let dimension = ((bits >> 32) * dimensions) >> 32;
                let edge = Edge { corner: bits as u16 & corner_mask, along: 1 << dimension };
                let next = value.wrapping_add_signed(tracker.change(edge));
                let place = rules.accept.place(value, next)
                    + usize::from(!FAIR && tracker.cube().digit(edge));
                counts[place] += 1;
                if random.next_u64() <= rules.accept.cells[place] {
                    tracker.flip(edge);
                    value = next;
                }
            }
            done = next_look;
            if done <= last && rules.spacings[value].is_some_and(|it| done.is_multiple_of(it)) {
                log.look(done, tracker.cube().key());
            }
        }
        let Log { trips, inner_trips, finds, .. } = log;
        *self = Self { key: tracker.cube().key(), random, trips, inner_trips };
        (value, finds)
    }
}

/// The rare events of a walk, behind one flag for each value so that a step tests only that.
struct Log<'a> {
    target: &'a Target,
    needs_logging: Vec<bool>,
    wanted: Vec<bool>,
    trips: Trips,
    inner_trips: Trips,
    finds: Finds,
}

impl<'a> Log<'a> {
    fn new(rules: &StepRules<'a>, walker: &Walker) -> Self {
        let mut log = Self {
            target: rules.target,
            needs_logging: rules.wanted.clone(),
            wanted: rules.wanted.clone(),
            trips: walker.trips,
            inner_trips: walker.inner_trips,
            finds: Finds::default(),
        };
        log.flag_values();
        log
    }

    fn flag_values(&mut self) {
        let Target { ends, inner_ends, .. } = *self.target;
        for value in 0..self.wanted.len() {
            self.needs_logging[value] = self.wanted[value]
                || self.trips.turns_at(value, ends)
                || inner_ends.is_some_and(|ends| self.inner_trips.turns_at(value, ends));
        }
    }

    #[cold]
    fn enter(&mut self, step: u64, value: usize, tracker: &impl Tracker) {
        if std::mem::take(&mut self.wanted[value]) {
            self.finds.arrivals.push(Arrival { step, value, key: tracker.cube().key() });
        }
        self.trips.enter(value, self.target.ends);
        if let Some(ends) = self.target.inner_ends {
            self.inner_trips.enter(value, ends);
        }
        self.flag_values();
    }

    #[cold]
    fn look(&mut self, step: u64, key: Key) {
        self.finds.looks.extend(self.target.kept_score(&key).map(|score| KeptKey {
            step,
            key,
            score,
        }));
    }
}
