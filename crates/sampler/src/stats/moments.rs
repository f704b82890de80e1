//! The shape of a histogram and the correlation of two measures, with their standard errors.
//!
//! The statistics come from exact sums of powers, so nothing cancels. An error is the spread of a
//! single key's influence on the statistic (the delta method), which assumes no shape for the law.

use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// How many keys must carry the variance before two standard errors hold the truth 9 times in 10.
/// That number is the keys over their kurtosis: a third of them under a normal law, and just the odd
/// ones where nearly all are alike.
const CARRIERS_FOR_SPREAD: f64 = 30.0;
const CARRIERS_FOR_SKEWNESS: f64 = 300.0;
const CARRIERS_FOR_KURTOSIS: f64 = 1000.0;

/// A statistic and its standard error, which is 0 for a population.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Estimate {
    pub value: f64,
    /// By the delta method, however few keys it rests on.
    pub plain_se: f64,
    is_sound: bool,
}

impl Estimate {
    /// The standard error, unless it rests on too few keys.
    pub fn sound_se(self) -> Option<f64> {
        self.is_sound.then_some(self.plain_se)
    }
}

/// The mean and shape of a histogram.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Moments {
    pub mean: f64,
    /// A sample of one key has none.
    pub sd: Option<Estimate>,
    /// Keys that all have one value have neither of these.
    pub skewness: Option<Estimate>,
    pub excess_kurtosis: Option<Estimate>,
}

impl Moments {
    /// `bins` gives each value and its keys. There are no moments of no keys.
    pub fn of(bins: impl Iterator<Item = (u32, u128)> + Clone, is_sample: bool) -> Option<Self> {
        let mut sums: [BigInt; 5] = Default::default();
        for (value, keys) in bins.clone() {
            let mut term = BigInt::from(keys);
            for sum in &mut sums {
                *sum += &term;
                term *= value;
            }
        }
        let [n, s1, s2, s3, s4] = &sums;
        let keys = Some(float(n)).filter(|&keys| keys > 0.0)?;
        let mean = float(s1) / keys;
        // The central moments, each times that power of n.
        let m2 = n * s2 - s1 * s1;
        if m2 == BigInt::ZERO {
            let sd = Estimate { value: 0.0, plain_se: 0.0, is_sound: !is_sample };
            let sd = (!is_sample || keys > 1.0).then_some(sd);
            return Some(Self { mean, sd, skewness: None, excess_kurtosis: None });
        }
        let m3 = n * (n * s3 - 3 * s1 * s2) + 2 * s1.pow(3);
        let m4 = n * (n * (n * s4 - 4 * s1 * s3) + 6 * s1 * s1 * s2) - 3 * s1.pow(4);
        let root = float(&m2).sqrt();
        let skewness = float(&m3) / float(&m2) / root;
        let excess = float(&(m4 - 3 * &m2 * &m2)) / float(&(&m2 * &m2));

        let spread = root / keys;
        let kurtosis = excess + 3.0;
        let estimate = |value, carriers: f64, influence: &dyn Fn(f64) -> f64| {
            let of_bin =
                |(at, keys): (u32, u128)| (influence((f64::from(at) - mean) / spread), keys as f64);
            let se = if is_sample { standard_error(bins.clone().map(of_bin), keys) } else { 0.0 };
            Some(Estimate {
                value,
                plain_se: se,
                is_sound: !is_sample || keys / kurtosis >= carriers,
            })
        };
        let sd = if is_sample { spread * (keys / (keys - 1.0)).sqrt() } else { spread };
        // Two values have no tail, and their shares fix all their moments.
        let for_kurtosis =
            if bins.clone().count() > 2 { CARRIERS_FOR_KURTOSIS } else { CARRIERS_FOR_SKEWNESS };
        Some(Self {
            mean,
            sd: estimate(sd, CARRIERS_FOR_SPREAD, &|z| sd * (z * z - 1.0) / 2.0),
            skewness: estimate(skewness, CARRIERS_FOR_SKEWNESS, &|z| {
                z * (z * z - 3.0) - skewness * (3.0 * z * z - 1.0) / 2.0
            }),
            excess_kurtosis: estimate(excess, for_kurtosis, &|z| {
                z * (z * z * z - 4.0 * skewness) - kurtosis * (2.0 * z * z - 1.0)
            }),
        })
    }
}

/// Pearson's coefficient, unless either measure has only one value. `bins` gives both values and
/// their keys, of which there are under 2^64.
pub fn correlation(bins: &[(u32, u32, u64)], is_sample: bool) -> Option<Estimate> {
    let mut sums = [0u128; 6];
    for &(x, y, keys) in bins {
        let (x, y) = (u64::from(x), u64::from(y));
        for (sum, term) in sums.iter_mut().zip([1, x, y, x * x, y * y, x * y]) {
            *sum += u128::from(term) * u128::from(keys);
        }
    }
    let [n, x, y, xx, yy, xy] = &sums.map(BigInt::from);
    let (of_x, of_y) = (n * xx - x * x, n * yy - y * y);
    let scale = Some(float(&(&of_x * &of_y)).sqrt()).filter(|&scale| scale > 0.0)?;
    let (keys, value) = (float(n), (float(&(n * xy - x * y)) / scale).clamp(-1.0, 1.0));
    let standardised = |sum: &BigInt, squares: &BigInt| {
        let (mean, per_sd) = (float(sum) / keys, keys / float(squares).sqrt());
        move |value: u32| (f64::from(value) - mean) * per_sd
    };
    let (in_x, in_y) = (standardised(x, &of_x), standardised(y, &of_y));
    let influence = |&(x, y, keys): &(u32, u32, u64)| {
        let (x, y) = (in_x(x), in_y(y));
        (x * y - value * (x * x + y * y) / 2.0, keys as f64)
    };
    let se = if is_sample { standard_error(bins.iter().map(influence), keys) } else { 0.0 };
    let kurtosis = |z: &dyn Fn(u32, u32) -> f64| {
        let fourth = |&(x, y, keys): &(u32, u32, u64)| {
            (z(x, y) * z(x, y)) * (z(x, y) * z(x, y)) * keys as f64
        };
        bins.iter().map(fourth).sum::<f64>() / keys
    };
    let carriers = keys / kurtosis(&|x, _| in_x(x)).max(kurtosis(&|_, y| in_y(y)));
    Some(Estimate { value, plain_se: se, is_sound: !is_sample || carriers >= CARRIERS_FOR_SPREAD })
}

/// From each bin's influence and keys. The influences add up to 0.
fn standard_error(bins: impl Iterator<Item = (f64, f64)>, keys: f64) -> f64 {
    let squares: f64 = bins.map(|(influence, keys)| influence * influence * keys).sum();
    // Less than this is rounding, where every influence is 0.
    Some(squares / keys)
        .filter(|&variance| variance > 1e-20)
        .map_or(0.0, |variance| (variance / (keys - 1.0)).sqrt())
}

fn float(number: &BigInt) -> f64 {
    number.to_f64().unwrap_or(f64::NAN)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sample(bins: &[(u32, u128)]) -> Moments {
        Moments::of(bins.iter().copied(), true).unwrap()
    }

    #[test]
    fn a_coin_has_its_known_shape_however_far_from_zero_it_lies() {
        for low in [0, u32::MAX - 1] {
            let moments =
                Moments::of([(low, 4 << 70), (low + 1, 1 << 70)].into_iter(), false).unwrap();
            let found = [moments.sd, moments.skewness, moments.excess_kurtosis].map(Option::unwrap);
            for (found, known) in found.into_iter().zip([0.4, 1.5, 0.25]) {
                assert!((found.value - known).abs() < 1e-15 && found.plain_se == 0.0, "{found:?}");
            }
        }
    }

    #[test]
    fn a_symmetric_law_has_no_skewness_at_all() {
        assert_eq!(sample(&[(3, 7), (10, 11), (11, 11), (18, 7)]).skewness.unwrap().value, 0.0);
    }

    #[test]
    fn one_value_has_no_shape_and_one_key_no_spread() {
        let none = Moments { mean: 7.0, sd: None, skewness: None, excess_kurtosis: None };
        assert_eq!(sample(&[(7, 1)]), none);
        assert_eq!(
            sample(&[(7, 2)]),
            Moments { sd: Some(Estimate { value: 0.0, plain_se: 0.0, is_sound: false }), ..none }
        );
        assert_eq!(Moments::of([(7, 0)].into_iter(), true), None);
        assert_eq!(correlation(&[(1, 5, 3), (2, 5, 4)], true), None);
    }

    #[test]
    fn errors_are_those_of_the_jackknife() {
        let bins = [(0, 900_000), (1, 80_000), (2, 15_000), (5, 5_000)];
        let shape = |moments: Moments| {
            [moments.sd, moments.skewness, moments.excess_kurtosis].map(Option::unwrap)
        };
        for (which, whole) in shape(sample(&bins)).into_iter().enumerate() {
            let square = |bin: usize| {
                let mut rest = bins;
                rest[bin].1 -= 1;
                bins[bin].1 as f64 * (shape(sample(&rest))[which].value - whole.value).powi(2)
            };
            let jackknife = (0..bins.len()).map(square).sum::<f64>().sqrt();
            assert!(
                (whole.plain_se / jackknife - 1.0).abs() < 1e-3,
                "{whole:?} against {jackknife}"
            );
        }
    }
}
