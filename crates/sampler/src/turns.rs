//! Decides how many keys the points of a study get, when a time or a standard error is to end it.
//!
//! The points take turns. Each round brings them all to one count, and the study can end after any
//! round. With neither rule there is one round, which has all the keys.

use std::time::{Duration, Instant};

use starmaze_core::job::Result;
use starmaze_core::{IndexRange, refuse};

use crate::finishing::FinishingCost;
use crate::point::Point;
use crate::study::Study;
use crate::until_se::{UntilSe, look_from};

/// A round is given this share of the time that is left, so it may go at a third of the last one's speed.
const ROUND_SHARE: f64 = 1.0 / 3.0;
/// Bounds the delay if an engine fails within a round. A large sweep needs longer rounds, or it
/// would spend them on changing points.
const LONGEST_ROUND_SECONDS: f64 = 10.0;
const LONGEST_TURN_SECONDS: f64 = 0.05;
/// This share of the time is not worth the risk of another round.
const LEAST_SHARE: f64 = 0.01;
/// Kept back for starting and ending the program, and for the disk, unless the time is very short.
const SPARE_SECONDS: f64 = 0.2;
/// The time that the tables take is only estimated, so it is allowed for this many times over.
const WRITING_MARGIN: f64 = 2.0;

#[derive(Clone)]
pub(crate) struct Turns {
    /// The most that a point may get.
    cap: IndexRange,
    /// The least that a rule may leave it with.
    floor: u64,
    until_se: Option<UntilSe>,
    clock: Option<Clock>,
}

#[derive(Clone)]
struct Clock {
    allowed: f64,
    /// What earlier runs took of that.
    earlier: f64,
    started: Instant,
    round_began: Instant,
    /// What that round adds to each point, if it adds the same to all.
    gain: Option<u64>,
    /// The shortest round so far, which is about what changing points costs.
    overhead: f64,
    /// The keys that each point gained in a second of the last round.
    speed: Option<f64>,
    is_spent: bool,
}

impl Turns {
    /// Starts the plan's clock. `cap` has the indices that it may take.
    pub(crate) fn new(time: Option<Duration>, until_se: Option<f64>, cap: IndexRange) -> Self {
        let clock = time.map(|allowed| Clock {
            allowed: allowed.as_secs_f64(),
            earlier: 0.0,
            started: Instant::now(),
            round_began: Instant::now(),
            gain: None,
            overhead: f64::INFINITY,
            speed: None,
            is_spent: false,
        });
        let is_endless = time.is_none() && cap == IndexRange::starting_at(cap.first());
        let until_se = until_se.map(|se| UntilSe::new(se, is_endless));
        Self { cap, floor: 1, until_se, clock }
    }

    pub(crate) fn cap(&self) -> IndexRange {
        self.cap
    }

    /// Keeps a rule from ending the study with fewer keys than the one that it replaces.
    pub(crate) fn reach_at_least(&mut self, replaced: &Study) {
        self.floor = self.first_round(replaced).count();
    }

    fn has_rule(&self) -> bool {
        self.until_se.is_some() || self.clock.is_some()
    }

    /// The first round. Under a rule it only brings every point level with the one that is furthest.
    pub(crate) fn first_round(&self, study: &Study) -> IndexRange {
        if !self.has_rule() {
            return self.cap;
        }
        let furthest = study.points.iter().flat_map(Point::ranges).map(IndexRange::last).max();
        self.cap.take(furthest.map_or(0, |last| last - self.cap.first() + 1).max(self.floor))
    }

    /// The keys that the study is to have over all its points, if that is known.
    pub(crate) fn total(&self, study: &Study) -> Option<u128> {
        (!self.has_rule()).then(|| study.keys_with(self.cap))
    }

    /// Whether a study that has finished its first round already is to stay as it is.
    pub(crate) fn accepts(&self, study: &Study) -> bool {
        let keys = self.first_round(study).count();
        keys == self.cap.count()
            || self.clock.as_ref().is_some_and(|clock| study.timed_seconds >= clock.allowed)
            || self.until_se.as_ref().is_some_and(|rule| rule.is_met_by(study))
    }

    /// Refuses a time in which the points of a new study could not get one key each.
    pub(crate) fn check_time(&self, study: &Study) -> Result<()> {
        let Some(clock) = &self.clock else { return Ok(()) };
        let seconds = |point| FinishingCost::of_one_key(study, point).seconds();
        let least = WRITING_MARGIN * study.points.iter().map(seconds).sum::<f64>();
        if least > clock.allowed.max(SPARE_SECONDS) {
            refuse!(
                TooLarge,
                "one key at each point, with its checks and tables, can take {0} s; raise {TIME} to {0} s or more, or use fewer points or a smaller order",
                least.ceil()
            );
        }
        Ok(())
    }

    /// Makes the study one of its first round, which is about to begin.
    pub(crate) fn begin(&mut self, study: &mut Study) {
        if self.has_rule() {
            study.design.span = self.first_round(study);
        }
        if let Some(clock) = &mut self.clock {
            (clock.earlier, clock.round_began) = (study.timed_seconds, Instant::now());
            clock.gain = (study.keys() == 0).then_some(self.floor);
        }
    }

    /// The next round, now that every point has the last, or `None` if the study is to end.
    pub(crate) fn next_round(&mut self, study: &Study) -> Option<IndexRange> {
        if !self.has_rule() {
            return None;
        }
        let (keys, mut next) = (study.design.span.count(), self.cap.count());
        if let Some(rule) = &self.until_se {
            if look_from(keys) == keys && rule.is_met_by(study) {
                return None;
            }
            next = next.min(look_from(keys.checked_add(1)?));
        }
        if let Some(clock) = self.clock.as_mut().filter(|_| next > keys) {
            next = keys + clock.plan_round(study, next - keys);
        }
        (next > keys).then(|| self.cap.take(next))
    }

    /// A guess at the keys that each point will end with, at the end of a round.
    pub(crate) fn expected_keys(&self, study: &Study) -> u64 {
        let keys = study.design.span.count();
        let by_se = self.until_se.as_ref().map(|rule| rule.expected_keys(study));
        let by_time = self.clock.as_ref().and_then(|clock| {
            Some(keys.saturating_add((clock.speed? * (clock.allowed - clock.used())) as u64))
        });
        by_se.into_iter().chain(by_time).fold(self.cap.count(), u64::min)
    }

    /// The time that counts towards the plan's, over all the runs. It is all of it once that has
    /// ended the study, so that the same plan finds nothing more to do.
    pub(crate) fn timed_seconds(&self) -> Option<f64> {
        let clock = self.clock.as_ref()?;
        Some(clock.used().max(if clock.is_spent { clock.allowed } else { 0.0 }))
    }

    /// Says so if a study has ended short of its standard error.
    pub(crate) fn shortfall(&self, study: &Study) -> Option<String> {
        let limit = if study.design.span == self.cap { "keys" } else { "time" };
        self.until_se.as_ref()?.shortfall(study, limit)
    }

    /// Says so, once, if so few keys pass that the standard error is far off.
    pub(crate) fn warning(&mut self, study: &Study) -> Option<String> {
        self.until_se.as_mut()?.warning(study)
    }
}

impl Clock {
    fn used(&self) -> f64 {
        self.earlier + self.started.elapsed().as_secs_f64()
    }

    /// Times the round that has just ended, and says how many of `most` keys the next can add.
    fn plan_round(&mut self, study: &Study, most: u64) -> u64 {
        if let Some(gain) = self.gain {
            let seconds = self.round_began.elapsed().as_secs_f64();
            (self.overhead, self.speed) = (self.overhead.min(seconds), Some(gain as f64 / seconds));
        }
        let writing: f64 = study
            .points
            .iter()
            .map(|at| WRITING_MARGIN * FinishingCost::of(study, at).seconds())
            .sum();
        let left = self.allowed - self.used() - writing - SPARE_SECONDS.min(self.allowed / 4.0);
        let longest = LONGEST_ROUND_SECONDS.max(LONGEST_TURN_SECONDS * study.points.len() as f64);
        let is_tight = |speed: f64| left < 2.0 * self.overhead.max(1.0 / speed);
        self.is_spent = left < LEAST_SHARE * self.allowed || self.speed.is_some_and(is_tight);
        let fitting = self.speed.map_or(0.0, |speed| speed * longest.min(ROUND_SHARE * left));
        let gain = if self.is_spent { 0 } else { (fitting as u64).clamp(1, most) };
        (self.round_began, self.gain) = (Instant::now(), Some(gain));
        gain
    }
}
