//! `merge` and `verify`.

use serde_json::json;

use crate::support::{Scratch, backends};

const STUDY: &str = "sample --order 4 --seed 9 --rows --measure sources";

#[test]
fn shards_ranges_and_points_merge_in_any_order_into_an_ordinary_study() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{STUDY} --p 0.2,0.5 --keys 1500 --out whole"));
    for shard in 0..3 {
        scratch.ok(&format!("{STUDY} --p 0.5 --keys 1000 --shard {shard}/3 --out shard{shard}"));
    }
    scratch.ok(&format!("{STUDY} --p 0.2 --keys 1000 --out point"));
    scratch.ok(&format!("{STUDY} --p 0.2,0.5 --first 1000 --keys 100 --out middle"));
    scratch.ok(&format!("{STUDY} --p 0.2,0.5 --first 1100 --keys 400 --out end"));

    scratch.ok("merge end shard2 point shard0 middle shard1 --out merged");
    assert_eq!(scratch.tables("merged"), scratch.tables("whole"));
    let again = scratch.run("merge shard0 shard1 shard2 point middle end --out merged");
    assert!(again.code == Some(0) && again.stderr.contains("with the same tables"), "{again:#?}");

    // A merge may leave a gap, and a later one may fill it.
    assert!(
        scratch
            .run("merge shard0 shard1 shard2 point end --out gapped")
            .stderr
            .contains("have gaps")
    );
    scratch.ok("verify gapped --full");
    scratch
        .refused(&format!("{STUDY} --p 0.2,0.5 --keys 1500 --out gapped"), "gaps between its rows");
    scratch.ok("merge gapped middle --out filled");
    assert_eq!(scratch.tables("filled"), scratch.tables("whole"));

    for folder in ["whole", "merged"] {
        scratch.ok(&format!("{STUDY} --p 0.2,0.5 --keys 2000 --out {folder}"));
    }
    assert_eq!(scratch.tables("merged"), scratch.tables("whole"));
}

#[test]
fn parts_that_do_not_belong_together_are_refused() {
    let scratch = Scratch::new();
    let sample = |flags: &str, out: &str| {
        scratch.ok(&format!("sample --order 3 --keys 80 {flags} --out {out}"))
    };
    sample("--seed 1", "a");
    let cases = [
        ("--seed 1 --first 79", "a and b0 overlap: both have index 79"),
        ("--seed 2 --first 80", "a has seed 1 but b1 has seed 2"),
        ("--seed 1 --first 80 --base 3:1", "a has a base of zeros but b2 has base 3:0x001"),
        ("--seed 1 --first 80 --block 2", "a has block 1 but b3 has block 2"),
        ("--seed 1 --first 80 --measure ones", "b4 has measures coverage,cycles,ones"),
        ("--seed 1 --first 80 --p 0.50000000001", "give the same dice"),
    ];
    for (number, (flags, expected)) in cases.into_iter().enumerate() {
        sample(flags, &format!("b{number}"));
        scratch.refused(&format!("merge a b{number} --out sum"), expected);
    }
    scratch.refused("merge a a --out sum", "overlap");
    scratch.refused("merge a nowhere --out sum", "nowhere is not a study folder");
    scratch.refused("merge a --out a", "into the part a");
    scratch.refused("merge a --out a/below", "into the part a");
    scratch.refused("merge a --out b0", "holds another study");
    scratch.ok("census --order 3 --out census");
    scratch.refused("merge census --out sum", "is a census");

    sample("--seed 1 --first 80", "c");
    let record = scratch.read("c/run.json");
    let edits = [
        ("\"stream_version\": 1", "\"stream_version\": 2", "key stream version 2"),
        ("\"first\": \"80\"", "\"first\": \"160\"", "c/extremes.csv"),
    ];
    for (from, to, expected) in edits {
        scratch.write("c/run.json", record.replace(from, to));
        scratch.refused("merge a c --out sum", expected);
    }
    scratch.write("c/run.json", record);
    scratch.write("c/joint.csv", scratch.read("c/joint.csv") + "3,0.5,2,4,1\n");
    scratch.refused("merge a c --out sum", "c/joint.csv: its SHA-256");
    assert!(!scratch.path("sum").exists());
}

#[test]
fn missing_and_unfinished_shards_are_listed_as_slurm_takes_them() {
    let scratch = Scratch::new();
    let shard = |index| {
        format!(
            "sample --order 3 --keys 800 --seed 1 --keep 'cycles>0' --shard {index}/8 --out s{index}"
        )
    };
    for index in [0, 2, 6] {
        scratch.ok(&shard(index));
    }
    scratch.run(&format!("{} --max-rows 1", shard(4))).assert_error(1, "limit of 1");
    scratch.refused("merge s0 s2 s6 --out sum", "5 of 8 shards missing; run sample with --shard 1/8 and the rest, or on Slurm run --array=1,3-5,7");
    scratch.refused("merge s0 s2 s4 s6 --out sum", "(s4 is unfinished); run sample with --shard 1/8 and the rest, or on Slurm run --array=1,3-5,7");
    scratch.run("verify s4").assert_error(1, "naming this folder: starmaze sample");
    scratch.write("s1/.lock", "");
    scratch.refused("merge s0 s1 s2 s6 --out sum", "(s1 is unfinished); run sample with --shard 1/8 and the rest, or on Slurm run --array=1,3-5,7");
}

#[test]
fn what_is_no_study_is_left_out_with_a_warning_and_a_damaged_study_is_not() {
    let scratch = Scratch::new();
    for shard in 0..2 {
        scratch
            .ok(&format!("sample --order 3 --keys 10 --seed 1 --shard {shard}/2 --out m/{shard}"));
    }
    std::fs::create_dir(scratch.path("m/logs")).unwrap();
    scratch.write("m/README.md", "");
    let ended = scratch.run("merge m/0 m/1 m/README.md m/logs --out sum");
    assert_eq!((ended.code, ended.stderr.lines().count()), (Some(0), 2), "{ended:#?}");
    assert!(ended.stderr.ends_with("m/logs is not a study folder, so it is left out\n"));
    scratch.refused("merge m --out other", "m is not a study folder");
    scratch.refused("merge sum absent --out other", "absent is not a study folder");
    scratch.write("m/logs/joint.csv", "");
    scratch.refused("merge sum m/logs --out other", "it has no run.json");
}

/// Adds 1 to a cell of the first row.
fn with_one_more(table: &str, column: &str) -> String {
    let mut lines: Vec<Vec<String>> =
        table.lines().map(|line| line.split(',').map(Into::into).collect()).collect();
    let column = lines[0].iter().position(|name| name == column).unwrap();
    lines[1][column] = (lines[1][column].parse::<u64>().unwrap() + 1).to_string();
    lines.iter().map(|cells| cells.join(",") + "\n").collect()
}

#[test]
fn one_changed_number_fails_verify_and_names_the_file_even_with_a_new_checksum() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{STUDY} --keys 500 --out study"));
    for backend in backends() {
        scratch.ok(&format!("verify study --full --backend {backend}"));
    }
    let cells = [
        ("coverage.csv", "count"),
        ("cycles.csv", "count"),
        ("sources.csv", "count"),
        ("joint.csv", "count"),
        ("summary.csv", "keys"),
        ("points.csv", "keys"),
        ("extremes.csv", "index"),
        ("extremes.csv", "value"),
        ("keys.csv", "cycles"),
    ];
    for (name, column) in cells {
        let original = scratch.read(&format!("study/{name}"));
        let changed = with_one_more(&original, column);
        scratch.write(&format!("study/{name}"), &changed);
        scratch.run("verify study").assert_error(1, name);
        scratch.forge("study", name, &changed);
        scratch
            .run(if name == "keys.csv" { "verify study --full" } else { "verify study" })
            .assert_error(1, name);
        scratch.forge("study", name, &original);
    }
    scratch.ok("verify study");
    scratch.write("study/cycles.csv", scratch.read("study/cycles.csv").replace(',', ";"));
    scratch.run("verify study").assert_error(1, "perhaps by a spreadsheet");
}

#[test]
fn a_record_that_contradicts_its_tables_is_neither_verified_nor_extended() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{STUDY} --keys 500 --out study"));
    let (sound, tables) = (scratch.record("study"), scratch.tables("study"));
    let edits = [
        ("/points/0/finished/0/row_bytes", json!(5000)),
        ("/points/0/finished/0/rows", json!(5)),
        ("/keys", json!(600)),
        ("/seed", json!("2")),
        ("/format_version", json!(0)),
        ("/sha256/joint.csv", json!("")),
    ];
    for (field, value) in edits {
        let mut record = sound.clone();
        *record.pointer_mut(field).unwrap() = value;
        scratch.write("study/run.json", record.to_string());
        assert_eq!(scratch.run("verify study").code, Some(1), "{field}");
        let extension =
            scratch.run("sample --order 4 --rows --measure sources --keys 900 --out study");
        assert!(extension.code != Some(0) && scratch.tables("study") == tables, "{field}");
    }
}

/// A census is the same on every back end, and `--full` counts it again.
#[test]
fn a_census_has_the_same_files_on_every_back_end() {
    let scratch = Scratch::new();
    for backend in backends() {
        scratch.ok(&format!(
            "census --order 2:3 --measure ones,sinks --backend {backend} --out {backend}"
        ));
        assert_eq!(scratch.tables(backend), scratch.tables("reference"));
    }
    let third =
        "3,0.5,4,424,0.103515625,0.103515625,0.103515625,0.998046875,0.998046875,0.998046875\n";
    assert!(scratch.read("cpu/coverage.csv").contains(third));
    scratch.ok("verify cpu --full");
}
