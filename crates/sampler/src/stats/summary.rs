//! The moments, range and quantiles of a histogram.

use starmaze_core::{Family, Filter, Histogram, Measure};

use super::alike::OddKeys;

/// The cumulative shares at which quantiles are taken, in thousandths.
const QUANTILE_LEVELS: [u128; 5] = [25, 250, 500, 750, 975];

/// The centre and spread of one measure over some keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Summary {
    /// The number of keys.
    pub keys: u64,
    /// The mean value.
    pub mean: f64,
    /// The standard deviation. A sample of one key has none.
    pub sd: Option<f64>,
    /// The standard error of the mean: 0 for a population, and none for a sample of one key. Where
    /// nearly all keys are alike, it allows for those that were not met.
    pub se: Option<f64>,
    /// The least value.
    pub min: u32,
    /// The greatest value.
    pub max: u32,
    /// The least values whose cumulative shares reach 2.5%, 25%, 50%, 75% and 97.5%.
    pub quantiles: [u32; 5],
}

impl Summary {
    /// Summarises a random sample, dividing the variance by one less than the number of keys.
    ///
    /// Returns `None` unless the histogram counts from 1 to `u64::MAX` keys.
    pub fn of_sample(histogram: &Histogram) -> Option<Self> {
        let (summary, squares) = Self::with_squared_deviations(histogram)?;
        let variance = (summary.keys > 1).then(|| squares / (summary.keys - 1) as f64);
        let se = variance.map(|variance| (variance / summary.keys as f64).sqrt());
        Some(Self { sd: variance.map(f64::sqrt), se, ..summary })
    }

    /// Like [`Self::of_sample`], with an error that holds even if nearly all the keys are alike.
    /// `condition` is what they all passed.
    pub fn of_family(
        histogram: &Histogram,
        measure: Measure,
        family: &Family,
        condition: Option<&Filter>,
    ) -> Option<Self> {
        let (summary, odd) =
            (Self::of_sample(histogram)?, OddKeys::of(histogram, measure, family, condition)?);
        Some(Self { se: summary.se.map(|se| odd.se(se)), ..summary })
    }

    /// How many standard errors the mean lies from this one, if it has an error.
    pub fn z_score(&self, exact_mean: f64) -> Option<f64> {
        Some((self.mean - exact_mean) / self.se.filter(|&se| se > 0.0)?)
    }

    /// Summarises a census, whose mean and standard deviation are exact.
    ///
    /// Returns `None` unless the histogram counts from 1 to `u64::MAX` keys.
    pub fn of_population(histogram: &Histogram) -> Option<Self> {
        let (summary, squares) = Self::with_squared_deviations(histogram)?;
        Some(Self { sd: Some((squares / summary.keys as f64).sqrt()), se: Some(0.0), ..summary })
    }

    /// The summary without its spread, and the sum of the squared deviations from the mean.
    fn with_squared_deviations(histogram: &Histogram) -> Option<(Self, f64)> {
        let keys = histogram.values().try_fold(0u64, |keys, &count| keys.checked_add(count))?;
        let occurred = histogram.iter().filter(|&(_, &count)| count > 0);
        let bins = occurred.map(|(&value, &count)| (value, u128::from(count)));
        let (min, max) = (bins.clone().next()?.0, bins.clone().next_back()?.0);

        // Under 2^64 keys with values under 2^32 keep every sum below 2^128.
        let total = u128::from(keys);
        let sum: u128 = bins.clone().map(|(value, count)| u128::from(value) * count).sum();
        let mean = (sum as f64 / keys as f64).clamp(min.into(), max.into());

        // About the whole number nearest the mean, the correction is at most half of the squares,
        // so the subtraction cannot cancel.
        let centre = (sum + total / 2) / total;
        let square = |(value, count): (u32, u128)| centre.abs_diff(value.into()).pow(2) * count;
        let squares: u128 = bins.clone().map(square).sum();
        let correction = sum.abs_diff(centre * total).pow(2) as f64 / keys as f64;

        let quantiles = quantiles(bins, total);
        let summary = Self { keys, mean, sd: None, se: None, min, max, quantiles };
        Some((summary, squares as f64 - correction))
    }
}

/// `bins` gives each value, rising, and its keys. They add up to `total`.
pub(crate) fn quantiles(bins: impl Iterator<Item = (u32, u128)> + Clone, total: u128) -> [u32; 5] {
    QUANTILE_LEVELS.map(|level| {
        let mut cumulative = 0;
        let reached = bins.clone().find(|&(_, count)| {
            cumulative += count;
            cumulative * 1000 >= level * total
        });
        reached.map_or(0, |(value, _)| value)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(bins: &[(u32, u64)]) -> Option<Summary> {
        Summary::of_sample(&bins.iter().copied().collect())
    }

    #[test]
    fn a_sample_and_a_population_differ_only_in_spread() {
        let histogram = Histogram::from([(2, 1), (4, 3), (5, 2), (7, 1), (9, 1)]);
        let (sd, se, quantiles) = (Some(2.0), Some(0.0), [2, 4, 4, 5, 9]);
        let population = Summary { keys: 8, mean: 5.0, sd, se, min: 2, max: 9, quantiles };
        assert_eq!(Summary::of_population(&histogram), Some(population));
        let (sd, se) = (Some((32.0f64 / 7.0).sqrt()), Some((4.0f64 / 7.0).sqrt()));
        assert_eq!(Summary::of_sample(&histogram), Some(Summary { sd, se, ..population }));
    }

    #[test]
    fn one_key_has_no_spread() {
        let summary = sample(&[(0, 0), (7, 1), (9, 0)]).unwrap();
        assert_eq!((summary.mean, summary.sd, summary.se), (7.0, None, None));
        assert_eq!((summary.min, summary.max, summary.quantiles), (7, 7, [7; 5]));
    }

    #[test]
    fn no_keys_or_too_many_have_no_summary() {
        assert_eq!(sample(&[]), None);
        assert_eq!(sample(&[(3, 0)]), None);
        assert_eq!(sample(&[(3, u64::MAX), (4, 1)]), None);
    }

    #[test]
    fn one_odd_key_among_the_most_possible_is_not_lost() {
        let summary = sample(&[(u32::MAX - 1, 1), (u32::MAX, u64::MAX - 1)]).unwrap();
        assert_eq!(summary.sd, Some(libm::exp2(-32.0)));
        assert_eq!(summary.mean, f64::from(u32::MAX));
    }

    #[test]
    fn the_widest_spread_does_not_overflow() {
        let summary = sample(&[(0, u64::MAX / 2), (u32::MAX, u64::MAX / 2)]).unwrap();
        let half = f64::from(u32::MAX) / 2.0;
        assert_eq!(summary.mean, half);
        assert!((summary.sd.unwrap() - half).abs() < 1e-6);
    }

    #[test]
    fn one_key_in_many_decides_a_quantile() {
        let level = 1 << 58;
        assert_eq!(sample(&[(1, level), (2, 39 * level)]).unwrap().quantiles[0], 1);
        assert_eq!(sample(&[(1, level), (2, 39 * level + 1)]).unwrap().quantiles[0], 2);
    }
}
