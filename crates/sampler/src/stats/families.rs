//! The exact means of keys with a fixed number of flips, and of landscapes.

use starmaze_core::{Flips, Key, Landscape, Measure, Scope};

pub(super) fn under_flips(measure: Measure, flips: &Flips) -> Option<f64> {
    let (base, order) = (flips.base(), flips.base().order());
    let (flipped, span) = (flips.count(), flips.span_digits());
    // The ways to choose this many digits in turn from so many.
    let ways = |digits: u32, chosen: u32| -> f64 {
        (0..chosen).map(|before| f64::from(digits.saturating_sub(before))).product()
    };
    // Either way round a face takes two digits that are flipped, and two that are not.
    let cycle_chance = match flips.scope() {
        _ if order.faces() == 0 => 0.0,
        Scope::Key => 2.0 * ways(flipped, 2) * ways(span - flipped, 2) / ways(span, 4),
        Scope::Cell => {
            let opposed = ways(flipped, 1) * ways(span - flipped, 1) / ways(span, 2);
            2.0 * opposed * opposed
        }
    };
    // A lone flip only swaps the patterns at its two ends.
    let keeps_patterns = flips.picks() <= u32::from(flips.scope() == Scope::Key);
    match measure {
        Measure::Ones => {
            let ones: f64 = base.words().iter().map(|word| f64::from(word.count_ones())).sum();
            let gain = order.digits() as f64 - 2.0 * ones;
            Some(ones + gain * f64::from(flipped) / f64::from(span))
        }
        Measure::Coverage if keeps_patterns && is_neutral(base) => Some(order.corners().into()),
        Measure::Cycles if is_neutral(base) => Some(f64::from(order.faces()) * cycle_chance),
        // Each way to flip the edges at a corner makes just one corner a sink.
        Measure::Sinks | Measure::Sources if is_neutral(base) => Some(1.0),
        _ => None,
    }
}

/// Whether the digits of each span of the base are equal, so that it is all one which are flipped.
pub(super) fn fix_the_ones(flips: &Flips) -> bool {
    is_constant_in_runs(flips.base(), flips.span_digits() as usize)
}

/// Whether all the edges of each dimension run one way. Such a key is a mirror image of zeros.
fn is_neutral(key: &Key) -> bool {
    is_constant_in_runs(key, key.order().edges_per_dimension())
}

fn is_constant_in_runs(key: &Key, length: usize) -> bool {
    let mut pairs = key.digits().zip(key.digits().skip(1)).zip(1..);
    pairs.all(|((before, digit), j)| before == digit || j % length == 0)
}

pub(super) fn in_landscapes(measure: Measure, landscape: Landscape) -> Option<f64> {
    let order = landscape.order();
    match measure {
        Measure::Coverage if landscape.slope() >= 1.0 => Some(order.corners().into()),
        // No path that only climbs can return.
        Measure::Cycles | Measure::Traps => Some(0.0),
        Measure::Acyclic => Some(1.0),
        Measure::Components => Some(order.corners().into()),
        Measure::Ones => Some(order.digits() as f64 * landscape.share_of_ones()),
        Measure::Sinks | Measure::Sources => Some(peaks(order.get(), landscape.slope().min(1.0))),
        _ => None,
    }
}

/// A corner with k ones and noise u is a peak with chance F(u + c)^k F(u - c)^(n - k), where F
/// clamps to [0, 1]. Over all corners that is (F(u + c) + F(u - c))^n, whose base is linear in u
/// on three pieces.
fn peaks(n: u32, c: f64) -> f64 {
    let powers = f64::from(n + 1);
    let integral = |from: f64, to: f64| (libm::pow(to, powers) - libm::pow(from, powers)) / powers;
    if c <= 0.5 {
        integral(c, 2.0 - c) - integral(2.0 * c, 2.0 - 2.0 * c) / 2.0
    } else {
        integral(c, 2.0 - c) + 2.0 * c - 1.0
    }
}

#[cfg(test)]
mod tests {
    use starmaze_core::{Measures, Order, Score};

    use super::*;

    #[test]
    fn every_known_mean_of_flips_equals_the_sum_over_all_keys() {
        let mut known = 0;
        for base in ["1:0x1", "2:0x0", "3:0x000", "3:0xf0f", "3:0x653"] {
            let base: Key = base.parse().unwrap();
            let order = base.order();
            for scope in [Scope::Key, Scope::Cell] {
                for count in 0..=scope.digits(order) {
                    let flips = Flips::new(scope, count, base.clone().into()).unwrap();
                    let fits = |set: &u32| {
                        let flipped = |j| set >> j & 1;
                        flips.spans().all(|span| span.map(flipped).sum::<u32>() == count)
                    };
                    let key = |set: u32| Key::from_words(order, vec![base.words()[0] ^ set]);
                    let keys = (0..1 << order.digits()).filter(fits).map(key);
                    let scores: Vec<_> = keys.map(|key| Score::of(&key, Measures::ALL)).collect();
                    for measure in Measures::ALL.iter() {
                        let Some(mean) = under_flips(measure, &flips) else { continue };
                        let sum: u32 = scores.iter().map(|score| score[measure]).sum();
                        let expected = f64::from(sum) / scores.len() as f64;
                        assert!((mean - expected).abs() < 1e-13, "{measure} of {flips:?}");
                        known += 1;
                    }
                }
            }
        }
        assert_eq!(known, 232);
    }

    #[test]
    fn the_mean_peaks_equal_the_integral_corner_by_corner() {
        for (n, slope) in [(1, 0.3), (3, 0.0), (3, 0.7), (9, 0.1), (9, 0.5), (9, 1.0), (9, 4.0)] {
            let chance = |corner: u32, u: f64| -> f64 {
                let side = |d| if corner >> d & 1 == 1 { u + slope } else { u - slope };
                (0..n).map(|d| side(d).clamp(0.0, 1.0)).product()
            };
            let noises = (0..2000).map(|step| (f64::from(step) + 0.5) / 2000.0);
            let sum: f64 = noises.flat_map(|u| (0..1 << n).map(move |v| chance(v, u))).sum();
            let landscape = Landscape::new(Order::new(n).unwrap(), slope).unwrap();
            let mean = in_landscapes(Measure::Sinks, landscape).unwrap();
            assert!((mean / (sum / 2000.0) - 1.0).abs() < 1e-5, "order {n}, slope {slope}");
        }
        assert_eq!(peaks(9, 0.0), 51.2);
    }
}
