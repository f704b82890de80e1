//! Each family's stream draws keys with just the chances that brute force gives.

use std::collections::HashMap;

use starmaze_core::{Family, Flips, Key, Landscape, Order, Scope};

/// Each key that can occur, and its weight.
type Law = HashMap<Key, u64>;

fn order(n: u32) -> Order {
    Order::new(n).unwrap()
}

/// No key may fall outside the law, and Pearson's statistic must lie within 4.5 standard deviations
/// of its mean. Keys that are expected under five times share one bin.
#[track_caller]
fn assert_follows(family: &Family, law: &Law, keys: u64) {
    let mut counts = Law::new();
    for index in 0..keys {
        let key = family.key(1, index);
        assert!(law.contains_key(&key), "{family} drew {key}");
        *counts.entry(key).or_default() += 1;
    }
    let total: u64 = law.values().sum();
    let (mut bins, mut rare) = (Vec::new(), (0.0, 0.0));
    for (key, &weight) in law {
        let expected = keys as f64 * weight as f64 / total as f64;
        let seen = counts.get(key).map_or(0.0, |&count| count as f64);
        if expected < 5.0 {
            rare = (rare.0 + seen, rare.1 + expected);
        } else {
            bins.push((seen, expected));
        }
    }
    assert!(rare.1 < keys as f64 / 100.0, "{family} needs more keys");
    bins.extend((rare.1 > 0.0).then_some(rare));
    let pearson: f64 = bins.iter().map(|(seen, mean)| (seen - mean) * (seen - mean) / mean).sum();
    let freedom = (bins.len() - 1) as f64;
    let is_likely = (pearson - freedom).abs() <= 4.5 * (2.0 * freedom).sqrt();
    assert!(is_likely, "{family}: {pearson} on {freedom} degrees of freedom");
}

#[test]
fn every_count_of_flips_at_order_3() {
    let base: Key = "3:0x653".parse().unwrap();
    for (scope, span) in [(Scope::Key, 12), (Scope::Cell, 4)] {
        for count in 0..=span {
            let in_span = |set: u32, j: u32| (set >> j & ((1 << span) - 1)).count_ones();
            let fits =
                |&set: &u32| (0..12).step_by(span as usize).all(|j| in_span(set, j) == count);
            let key = |set| Key::from_words(base.order(), vec![base.words()[0] ^ set]);
            let law = (0..4096).filter(fits).map(|set| (key(set), 1)).collect();
            let flips = Flips::new(scope, count, base.clone().into()).unwrap();
            assert_follows(&Family::Flips(flips), &law, 40_000);
        }
    }
}

/// Order 3 has too few digits for darts, or for a second word.
#[test]
fn darts_and_halving_across_words_at_order_5() {
    let mut sets = vec![Vec::new()];
    for count in 1..=3 {
        let grow = |set: Vec<usize>| {
            (set.last().map_or(0, |last| last + 1)..80).map(move |j| [&set[..], &[j]].concat())
        };
        sets = sets.into_iter().flat_map(grow).collect();
        let key = |set: &Vec<usize>| Key::from_fn(order(5), |j| set.contains(&j));
        let law: Law = sets.iter().map(|set| (key(set), 1)).collect();
        let flips = Flips::new(Scope::Key, count, Key::zeros(order(5)).into()).unwrap();
        assert_eq!(flips.throws_darts(), count <= 2);
        assert_follows(&Family::Flips(flips), &law, 420_000);
    }
}

/// The law at the slope `rise / steps`. Times `steps`, a corner's noise is a whole number and a
/// fraction, and only the order of the fractions matters.
fn law_of_landscapes(rise: u32, steps: u32) -> Law {
    let ends = |d: usize| (0..8).filter(move |v| v >> d & 1 == 0).map(move |v| (v, v | 1 << d));
    let edges: Vec<(usize, usize)> = (0..3).flat_map(ends).collect();
    let mut weights = [0; 4096];
    for number in 0..40_320 {
        let (mut ranks, mut rest) = ([0, 1, 2, 3, 4, 5, 6, 7], number);
        for last in 1..8 {
            ranks.swap(last, rest % (last + 1));
            rest /= last + 1;
        }
        for wholes in 0..steps.pow(8) {
            let heights: [u32; 8] = std::array::from_fn(|v| {
                8 * (wholes / steps.pow(v as u32) % steps + rise * v.count_ones()) + ranks[v]
            });
            let digit = |(j, &(low, high)): (usize, &(usize, usize))| {
                usize::from(heights[low] < heights[high]) << j
            };
            weights[edges.iter().enumerate().map(digit).sum::<usize>()] += 1;
        }
    }
    let possible = (0..).zip(weights).filter(|&(_, weight)| weight > 0);
    possible.map(|(word, weight)| (Key::from_words(order(3), vec![word]), weight)).collect()
}

#[test]
fn landscapes_at_order_3() {
    for (rise, steps, possible_keys) in [(0, 1, Some(1862)), (1, 2, None), (1, 1, Some(1))] {
        let law = law_of_landscapes(rise, steps);
        assert!(possible_keys.is_none_or(|keys| keys == law.len()));
        let landscape = Landscape::new(order(3), f64::from(rise) / f64::from(steps)).unwrap();
        assert_follows(&Family::Landscape(landscape), &law, 400_000);
    }
}
