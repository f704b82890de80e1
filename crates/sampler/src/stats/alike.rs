//! Samples whose keys are nearly all alike. Their spread says little of the keys that are not.

use starmaze_core::{Family, Filter, Histogram, Measure};

use super::interval::clopper_pearson;
use super::theory::{is_fixed, possible_ends};

/// With fewer odd keys than this, the usual standard error misses far more than one time in 20.
const ODD_KEYS_FOR_AN_ERROR: u64 = 10;
/// A rule needs more, since it would stop just where they happen to be few or mild.
const ODD_KEYS_FOR_A_RULE: u64 = 30;

/// The keys of a sample that lack its commonest value.
pub(crate) struct OddKeys {
    count: u64,
    keys: u64,
    /// The greatest distance from the commonest value that a key had, and that any key could have.
    seen_reach: u32,
    possible_reach: u32,
}

impl OddKeys {
    pub(crate) fn of(
        histogram: &Histogram,
        measure: Measure,
        family: &Family,
        condition: Option<&Filter>,
    ) -> Option<Self> {
        let (&usual, &alike) = histogram.iter().max_by_key(|&(_, &keys)| keys)?;
        let keys = histogram.values().sum::<u64>();
        let seen_reach = histogram.keys().map(|value| value.abs_diff(usual)).max()?;
        let (least, most) = possible_ends(measure, family, condition);
        let possible_reach = match is_fixed(measure, family, condition) {
            true => 0,
            false => usual.saturating_sub(least).max(most.saturating_sub(usual)),
        };
        Some(Self { count: keys - alike, keys, seen_reach, possible_reach })
    }

    /// The mean's standard error, given `sd / sqrt(keys)`. Where odd keys are few, two errors reach
    /// the top of their share's 95% interval, with each as far out as the farthest that was seen.
    /// If none was seen, each is as far out as it could be.
    pub(crate) fn se(&self, usual_se: f64) -> f64 {
        if self.count >= ODD_KEYS_FOR_AN_ERROR || !self.are_rare() {
            return usual_se;
        }
        let reach = if self.count == 0 { self.possible_reach } else { self.seen_reach };
        usual_se.max(f64::from(reach) * (self.highest_share() - self.share()) / 2.0)
    }

    /// The standard error that a rule for stopping may rely on. While odd keys are few, that is only
    /// the bound which holds whatever their values are.
    pub(crate) fn se_for_a_rule(&self, se: f64) -> f64 {
        if self.count >= ODD_KEYS_FOR_A_RULE {
            se
        } else if self.are_rare() {
            se.max(f64::from(self.possible_reach) * self.highest_share() / 2.0)
        } else {
            f64::INFINITY
        }
    }

    /// A guess at the keys that a rule for this standard error needs to see, whatever their spread, if
    /// this share of them is odd.
    pub(crate) fn keys_for_a_rule(&self, share: f64, se: f64) -> f64 {
        let by_bound = self.keys as f64 * self.se_for_a_rule(0.0) / se;
        by_bound.min(ODD_KEYS_FOR_A_RULE as f64 / share)
    }

    fn are_rare(&self) -> bool {
        self.count <= self.keys / 10
    }

    pub(crate) fn share(&self) -> f64 {
        self.count as f64 / self.keys as f64
    }

    fn highest_share(&self) -> f64 {
        clopper_pearson(self.count, self.keys).1
    }
}
