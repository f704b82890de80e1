//! Pearson's test of whether two histograms could have one law.

use std::cmp::Ordering;
use std::collections::BTreeMap;

/// Neighbouring values share a bin until each sample expects this many keys in it.
const LEAST_EXPECTED: f64 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ChiSquare {
    /// Infinite if the counts cannot have one law.
    pub(super) statistic: f64,
    pub(super) degrees_of_freedom: usize,
    pub(super) p_value: f64,
}

/// A histogram, and whether it is a sample's. If not, it is the law itself.
pub(super) type Side<'a> = (&'a [(u32, u128)], bool);

impl ChiSquare {
    pub(super) const IMPOSSIBLE: Self =
        Self { statistic: f64::INFINITY, degrees_of_freedom: 0, p_value: 0.0 };
    pub(super) const EQUAL: Self = Self { statistic: 0.0, degrees_of_freedom: 0, p_value: 1.0 };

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
        let counts: Vec<_> = counts.into_values().collect();
        let bins = pooled(counts.iter().copied(), is_thick);
        let term = |keys: &[f64; 2], side: usize| {
            let expected = share(keys) * totals[side];
            (keys[side] - expected) * (keys[side] - expected) / expected
        };
        let statistic = |bins: &[[f64; 2]]| {
            bins.iter().flat_map(|keys| samples().map(|side| term(keys, side))).sum()
        };
        if bins.len() > 1 {
            let (statistic, degrees_of_freedom) = (statistic(&bins), bins.len() - 1);
            return Self {
                statistic,
                degrees_of_freedom,
                p_value: upper_tail(statistic, degrees_of_freedom),
            };
        }

        // No cut leaves both sides thick, so the most even one gets an exact test.
        let Some(halves @ [rare, _]) = most_even_cut(&counts, share) else { return Self::EQUAL };
        let side = samples().min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
        let (keys, all_rare, others) = (totals[side], rare[0] + rare[1], totals[1 - side]);
        let odds = |seen: f64| match samples().count() {
            1 => share(&rare) / (1.0 - share(&rare)),
            _ => (all_rare - seen) / (others - all_rare + seen + 1.0),
        };
        let p_value = both_tails(rare[side], |seen| (keys - seen) / (seen + 1.0) * odds(seen));
        Self { statistic: statistic(&halves), degrees_of_freedom: 1, p_value }
    }
}

/// The chance of a statistic as large as this. At whole degrees of freedom it is a finite sum.
fn upper_tail(statistic: f64, degrees_of_freedom: usize) -> f64 {
    let half = (statistic / 2.0).max(f64::MIN_POSITIVE);
    let (start, rest) =
        if degrees_of_freedom % 2 == 1 { (0.5, libm::erfc(half.sqrt())) } else { (0.0, 0.0) };
    let term = |k: usize| {
        let power = start + k as f64;
        libm::exp(power * libm::log(half) - half - libm::lgamma(power + 1.0))
    };
    (rest + (0..degrees_of_freedom / 2).map(term).sum::<f64>()).min(1.0)
}

/// Twice the lesser tail at `seen`, for a count whose mean is small. `ratio` leads from the chance
/// of one count to that of the next.
fn both_tails(seen: f64, ratio: impl Fn(f64) -> f64) -> f64 {
    let (mut below, mut at, mut above, mut count, mut weight) = (0.0, 0.0, 0.0, 0.0, 1.0);
    while weight > 0.0 {
        *match f64::total_cmp(&count, &seen) {
            Ordering::Less => &mut below,
            Ordering::Equal => &mut at,
            Ordering::Greater => &mut above,
        } += weight;
        (weight, count) = (weight * ratio(count), count + 1.0);
    }
    (2.0 * (at + f64::min(below, above)) / (below + at + above)).min(1.0)
}

/// The values on the two sides of a cut, the rarer first. It looks only at shares under one law, so
/// the choice does not bias a test.
fn most_even_cut(counts: &[[f64; 2]], share: impl Fn(&[f64; 2]) -> f64) -> Option<[[f64; 2]; 2]> {
    let add = |sum: [f64; 2], keys: &[f64; 2]| [sum[0] + keys[0], sum[1] + keys[1]];
    let (total, mut below) = (counts.iter().fold([0.0; 2], add), [0.0; 2]);
    let cuts = counts[..counts.len().checked_sub(1)?].iter().map(|keys| {
        below = add(below, keys);
        let above = [total[0] - below[0], total[1] - below[1]];
        if share(&below) < share(&above) { [below, above] } else { [above, below] }
    });
    cuts.max_by(|a, b| share(&a[0]).total_cmp(&share(&b[0])))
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
            let found = upper_tail(statistic, degrees_of_freedom);
            assert!((found / expected - 1.0).abs() < 1e-5, "{degrees_of_freedom}: {found}");
        }
        assert_eq!([1, 2, 9].map(|degrees| upper_tail(0.0, degrees)), [1.0; 3]);
    }

    #[test]
    fn where_no_two_bins_are_thick_the_test_is_exact() {
        let p_value =
            |a: &[_], b: &[_], is_sample| ChiSquare::of([(a, true), (b, is_sample)]).p_value;
        // Fisher's tea, with every cup right: 2 ways of 70.
        assert!((p_value(&[(0, 4)], &[(1, 4)], true) - 2.0 / 70.0).abs() < 1e-12);
        // Five heads of a fair coin.
        assert!((p_value(&[(1, 5)], &[(0, 8), (1, 8)], false) - 2.0 / 32.0).abs() < 1e-12);
        assert!(p_value(&[(1, 1000)], &[(0, 200_000)], true) < 1e-300);
        assert_eq!(p_value(&[(0, 1000)], &[(0, 200_000), (1, 100)], true), 1.0);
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
