//! Walks against exact values and plain sampling. Seeds are fixed, so each test always sees the
//! same numbers, and its bounds are those that the stated errors promise.

use starmaze_core::job::Unwatched;
use starmaze_core::{Key, Measure, Measures, Order, Probability, Score};
use starmaze_sampler::{Engines, Plan};
use starmaze_tails::{Status, Tails, TailsPlan};

use crate::census::census;
use crate::support::*;

fn converged(plan: &TailsPlan) -> Tails {
    let tails = walk(tempfile::tempdir().unwrap().path(), plan).unwrap();
    assert!(tails.convergence().converged, "{:?}", tails.convergence());
    tails
}

/// How many standard errors the estimate lies from the exact probability.
fn z(tails: &Tails, value: u32, exact_log10: f64) -> f64 {
    let status = tails.status(value);
    (status.log10_probability().unwrap() - exact_log10) / status.se().unwrap()
}

#[test]
fn order_4_agrees_with_the_census_and_its_intervals_hold_about_95_percent() {
    let census = census(&[4], Measures::PLAIN);
    for (measure, steps) in [(Measure::Coverage, 4_000_000), (Measure::Cycles, 1_000_000)] {
        let exact = census.bins(&census.points()[0], measure);
        let (mut plan, mut misses) = (walk_plan(4, measure, steps), Vec::new());
        for seed in 0..40 {
            plan.seed = Some(seed);
            let tails = converged(&plan);
            let estimated = tails.range().filter(|&value| tails.status(value).se().is_some());
            assert!(estimated.eq(exact.iter().map(|bin| bin.value)), "{measure}, seed {seed}");
            misses.extend(exact.iter().map(|bin| z(&tails, bin.value, bin.fraction.log10()).abs()));
        }
        let held = misses.iter().filter(|&&miss| miss <= 2.0).count() as f64 / misses.len() as f64;
        assert!((0.90..0.99).contains(&held), "{measure}: {held}");
        assert!(misses.iter().all(|&miss| miss < 5.0), "{measure}: {misses:?}");
    }
}

#[test]
fn loaded_dice_agree_with_plain_sampling() {
    let mut sample = Plan::default();
    let mut plans =
        [Measure::Coverage, Measure::Cycles].map(|measure| walk_plan(4, measure, 10_000_000));
    plans[0].min = Some(6);
    for p in [0.9, 0.3].map(|p| Probability::new(p).unwrap()) {
        (sample.orders, sample.probabilities) = (vec![plans[0].order], vec![p]);
        (sample.keys, sample.seed) = (2_000_000, Some(2));
        let folder = tempfile::tempdir().unwrap();
        let study = run(folder.path(), &sample, Engines::only(cpu()), &mut Unwatched).unwrap();
        for plan in &mut plans {
            plan.p = p;
            let tails = converged(plan);
            let mut bins = study.bins(&study.points()[0], plan.measure);
            bins.retain(|bin| bin.count >= 100 && tails.range().contains(&bin.value));
            assert!(bins.len() >= 6);
            for bin in bins {
                let sampling_se = std::f64::consts::LOG10_E / (bin.count as f64).sqrt();
                let se = tails.status(bin.value).se().unwrap();
                let z = z(&tails, bin.value, bin.fraction.log10()) * se / se.hypot(sampling_se);
                assert!(z.abs() < 4.0, "p = {p}, {} {}: z = {z}", plan.measure, bin.value);
            }
        }
    }
}

#[test]
fn heavily_loaded_dice_agree_with_a_sum_over_every_key() {
    let order = Order::new(3).unwrap();
    for (p, min) in [(0.99, 2), (0.001, 4), (0.97, 8), (0.9999, 8)] {
        let mut exact = [0.0; 9];
        for number in 0..1u32 << 12 {
            let (key, ones) =
                (Key::from_fn(order, |j| number >> j & 1 == 1), number.count_ones() as i32);
            let coverage = Score::of(&key, Measures::PLAIN)[Measure::Coverage];
            exact[coverage as usize] += f64::powi(p, ones) * f64::powi(1.0 - p, 12 - ones);
        }
        let mut plan = walk_plan(3, Measure::Coverage, 30_000_000);
        (plan.p, plan.min) = (Probability::new(p).unwrap(), Some(min));
        let tails = converged(&plan);
        for value in (min..=8).filter(|&value| exact[value as usize] > 0.0) {
            let z = z(&tails, value, exact[value as usize].log10());
            assert!(z.abs() < 4.0, "p = {p}, coverage {value}: z = {z}");
        }
    }
}

#[test]
fn standing_still_in_a_range_of_one_value_is_no_round_trip() {
    for (measure, only) in [(Measure::Coverage, 8), (Measure::Cycles, 0)] {
        let mut plan = walk_plan(3, measure, 3000);
        (plan.p, plan.min, plan.max) =
            (Probability::new(0.999_999).unwrap(), Some(only), Some(only));
        let tails = walk(tempfile::tempdir().unwrap().path(), &plan).unwrap();
        assert_eq!(tails.convergence().round_trips, 0);
    }
}

/// Only a minimum key with half of its cells open has the most cycles, and order 6 has 20 of them.
#[test]
fn the_rarest_keys_of_order_6_number_as_they_must() {
    let tails = converged(&walk_plan(6, Measure::Cycles, 30_000_000));
    assert!(z(&tails, 144, 20f64.log10() - 192.0 * 2f64.log10()).abs() < 4.0);
    assert_eq!(tails.status(143), Status::NotReached);
    assert_eq!(tails.status(145), Status::Impossible);
}

#[test]
fn a_range_without_the_bulk_is_still_normalised() {
    let census = census(&[4], Measures::PLAIN);
    for (measure, min, max) in
        [(Measure::Coverage, 16, 16), (Measure::Coverage, 3, 5), (Measure::Cycles, 13, 15)]
    {
        let mut plan = walk_plan(4, measure, 4_000_000);
        (plan.min, plan.max) = (Some(min), Some(max));
        let tails = converged(&plan);
        let mut exact = census.bins(&census.points()[0], measure);
        exact.retain(|bin| (min..=max).contains(&bin.value));
        assert!(!exact.is_empty());
        for bin in exact {
            assert!(
                z(&tails, bin.value, bin.fraction.log10()).abs() < 4.0,
                "{measure} {}",
                bin.value
            );
        }
    }
}

#[test]
fn each_estimated_value_has_a_witness() {
    for measure in Measures::PLAIN.iter() {
        let tails = converged(&walk_plan(6, measure, 20_000_000));
        for value in tails.range() {
            let shown = tails.witness(value).map(|key| Score::of(key, Measures::PLAIN)[measure]);
            assert_eq!(shown, tails.status(value).se().map(|_| value));
        }
    }
}

#[test]
fn a_short_walk_says_that_it_has_not_converged_and_guesses_nothing() {
    for steps in [1, 40, 2_000_000] {
        let folder = tempfile::tempdir().unwrap();
        let tails = walk(folder.path(), &walk_plan(9, Measure::Coverage, steps)).unwrap();
        assert!(
            !tails.convergence().converged && tails.convergence().doubts[0].contains("256 and 512")
        );
        assert_eq!(
            [511, 512].map(|value| tails.status(value)),
            [Status::Impossible, Status::NotReached]
        );
        assert_eq!(verify_walk(folder.path()).unwrap().convergence(), tails.convergence());
    }
}

#[test]
fn coverage_2_is_exact_where_walkers_seldom_reach_it_and_is_not_waited_for() {
    let tails = converged(&walk_plan(5, Measure::Coverage, 40_000_000));
    let Status::Exact { log10_probability, .. } = tails.status(2) else { panic!("{tails:?}") };
    assert!((log10_probability + 75.0 * 2f64.log10()).abs() < 1e-12);
    assert!(z(&tails, 4, 11_038_240f64.log10() - 80.0 * 2f64.log10()).abs() < 4.0);

    let mut plan = walk_plan(6, Measure::Coverage, 1000);
    (plan.p, plan.min) = (Probability::new(0.75).unwrap(), Some(2));
    let tails = walk_in_memory(&plan).unwrap();
    assert!(tails.convergence().doubts[0].contains("between coverage 4 and 64"));
    let exact = 64f64.log10() + 96.0 * (3f64 / 16.0).log10();
    assert!((tails.status(2).log10_probability().unwrap() - exact).abs() < 1e-12);
}
