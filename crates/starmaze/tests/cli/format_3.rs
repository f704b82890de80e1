//! A folder of every kind, as release 0.3.0 wrote it. Every later release must open them and go on
//! with them, so never regenerate one: add folders for the new format instead.

use std::path::Path;

use crate::support::{Scratch, copy_folder};

const COINS: &str = "sample --order 3 --p 0.0,0.25 --base 3:0x653 --block 2 --first 4294967250 \
    --seed 18446744073709551615 --measure uso --keep cycles>=2 --keys 200";
/// No key passes at two of its four points.
const WHERE: &str =
    "sample --order 3,4 --flips 50%,0 --where sinks=0 --keep cycles>=2 --keys 150 --seed 1";
const TURNS: &str = "sample --order 3 --slope 0:0.3:0.3 --until-se 0.1 --keep coverage<6 --seed 1";
const SHARDED: &str = "sample --order 4 --flips-per-cell 25% --rows --seed 1";
const KEPT: &str = "tails --order 3 --keep coverage<=4 --steps 128k --seed 1";
const CYCLES: &str = "tails --order 4 --p 0.6 --measure cycles --steps 20M --seed 1";
const PHASES: &str = "tails --order 7 --min 2 --max 13 --steps 33M --seed 1";

fn with_fixtures() -> Scratch {
    let scratch = Scratch::new();
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../folder/tests/data/format-3");
    copy_folder(&fixtures, &scratch.path("."));
    scratch
}

#[test]
fn every_finished_folder_verifies() {
    let scratch = with_fixtures();
    for name in ["coins", "where", "shard", "merged", "census", "tails-kept", "phases"] {
        assert_eq!(scratch.record(name)["format_version"], 3);
        scratch.ok(&format!("verify {name} --full --backend cpu"));
    }
    scratch.ok("verify coverage-census");
    scratch.ok("plot bench --out speeds.csv");
    assert!(scratch.read("speeds.csv").lines().count() > 1);
}

#[test]
fn every_folder_goes_on_from_its_work_and_ends_like_an_unbroken_run() {
    let scratch = with_fixtures();
    let merged = format!("{SHARDED} --keys 70");
    for (command, names) in [
        (COINS, &["coins", "coins-extending"][..]),
        (WHERE, &["where", "where-unfinished"]),
        (TURNS, &["turns-unfinished"]),
        (&merged, &["merged"]),
        (KEPT, &["tails-kept"]),
        (CYCLES, &["tails-unfinished"]),
        (PHASES, &["phases", "phases-unfinished"]),
    ] {
        let unbroken = format!("unbroken-{}", names[0]);
        scratch.ok(&format!("{command} --out {unbroken}"));
        for name in names {
            let ended = scratch.run(&format!("{command} --out {name}"));
            let done = ended.stderr.strip_prefix(&format!("Resuming {name}: "));
            let has_lost_nothing =
                done.is_some_and(|done| !done.starts_with('0') && !done.contains("damaged"));
            assert!(ended.code == Some(0) && has_lost_nothing, "{ended:#?}");
            assert!(scratch.tables(name) == scratch.tables(&unbroken), "{name}");
        }
    }
}

#[test]
fn a_shard_merges_with_a_new_one() {
    let scratch = with_fixtures();
    scratch.ok(&format!("{SHARDED} --keys 40 --shard 1/2 --out new"));
    scratch.ok("merge shard new --out sum");
    scratch.ok(&format!("{SHARDED} --keys 40 --out unbroken"));
    assert!(scratch.tables("sum") == scratch.tables("unbroken"));
}
