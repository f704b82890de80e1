//! Whether a few random keys of Cartan's could have come from the same dice as many of ours.

use starmaze_core::Histogram;
use starmaze_sampler::Summary;

use super::claim::{Claim, percent};

/// How many standard deviations from the mean a single key may lie.
const MOST_DEVIATIONS: f64 = 4.0;
/// The chance, on each side, below which a lowest or a highest key is too unlikely.
const UNLIKELY: f64 = 0.005;

/// One measure over many keys.
pub(super) struct Spread {
    name: String,
    histogram: Histogram,
    keys: f64,
    mean: f64,
    sd: f64,
    /// The value that is 100%.
    whole: u32,
}

impl Spread {
    /// A spread takes two keys or more.
    pub(super) fn new(name: String, histogram: Histogram, whole: u32) -> Option<Self> {
        let summary = Summary::of_sample(&histogram)?;
        let (keys, mean, sd) = (summary.keys as f64, summary.mean, summary.sd?);
        Some(Self { name, histogram, keys, mean, sd, whole })
    }

    /// The value of one key.
    pub(super) fn draw(&self, cartan: u32) -> Claim {
        let ours = format!("{:.1} ± {:.1}", self.mean, self.sd);
        Claim::judged(&self.name, cartan, ours, self.is_usual(cartan.into()))
    }

    /// The lowest and the highest of `keys` keys, in whole percent.
    pub(super) fn band_of(&self, keys: u32, low: u32, high: u32) -> Claim {
        // All the keys lie at or below a value with the chance that one does, to the power `keys`.
        let root = |chance: f64| chance.powf(1.0 / f64::from(keys));
        let lowest = |chance: f64| self.quantile(1.0 - root(1.0 - chance));
        let highest = |chance: f64| self.quantile(root(chance));
        let is_likely = |his: u32, end: &dyn Fn(f64) -> u32| {
            let in_percent = |chance| self.in_percent(end(chance).into()).round_ties_even();
            (in_percent(UNLIKELY)..=in_percent(1.0 - UNLIKELY)).contains(&his.into())
        };
        let (least, most) = (lowest(0.5), highest(0.5));
        let ours = format!("{}-{}%", percent(least, self.whole, 0), percent(most, self.whole, 0));
        let agrees = is_likely(low, &lowest) && is_likely(high, &highest);
        let inside = self.inside(low, high);
        Claim::judged(
            format!("{} of {keys} keys", self.name),
            format!("{low}-{high}%"),
            ours,
            agrees,
        )
        .with_note(format!("{inside}; {keys} keys typically span {least} to {most}."))
    }

    /// A claim about a range, for a number of keys that he does not give. Each end is then judged as one key.
    pub(super) fn band(&self, low: u32, high: u32) -> Claim {
        let [least, most] = [low, high].map(|end| f64::from(end * self.whole) / 100.0);
        let agrees =
            (least..=most).contains(&self.mean) && self.is_usual(least) && self.is_usual(most);
        let ours = format!("{:.1} ± {:.1}%", self.in_percent(self.mean), self.in_percent(self.sd));
        Claim::judged(
            format!("{} of several keys", self.name),
            format!("{low}-{high}%"),
            ours,
            agrees,
        )
        .with_note(self.inside(low, high) + ".")
    }

    fn is_usual(&self, value: f64) -> bool {
        (value - self.mean).abs() <= MOST_DEVIATIONS * self.sd
    }

    fn in_percent(&self, value: f64) -> f64 {
        100.0 * value / f64::from(self.whole)
    }

    /// The least value whose cumulative share of the keys reaches `share`.
    fn quantile(&self, share: f64) -> u32 {
        let mut below = 0;
        let reaches = |&(_, &keys): &(&u32, &u64)| {
            below += keys;
            below as f64 >= share * self.keys
        };
        self.histogram.iter().find(reaches).map_or(self.whole, |(&value, _)| value)
    }

    fn inside(&self, low: u32, high: u32) -> String {
        let (least, most) = ((low * self.whole).div_ceil(100), high * self.whole / 100);
        let keys: u64 = self.histogram.range(least..=most).map(|(_, keys)| keys).sum();
        format!(
            "His band, {least} to {most}, holds {:.1}% of keys",
            100.0 * keys as f64 / self.keys
        )
    }
}

#[cfg(test)]
mod tests {
    use super::super::claim::Verdict::{Agrees, Disagrees};
    use super::*;

    /// Each value from 400 to 599, of 1000, equally often: mean 499.5, sd 57.7.
    fn even() -> Spread {
        Spread::new(String::new(), (400..600).map(|value| (value, 1000)).collect(), 1000).unwrap()
    }

    #[test]
    fn one_key_may_lie_four_deviations_out() {
        let verdicts = [268, 269, 730, 731].map(|value| even().draw(value).verdict);
        assert_eq!(verdicts, [Disagrees, Agrees, Agrees, Disagrees]);
    }

    #[test]
    fn a_band_may_be_neither_too_wide_nor_too_narrow() {
        let verdict = |(low, high)| even().band_of(50, low, high).verdict;
        assert_eq!([(40, 60), (42, 58)].map(verdict), [Agrees; 2]);
        assert_eq!([(39, 60), (40, 61), (43, 60), (40, 57)].map(verdict), [Disagrees; 4]);
    }

    #[test]
    fn a_band_gives_its_share_and_the_typical_span() {
        // The median of the least of 10 even draws lies 1 - 2^-0.1 = 6.7% of the way up.
        let note = "His band, 450 to 550, holds 50.5% of keys; 10 keys typically span 413 to 586.";
        assert_eq!(even().band_of(10, 45, 55).note.unwrap(), note);
    }

    #[test]
    fn a_band_of_an_unknown_number_of_keys_must_hold_the_mean() {
        let verdicts = [(45, 55), (51, 55), (26, 55), (45, 74)]
            .map(|(low, high)| even().band(low, high).verdict);
        assert_eq!(verdicts, [Agrees, Disagrees, Disagrees, Disagrees]);
    }
}
