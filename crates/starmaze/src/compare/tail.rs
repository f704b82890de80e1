//! Tail probabilities as natural logarithms, since a large study's are too small for a float.

use std::cmp::Ordering;
use std::f64::consts::{LN_2, PI};

/// A term this far below another, in logarithm, adds nothing to it.
const NEGLIGIBLE: f64 = 50.0;

fn add(a: f64, b: f64) -> f64 {
    let (low, high) = (a.min(b), a.max(b));
    if low == f64::NEG_INFINITY { high } else { high + libm::log1p(libm::exp(low - high)) }
}

/// The chance of a chi-square statistic as large as this. At whole degrees of freedom it is a
/// finite sum.
pub(super) fn of_chi_square(statistic: f64, degrees_of_freedom: usize) -> f64 {
    let half = (statistic / 2.0).max(f64::MIN_POSITIVE);
    let (start, rest) = match degrees_of_freedom % 2 {
        0 => (0.0, f64::NEG_INFINITY),
        _ if half < 600.0 => (0.5, libm::log(libm::erfc(half.sqrt()))),
        // The asymptotic series of erfc, which would underflow.
        _ => (0.5, -half - libm::log(PI * half) / 2.0 - 0.5 / half),
    };
    let term = |k: usize| {
        let power = start + k as f64;
        power * libm::log(half) - half - libm::lgamma(power + 1.0)
    };
    (0..degrees_of_freedom / 2).map(term).fold(rest, add).min(0.0)
}

/// Twice the lesser tail at `seen`, for a count whose mean is small. `ratio` leads from the chance
/// of one count to that of the next.
pub(super) fn of_count(seen: f64, ratio: impl Fn(f64) -> f64) -> f64 {
    let [mut below, mut at, mut above] = [f64::NEG_INFINITY; 3];
    let (mut count, mut weight) = (0.0, 0.0);
    while weight > at - NEGLIGIBLE {
        let sum = match f64::total_cmp(&count, &seen) {
            Ordering::Less => &mut below,
            Ordering::Equal => &mut at,
            Ordering::Greater => &mut above,
        };
        *sum = add(*sum, weight);
        (weight, count) = (weight + libm::log(ratio(count)), count + 1.0);
    }
    (LN_2 + add(at, below.min(above)) - add(at, add(below, above))).min(0.0)
}

/// The chance that the least of so many independent p-values is as small as this one.
pub(super) fn of_least(least: f64, among: usize) -> f64 {
    match among as f64 {
        among if least < -NEGLIGIBLE => least + libm::log(among),
        among => libm::log(-libm::expm1(among * libm::log1p(-libm::exp(least)))),
    }
}

#[cfg(test)]
mod tests {
    use std::f64::consts::LN_10;

    use super::*;

    #[test]
    fn p_values_are_those_of_the_tables() {
        // The 5% and 0.1% points.
        let points = [
            (1, 3.841459, 0.05),
            (2, 5.991465, 0.05),
            (7, 24.321886, 0.001),
            (100, 124.342113, 0.05),
        ];
        for (degrees_of_freedom, statistic, expected) in points {
            let found = of_chi_square(statistic, degrees_of_freedom).exp();
            assert!((found / expected - 1.0).abs() < 1e-5, "{degrees_of_freedom}: {found}");
        }
        assert_eq!([1, 2, 9].map(|degrees| of_chi_square(0.0, degrees).exp()), [1.0; 3]);
    }

    #[test]
    fn a_tail_too_small_for_a_float_keeps_its_logarithm() {
        // Beyond 100 standard deviations on either side, and 2,000 heads of a fair coin.
        assert!((of_chi_square(1e4, 1) / LN_10 + 2173.5705).abs() < 1e-3);
        assert!((of_chi_square(1_199.999_999, 1) - of_chi_square(1200.0, 1)).abs() < 1e-5);
        let heads = of_count(2000.0, |seen| (2000.0 - seen) / (seen + 1.0));
        assert!((heads / LN_2 + 1999.0).abs() < 1e-6);
        assert!((of_least(-5000.0, 3) + 5000.0 - 3f64.ln()).abs() < 1e-9);
        assert!((of_least(0.5f64.ln(), 3).exp() - 0.875).abs() < 1e-12);
    }
}
