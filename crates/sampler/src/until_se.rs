//! The rule that ends a study once mean coverage has a small enough standard error at every point.
//!
//! Under a condition the error is that of the keys that pass, and the counts are of keys drawn.

use starmaze_core::text::{abbreviated, grouped};
use starmaze_core::{Measure, Order};

use crate::point::Point;
use crate::stats::{OddKeys, Summary};
use crate::study::Study;
use crate::trial::Trial;

/// The standard error is looked at from this count on.
const FIRST_LOOK: u64 = 32;
/// How long a study with no other limit looks for a point's first key that passes: a few seconds' work.
const PATIENT_KEYS: u64 = 1 << 24;
const PATIENT_EFFORT: u64 = 1 << 36;
/// By then, a study that is not within this factor of its end is worth a warning.
const FAR_OFF: u64 = 100;

#[derive(Clone)]
pub(crate) struct UntilSe {
    wanted: f64,
    /// Whether neither a time nor a count of keys would end the study.
    is_endless: bool,
    has_warned: bool,
}

impl UntilSe {
    pub(crate) fn new(wanted: f64, is_endless: bool) -> Self {
        Self { wanted, is_endless, has_warned: false }
    }

    pub(crate) fn is_met_by(&self, study: &Study) -> bool {
        let is_met = |point: &Point| {
            point.keys() >= FIRST_LOOK && se_for_a_rule(study, point) <= self.wanted
                || self.has_given_up(point)
        };
        study.points.iter().all(is_met)
    }

    fn has_given_up(&self, point: &Point) -> bool {
        self.is_endless && is_empty(point) && point.keys() >= patience(point.order())
    }

    /// A guess at the keys that each point will end with.
    pub(crate) fn expected_keys(&self, study: &Study) -> u64 {
        study.points.iter().map(|point| self.keys_needed(study, point)).fold(0, u64::max)
    }

    fn keys_needed(&self, study: &Study, point: &Point) -> u64 {
        let Some(summary) = study.summary(point, Measure::Coverage) else {
            return if self.is_endless { patience(point.order()) } else { u64::MAX };
        };
        let passing = keys_for_spread(summary.sd.unwrap_or(0.0), self.wanted);
        to_draw(passing, summary.keys as f64 / point.keys() as f64)
    }

    /// Says so, once, if a condition puts the end far off.
    pub(crate) fn warning(&mut self, study: &Study) -> Option<String> {
        study.condition().filter(|_| !self.has_warned)?;
        let due = study.points.iter().filter(|point| point.keys() >= patience(point.order()));
        let (needed, point) =
            due.map(|point| (self.keys_needed(study, point), point)).max_by_key(|it| it.0)?;
        let (drawn, passed) = (point.keys(), point.tally.keys());
        self.has_warned = needed / FAR_OFF > drawn || (1..FIRST_LOOK).contains(&passed);
        self.has_warned.then(|| {
            let outlook = match passed {
                0 => "may never be reached".into(),
                _ => format!("needs about {} keys or more", abbreviated(needed as f64, "")),
            };
            let [drawn, passed] = [drawn, passed].map(grouped);
            format!("so far {passed} of {drawn} keys pass at {point}, so the standard error asked for {outlook}")
        })
    }

    /// Says so if a study has ended short of the error. `limit` is what ran out, if anything did.
    pub(crate) fn shortfall(&self, study: &Study, limit: &str) -> Option<String> {
        let wanted = self.wanted;
        if let Some(point) = study.points.iter().find(|point| self.has_given_up(point)) {
            return Some(format!(
                "none of {} keys passed at {point}, so it cannot reach the standard error of {wanted:e} asked for; to look further, also give a number of keys or a time",
                grouped(point.keys())
            ));
        }
        let reached = study.points.iter().map(|at| se_for_a_rule(study, at)).fold(0.0, f64::max);
        (reached > wanted).then(|| {
            let keys = if study.condition().is_some() { "keys that pass" } else { "keys" };
            let error = match reached.is_finite() {
                true => format!("a standard error of up to {reached:.2e}, above the"),
                false => format!("too few {keys} to be sure of the standard error of"),
            };
            format!("the {limit} ran out with {error} {wanted:e} asked for")
        })
    }
}

fn is_empty(point: &Point) -> bool {
    point.tally.joint().len() == 0
}

fn patience(order: Order) -> u64 {
    look_from(PATIENT_KEYS.min(PATIENT_EFFORT / order.effort()))
}

/// The standard error of mean coverage, as a rule may rely on it.
fn se_for_a_rule(study: &Study, point: &Point) -> f64 {
    let histogram = point.tally.histogram(Measure::Coverage);
    let odd = OddKeys::of(&histogram, Measure::Coverage, &point.family, study.condition());
    let se = Summary::of_sample(&histogram).and_then(|summary| summary.se);
    odd.zip(se).map_or(f64::INFINITY, |(odd, se)| odd.se_for_a_rule(odd.se(se)))
}

/// The least count from `keys` at which the standard error is looked at: 32, 48, 64, 96 and so on.
pub(crate) fn look_from(keys: u64) -> u64 {
    let mut looks =
        (FIRST_LOOK.ilog2() - 1..63).flat_map(|doublings| [2 << doublings, 3 << doublings]);
    looks.find(|&look| look >= keys).unwrap_or(u64::MAX)
}

fn keys_for_spread(sd: f64, se: f64) -> f64 {
    ((sd / se) * (sd / se)).max(FIRST_LOOK as f64)
}

/// The first look by which so many keys will have passed, if this share of them does.
fn to_draw(passing: f64, share: f64) -> u64 {
    look_from((passing / share).ceil() as u64)
}

/// A guess at the count at which a point like this trial's is found to have this standard error of
/// coverage. If no key of the trial passed, it is the count at which the rule would give up.
pub fn keys_for(study: &Study, trial: &Trial, se: f64) -> u64 {
    let coverage = &trial.outcome.tally.histogram(Measure::Coverage);
    let family = trial.point.family();
    let odd = OddKeys::of(coverage, Measure::Coverage, family, study.condition());
    let Some((summary, odd)) = Summary::of_sample(coverage).zip(odd) else {
        return patience(family.order());
    };
    // If none was met, theory may tell how many keys are odd. Most of those lose 2 patterns.
    let exact = study.exact_mean(trial.point, Measure::Coverage);
    let shortfall = exact.map(|exact| (summary.mean - exact).abs());
    let (sd, share) = match shortfall.filter(|_| summary.min == summary.max) {
        Some(shortfall) => ((2.0 * shortfall).sqrt(), shortfall / 2.0),
        None => (summary.sd.unwrap_or(0.0), odd.share()),
    };
    let passing = keys_for_spread(sd, se).max(odd.keys_for_a_rule(share, se));
    to_draw(passing, summary.keys as f64 / trial.keys)
}
