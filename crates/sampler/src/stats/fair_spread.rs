//! The standard deviation of coverage under fair dice.
//!
//! Let Z(h) be the chance that two patterns which differ in h cells are both absent. The variance
//! is 2^n Σ C(n,h) (Z(h) - Z(0)²). Neighbours can show the two patterns only across a cell in which
//! they differ, and are then twice as likely to as two other corners. So Z(h) is a polynomial like
//! the one in `fair_coverage`, and has the same virial series.

use std::array;
use std::sync::{LazyLock, OnceLock};

use starmaze_core::Order;

use super::fair_coverage::{self, Series, TERMS, log_per_corner, sum_from_first_power, virial};
use super::loaded_coverage::choices;
use crate::keys_within_set::KeysWithinSet;

/// The largest cube whose sets of corners are all visited.
const COUNTED: usize = 4;

/// By the cells in which the patterns differ, and then by those in which they agree.
type ByCells = [[Series; COUNTED + 1]; COUNTED + 1];

static POLYNOMIALS: LazyLock<ByCells> = LazyLock::new(polynomials);

/// The significant digits that hold. The series lacks the rings of ten corners or more that span
/// five dimensions, and at the largest orders the sum cancels.
pub(super) fn digits(order: Order) -> usize {
    match order.get() {
        ..=5 => 12,
        6 => 7,
        _ => 9,
    }
}

pub(super) fn sd(order: Order) -> f64 {
    static KNOWN: [OnceLock<f64>; 32] = [const { OnceLock::new() }; 32];
    let (n, corners) = (order.get() as usize, f64::from(order.corners()));
    *KNOWN[n].get_or_init(|| {
        sd_from(order, |apart| match n {
            ..=COUNTED => {
                1.0 + sum_from_first_power(-2.0 / corners, |k| {
                    POLYNOMIALS[apart][n - apart][k] as f64
                })
            }
            5 => {
                KeysWithinSet::new(order).count(!(1 | 1 << ((1 << apart) - 1))) as f64
                    / libm::exp2(80.0)
            }
            _ => by_series(n, apart),
        })
    })
}

fn sd_from(order: Order, both_absent: impl Fn(usize) -> f64) -> f64 {
    let (n, corners) = (order.get() as usize, f64::from(order.corners()));
    let absent = 1.0 - fair_coverage::mean(order) / corners;
    let covariances =
        (1..=n).map(|apart| choices(n, apart) * (both_absent(apart) - absent * absent));
    (corners * (absent * (1.0 - absent) + covariances.sum::<f64>())).sqrt()
}

/// Z(`apart`), less the clusters that span over `COUNTED` dimensions.
fn by_series(n: usize, apart: usize) -> f64 {
    static VIRIALS: LazyLock<Vec<(usize, usize, Series)>> = LazyLock::new(|| {
        let cubes = (0..=COUNTED).flat_map(|a| (0..=COUNTED - a).map(move |b| (a, b)));
        cubes.map(|(a, b)| (a, b, virial(&POLYNOMIALS[a][b]))).collect()
    });
    let mut sum = [0; TERMS];
    for &(differing, agreeing, ref series) in VIRIALS.iter() {
        // Inclusion and exclusion over subcubes counts each cluster once.
        let (dimensions, spare) = (differing + agreeing, COUNTED - differing - agreeing);
        let times = choices(apart, differing)
            * choices(n - apart, agreeing)
            * choices(n - dimensions - 1, spare);
        let times = if spare % 2 == 0 { times as i128 } else { -times as i128 };
        sum = array::from_fn(|k| sum[k] + times * series[k]);
    }
    let corners = libm::exp2(n as f64);
    libm::exp(corners * log_per_corner(&sum, -2.0 / corners))
}

/// In twice a corner's chance of showing one pattern. A set of corners can show the two in 2^pieces
/// ways, and each edge in it doubles its chance, which leaves a factor of 2 for each ring.
fn polynomials() -> ByCells {
    const LOW_ENDS: [u32; COUNTED] = [0x5555, 0x3333, 0x0f0f, 0x00ff];
    let beside =
        |set: u32, d: usize| (set & LOW_ENDS[d]) << (1 << d) | (set >> (1 << d) & LOW_ENDS[d]);
    let mut polynomials = ByCells::default();
    for set in 0..1u32 << (1 << COUNTED) {
        let (mut pieces, mut rest) = (0, set);
        while rest != 0 {
            let mut front = rest & rest.wrapping_neg();
            while front != 0 {
                rest &= !front;
                front = (0..COUNTED).fold(0, |next, d| next | beside(front, d)) & rest;
            }
            pieces += 1;
        }
        let edges: [u32; COUNTED] = array::from_fn(|d| (set & beside(set, d)).count_ones() / 2);
        let rings = edges.iter().sum::<u32>() + pieces - set.count_ones();
        let least_differing = edges.iter().rposition(|&edges| edges > 0).map_or(0, |d| d + 1);
        for dimensions in (0..=COUNTED).filter(|&dimensions| set >> (1 << dimensions) == 0) {
            let rows = polynomials[..=dimensions].iter_mut().enumerate();
            for (differing, row) in rows.skip(least_differing) {
                row[dimensions - differing][set.count_ones() as usize] += 1 << rings;
            }
        }
    }
    polynomials
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(n: u32) -> Order {
        Order::new(n).unwrap()
    }

    /// What the series lacks shrinks about 40 times with the next order, and more from there on.
    #[test]
    fn the_series_is_close_to_the_exact_value_even_at_order_5() {
        let error = sd_from(order(5), |apart| by_series(5, apart)) / sd(order(5)) - 1.0;
        assert!(error.abs() < 2e-7, "{error}");
    }

    #[test]
    fn known_values_hold() {
        assert_eq!(sd(order(1)), 0.0);
        assert!((sd(order(5)) - 1.827_787_751_247_6).abs() < 1e-12);
        // Ten billion keys give 7.06951 ± 0.00005, and clusters of up to five corners 7.069440.
        assert!((sd(order(9)) - 7.069_44).abs() < 1e-5);
        let limit = libm::exp(-1.0) - 2.0 * libm::exp(-2.0);
        assert!((sd(order(20)).powi(2) / libm::exp2(20.0) - limit).abs() < 1e-5);
    }
}
