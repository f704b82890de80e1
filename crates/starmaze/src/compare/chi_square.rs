//! Pearson's test of whether two histograms could have one law, in three parts.
//!
//! Among hundreds of bins the whole statistic hardly feels a shift of the mean or the spread, so
//! those two parts of it are judged by themselves.

use std::collections::BTreeMap;

use super::tail;

/// Neighbouring values share a bin until each sample expects this many keys in it.
const LEAST_EXPECTED: f64 = 10.0;

/// A way in which two laws can differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aspect {
    /// One lies higher.
    Mean,
    /// One is wider.
    Spread,
    /// Any other way.
    Shape,
}

impl Aspect {
    /// The aspect's name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Mean => "mean",
            Self::Spread => "spread",
            Self::Shape => "shape",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ChiSquare {
    /// Infinite if the counts cannot have one law.
    pub(super) statistic: f64,
    pub(super) degrees_of_freedom: usize,
    pub(super) ln_p_value: f64,
    /// The part with the least p-value.
    pub(super) aspect: Aspect,
}

/// A histogram, and whether it is a sample's. If not, it is the law itself.
pub(super) type Side<'a> = (&'a [(u32, u128)], bool);

/// One value, or several neighbours.
#[derive(Clone, Copy, Default)]
struct Bin {
    /// On each side.
    keys: [f64; 2],
    /// Under one law: the census's, or else that of both samples together.
    share: f64,
    share_times_value: f64,
}

impl Bin {
    fn value(&self) -> f64 {
        self.share_times_value / self.share
    }

    fn joined(self, other: &Self) -> Self {
        Self {
            keys: [0, 1].map(|side| self.keys[side] + other.keys[side]),
            share: self.share + other.share,
            share_times_value: self.share_times_value + other.share_times_value,
        }
    }
}

impl ChiSquare {
    pub(super) const IMPOSSIBLE: Self =
        Self { statistic: f64::INFINITY, ln_p_value: f64::NEG_INFINITY, ..Self::EQUAL };
    pub(super) const EQUAL: Self =
        Self { statistic: 0.0, degrees_of_freedom: 0, ln_p_value: 0.0, aspect: Aspect::Shape };

    /// At least one side is a sample. If the two are not independent, the variance of any difference
    /// between them is at most doubled, and the test allows for that.
    pub(super) fn of(sides: [Side; 2], are_independent: bool) -> Self {
        let mut counts = BTreeMap::<u32, [f64; 2]>::new();
        for (side, (histogram, _)) in sides.iter().enumerate() {
            for &(value, keys) in *histogram {
                counts.entry(value).or_default()[side] = keys as f64;
            }
        }
        let totals = [0, 1].map(|side| counts.values().map(|keys| keys[side]).sum::<f64>());
        let census = (0..2).find(|&side| !sides[side].1);
        let bin = |(value, keys): (u32, [f64; 2])| {
            let pooled = (keys[0] + keys[1]) / (totals[0] + totals[1]);
            let share = census.map_or(pooled, |census| keys[census] / totals[census]);
            Bin { keys, share, share_times_value: share * f64::from(value) }
        };
        let values: Vec<_> = counts.into_iter().map(bin).collect();
        if values.iter().any(|bin| bin.share == 0.0) {
            return Self::IMPOSSIBLE;
        }

        // The counts of the smaller sample tell all, since the shares fix those of the other side.
        let side = census.map_or(usize::from(totals[1] < totals[0]), |census| 1 - census);
        let (keys, others) = (totals[side], totals[1 - side]);
        let variance = if census.is_some() { keys } else { keys * others / (keys + others) };
        let excess = |bin: &Bin| (bin.keys[side] - bin.share * keys) / variance.sqrt();
        let pearson =
            |bins: &[Bin]| bins.iter().map(|bin| excess(bin) * excess(bin) / bin.share).sum();
        let allowance = if are_independent { 1.0 } else { 2.0 };

        let bins = pooled(&values, LEAST_EXPECTED / keys);
        if bins.len() > 1 {
            let (statistic, degrees_of_freedom) = (pearson(&bins), bins.len() - 1);
            let [mean, spread] = mean_and_spread(&bins, excess);
            let rest =
                (Aspect::Shape, statistic - mean - spread, degrees_of_freedom.saturating_sub(2));
            let parts = [(Aspect::Mean, mean, 1), (Aspect::Spread, spread, 1), rest];
            let parts = &parts[..degrees_of_freedom.min(3)];
            let tails = parts
                .iter()
                .map(|&(of, part, freedom)| (of, tail::of_chi_square(part / allowance, freedom)));
            let (aspect, least) =
                tails.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or((Aspect::Shape, 0.0));
            let ln_p_value = tail::of_least(least, parts.len());
            return Self { statistic, degrees_of_freedom, ln_p_value, aspect };
        }

        // No cut leaves both sides thick, so the most even one gets an exact test.
        let Some(halves @ [rare, _]) = most_even_cut(&values) else { return Self::EQUAL };
        let all_rare = rare.keys[0] + rare.keys[1];
        let odds = |seen: f64| match census {
            Some(_) => rare.share / (1.0 - rare.share),
            None => (all_rare - seen) / (others - all_rare + seen + 1.0),
        };
        let ratio = |seen| (keys - seen) / (seen + 1.0) * odds(seen);
        let ln_p_value = tail::of_count(rare.keys[side], ratio) / allowance;
        Self {
            statistic: pearson(&halves),
            degrees_of_freedom: 1,
            ln_p_value,
            aspect: Aspect::Mean,
        }
    }
}

/// The parts of Pearson's statistic that the bins' shifts along their first two orthogonal
/// polynomials make up: the mean's and the spread's. They are independent of each other and the rest.
fn mean_and_spread(bins: &[Bin], excess: impl Fn(&Bin) -> f64) -> [f64; 2] {
    let average =
        |of: &dyn Fn(f64) -> f64| bins.iter().map(|bin| bin.share * of(bin.value())).sum::<f64>();
    let mean = average(&|x| x);
    let sd = average(&|x| (x - mean) * (x - mean)).sqrt();
    let linear = |x: f64| (x - mean) / sd;
    let skewness = average(&|x| linear(x) * linear(x) * linear(x));
    let quadratic = |x: f64| linear(x) * (linear(x) - skewness) - 1.0;
    [&linear as &dyn Fn(f64) -> f64, &quadratic].map(|along| {
        let shift: f64 = bins.iter().map(|bin| excess(bin) * along(bin.value())).sum();
        shift * shift / average(&|x| along(x) * along(x))
    })
}

/// The values on the two sides of a cut, the rarer first. It looks only at shares under one law, so
/// the choice does not bias a test.
fn most_even_cut(values: &[Bin]) -> Option<[Bin; 2]> {
    let sum = |values: &[Bin]| values.iter().fold(Bin::default(), Bin::joined);
    let mut below = 0.0;
    let cuts = (1..values.len()).map(|cut| {
        below += values[cut - 1].share;
        (cut, f64::min(below, 1.0 - below))
    });
    let (cut, _) = cuts.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let [below, above] = [sum(&values[..cut]), sum(&values[cut..])];
    Some(if below.share < above.share { [below, above] } else { [above, below] })
}

/// Joins neighbours until each bin has the least share. What is left over goes into the last.
fn pooled(values: &[Bin], least_share: f64) -> Vec<Bin> {
    let (mut bins, mut open) = (Vec::new(), Bin::default());
    for value in values {
        open = open.joined(value);
        if open.share >= least_share {
            bins.push(std::mem::take(&mut open));
        }
    }
    if let Some(last) = bins.last_mut() {
        *last = last.joined(&open);
    }
    bins
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_aspect_is_told_from_the_others() {
        let level = [0, 1, 2, 3, 4].map(|value| (value, 1000));
        let shifts = [
            (Aspect::Mean, [900, 950, 1000, 1050, 1100]),
            (Aspect::Spread, [1100, 950, 900, 950, 1100]),
            (Aspect::Shape, [950, 1100, 1000, 900, 1050]),
        ];
        for (aspect, keys) in shifts {
            let sample: Vec<_> = (0..).zip(keys).collect();
            let test = ChiSquare::of([(&sample, true), (&level, false)], true);
            let freedom = if aspect == Aspect::Shape { 2 } else { 1 };
            let alone = tail::of_least(tail::of_chi_square(test.statistic, freedom), 3);
            assert!(test.aspect == aspect && (test.ln_p_value - alone).abs() < 1e-9, "{test:?}");
        }
    }

    #[test]
    fn where_no_two_bins_are_thick_the_test_is_exact() {
        let p_value = |a: &[_], b: &[_], is_sample| {
            ChiSquare::of([(a, true), (b, is_sample)], true).ln_p_value.exp()
        };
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
        let of = |is_sample| ChiSquare::of([(&a, true), (&b, is_sample)], true);
        // Pooled, the table is 30, 70 against 50, 50.
        assert_eq!(of(true).degrees_of_freedom, 1);
        assert!((of(true).statistic - 25.0 / 3.0).abs() < 1e-12);
        assert_eq!(of(false), ChiSquare::IMPOSSIBLE);
        assert_eq!(ChiSquare::of([(&[(2, 30), (3, 70)], true), (&b, false)], true).statistic, 16.0);
    }
}
