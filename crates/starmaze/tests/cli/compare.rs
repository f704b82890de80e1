//! `compare`.

use serde_json::Value;
use starmaze::{Backend, Finished, Measures, Options, Order, Plan, Probability, Verdict};

use crate::support::Scratch;

fn tests(scratch: &Scratch, folders: &str) -> Vec<Value> {
    scratch.json(&format!("compare {folders}"))["tests"].as_array().unwrap().clone()
}

#[test]
fn p_values_are_uniform_over_seeds_and_errors_hold() {
    let order = Order::new(4).unwrap();
    let sample = |seed: u64, keys| {
        let mut plan = Plan::default();
        (plan.orders, plan.keys, plan.seed) = (vec![order], keys, Some(seed));
        Finished::Counts(Options::new().backend(Backend::Cpu).threads(1).sample(&plan).unwrap())
    };
    let census =
        Finished::open(concat!(env!("CARGO_MANIFEST_DIR"), "/../../results/census-order-4"))
            .unwrap();
    let mut found = vec![Vec::new(); 4];
    for seed in 0..400 {
        let (small, large) = (sample(seed, 700), sample(seed + 1000, 6000));
        let both = [starmaze::compare(&small, &large), starmaze::compare(&census, &large)];
        for (list, test) in found.iter_mut().zip(both.into_iter().flat_map(Result::unwrap)) {
            assert!(Measures::PLAIN.contains(test.measure));
            list.push((test.p_value, test.difference / test.se.unwrap()));
        }
    }
    for mut list in found {
        list.sort_by(|a, b| a.0.total_cmp(&b.0));
        let gap = |(rank, &(p, _)): (usize, &(f64, f64))| (p - (rank as f64 + 0.5) / 400.0).abs();
        let distance = list.iter().enumerate().map(gap).fold(0.0, f64::max);
        let variance = list.iter().map(|(_, z)| z * z).sum::<f64>() / 400.0;
        // Kolmogorov and Smirnov's 0.1% point, and over three standard errors.
        assert!(distance < 1.95 / 20.0 && (variance - 1.0).abs() < 0.25, "{distance} {variance}");
    }
}

#[test]
fn common_points_are_tested_and_a_real_difference_is_found() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 3,4 --p 0.5,0.7 --keys 20k --seed 1 --measure sinks,ones --out a");
    scratch.ok("sample --order 4,5 --p 0.7,0.9 --keys 10k --seed 2 --measure sinks --out b");
    let common = tests(&scratch, "a b");
    let measures: Vec<_> = common.iter().map(|test| &test["measure"]).collect();
    assert_eq!(measures, ["coverage", "cycles", "sinks"]);
    assert!(common.iter().all(|test| test["a"] == test["b"] && test["a"]["p"] == 0.7));
    assert!(scratch.ok("compare a b").contains("They could share one law"));

    let fair = scratch.json("sample --order 4 --keys 20k --seed 1 --out fair");
    let loaded = scratch.json("sample --order 4 --p 0.6 --keys 20k --seed 1 --out loaded");
    let mean = |report: &Value| report["points"][0]["measures"]["cycles"]["mean"].as_f64().unwrap();
    let cycles = &tests(&scratch, "fair loaded")[1];
    assert!((cycles["difference"].as_f64().unwrap() - (mean(&loaded) - mean(&fair))).abs() < 1e-12);
    assert!(
        cycles["p_value"].as_f64().unwrap() < 1e-9
            && scratch.ok("compare fair loaded").contains("The laws differ")
    );

    scratch.refused("compare b fair", "no point in common");
    scratch.ok("tails --order 3 --steps 1M --seed 1 --out walk");
    scratch.refused("compare walk fair", "no counts");
}

#[test]
fn studies_that_share_coins_are_identical_or_get_a_warning() {
    let scratch = Scratch::new();
    let others = [
        ("", "identical"),
        ("--first 999", "shared_coins"),
        ("--base 4:77", "shared_coins"),
        ("--first 1000", "independent"),
    ];
    scratch.ok("sample --order 4 --keys 1000 --seed 1 --out a");
    for (at, (flags, dependence)) in others.into_iter().enumerate() {
        scratch.ok(&format!("sample --order 4 --keys 1000 --seed 1 {flags} --out {at}"));
        assert!(
            tests(&scratch, &format!("a {at}")).iter().all(|test| test["dependence"] == dependence)
        );
        let ended = scratch.run(&format!("compare a {at}"));
        assert_eq!(ended.stderr.contains("share coins"), dependence == "shared_coins");
        assert_eq!(ended.stdout.contains("identical"), dependence == "identical");
    }
}

#[test]
fn a_shift_of_the_mean_or_the_spread_is_found_among_hundreds_of_bins() {
    let scratch = Scratch::new();
    scratch.ok("sample --p 0.5 --keys 100k --seed 1 --backend cpu --out coins");
    scratch.ok("sample --flips 1152 --keys 100k --seed 4 --backend cpu --out flips");
    let report = scratch.json("compare coins flips");
    let cycles = &report["tests"][1];
    assert!(report["differ"] == true && cycles["aspect"] == "mean", "{report}");
    assert!((-9.0..-7.0).contains(&cycles["log10_p_value"].as_f64().unwrap()));
    assert!(scratch.ok("compare coins flips").contains("in the mean of cycles"));

    scratch.ok("sample --p 0.9 --keys 2000 --seed 1 --backend cpu --out loaded");
    scratch.ok("sample --flips 2074 --keys 2000 --seed 1 --backend cpu --out fixed");
    assert_eq!(tests(&scratch, "loaded fixed")[1]["aspect"], "spread");
}

#[test]
fn a_tiny_p_value_is_shown_and_points_that_one_study_lacks_are_named() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 5 --keys 100k --seed 1 --out fair");
    scratch.ok("sample --order 5 --p 0.9 --keys 100k --seed 1 --out loaded");
    let cycles = &tests(&scratch, "fair loaded")[1];
    assert!(cycles["p_value"] == 0.0 && cycles["log10_p_value"].as_f64().unwrap() < -1000.0);
    let text = scratch.ok("compare fair loaded");
    assert!(text.trim_end().rsplit_once("at most ").unwrap().1.contains("e-"), "{text}");

    scratch.ok("sample --order 4,5 --keys 1000 --seed 2 --out both");
    let report = scratch.json("compare fair both");
    assert_eq!(report["unmatched"], serde_json::json!([{ "order": 4, "p": 0.5, "only_in": "b" }]));
    assert!(report["differ"] == false);
    assert!(scratch.ok("compare both fair").contains("1 point that only A has: order 4, p = 0.5."));
}

#[test]
fn false_alarms_keep_to_their_rate_in_a_sweep_and_with_shared_coins() {
    let sample = |seed: u64, first, keys, base: &str| {
        let mut plan = Plan::default();
        (plan.orders, plan.seed) = (vec![Order::new(4).unwrap()], Some(seed));
        (plan.first, plan.keys) = (first, keys);
        plan.probabilities = [0.005, 0.05, 0.5].map(|p| Probability::new(p).unwrap()).into();
        plan.base = Some(base.parse().unwrap());
        Finished::Counts(Options::new().backend(Backend::Cpu).threads(1).sample(&plan).unwrap())
    };
    let mut alarms = [0; 3];
    for seed in 0..500 {
        let small = sample(seed, 0, 500, "4:0x00000000");
        // Turning one dimension round keeps the law, and so does taking some of the same keys.
        let others = [
            (seed + 1000, 0, 5000, "4:0x00000000"),
            (seed, 0, 500, "4:0xff000000"),
            (seed, 250, 500, "4:0x00000000"),
        ];
        for (alarms, (seed, first, keys, base)) in alarms.iter_mut().zip(others) {
            let tests = starmaze::compare(&small, &sample(seed, first, keys, base)).unwrap();
            *alarms += usize::from(Verdict::of(&tests).differ);
        }
    }
    // At 1%, more than 12 come one time in 500.
    assert!(alarms.iter().all(|&alarms| alarms <= 12), "{alarms:?}");
}
