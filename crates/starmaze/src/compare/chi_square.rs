//! Pearson's test of whether two histograms could have one law.

use std::collections::BTreeMap;

/// Neighbouring values share a bin until each sample expects this many keys in it.
const LEAST_EXPECTED: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ChiSquare {
    /// Infinite if the counts cannot have one law.
    pub(super) statistic: f64,
    pub(super) degrees_of_freedom: usize,
}

/// A histogram, and whether it is a sample's. If not, it is the law itself.
pub(super) type Side<'a> = (&'a [(u32, u128)], bool);

impl ChiSquare {
    pub(super) const IMPOSSIBLE: Self = Self { statistic: f64::INFINITY, degrees_of_freedom: 0 };
    pub(super) const EQUAL: Self = Self { statistic: 0.0, degrees_of_freedom: 0 };

    /// At least one side is a sample.
    pub(super) fn of(sides: [Side; 2]) -> Self {
        let mut counts = BTreeMap::<u32, [f64; 2]>::new();
        for (side, (histogram, _)) in sides.iter().enumerate() {
            for &(value, keys) in *histogram {
                counts.entry(value).or_default()[side] = keys as f64;
            }
        }
        let totals = [0, 1].map(|side| counts.values().map(|keys| keys[side]).sum::<f64>());
        let samples = || (0..2).filter(|&side| sides[side].1);
        // A bin's share under one law: the census's, or else that of both samples together.
        let share = |keys: &[f64; 2]| match (0..2).find(|&side| !sides[side].1) {
            Some(census) => keys[census] / totals[census],
            None => (keys[0] + keys[1]) / (totals[0] + totals[1]),
        };
        if counts.values().any(|keys| share(keys) == 0.0) {
            return Self::IMPOSSIBLE;
        }
        let is_thick =
            |keys: &[f64; 2]| samples().all(|side| share(keys) * totals[side] >= LEAST_EXPECTED);
        let bins = pooled(counts.into_values(), is_thick);
        let term = |keys: &[f64; 2], side: usize| {
            let expected = share(keys) * totals[side];
            (keys[side] - expected) * (keys[side] - expected) / expected
        };
        match bins.len() {
            0 | 1 => Self::EQUAL,
            count => Self {
                statistic: bins
                    .iter()
                    .flat_map(|keys| samples().map(|side| term(keys, side)))
                    .sum(),
                degrees_of_freedom: count - 1,
            },
        }
    }

    /// The chance of a statistic as large as this. At whole degrees of freedom it is a finite sum.
    pub(super) fn p_value(self) -> f64 {
        let (half, is_odd) = (self.statistic / 2.0, self.degrees_of_freedom % 2 == 1);
        if half == 0.0 || half.is_infinite() {
            return f64::from(half == 0.0);
        }
        let (start, rest) = if is_odd { (0.5, libm::erfc(half.sqrt())) } else { (0.0, 0.0) };
        let term = |k: usize| {
            let power = start + k as f64;
            libm::exp(power * libm::log(half) - half - libm::lgamma(power + 1.0))
        };
        (rest + (0..self.degrees_of_freedom / 2).map(term).sum::<f64>()).min(1.0)
    }
}

/// Joins neighbours until each bin is thick. What is left over goes into the last.
fn pooled(
    counts: impl Iterator<Item = [f64; 2]>,
    is_thick: impl Fn(&[f64; 2]) -> bool,
) -> Vec<[f64; 2]> {
    let (mut bins, mut open) = (Vec::new(), [0.0; 2]);
    for keys in counts {
        open = [open[0] + keys[0], open[1] + keys[1]];
        if is_thick(&open) {
            bins.push(std::mem::take(&mut open));
        }
    }
    if let Some(last) = bins.last_mut() {
        *last = [last[0] + open[0], last[1] + open[1]];
    }
    bins
}

#[cfg(test)]
mod tests {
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
            let found = ChiSquare { statistic, degrees_of_freedom }.p_value();
            assert!((found / expected - 1.0).abs() < 1e-5, "{degrees_of_freedom}: {found}");
        }
        assert_eq!([ChiSquare::EQUAL, ChiSquare::IMPOSSIBLE].map(ChiSquare::p_value), [1.0, 0.0]);
    }

    #[test]
    fn thin_bins_are_pooled_and_a_census_has_no_error() {
        let (a, b) = ([(1, 1), (2, 29), (3, 68), (4, 2)], [(2, 50), (3, 50)]);
        let of = |is_sample| ChiSquare::of([(&a, true), (&b, is_sample)]);
        // Pooled, the table is 30, 70 against 50, 50.
        assert_eq!(of(true).degrees_of_freedom, 1);
        assert!((of(true).statistic - 25.0 / 3.0).abs() < 1e-12);
        assert_eq!(of(false), ChiSquare::IMPOSSIBLE);
        assert_eq!(ChiSquare::of([(&[(2, 30), (3, 70)], true), (&b, false)]).statistic, 16.0);
    }
}
