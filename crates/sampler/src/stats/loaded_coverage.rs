//! The mean coverage under loaded dice, on a base of zeros.
//!
//! Every pattern is as likely to occur as the sink's. A corner with k ones in its address is a sink
//! with chance p^k (1-p)^(n-k). Neighbours never both are, and other corners are independent. So
//! there is no sink with chance Z, the cube's independence polynomial at minus those chances.
//!
//! Z comes from the cube's subcubes of a few dimensions, each summed outright in the mean field of
//! the rest (the cluster variation method). That misses only rings of corners that fit in none of
//! them. It is done at a few values of p for each order, and interpolated between them.

use std::array;
use std::collections::BTreeMap;
use std::f64::consts::PI;
use std::sync::{LazyLock, OnceLock};

use libm::{cos, exp, log, pow};
use starmaze_core::Order;

/// The significant digits of a mean that hold.
pub(super) const DIGITS: usize = 10;
/// The largest subcube that can be summed outright.
const LARGEST: usize = 5;
/// From this order on, the rings that need five dimensions are too unlikely to matter.
const FIRST_ORDER_BY_FOUR: usize = 8;
/// Each round gains about two digits, since Z is stationary in the fields.
const ROUNDS: usize = 8;
const NODES: usize = 32;

/// A number for each level of a subcube: the ones in a corner's address, beyond the lowest corner's.
type ByLevel<T> = [T; LARGEST + 1];

/// A cube's sets with no two neighbours: how many corners they have at each level, and how many
/// sets have just those.
type Profiles = Vec<(ByLevel<u8>, f64)>;

/// By the number of dimensions.
static PROFILES: [LazyLock<Profiles>; LARGEST + 1] = [
    LazyLock::new(|| profiles(0)),
    LazyLock::new(|| profiles(1)),
    LazyLock::new(|| profiles(2)),
    LazyLock::new(|| profiles(3)),
    LazyLock::new(|| profiles(4)),
    LazyLock::new(|| profiles(5)),
];

/// `p` is the chance that a digit is 1.
pub(super) fn mean(order: Order, p: f64) -> f64 {
    static AT_NODES: [OnceLock<[(f64, f64); NODES]>; 32] = [const { OnceLock::new() }; 32];
    let n = order.get() as usize;
    // Z is a polynomial in p(1-p). These are Chebyshev's points for that, from p = 0 to 1/2.
    let nodes = AT_NODES[n].get_or_init(|| {
        array::from_fn(|node| {
            let p = (1.0 - cos(PI / 2.0 * node as f64 / (NODES - 1) as f64)) / 2.0;
            (p * (1.0 - p), no_sink(n, p, if n < FIRST_ORDER_BY_FOUR { LARGEST } else { 4 }))
        })
    });
    f64::from(order.corners()) * (1.0 - interpolated(nodes, p * (1.0 - p)).max(0.0))
}

/// The barycentric formula for Chebyshev's points.
fn interpolated(nodes: &[(f64, f64); NODES], x: f64) -> f64 {
    let (mut sum, mut weights) = (0.0, 0.0);
    for (node, &(at, value)) in nodes.iter().enumerate() {
        if x == at {
            return value;
        }
        let size = if node == 0 || node == NODES - 1 { 0.5 } else { 1.0 };
        let weight = if node % 2 == 0 { size } else { -size } / (x - at);
        (sum, weights) = (sum + weight * value, weights + weight);
    }
    sum / weights
}

/// For p up to 1/2. Corner 0 can be all but sure to be a sink, which no mean field would survive.
/// So Z is the chance that no other corner is one, less the chance that it alone is.
fn no_sink(n: usize, p: f64, largest: usize) -> f64 {
    let chance = |level: usize| pow(p, level as f64) * pow(1.0 - p, (n - level) as f64);
    let none_from = |first: usize| {
        let weights: Vec<f64> =
            (0..=n).map(|level| if level < first { 0.0 } else { -chance(level) }).collect();
        exp(log_polynomial(&weights, largest.min(n)))
    };
    none_from(1) - chance(0) * none_from(2)
}

/// All the subcubes of some dimensions whose lowest corner is at one level.
struct Region {
    dimensions: usize,
    lowest: usize,
    /// Their number, times the multiple of each that makes every cluster count once.
    times: f64,
    /// At each level, minus the logarithm of the factor by which a corner's neighbours in the
    /// subcube change its density.
    fields: ByLevel<f64>,
}

/// The logarithm of the independence polynomial of a cube with a weight for each level.
fn log_polynomial(weights: &[f64], largest: usize) -> f64 {
    let n = weights.len() - 1;
    let mut regions = Vec::new();
    for dimensions in 0..=largest {
        let multiple = (0..largest - dimensions)
            .fold(1.0, |multiple, i| -multiple * (n - dimensions - 1 - i) as f64 / (i + 1) as f64);
        for lowest in (0..=n - dimensions).filter(|_| multiple != 0.0) {
            let times = multiple * choices(n, dimensions) * choices(n - dimensions, lowest);
            regions.push(Region { dimensions, lowest, times, fields: [0.0; LARGEST + 1] });
        }
    }
    let (mut fields, mut logarithm) = (vec![0.0; n + 1], 0.0);
    for _ in 0..ROUNDS {
        let mut next_fields = vec![0.0; n + 1];
        logarithm = 0.0;
        for Region { dimensions, lowest, times, fields: own } in &mut regions {
            let levels = 0..=*dimensions;
            let mut felt = [0.0; LARGEST + 1];
            for level in levels.clone() {
                felt[level] = weights[*lowest + level] * exp(own[level] - fields[*lowest + level]);
            }
            let (less_one, by_corners) = polynomial(*dimensions, &felt);
            logarithm += *times * libm::log1p(less_one);
            for level in levels.filter(|&level| felt[level] != 0.0) {
                let corners = choices(*dimensions, level);
                own[level] = log((1.0 + less_one) * felt[level] * corners / by_corners[level]);
                next_fields[*lowest + level] +=
                    own[level] * *times * corners / choices(n, *lowest + level);
            }
        }
        fields = next_fields;
    }
    logarithm
}

/// A small cube's polynomial less 1, and the same with each term times its corners at each level.
fn polynomial(dimensions: usize, weights: &ByLevel<f64>) -> (f64, ByLevel<f64>) {
    let mut powers = [[1.0; 11]; LARGEST + 1]; // no level has more than 10 corners
    for (powers, weight) in powers.iter_mut().zip(weights).take(dimensions + 1) {
        (1..powers.len()).for_each(|k| powers[k] = powers[k - 1] * weight);
    }
    let (mut sum, mut by_corners) = (0.0, [0.0; LARGEST + 1]);
    for (profile, sets) in PROFILES[dimensions].iter() {
        let term = powers
            .iter()
            .zip(profile)
            .fold(*sets, |term, (powers, &k)| term * powers[usize::from(k)]);
        sum += term;
        by_corners.iter_mut().zip(profile).for_each(|(sum, &k)| *sum += term * f64::from(k));
    }
    (sum, by_corners)
}

/// Without the empty set.
fn profiles(dimensions: usize) -> Profiles {
    fn extend(
        mut free: u64,
        profile: ByLevel<u8>,
        dimensions: usize,
        sets: &mut BTreeMap<ByLevel<u8>, f64>,
    ) {
        while free != 0 {
            let (corner, mut larger) = (free.trailing_zeros(), profile);
            free &= free - 1;
            larger[corner.count_ones() as usize] += 1;
            *sets.entry(larger).or_default() += 1.0;
            let neighbours: u64 = (0..dimensions).map(|d| 1 << (corner ^ 1 << d)).sum();
            extend(free & !neighbours, larger, dimensions, sets);
        }
    }
    let mut sets = BTreeMap::new();
    extend((1 << (1 << dimensions)) - 1, [0; LARGEST + 1], dimensions, &mut sets);
    sets.into_iter().rev().collect()
}

pub(super) fn choices(from: usize, taken: usize) -> f64 {
    (0..taken)
        .fold(1.0, |ways, i| if i < from { ways * (from - i) as f64 / (i + 1) as f64 } else { 0.0 })
}

#[cfg(test)]
mod tests {
    use super::super::fair_coverage;
    use super::*;

    fn mean_at(n: usize, p: f64) -> f64 {
        mean(Order::new(n as u32).unwrap(), p)
    }

    #[test]
    fn fair_dice_give_the_mean_of_the_other_method() {
        for order in Order::all() {
            let error = mean(order, 0.5) / fair_coverage::mean(order) - 1.0;
            assert!(error.abs() < 2e-11, "order {order}: {error}");
        }
    }

    /// The values are from Weitz's tree of self-avoiding walks, which is another method again.
    #[test]
    fn known_means_of_order_9_hold_to_their_last_digit() {
        for (p, known) in [(0.01, 508.745_615), (0.1, 399.827_106), (0.75, 333.619_190)] {
            assert!((mean_at(9, p) - known).abs() < 5e-7, "p = {p}");
        }
    }

    #[test]
    fn neither_larger_subcubes_nor_doing_without_interpolation_changes_a_digit() {
        for n in 1..=20 {
            for p in [1e-9, 1e-4, 0.003, 0.01, 0.03, 0.07, 0.12, 0.17, 0.23, 0.31, 0.44] {
                let direct = f64::from(1 << n) * (1.0 - no_sink(n, p, LARGEST));
                let error = mean_at(n, p) / direct - 1.0;
                assert!(error.abs() < 5e-11, "order {n}, p = {p}: {error}");
            }
        }
    }

    /// The method is weakest at order 6, which is still within reach of an exact sum.
    #[test]
    fn order_6_equals_the_exact_sum() {
        for p in [0.02, 0.1, 0.2, 0.3, 0.4] {
            // The 6-cube is a ring of four 4-cubes. Given the sets in two opposite ones, each of
            // the other two may hold any set with no two neighbours that avoids both.
            let weight = |corner: u32, above: u32| {
                let level = (corner.count_ones() + above) as i32;
                -f64::powi(p, level) * f64::powi(1.0 - p, 6 - level)
            };
            let neighbours = |corner: u32| (0..4).map(|d| 1 << (corner ^ 1 << d)).sum::<usize>();
            let members = |mask: usize| (0..16).filter(move |corner| mask >> corner & 1 == 1);
            let mut within = vec![1.0; 1 << 16];
            for mask in 1..within.len() {
                let (corner, rest) = (mask.trailing_zeros(), mask & (mask - 1));
                within[mask] =
                    within[rest] + weight(corner, 1) * within[rest & !neighbours(corner)];
            }
            let sets =
                (0..1 << 16).filter(|&mask| members(mask).all(|at| mask & neighbours(at) == 0));
            let weighted = |above| -> Vec<(usize, f64)> {
                sets.clone()
                    .map(|mask| (mask, members(mask).map(|at| weight(at, above)).product()))
                    .collect()
            };
            let top = weighted(2);
            let given = |low: usize| -> f64 {
                top.iter()
                    .map(|&(high, weight)| weight * within[!(low | high) & 0xffff].powi(2))
                    .sum()
            };
            let exact: f64 = weighted(0).into_iter().map(|(low, weight)| weight * given(low)).sum();
            let error = mean_at(6, p) / (64.0 * (1.0 - exact)) - 1.0;
            assert!(error.abs() < 1e-12, "p = {p}: {error}");
        }
    }
}
