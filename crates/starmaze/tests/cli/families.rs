//! `--flips`, `--flips-per-cell` and `--slope`, through every command that meets them.

use serde_json::json;

use crate::support::{Scratch, backends};

/// Each family's column, its flag with a list, and a flag for the last point alone.
const FAMILIES: [(&str, &str, &str); 3] = [
    ("flips", "--flips 0:2,40", "--flips 40"),
    (
        "flips_per_cell",
        "--flips-per-cell 0:16:8 --base starmaze:5",
        "--flips-per-cell 16 --base starmaze:5",
    ),
    ("slope", "--slope 0:0.5:0.25", "--slope 0.5"),
];

#[test]
fn every_back_end_an_extension_and_a_merge_write_the_same_bytes() {
    for (column, list, last) in FAMILIES {
        let scratch = Scratch::new();
        let sample = format!("sample --order 5 {list} --seed 3 --measure sinks --keep 'sinks!=2'");
        for backend in backends() {
            scratch.ok(&format!("{sample} --keys 300 --backend {backend} --out {backend}"));
        }
        scratch.ok(&format!("{sample} --keys 100 --out grown"));
        scratch.ok(&format!("{sample} --keys 300 --out grown"));
        for shard in 0..2 {
            scratch.ok(&format!("{sample} --keys 300 --shard {shard}/2 --out part{shard}"));
        }
        scratch.ok("merge part1 part0 --out merged");
        scratch.ok("verify merged --full");
        let tables = scratch.tables("reference");
        for folder in backends().chain(["grown", "merged"]) {
            assert!(scratch.tables(folder) == tables, "{folder} with {list}");
        }
        assert!(tables.values().all(|table| table.starts_with(&format!("order,{column},"))));

        let row: Vec<_> = tables["keys.csv"].lines().last().unwrap().split(',').collect();
        let key =
            scratch.ok(&format!("key --order 5 {last} --seed 3 --index {} --format hex", row[2]));
        assert_eq!(key.trim_end(), row[6]);
    }
}

#[test]
fn reports_and_figures_name_the_family() {
    let scratch = Scratch::new();
    let report = scratch.json("sample --order 3:4 --flips-per-cell 1,2 --keys 50 --out sweep");
    let point = &report["points"][1];
    assert_eq!([&point["flips_per_cell"], &point["p"]], [&json!(2), &json!(null)]);
    assert_eq!(point["measures"]["cycles"]["exact_mean"], json!(4.0 / 3.0));
    let files = scratch.ok("plot sweep --order 3 --flips-per-cell 2");
    assert!(files.contains("joint-order3-flips_per_cell2.svg") && !files.contains("cell1"));
    scratch.ok("plot sweep");
    let figure = scratch.read("sweep/figures/cycles-by-flips_per_cell.svg");
    assert!(figure.contains("Flipped digits in each cell"));
    assert!(scratch.read("sweep/figures/cycles-by-order.svg").contains("flips per cell = 2"));
    scratch.refused("plot sweep --p 0.5", "values of flips_per_cell");

    let text = scratch.ok("sample --order 4 --slope 0.1 --keys 50 --seed 1");
    assert!(text.starts_with("50 keys of order 4, slope = 0.1, seed 1"), "{text}");
    assert!(text.contains(" --slope 0.1 > best.txt"), "{text}");
}

#[test]
fn the_means_at_order_9_agree_with_theory() {
    let scratch = Scratch::new();
    for family in ["--flips 29,1000 --base neutral:9:5", "--flips-per-cell 3,128", "--slope 0,0.2"]
    {
        let measures = "--measure sinks,sources --keys 20k --seed 1 --backend cpu";
        for point in
            scratch.json(&format!("sample {family} {measures}"))["points"].as_array().unwrap()
        {
            for measure in ["cycles", "sinks", "sources"].map(|name| &point["measures"][name]) {
                let is_near = measure["z"].as_f64().is_some_and(|z| z.abs() < 4.0);
                assert!(is_near || measure["mean"] == measure["exact_mean"], "{point}");
            }
        }
    }
}

#[test]
fn impossible_families_are_refused() {
    let scratch = Scratch::new();
    for (arguments, expected) in [
        ("sample --flips 2305", "cannot have 2305 flips; use 0 to 2304"),
        ("sample --order 3:9 --flips-per-cell 5", "order 3 cannot have 5 flips in each cell"),
        ("sample --flips -1", "no number of flips"),
        ("sample --flips 3,3", "asked for twice"),
        ("sample --slope -0.5", "no slope; use a number from 0"),
        ("sample --slope 0 --base starmaze", "takes no base"),
        ("key --seed 1 --index 0 --order 3 --flips 13", "use 0 to 12"),
    ] {
        scratch.refused(arguments, expected);
    }
    for flags in ["--flips 1 --p 0.5", "--slope 0 --flips-per-cell 1", "--flips 1 --block 2"] {
        let ended = scratch.run(&format!("sample {flags}"));
        assert!(ended.code == Some(2) && ended.stderr.contains("cannot be used with"), "{flags}");
    }
    assert!(scratch.names(".").is_empty());

    scratch.ok("sample --order 3 --flips 1 --keys 9 --seed 1 --out a");
    scratch.ok("sample --order 3 --slope 1 --keys 9 --seed 1 --out b");
    scratch.refused("sample --order 3 --flips-per-cell 1 --keys 9 --out a", "keys drawn by flips");
    scratch.refused("merge a b --out c", "keys drawn by slope");
}

#[test]
fn a_share_of_flips_is_its_count_at_each_order() {
    let scratch = Scratch::new();
    let counts = |flag: &str, shares: &str| {
        let report = scratch.json(&format!("sample --order 1:4 --keys 5 --{flag} {shares}"));
        let count = |point: &serde_json::Value| point[flag.replace('-', "_")].as_u64().unwrap();
        report["points"].as_array().unwrap().iter().map(count).collect::<Vec<_>>()
    };
    assert_eq!(counts("flips", "12.5%"), [0, 1, 2, 4]);
    assert_eq!(counts("flips-per-cell", "50%"), [1, 1, 2, 4]);
    assert_eq!(counts("flips-per-cell", "0:50%:25%,1"), [0, 1, 0, 1, 0, 1, 2, 0, 1, 2, 4]);

    scratch.ok("sample --order 5 --flips 50% --keys 50 --seed 1 --out share");
    scratch.ok("sample --order 5 --flips 40 --keys 90 --out share");
    scratch.ok("sample --order 5 --flips 40 --keys 90 --seed 1 --out count");
    assert!(scratch.tables("share") == scratch.tables("count"));
    let key = |flips| scratch.ok(&format!("key --order 5 --flips {flips} --seed 1 --index 3"));
    assert_eq!(key("50%"), key("40"));
    scratch.refused("sample --flips 101%", "0% to 100%");
}

#[test]
fn a_share_of_flips_is_one_curve_against_order_even_after_a_merge() {
    let scratch = Scratch::new();
    for (orders, name) in [("2:3", "low"), ("4:5", "high")] {
        scratch
            .ok(&format!("sample --order {orders} --flips 50%,2 --keys 50 --seed 1 --out {name}"));
    }
    scratch.ok("merge low high --out all");
    let curves = |flags: &str| {
        scratch.ok(&format!("plot all {flags} --out data.csv"));
        let data = scratch.read("data.csv");
        ["flips = 50%,", "flips = 2,", "flips = 6,"]
            .map(|label| data.lines().filter(|line| line.starts_with(label)).count())
    };
    assert_eq!(curves(""), [4, 4, 0]);
    assert_eq!(curves("--flips 50%"), [4, 0, 0]);
}
