//! The Clopper-Pearson interval of a share.

// Not statrs: its incomplete beta stops after 140 steps, too few for large counts, and it calls
// the platform's `exp` and `ln`, whose last bits differ between systems.

/// The chance left outside each end of the interval.
const TAIL: f64 = 0.025;
/// The point of the standard normal distribution that has `TAIL` below it.
const NORMAL_QUANTILE: f64 = -1.959_963_984_540_054_3;
/// With this many hits and this many misses, the expansion alone is good to 14 digits.
const EXPANSION_SUFFICES: f64 = 30_000.0;

/// The 95% interval for the chance of something that `count` out of `keys` keys showed.
pub fn clopper_pearson(count: u64, keys: u64) -> (f64, f64) {
    let (hits, misses) = (count.min(keys), keys.saturating_sub(count));
    let low = if hits == 0 { 0.0 } else { shares(lowest_odds(hits, misses)).0 };
    let high = if misses == 0 { 1.0 } else { shares(lowest_odds(misses, hits)).1 };
    // Beyond 2^53 keys, rounding could put the fraction just outside its own interval.
    let fraction = hits as f64 / keys.max(1) as f64;
    (low.min(fraction), high.max(fraction))
}

/// The chances for and against at these odds, each to full relative precision.
fn shares(odds: f64) -> (f64, f64) {
    if odds < 1.0 {
        let chance = 1.0 / (1.0 + 1.0 / odds);
        (chance, 1.0 - chance)
    } else {
        let against = 1.0 / (1.0 + odds);
        (1.0 - against, against)
    }
}

/// The odds of a hit at which `hits` or more have chance `TAIL`: a quantile of Beta(a, b).
fn lowest_odds(hits: u64, misses: u64) -> f64 {
    let (a, b) = (hits as f64, misses as f64 + 1.0);
    let mut odds = expanded_odds(a, b);
    if a.min(b) >= EXPANSION_SUFFICES {
        return odds;
    }
    // The log of the tail is concave in the log of the odds, so Newton's method converges.
    for _ in 0..20 {
        let above = sum_of_terms(a, b - 1.0, odds);
        let below = sum_of_terms(b - 1.0, a, 1.0 / odds);
        let tail = (1.0 + above) / (1.0 + above + below);
        let slope = a / ((1.0 + odds) * (1.0 + above));
        let step = libm::log(TAIL / tail) / slope;
        odds *= libm::exp(step);
        // The error that remains is about slope × step².
        if slope * step * step < f64::EPSILON {
            break;
        }
    }
    odds
}

/// The binomial chance of more than `hits` hits, relative to that of exactly `hits`.
fn sum_of_terms(mut hits: f64, mut misses: f64, odds: f64) -> f64 {
    let (mut sum, mut term) = (0.0, 1.0);
    while misses > 0.0 && term > sum * f64::EPSILON {
        hits += 1.0;
        term *= odds * misses / hits;
        misses -= 1.0;
        sum += term;
    }
    sum
}

/// The Cornish-Fisher expansion of the log odds of Beta(a, b), through the sixth cumulant.
///
/// The expansion's relative error falls as the cube of the lesser of `a` and `b`.
fn expanded_odds(a: f64, b: f64) -> f64 {
    let digamma_less_log = |x: f64| -(0.5 + 1.0 / (12.0 * x)) / x;
    let mean = digamma_less_log(a) - digamma_less_log(b);
    let (of_a, of_b) = (polygamma_sizes(a), polygamma_sizes(b));
    let variance = of_a[0] + of_b[0];
    let sd = variance.sqrt();
    // Cumulants 3 to 6, in units of the standard deviation.
    let g1 = (of_b[1] - of_a[1]) / (variance * sd);
    let g2 = (of_b[2] + of_a[2]) / (variance * variance);
    let g3 = (of_b[3] - of_a[3]) / (variance * variance * sd);
    let g4 = (of_b[4] + of_a[4]) / (variance * variance * variance);

    // Hermite polynomials at the normal quantile.
    let h1 = NORMAL_QUANTILE;
    let h2 = h1 * h1 - 1.0;
    let h3 = h1 * h2 - 2.0 * h1;
    let h4 = h1 * h3 - 3.0 * h2;
    let h5 = h1 * h4 - 4.0 * h3;

    let first = g1 * h2 / 6.0;
    let second = g2 * h3 / 24.0 - g1 * g1 * (2.0 * h3 + h1) / 36.0;
    let third = g3 * h4 / 120.0 - g1 * g2 * (h4 + h2) / 24.0
        + g1 * g1 * g1 * (12.0 * h4 + 19.0 * h2) / 324.0;
    let fourth = g4 * h5 / 720.0
        - g2 * g2 * (3.0 * h5 + 6.0 * h3 + 2.0 * h1) / 384.0
        - g1 * g3 * (2.0 * h5 + 3.0 * h3) / 180.0
        + g1 * g1 * g2 * (14.0 * h5 + 37.0 * h3 + 8.0 * h1) / 288.0
        - g1 * g1 * g1 * g1 * (252.0 * h5 + 832.0 * h3 + 227.0 * h1) / 7776.0;
    a / b * libm::exp(mean + sd * (h1 + first + second + third + fourth))
}

/// The sizes of the first five derivatives of the digamma function, by their asymptotic series.
fn polygamma_sizes(x: f64) -> [f64; 5] {
    let mut leading = 1.0 / x;
    [1.0, 2.0, 3.0, 4.0, 5.0].map(|m| {
        let size = leading * (1.0 + m / (2.0 * x) + m * (m + 1.0) / (12.0 * x * x));
        leading *= m / x;
        size
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_of_known_intervals_holds() {
        let table = include_bytes!("../../tests/data/clopper-pearson-95.csv");
        let rows = csv::Reader::from_reader(&table[..]).into_deserialize();
        let rows: Vec<(u64, u64, f64, f64)> = rows.map(Result::unwrap).collect();
        assert!(!rows.is_empty());
        for (keys, count, low, high) in rows {
            let found = clopper_pearson(count, keys);
            // The table itself has fewer right digits where hits and misses are both many.
            let slack = if count.min(keys - count) > 1_000_000 { 1e-5 * (high - low) } else { 0.0 };
            for (found, known) in [(found.0, low), (found.1, high)] {
                assert!((found - known).abs() <= 1e-14 * known + slack, "{count} of {keys}");
            }
        }
    }

    /// These ends come from integrating the beta density to 50 digits with mpmath.
    #[test]
    fn large_counts_hold_to_14_digits() {
        for (count, keys, low) in [
            (20_000, 10_000_000_000_000, 1.972_376_760_087_848e-9),
            (40_000, 10_000_000_000_000, 3.960_895_521_490_717e-9),
            (55_555_555, 1_000_000_000, 0.055_541_358_673_220_8),
            (555_555_555_555, 10_000_000_000_000, 0.055_555_413_584_446_17),
        ] {
            assert!((clopper_pearson(count, keys).0 / low - 1.0).abs() < 1e-14, "{count}");
        }
    }

    #[test]
    fn each_end_leaves_the_tail_that_defines_it() {
        let chance = |count: u64, keys: u64, p: f64| {
            let ways: f64 = (0..count).map(|i| (keys - i) as f64 / (i + 1) as f64).product();
            ways * libm::pow(p, count as f64) * libm::pow(1.0 - p, (keys - count) as f64)
        };
        for keys in 1..=40 {
            for count in 1..=keys {
                let low = clopper_pearson(count, keys).0;
                let high = clopper_pearson(count - 1, keys).1;
                let at_least: f64 = (count..=keys).map(|k| chance(k, keys, low)).sum();
                let fewer: f64 = (0..count).map(|k| chance(k, keys, high)).sum();
                assert!((at_least - TAIL).abs() < 1e-13, "{count} of {keys}");
                assert!((fewer - TAIL).abs() < 1e-13, "{count} of {keys}");
            }
        }
    }

    #[test]
    fn the_expansion_meets_the_sums_where_it_takes_over() {
        let last = EXPANSION_SUFFICES as u64 - 2;
        for other in [last, 3 * last, 1 << 40, 1 << 63] {
            for (hits, misses) in [(last, other), (other, last)] {
                let ratio = expanded_odds(hits as f64, misses as f64 + 1.0);
                let ratio = ratio / lowest_odds(hits, misses);
                assert!((ratio - 1.0).abs() < 5e-15, "{hits} and {misses}: {ratio}");
            }
        }
    }

    #[test]
    fn intervals_hold_their_fraction_and_rise_with_the_count() {
        let seam = EXPANSION_SUFFICES as u64;
        for keys in [2 * seam, 1_000_000, 10_000_000_000_000, 1 << 53, u64::MAX] {
            for middle in [50, seam, keys / 3, keys / 2, keys - seam, keys - 50] {
                let mut before = (0.0, 0.0);
                for count in middle - 50..=middle + 50 {
                    let (low, high) = clopper_pearson(count, keys);
                    assert!((low..=high).contains(&(count as f64 / keys as f64)) && high <= 1.0);
                    assert!(low >= before.0 && high >= before.1, "{count} of {keys}");
                    before = (low, high);
                }
            }
        }
    }

    #[test]
    fn impossible_counts_still_give_an_interval() {
        assert_eq!(clopper_pearson(0, 0), (0.0, 1.0));
        assert_eq!(clopper_pearson(9, 5), clopper_pearson(5, 5));
    }
}
