//! The distribution that a walk estimates.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use starmaze_core::job::{Caller, Result};
use starmaze_core::{
    Dice, Filter, Key, Measure, Measures, Order, Probability, Score, refuse, worded,
};

use crate::balance::Rule;
use crate::band::Band;
use crate::trips::Ends;

/// A round trip to full coverage takes about ten times as long with each further order.
pub(crate) const MAX_ORDER: u32 = 10;
/// The number of walkers. It is fixed, so that results do not depend on the number of threads.
pub(crate) const REPEATS: usize = 32;
/// Centuries of work, and few enough that no sum of counts overflows.
pub(crate) const MAX_STEPS: u64 = 10u64.pow(18);
/// Up to this order walkers can find coverage 2. At the next it lies ten decades below coverage 4.
const LAST_ORDER_TO_SEEK_TWO: u32 = 5;
/// From this order a plain walk that goes low enough freezes into a crystal, and stays there.
const FIRST_ORDER_TO_FREEZE: u32 = 7;
const ORDERS_WITH_PHASES: RangeInclusive<u32> = 5..=9;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Target {
    pub(crate) order: Order,
    pub(crate) p: Probability,
    pub(crate) measure: Measure,
    pub(crate) min: u32,
    pub(crate) max: u32,
    pub(crate) seed: u64,
    /// A value that plain keys often have.
    pub(crate) typical: usize,
    /// What walkers travel between: the range, widened to take in the values of plain keys,
    /// without which it could not be normalised.
    pub(crate) ends: Ends,
    /// Round trips between these will do, if too few reach coverage 2.
    pub(crate) inner_ends: Option<Ends>,
    /// As walks did under the first method. One that was begun then must go on so.
    pub(crate) must_reach_two: bool,
    /// Which keys to keep.
    pub(crate) keep: Option<Filter>,
    /// False in a walk that was begun under the first two methods, which must go on so.
    pub(crate) thins_by_value: bool,
    /// Whether each phase has walkers of its own.
    pub(crate) has_phases: bool,
}

impl Target {
    pub(crate) fn new(
        order: Order,
        p: Probability,
        measure: Measure,
        (min, max): (Option<u32>, Option<u32>),
        seed: u64,
    ) -> Result<Self> {
        if !(2..=MAX_ORDER).contains(&order.get()) {
            refuse!(
                BadPlan,
                "tails takes orders 2 to {MAX_ORDER}, not {order}; use sample for the others"
            );
        }
        if !Measures::PLAIN.contains(measure) {
            refuse!(BadPlan, "tails cannot measure {measure}; use coverage or cycles");
        }
        if p.threshold() == 0 || p.threshold() == Probability::CERTAIN_THRESHOLD {
            refuse!(
                BadPlan,
                "at p = {p} the dice give one key, so there are no tails; use a p between 0 and 1"
            );
        }
        let ceiling = measure.ceiling(order);
        let beyond = format!("is past {ceiling}, the most {measure} that order {order} can have");
        match (min, max) {
            (Some(min), _) if min > ceiling => refuse!(BadPlan, "{MIN} {min} {beyond}"),
            (_, Some(max)) if max > ceiling => refuse!(BadPlan, "{MAX} {max} {beyond}"),
            _ => {}
        }
        let high = max.unwrap_or(ceiling);
        let low = min.unwrap_or(least_trusted(order, p, measure));
        if low > high && min.is_none() {
            refuse!(
                BadPlan,
                "{MAX} {high} is below {low}, where the range begins by default; give {MIN} too"
            );
        } else if low > high {
            refuse!(BadPlan, "{MIN} {low} is above {MAX} {high}; swap them");
        }
        let mut target = Self {
            order,
            p,
            measure,
            min: low,
            max: high,
            seed,
            typical: 0,
            ends: (0, 0),
            inner_ends: None,
            must_reach_two: true,
            keep: None,
            thins_by_value: true,
            has_phases: false,
        };
        let possible: Vec<_> =
            target.range().filter(|&value| !target.is_impossible(value)).collect();
        let (Some(&lowest), Some(&highest)) = (possible.first(), possible.last()) else {
            refuse!(
                BadPlan,
                "no key of order {order} has {measure} from {low} to {high}; widen the range"
            );
        };
        let mut plain: Vec<_> =
            (0..REPEATS).map(|at| target.value_of(&target.plain_key(at))).collect();
        plain.sort_unstable();
        target.typical = plain[REPEATS / 2];
        target.ends = (lowest.min(plain[0]), highest.max(plain[REPEATS - 1]));
        // Round trips need two ends.
        if target.ends.0 == target.ends.1 {
            let mut possible = (0..target.values()).filter(|&value| !target.is_impossible(value));
            let below = possible.clone().rfind(|&value| value < lowest);
            let other = below.or(possible.find(|&value| value > lowest)).unwrap_or(lowest);
            target.ends = (lowest.min(other), lowest.max(other));
        }
        Ok(target)
    }

    /// Coverage 2 has a closed form, so no round trip needs to go further down than coverage 4.
    pub(crate) fn turning_at_four(mut self) -> Self {
        self.must_reach_two = false;
        if let (Measure::Coverage, (2, high @ 5..)) = (self.measure, self.ends) {
            if self.order.get() <= LAST_ORDER_TO_SEEK_TWO {
                self.inner_ends = Some((4, high));
            } else {
                self.ends = (4, high);
            }
        }
        self
    }

    pub(crate) fn keeping(mut self, keep: Option<Filter>) -> Result<Self> {
        self.keep = keep;
        if let Some(filter) = &self.keep
            && !self.range().any(|value| self.may_keep(value))
        {
            let Self { measure, min, max, .. } = self;
            refuse!(
                BadPlan,
                "no key with {measure} from {min} to {max} can pass '{filter}'; change the filter, {MIN} or {MAX}"
            );
        }
        Ok(self)
    }

    /// From here up, under a thousandth of the keys lie where a plain walk cannot go and return.
    pub(crate) fn least_plain(&self) -> u32 {
        self.order.corners() / 4 + 8
    }

    pub(crate) fn needs_phases(&self) -> bool {
        self.measure == Measure::Coverage
            && self.order.get() >= FIRST_ORDER_TO_FREEZE
            && self.min < self.least_plain()
    }

    /// Gives the walk phases if its range needs them, or if they are `forced`.
    pub(crate) fn phased(self, forced: bool) -> Result<Self> {
        let Self { order, measure, .. } = self;
        let (is_needed, least_plain) = (self.needs_phases(), self.least_plain());
        let obstacle = match () {
            () if !is_needed && !forced => return Ok(self),
            () if measure != Measure::Coverage => "serve only coverage",
            () if !ORDERS_WITH_PHASES.contains(&order.get()) && is_needed => "stop at order 9",
            () if !ORDERS_WITH_PHASES.contains(&order.get()) => "serve only orders 5 to 9",
            () if !self.p.is_fair() => "serve only fair dice",
            () if self.keep.is_some() => "keep no keys",
            () => return Ok(Self { has_phases: true, ..self }),
        };
        if is_needed {
            refuse!(
                BadPlan,
                "at order {order}, coverage below {least_plain} needs phases, which {obstacle}; use {MIN} {least_plain} or more"
            );
        }
        refuse!(BadPlan, "phases {obstacle}; do not force them");
    }

    /// In words, each setting that an earlier walk must share.
    pub(crate) fn settings(&self, caller: Caller) -> [String; 6] {
        let Self { order, p, measure, min, max, seed, keep, .. } = self;
        [
            format!("order {order}"),
            format!("p = {p}"),
            format!("{measure} {min} to {max}"),
            format!("seed {seed}"),
            keep.as_ref().map_or("no kept keys".into(), |keep| worded!(caller, "{KEEP} '{keep}'")),
            if self.has_phases { "phases" } else { "no phases" }.into(),
        ]
    }

    /// Whether the filter leaves room for a key with this value.
    pub(crate) fn may_keep(&self, value: usize) -> bool {
        self.allows(self.measure, value as u32)
    }

    /// Whether the filter and the range leave room for a value of any measure.
    pub(crate) fn allows(&self, measure: Measure, value: u32) -> bool {
        let allows = |filter: &Filter| {
            filter.comparisons().iter().all(|it| it.measure != measure || it.holds(value))
        };
        (measure != self.measure || (self.min..=self.max).contains(&value))
            && !measure.is_impossible(self.order, value)
            && self.keep.as_ref().is_some_and(allows)
    }

    /// Which series of kept keys one with this value belongs to.
    pub(crate) fn series_of(&self, value: usize) -> usize {
        if self.thins_by_value { value } else { 0 }
    }

    /// The reference's score for a key, if it is one to keep.
    pub(crate) fn kept_score(&self, key: &Key) -> Option<Score> {
        let filter = self.keep.as_ref()?;
        let score = Score::of(key, filter.measures());
        (filter.keeps(&score) && self.may_keep(score[self.measure] as usize)).then_some(score)
    }

    /// There are 2^n keys of coverage 2, and half of the digits of each are ones.
    pub(crate) fn log10_probability_of_two(&self) -> f64 {
        let p = self.p.threshold() as f64 / Probability::CERTAIN_THRESHOLD as f64;
        let of_each = (self.order.digits() / 2) as f64 * libm::log10(p * (1.0 - p));
        libm::log10(self.order.corners().into()) + of_each
    }

    pub(crate) fn range(&self) -> RangeInclusive<usize> {
        self.min as usize..=self.max as usize
    }

    pub(crate) fn is_impossible(&self, value: usize) -> bool {
        self.measure.is_impossible(self.order, value as u32)
    }

    /// How many values a table over the whole measure has.
    pub(crate) fn values(&self) -> usize {
        self.measure.ceiling(self.order) as usize + 1
    }

    /// A flip changes two patterns, and one face for each other dimension.
    pub(crate) fn band<T: Copy + Default>(&self) -> Band<T> {
        let reach = if self.measure == Measure::Coverage { 2 } else { self.order.get() - 1 };
        Band::new(self.values(), reach as usize, if self.p.is_fair() { 1 } else { 2 })
    }

    pub(crate) fn rule<'a>(&self, log_weights: &'a [f64]) -> Rule<'a> {
        let (ones, zeros) =
            (self.p.threshold(), Probability::CERTAIN_THRESHOLD - self.p.threshold());
        Rule { log_weights, log_odds: libm::log(ones as f64 / zeros as f64) }
    }

    pub(crate) fn dice(&self) -> Dice {
        Dice::new(self.order, self.p, self.seed)
    }

    /// A key of the ordinary key stream.
    pub(crate) fn plain_key(&self, index: usize) -> Key {
        self.dice().key(index as u64)
    }

    /// Has the reference score each witness.
    pub(crate) fn confirm(&self, witnesses: &BTreeMap<usize, Key>) -> Result<(), String> {
        let denied = witnesses.iter().find(|(value, key)| self.value_of(key) != **value);
        denied.map_or(Ok(()), |(value, _)| {
            Err(format!("the reference denies its witness for {} {value}", self.measure))
        })
    }

    /// The reference's value for a key.
    pub(crate) fn value_of(&self, key: &Key) -> usize {
        Score::of(key, Measures::PLAIN)[self.measure] as usize
    }
}

/// Keys of very low coverage are ordered like a crystal, which walkers find only in a small cube.
/// Loaded dice pull them further from it.
fn least_trusted(order: Order, p: Probability, measure: Measure) -> u32 {
    let last_whole_order = match p.get() {
        _ if p.is_fair() => 5,
        0.1..=0.9 => 4,
        _ => 3,
    };
    match measure {
        Measure::Coverage if order.get() <= last_whole_order => 2,
        Measure::Coverage => order.corners() / 2,
        _ => 0,
    }
}
