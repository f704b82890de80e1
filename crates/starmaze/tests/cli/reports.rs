//! What the reports say of means.

use crate::support::Scratch;

/// The cells of the line that follows `skipped` others after the one that has `heading`.
fn cells<'a>(report: &'a str, heading: &str, skipped: usize) -> Vec<&'a str> {
    let mut lines = report.lines().skip_while(|line| !line.contains(heading));
    lines
        .nth(1 + skipped)
        .unwrap_or_else(|| panic!("{heading}: {report}"))
        .split_whitespace()
        .collect()
}

#[test]
fn every_measure_has_its_mean_and_error_to_the_digits_that_they_need() {
    let scratch = Scratch::new();
    for (orders, heading, skipped, at) in [("5", "exact mean", 2, 1), ("4,5", "mean acyclic", 1, 2)]
    {
        let command = format!(
            "sample --order {orders} --keys 300k --seed 1 --measure acyclic --out {orders}"
        );
        let (report, json) = (scratch.ok(&command), scratch.json(&command));
        let acyclic = &json["points"].as_array().unwrap().last().unwrap()["measures"]["acyclic"];
        let [mean, se] = ["mean", "se"].map(|name| acyclic[name].as_f64().unwrap());
        let shown =
            [0, 1].map(|next| cells(&report, heading, skipped)[at + next].parse::<f64>().unwrap());
        assert!((1e-6..1e-4).contains(&mean), "{mean}");
        assert!((shown[0] - mean).abs() < se / 5.0 && (shown[1] - se).abs() < se / 5.0, "{report}");
        assert!(!report.contains("of full"));
    }
}

#[test]
fn a_walk_gives_a_mean_and_weights_or_says_why_it_cannot() {
    let scratch = Scratch::new();
    let rare = "tails --order 6 --keep 'cycles<=14' --steps 8M --seed 18 --out rare";
    let (report, kept) = (scratch.ok(rare), &scratch.json(rare)["kept"]);
    assert!(report.contains("cycles<=14 and coverage from 32 to 64") && report.contains("No mean"));
    assert!(
        kept["mean_cycles"].is_null()
            && kept["mean_cycles_se"].is_null()
            && kept["doubt"].is_string()
    );
    assert!(scratch.read("rare/kept.csv").lines().skip(1).all(|line| line.ends_with(",,")));

    let kept = &scratch
        .json("tails --order 6 --keep 'coverage>=50' --steps 8M --seed 11 --out high")["kept"];
    let keys = scratch.read("high/keys.csv");
    assert!(keys.starts_with("order,p,coverage,cycles,key,weight\n") && kept["doubt"].is_null());
    let term =
        |line: &str| [2, 5].map(|at| line.split(',').nth(at).unwrap().parse::<f64>().unwrap());
    let mean: f64 =
        keys.lines().skip(1).map(term).map(|[coverage, weight]| coverage * weight).sum();
    assert!((mean - kept["mean_coverage"].as_f64().unwrap()).abs() < 1e-9);
    assert!(kept["effective_keys"].as_f64().unwrap() > 20.0);
}
