//! `inspect`, `key` and `eval`, on keys as users name and save them.

use std::io::Read;
use std::path::Path;
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Ended, Scratch};

/// A scratch folder with a copy of each sample key file.
fn with_key_files() -> Scratch {
    let scratch = Scratch::new();
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../puzzle/tests/data/key-files");
    for entry in folder.read_dir().unwrap().map(Result::unwrap) {
        scratch.write(entry.file_name().to_str().unwrap(), std::fs::read(entry.path()).unwrap());
    }
    scratch
}

/// The rows of a CSV whose cells hold no commas, each as an object of strings.
fn rows(csv: &str) -> Vec<Value> {
    let mut lines = csv.lines().map(|line| line.split(','));
    let header = lines.next().unwrap();
    lines.map(|cells| header.clone().zip(cells).collect()).collect()
}

fn text<'a>(row: &'a Value, column: &str) -> &'a str {
    row[column].as_str().unwrap()
}

#[track_caller]
fn assert_has(report: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(report.get(field), Some(value), "{field}");
    }
}

#[test]
fn every_way_of_naming_the_cube_gives_one_report() {
    let scratch = Scratch::new();
    scratch.write("cube.txt", "011001010011\n");
    let report = scratch.json("inspect 3:1619");
    for name in ["'0110 0101 0011'", "3:0x653", "starmaze:3", "rules:3,7,5", "cube.txt"] {
        assert_eq!(scratch.json(&format!("inspect {name}")), report, "{name}");
    }
    assert_eq!(scratch.run_with_input("inspect -", "3:1619").stdout, scratch.ok("inspect 3:1619"));
    assert_has(
        &report,
        json!({
            "name": "starmaze:3", "order": 3, "key": "3:0x653", "coverage": 8, "cycles": 1,
            "cycles_percent": 25.0, "origin": 0, "sinks": 1, "sources": 1, "components": 3,
            "traps": 0, "acyclic": false, "uso": false, "rules": [3, 7, 5], "rank": 3,
            "ones_by_cell": [2, 2, 2], "cycles_by_pair": [[0, 1, 0], [1, 0, 0], [0, 0, 0]],
            "corners_on_cycles": [4, 4], "missing_patterns": [], "repeated_patterns": [],
        }),
    );
}

#[test]
fn a_name_wins_over_a_file() {
    let scratch = Scratch::new();
    scratch.write("gray", "3:1619");
    assert_eq!(scratch.json("inspect gray")["order"], 9);
    assert_eq!(scratch.json("inspect ./gray")["order"], 3);
}

#[test]
fn inspect_tells_special_keys_apart() {
    let scratch = Scratch::new();
    let neutral = json!({"neutral": true, "minimum": false, "acyclic": true, "uso": true});
    assert_has(&scratch.json("inspect neutral:4:10"), neutral);
    let minimum = json!({
        "neutral": false, "minimum": true, "rank": 1, "missing_patterns": [0, 3],
        "repeated_patterns": [{"pattern": 1, "corners": 2}, {"pattern": 2, "corners": 2}],
    });
    assert_has(&scratch.json("inspect minimum:2:1"), minimum);
    // With one edge of cell 1 reversed, the two moves of each other cell that touch it flip cell 1.
    let flips = [[4, 0, 0], [2, 4, 0], [2, 0, 4]];
    let irregular = json!({"rules": null, "rank": null, "edges_per_cell": 4, "flips": flips});
    assert_has(&scratch.json("inspect 100000000000"), irregular);
}

#[test]
fn the_text_report_draws_the_origin_and_gives_the_behaviour() {
    let scratch = Scratch::new();
    let has = |key: &str, part: &str| {
        let report = scratch.ok(&format!("inspect {key}"));
        assert!(report.contains(part), "wanted {part:?} in {report}");
    };
    has("odd-bars", "  4 ○  9 ●  2 ○\n  3 ●  5 ●  7 ●\n  8 ○  1 ●  6 ○\n");
    has("starmaze", "512 of at most 2,560 (20%)");
    has("starmaze", "  5     50%   341   1 3 5 7 9\n");
    has("rules:3,7,5@2", "fixed rules of rank 3, rules:3,7,5@2\n");
    has("99-percent-zeros", "no fixed rules");
    has("1", "a single edge has no faces");
}

#[test]
fn the_list_and_inspect_agree_with_the_published_catalogue() {
    let scratch = Scratch::new();
    let (listed, described) = (scratch.json("key --list"), scratch.ok("key --list"));
    let published = rows(include_str!("../../data/catalogue.csv"));
    assert_eq!(listed["keys"].as_array().unwrap().len(), published.len());
    for row in published {
        let name = text(&row, "name");
        assert!(described.lines().any(|line| line.starts_with(&format!("{name} "))));
        let entry = listed["keys"].as_array().unwrap().iter().find(|entry| entry["name"] == name);
        assert_eq!(entry.unwrap()["key"], row["key"]);
        let report = scratch.json(&format!("inspect {name}"));
        for field in ["coverage", "cycles", "origin", "sinks", "sources"] {
            assert_eq!(report[field].to_string(), text(&row, field), "{name}: {field}");
        }
    }
}

#[test]
fn digits_hex_and_decimal_read_back() {
    let scratch = Scratch::new();
    for key in ["0", "2:1", "3:0", "all-ones", "99-percent-zeros", "--seed 3 --index 1 --order 12"]
    {
        let digits = scratch.ok(&format!("key {key}"));
        for format in ["digits", "hex", "decimal"] {
            let written = scratch.ok(&format!("key {key} --format {format}"));
            let ended = scratch.run_with_input("key -", written);
            assert_eq!((&ended.stdout, ended.stderr.as_str()), (&digits, ""), "{key} as {format}");
        }
    }
}

#[test]
fn each_format_writes_the_cube() {
    let scratch = Scratch::new();
    let written = |format| scratch.ok(&format!("key starmaze:3 --format {format}"));
    assert_eq!(written("digits"), "011001010011\n");
    assert_eq!(written("HEX"), "3:0x653\n");
    assert_eq!(written("decimal"), "3:1619\n");
    assert_eq!(written("patterns"), "0\n3\n7\n4\n5\n6\n2\n1\n");
    assert!(written("edges").starts_with("1 0\n2 3\n4 5\n7 6\n"));
    assert_eq!(written("dot").matches("->").count(), 12);
    assert_eq!(written("digraph6"), "&G?HAQ?WP@A?G\n");
}

#[test]
fn a_studys_extreme_keys_can_be_regenerated() {
    let scratch = Scratch::new();
    let dice = ["", "--order 5 --p 90%", "--order 4 --p 1/10 --base repeat:4:0110 --block 4"];
    for (study, dice) in dice.into_iter().enumerate() {
        let range = "--first 2^40 --keys 200 --backend cpu";
        scratch.ok(&format!("sample --seed 7 {dice} {range} --out {study}"));
        let extremes = rows(&scratch.read(&format!("{study}/extremes.csv")));
        assert_eq!(extremes.len(), 4);
        for row in extremes {
            let index = text(&row, "index");
            let key = scratch.ok(&format!("key --seed 7 --index {index} {dice} --format hex"));
            assert_eq!(key.trim_end(), text(&row, "key"));
            let report = scratch.json(&format!("inspect {key}"));
            assert_eq!(report[text(&row, "measure")].to_string(), text(&row, "value"));
        }
    }
}

#[test]
fn files_as_people_save_them() {
    let scratch = with_key_files();
    let mut untested = scratch.names(".");
    let mut file = |name: &'static str| {
        untested.retain(|other| other != name);
        name
    };
    for name in ["as-printed.txt", "notepad.txt", "powershell.txt", "pasted-from-web.txt"] {
        let report = scratch.json(&format!("inspect {}", file(name)));
        assert_has(&report, json!({"name": "starmaze", "coverage": 512, "cycles": 512}));
    }
    for name in ["titled.txt", "python-list.txt"] {
        assert_eq!(scratch.json(&format!("inspect {}", file(name)))["key"], "3:0x653");
    }
    for (name, expected) in [
        ("lines.txt", "starmaze,9,512,512\ngray,9,128,64\n"),
        ("excel-de.csv", "Sternlabyrinth für 9,9,512,512\nGrau,9,128,64\n"),
        ("formula-name.csv", "'=1+1,3,8,1\n"),
    ] {
        let scores = scratch.ok(&format!("eval {}", file(name)));
        assert_eq!(scores, format!("name,order,coverage,cycles\n{expected}"));
    }
    for (command, name, cause) in [
        ("inspect", "one-short.txt", "2303 digits; order 9 needs 2304"),
        ("inspect", "letter-o.txt", "line 1, column 6: unexpected character 'O'"),
        ("eval", "lost-zero.csv", "line 2: found 11 digits; order 3 needs 12; a spreadsheet may"),
        ("eval", "scientific.csv", "line 2: '1.1001E+10' was turned into a number"),
    ] {
        scratch.refused(&format!("{command} {}", file(name)), cause);
    }
    assert_eq!(untested, [""; 0]);
}

#[test]
fn no_title_is_passed_over_in_silence() {
    let scratch = Scratch::new();
    // In each file, the first line might have been meant as the key or as part of it.
    for file in ["OIIO OIOI\n0011\n", "Starmaze\n0110\n", "Cube one\nname,key\na,0110\n"] {
        scratch.write("key.txt", file);
        for command in [
            "inspect key.txt",
            "key key.txt",
            "key --seed 1 --index 0 --base key.txt",
            "draw grid key.txt --out key.svg",
            "solve key.txt --to corner:0",
            "play key.txt",
            "sample --order 2 --keys 1 --base key.txt",
        ] {
            let Ended { code, stderr, .. } = scratch.run(command);
            let is_told = stderr.contains("key.txt: line 1 was taken for a title");
            assert!(code == Some(0) && is_told, "{command} on {file:?}: {stderr}");
        }
    }
}

#[test]
fn eval_prints_the_rows_before_a_bad_one() {
    let ended = Scratch::new().run_with_input("eval -", "gray\n3:1619\n0110 1\nstarmaze\n");
    ended.assert_error(2, "standard input: line 3: found 5 digits");
    assert_eq!(ended.stdout, "name,order,coverage,cycles\ngray,9,128,64\nstarmaze:3,3,8,1\n");
}

#[test]
fn bad_keys_and_flags_are_refused_with_the_fix() {
    let scratch = Scratch::new();
    for (arguments, expected) in [
        ("inspect starmase", "did you mean starmaze?"),
        ("inspect rules:2,7,5", "does not flip its own cell"),
        ("inspect neutral:99999999999:0", "use an order from 1 to 20"),
        ("inspect absent.txt", "absent.txt: cannot read it"),
        ("inspect .", "it is a folder"),
        ("key", "no key was named"),
        ("key gray --seed 1 --index 0", "leave out either"),
        ("key gray --list", "use it alone"),
        ("key gray --json", "inspect --json"),
        ("key --seed 1", "needs both --seed and --index"),
        ("key --seed 1 --index -1", "--index: '-1' is not a whole number"),
        ("key --seed 1 --index 0 --p 1.5", "not a probability"),
        ("key --seed 1 --index 0 --order 4 --base gray", "the base has order 9"),
        ("key gray --format png", "use one of digits, hex"),
        ("key starmaze:15 --format digraph6", "goes up to order 14"),
    ] {
        scratch.refused(arguments, expected);
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = Scratch::new();
    // Each of these writes more than a pipe holds.
    for arguments in ["key starmaze:15 --format edges", "inspect minimum:15:1 --json"] {
        let mut command = scratch.command(arguments);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let ended = Ended::from(child.wait_with_output().unwrap());
        assert_eq!((ended.code, ended.stderr.as_str()), (Some(0), ""), "{arguments}");
    }
}

#[test]
fn eval_and_inspect_give_a_key_the_same_name() {
    let scratch = Scratch::new();
    let scores = scratch.run_with_input("eval -", "rules:27,7,30,13,26\n3:1\n").stdout;
    assert!(scores.contains("\nstarmaze:5,5,") && scores.contains("\nline 2,3,"), "{scores}");
    assert_eq!(scratch.json("inspect rules:27,7,30,13,26")["name"], "starmaze:5");
}

#[test]
fn eval_scores_no_key_that_may_have_lost_its_zeros() {
    for file in ["order,key\n3,1110\n", "1110\n111111111111\n"] {
        let ended = Scratch::new().run_with_input("eval -", file);
        ended.assert_error(2, "dropped its leading zeros");
        assert_eq!(ended.stdout, "");
    }
}

#[test]
fn guesses_anywhere_in_a_file_are_noted() {
    for (command, file, expected) in [
        ("eval -", "name,key\nx,3:1619\n#8,\n", "line 3 has a row's cells"),
        ("key -", "0110\n0101\n0011\n", "3 lines were joined"),
    ] {
        let Ended { code, stderr, .. } = Scratch::new().run_with_input(command, file);
        let is_told = stderr.starts_with(&format!("note: standard input: {expected}"));
        assert!(code == Some(0) && is_told, "{command} on {file:?}: {stderr}");
    }
}
