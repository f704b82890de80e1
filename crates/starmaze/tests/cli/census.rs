//! `census --order 5`, on the published folder: counting it again takes a minute.

use std::path::Path;

use starmaze::Order;

use crate::support::Scratch;

fn with_published() -> Scratch {
    let (scratch, results) =
        (Scratch::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../results"));
    std::fs::create_dir(scratch.path("five")).unwrap();
    for name in ["coverage.csv", "summary.csv", "moments.csv", "run.json"] {
        scratch.write(
            &format!("five/{name}"),
            std::fs::read(results.join("census-order-5").join(name)).unwrap(),
        );
    }
    scratch
}

#[test]
fn the_published_table_has_its_total_its_moments_and_the_known_counts() {
    // Opening it finds again the sums for the sets of up to 5 patterns, and of 27 or more.
    let census = starmaze::open_coverage_census(with_published().path("five")).unwrap();
    let order = Order::new(5).unwrap();
    let counts: Vec<_> = census.counts(order).collect();
    assert_eq!(counts.iter().map(|bin| bin.1).sum::<u128>(), 1 << 80);
    assert_eq!(counts[..2], [(2, 32), (4, 11_038_240)]);
    let [.., (30, _), (32, full)] = counts[..] else { panic!("{counts:?}") };
    assert_eq!((full + 50_000_000) / 100_000_000, 108_657_766);
    let (mean, sd) = census.mean_and_sd(order).unwrap();
    assert!((mean - 21.480_676_373_634).abs() < 1e-12 && (sd - 1.827_787_751_247_6).abs() < 1e-12);
}

#[test]
fn the_same_method_writes_the_tables_of_the_census_at_orders_3_and_4() {
    let scratch = Scratch::new();
    let orders = [3, 4].map(|n| Order::new(n).unwrap());
    starmaze::Options::new().out(scratch.path("sets")).coverage_census(&orders).unwrap();
    scratch.ok("census --order 3,4 --out keys");
    for (name, table) in scratch.tables("sets") {
        let all = scratch.read(&format!("keys/{name}"));
        assert!(table.lines().eq(all.lines().filter(|line| !line.contains(",cycles,"))), "{name}");
    }
    assert!(scratch.ok("verify sets --full").contains("computing them again gives the same"));
}

#[test]
fn the_commands_take_the_folder() {
    let scratch = with_published();
    let before = scratch.tables("five");
    std::fs::remove_file(scratch.path("five/summary.csv")).unwrap();
    scratch.run("verify five").assert_error(1, "summary.csv: it is missing");
    let report = scratch.json("census --order 5 --measure coverage --out five");
    assert_eq!(report["points"][0]["keys"], (1u128 << 80).to_string());
    assert!(scratch.tables("five") == before);
    assert!(scratch.ok("census --order 5 --out five").contains(" 11,038,240 "));
    assert!(scratch.ok("verify five").contains("1,208,925,819,614,629,174,706,176 keys"));

    let summary = scratch.read("five/summary.csv");
    std::fs::remove_file(scratch.path("five/summary.csv")).unwrap();
    scratch.ok("plot five");
    scratch.run("verify five").assert_error(1, "it is missing");
    scratch.write("five/summary.csv", summary);
    assert!(scratch.read("five/figures/coverage-log.svg").contains("keys of order 5"));
    scratch.ok("tails --order 5 --min 12 --steps 5M --seed 1 --out rare");
    scratch.ok("plot rare --sample five");
    assert!(scratch.read("rare/figures/tails.svg").contains("Census of 2⁸⁰ keys"));

    scratch.refused("census --order 4,5 --out five", "holds another study");
    scratch.refused("census --order 5 --out rare", "belongs to another study");
    scratch.refused("merge five --out sum", "counts coverage alone");
    scratch.refused("sample --out five", "counts coverage alone");
    scratch.refused("tails --steps 1 --out five", "belongs to a coverage census");
}

#[test]
fn a_key_that_is_moved_to_another_coverage_is_found_even_with_a_new_checksum() {
    let scratch = with_published();
    let table = scratch.read("five/coverage.csv");
    scratch.forge(
        "five",
        "coverage.csv",
        &table.replace(",2,32,", ",2,33,").replace(",11038240,", ",11038239,"),
    );
    scratch.run("verify five").assert_error(1, "keys within sets of 31 patterns");
}

#[test]
fn what_cannot_be_counted_is_refused_with_the_reason_before_a_folder_is_made() {
    let scratch = Scratch::new();
    scratch.refused("census --order 5 --measure sinks", "cannot count sinks: its 2^80 keys");
    scratch.refused("census --order 5 --measure cycles", "gives coverage alone");
    scratch.refused("census --order 2:5", "takes orders 3 to 5");
    scratch.refused("census --order 5,6", "goes up to order 5");
    scratch.refused("census --order 5 --backend gpu", "runs on the CPU");
    assert!(scratch.names(".").is_empty());
}
