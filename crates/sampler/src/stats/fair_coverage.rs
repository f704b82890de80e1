//! The mean coverage under fair dice.
//!
//! A corner shows a given pattern with chance 2^-n. Neighbours never both show it, and corners
//! that are not neighbours are independent. So no corner shows it with chance I(-2^-n), where I is
//! the independence polynomial of the n-cube.
//!
//! Small cubes have their I counted. For larger ones, ln I comes from the linked-cluster series in
//! its virial form, which sums over 2-connected clusters of corners only. Such a cluster needs 2d
//! corners to span d dimensions, so the counted cubes hold every cluster of up to 11 corners.

use std::array;
use std::sync::LazyLock;

use starmaze_core::Order;

/// The largest cube whose independent sets are counted. It has 254,475 of them.
const COUNTED: usize = 5;
/// The length of every power series. The terms beyond it are too small for a double.
pub(super) const TERMS: usize = 20;

/// Coefficients, from the constant term up.
pub(super) type Series = [i128; TERMS];

/// The independence polynomials of the cubes of 0 to `COUNTED` dimensions.
static POLYNOMIALS: LazyLock<[Series; COUNTED + 1]> = LazyLock::new(|| array::from_fn(polynomial));

/// The mean coverage of all the keys of this order.
pub(super) fn mean(order: Order) -> f64 {
    let dimensions = order.get() as usize;
    let corners = f64::from(order.corners());
    let z = -1.0 / corners;
    let polynomial_less_one = match POLYNOMIALS.get(dimensions) {
        Some(polynomial) => sum_from_first_power(z, |k| polynomial[k] as f64),
        None => libm::expm1(corners * log_per_corner(&extrapolated_virial(dimensions), z)),
    };
    -corners * polynomial_less_one
}

/// How many sets of each size hold no two neighbours.
fn polynomial(dimensions: usize) -> Series {
    fn count(mut free: u64, neighbours: &[u64], counts: &mut [i128]) {
        counts[0] += 1;
        while free != 0 {
            let corner = free.trailing_zeros() as usize;
            free &= free - 1;
            count(free & !neighbours[corner], neighbours, &mut counts[1..]);
        }
    }
    let corners = 1 << dimensions;
    let neighbours_of = |corner: usize| (0..dimensions).map(|d| 1u64 << (corner ^ 1 << d)).sum();
    let neighbours: Vec<u64> = (0..corners).map(neighbours_of).collect();
    let mut counts = [0; TERMS];
    count((1 << corners) - 1, &neighbours, &mut counts);
    counts
}

/// The whole numbers v for which ln(z / ρ) = Σ v_k ρ^k / k, with density ρ = z I′ / (corners × I).
pub(super) fn virial(polynomial: &Series) -> Series {
    let corners = polynomial[1];
    // Every corner lies in equally many sets of each size, so the division is exact.
    let derivative: Series = array::from_fn(|k| {
        polynomial.get(k + 1).map_or(0, |sets| sets * (k as i128 + 1) / corners)
    });
    let mut z_over_density = [0; TERMS];
    for k in 0..TERMS {
        z_over_density[k] = polynomial[k] - product_term(&z_over_density, &derivative, k);
    }
    // By Lagrange inversion, v_k is the coefficient of z^k in (z / ρ)^k.
    let mut virial = [0; TERMS];
    let mut power = z_over_density;
    for k in 1..TERMS {
        virial[k] = power[k];
        power = array::from_fn(|j| product_term(&power, &z_over_density, j));
    }
    virial
}

/// The virial series of a larger cube, less the clusters that span over `COUNTED` dimensions.
fn extrapolated_virial(dimensions: usize) -> Series {
    let mut differences = POLYNOMIALS.each_ref().map(virial);
    let mut sum = [0; TERMS];
    let mut choices = 1;
    // The d-th forward difference is the part of the clusters that span d given dimensions.
    for d in 0..=COUNTED {
        sum = array::from_fn(|k| sum[k] + choices * differences[0][k]);
        choices = choices * (dimensions - d) as i128 / (d as i128 + 1);
        for i in 0..COUNTED - d {
            differences[i] = array::from_fn(|k| differences[i + 1][k] - differences[i][k]);
        }
    }
    sum
}

/// ln I(z) over the number of corners.
pub(super) fn log_per_corner(virial: &Series, z: f64) -> f64 {
    // Each round gains about three bits at order 6, and more above.
    let density = (0..32).fold(z, |density, _| {
        z * libm::exp(-sum_from_first_power(density, |k| virial[k] as f64 / k as f64))
    });
    density + density * sum_from_first_power(density, |k| virial[k] as f64 / (k + 1) as f64)
}

fn product_term(left: &Series, right: &Series, k: usize) -> i128 {
    (0..=k).map(|i| left[i] * right[k - i]).sum()
}

pub(super) fn sum_from_first_power(x: f64, coefficient: impl Fn(usize) -> f64) -> f64 {
    (1..TERMS).rev().fold(0.0, |sum, k| (sum + coefficient(k)) * x)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mean_at(order: u32) -> f64 {
        mean(Order::new(order).unwrap())
    }

    #[test]
    fn the_cubes_have_their_known_numbers_of_independent_sets() {
        let totals = POLYNOMIALS.map(|polynomial| polynomial.iter().sum::<i128>());
        assert_eq!(totals, [2, 3, 7, 35, 743, 254_475]);
    }

    #[test]
    fn known_means_hold_to_their_last_digit() {
        for (order, known, last_digit) in [
            (3, 6.121_093_75, 0.0),
            (4, 11.258_736_6, 1e-7),
            (5, 21.480_676, 1e-6),
            (7, 82.445_0, 1e-4),
            (9, 325.509_17, 1e-5),
            (10, 649.329_4, 1e-4),
        ] {
            assert!((mean_at(order) - known).abs() <= last_digit / 2.0, "order {order}");
        }
    }

    /// The series is weakest at order 6, which is still within reach of an exact sum.
    #[test]
    fn the_series_equals_the_exact_sum_at_order_6() {
        // The 6-cube is a ring of four 4-cubes. Given the sets in two opposite ones, each of the
        // other two may hold any independent set that avoids both.
        let z = -1.0 / 64.0;
        let neighbours = |corner: u32| (0..4).map(|d| 1 << (corner ^ 1 << d)).sum::<usize>();
        let mut within = vec![1.0; 1 << 16];
        let mut sets = vec![(0, 1.0)];
        for mask in 1..within.len() {
            let (rest, near) = (mask & (mask - 1), neighbours(mask.trailing_zeros()));
            within[mask] = within[rest] + z * within[rest & !near];
            if (0..16).all(|corner| mask >> corner & 1 == 0 || mask & neighbours(corner) == 0) {
                sets.push((mask, libm::pow(z, mask.count_ones().into())));
            }
        }
        // Small terms are added first, to keep their digits.
        sets.sort_by_key(|&(mask, _)| std::cmp::Reverse(mask.count_ones()));
        let given = |first: usize| -> f64 {
            let beside = |second: usize| within[!(first | second) & 0xffff];
            sets.iter().map(|&(second, weight)| weight * beside(second) * beside(second)).sum()
        };
        let polynomial: f64 = sets.iter().map(|&(first, weight)| weight * given(first)).sum();
        assert!((mean_at(6) - 64.0 * (1.0 - polynomial)).abs() < 1e-12);
    }

    #[test]
    fn the_share_falls_towards_one_less_one_over_e() {
        let shares: Vec<f64> = Order::all().map(|n| mean(n) / f64::from(n.corners())).collect();
        assert!(shares.is_sorted_by(|a, b| a > b));
        // The first correction to 1 - 1/e is (n + 1) / (2e × corners).
        let expected = 1.0 - libm::exp(-1.0) * (1.0 - 21.0 / libm::exp2(21.0));
        assert!((shares[19] - expected).abs() < 1e-10);
    }
}
