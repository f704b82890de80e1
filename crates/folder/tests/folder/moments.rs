//! `moments.csv` and `points.csv`, against the census.

use std::collections::BTreeMap;
use std::path::Path;

use starmaze_core::job::Unwatched;
use starmaze_core::{Measure, Measures, Order, Probability};
use starmaze_sampler::{Engines, Plan};
use tempfile::tempdir;

use crate::support::*;

/// Each number of the two tables, by names such as `sinks skewness_se` and `correlation`.
fn numbers(folder: &Path) -> BTreeMap<String, f64> {
    let mut numbers = BTreeMap::new();
    for name in ["moments.csv", "points.csv"] {
        let mut reader = csv::Reader::from_path(folder.join(name)).unwrap();
        for row in reader.deserialize::<BTreeMap<String, String>>().map(Result::unwrap) {
            let measure = row.get("measure").map(|it| format!("{it} ")).unwrap_or_default();
            let number = |(column, cell): (&String, &String)| {
                Some((measure.clone() + column, cell.parse::<f64>().ok()?))
            };
            numbers.extend(row.iter().filter_map(number));
        }
    }
    numbers
}

fn of_census(order: u32, measures: Measures) -> BTreeMap<String, f64> {
    let folder = tempdir().unwrap();
    run_census(folder.path(), &[Order::new(order).unwrap()], measures);
    numbers(folder.path())
}

/// At order 4 the skewness of `acyclic` is 4.4, and its excess kurtosis 17.
#[test]
fn two_standard_errors_cover_the_census_about_95_percent_of_the_time() {
    const SEEDS: u64 = 200;
    let measures = Measures::PLAIN.with(Measure::Sinks).with(Measure::Acyclic);
    let (exact, mut plan) = (of_census(4, measures), Plan::default());
    (plan.orders, plan.keys, plan.measures) = (vec![Order::new(4).unwrap()], 10_000, measures);
    let mut held = BTreeMap::<String, u64>::new();
    for seed in 0..SEEDS {
        let folder = tempdir().unwrap();
        plan.seed = Some(seed);
        run(folder.path(), &plan, Engines::only(cpu()), &mut Unwatched).unwrap();
        let found = numbers(folder.path());
        for name in found.keys().filter_map(|name| name.strip_suffix("_se")) {
            let is_held = (found[name] - exact[name]).abs() <= 2.0 * found[&format!("{name}_se")];
            *held.entry(name.into()).or_default() += u64::from(is_held);
        }
        let is_held = (found["full_low"]..=found["full_high"]).contains(&exact["full"]);
        *held.entry("full".into()).or_default() += u64::from(is_held);
    }
    let share = held.values().sum::<u64>() as f64 / (14 * SEEDS) as f64;
    assert!(held.len() == 14 && (0.94..0.97).contains(&share), "{share}");
    assert!(held.values().all(|held| (180..SEEDS).contains(held)), "{held:#?}");
}

#[test]
fn a_census_has_the_exact_sd_and_no_error() {
    for order in 1..=4 {
        let numbers = of_census(order, Measures::PLAIN);
        for measure in Measures::PLAIN.iter() {
            assert_eq!(numbers[&format!("{measure} sd")], numbers[&format!("{measure} exact_sd")]);
        }
        assert!(numbers.iter().all(|(name, &number)| !name.ends_with("_se") || number == 0.0));
        assert_eq!(numbers["full_low"], numbers["full_high"]);
    }
}

#[test]
fn an_error_that_rests_on_too_few_keys_is_left_out() {
    let errors = |keys, p| {
        let (folder, mut plan) = (tempdir().unwrap(), Plan::default());
        (plan.orders, plan.keys, plan.seed) = (vec![Order::new(5).unwrap()], keys, Some(1));
        plan.probabilities = vec![Probability::new(p).unwrap()];
        run(folder.path(), &plan, Engines::only(cpu()), &mut Unwatched).unwrap();
        let names = ["correlation", "coverage sd", "coverage skewness", "coverage excess_kurtosis"];
        names.map(|name| numbers(folder.path()).contains_key(&format!("{name}_se")))
    };
    assert_eq!(errors(50, 0.5), [false; 4]);
    assert_eq!(errors(300, 0.5), [true, true, false, false]);
    assert_eq!(errors(1500, 0.5), [true, true, true, false]);
    assert_eq!(errors(5000, 0.5), [true; 4]);
    assert_eq!([errors(5000, 1e-6), errors(5000, 0.002)], [[false; 4]; 2]);
    assert_eq!(errors(50, 0.0), [false, true, false, false]);
}
