//! `--where`, through the commands that read or write a study.

use serde_json::json;

use crate::support::{Scratch, backends};

/// At p = 0 every key has a sink.
const SWEEP: &str = "sample --order 4 --p 0.0,0.5,0.7 --keys 2000 --seed 1 --where sinks=0";

fn column(table: &str, name: &str) -> Vec<String> {
    let mut lines = table.lines().map(|line| line.split(','));
    let at = lines.next().unwrap().position(|column| column == name).unwrap();
    lines.map(|mut cells| cells.nth(at).unwrap().into()).collect()
}

#[test]
fn every_back_end_writes_the_same_tables_of_the_keys_that_pass() {
    let scratch = Scratch::new();
    let report = scratch.json(&format!("{SWEEP} --keep 'cycles<4' --out auto"));
    for backend in backends() {
        scratch.ok(&format!("{SWEEP} --keep 'cycles<4' --backend {backend} --out {backend}"));
        assert!(scratch.tables(backend) == scratch.tables("auto"), "{backend}");
    }
    scratch.ok("verify auto --full");

    let tables = scratch.tables("auto");
    let start = "order,p,drawn,passed,fraction,ci_low,ci_high\n4,0.0,2000,0,0.0,0.0,0.00184273979";
    assert!(tables["where.csv"].starts_with(start), "{}", tables["where.csv"]);
    let passed = column(&tables["where.csv"], "passed");
    assert_eq!(column(&tables["points.csv"], "keys"), passed);
    assert!(column(&tables["summary.csv"], "keys").iter().step_by(3).eq(&passed));
    for (table, name) in [("summary", "exact_mean"), ("summary", "z"), ("moments", "exact_sd")] {
        assert_eq!(column(&tables[&format!("{table}.csv")], name), [""; 9]);
    }
    for (name, table) in &tables {
        let widths: Vec<_> = table.lines().map(|line| line.split(',').count()).collect();
        assert!(widths.iter().all(|&width| width == widths[0]) && !table.contains("NaN"), "{name}");
    }

    let [empty, fair] = [0, 1].map(|at| &report["points"][at]);
    assert_eq!([&report["where"], &scratch.record("auto")["where"]], [&json!("sinks=0"); 2]);
    assert_eq!([&empty["keys"], &empty["measures"]["coverage"]["mean"]], [&json!(0), &json!(null)]);
    assert_eq!(
        [fair["keys"].to_string(), fair["where"]["drawn"].to_string()],
        [&passed[1], "2000"]
    );
}

#[test]
fn a_study_in_which_no_key_passes_says_so_and_has_nothing_to_draw_or_compare() {
    let scratch = Scratch::new();
    let ended = scratch.run("sample --keys 1000 --where 'coverage>400' --out none");
    let warning = "no key passed 'coverage>400'; the 95% interval for their share is 0 to 3.68e-3";
    assert_eq!((ended.code, ended.stderr), (Some(0), format!("warning: {warning}\n")));
    assert!(ended.stdout.contains("0 of 1,000, a share of 0 (95% interval 0 to 0.0037)"));
    scratch.ok("verify none --full");
    scratch.refused("plot none", "no key passed 'coverage>400'");
    scratch.refused("compare none none", "no key passed");
    scratch.ok("export none --out none.csv");
    assert_eq!(scratch.read("none.csv"), "order,p,index,coverage,cycles,key\n");
    let forecast = scratch.ok("sample --keys 1000 --where 'coverage>400' --dry-run");
    assert!(forecast.contains("Keys that pass: none in the trial"), "{forecast}");
}

#[test]
fn a_record_whose_condition_was_changed_does_not_verify() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{SWEEP} --out study"));
    let mut record = scratch.record("study");
    for (condition, problem) in [(json!("sinks=1"), "which fail"), (json!(null), "run.json says")] {
        record["where"] = condition;
        scratch.write("study/run.json", record.to_string());
        scratch.run("verify study").assert_error(1, problem);
    }
}

#[test]
fn an_export_has_the_keys_that_pass_and_that_of_a_census_those_that_it_lists() {
    let scratch = Scratch::new();
    scratch.ok(&format!("{SWEEP} --out counted"));
    scratch.ok(&format!("{SWEEP} --keep 'cycles>=0' --out listed"));
    scratch.ok("census --order 2:3 --where 'ones<=6' --keep uso=1 --out census");
    for (study, rows) in [("counted", "listed"), ("listed", "listed"), ("census", "census")] {
        scratch.ok(&format!("export {study} --out keys.csv"));
        assert!(scratch.read("keys.csv") == scratch.read(&format!("{rows}/keys.csv")), "{study}");
    }
}

#[test]
fn a_census_lists_every_key_that_passes_or_refuses_at_once() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json("census --order 3 --keep uso=1 --out usos")["rows"], 744);
    scratch.ok("verify usos --full");
    scratch.refused("census --order 3 --keep uso=0 --out usos", "holds another study");
    scratch.ok("census --order 3 --where acyclic=1 --out acyclic");
    let (table, share) = (scratch.read("acyclic/where.csv"), "0.45458984375");
    assert!(table.ends_with(&format!("\n3,0.5,4096,1862,{share},{share},{share}\n")), "{table}");
    scratch.ok("census --order 3 --where 'acyclic>0' --out acyclic");
    scratch.refused("census --order 4 --keep acyclic=1", "up to 10,000,000 keys");
    scratch.refused("census --order 5 --where coverage=32", "up to order 4");
    scratch.refused("census --order 3:5 --keep coverage=32", "up to order 4");
}

#[test]
fn a_bad_condition_is_refused() {
    let scratch = Scratch::new();
    scratch.refused("sample --where sinks", "--where: 'sinks' is not a comparison");
    let gaps: Vec<_> = (1..=129).map(|value| format!("cycles!={}", 2 * value)).collect();
    scratch.refused(&format!("sample --where '{}'", gaps.join(" and ")), "128 values");
}

#[test]
fn compare_tests_the_laws_of_the_keys_that_pass() {
    let scratch = Scratch::new();
    for (name, flags) in
        [("all", ""), ("sinkless", "--where sinks=0"), ("too", "--where 'sinks<1'")]
    {
        scratch.ok(&format!("sample --order 3 --keys 20k --seed 1 {flags} --out {name}"));
        scratch.ok(&format!("census --order 3 {flags} --out {name}-exact"));
    }
    scratch.ok("census --order 3 --where 'ones<6' --out few");
    scratch.ok("census --order 3 --where 'ones!=6' --out twice-as-many");
    let verdict = |pair: &str| {
        let report = scratch.json(&format!("compare {pair}"));
        format!("{} {}", report["tests"][0]["dependence"].as_str().unwrap(), report["differ"])
    };
    assert_eq!(verdict("sinkless too"), "identical false");
    assert_eq!(verdict("sinkless all"), "shared_coins true");
    assert_eq!(verdict("sinkless too-exact"), "independent false");
    assert_eq!(verdict("sinkless all-exact"), "independent true");
    let text = scratch.ok("compare all-exact sinkless-exact");
    assert!(text.starts_with("A counts every key, and B the keys where sinks=0.\n"), "{text}");
    assert!(text.contains("The laws differ for certain") && !text.contains("fault"), "{text}");
    // Turning every edge round swaps ones with zeros, and keeps coverage.
    assert_eq!(scratch.json("compare few twice-as-many")["tests"][0]["p_value"], 1.0);

    scratch.ok(&format!("{SWEEP} --out sweep"));
    let report = scratch.json("compare sweep sweep");
    assert_eq!(report["empty"][1], json!({ "order": 4, "p": 0.0, "in": "b" }));
    assert_eq!(report["where"], json!({ "a": "sinks=0", "b": "sinks=0" }));
    assert!(scratch.ok("compare sweep sweep").contains("1 point at which no key of A passed"));
}

#[test]
fn figures_name_the_condition_show_no_theory_and_leave_out_empty_points() {
    let scratch = Scratch::new();
    let sweep = "sample --order 4:5 --p 0.0,0.3,0.5,0.7 --keys 500 --seed 1";
    scratch.ok(&format!("{sweep} --where sinks=0 --out some"));
    scratch.ok(&format!("{sweep} --out all"));
    let series = |studies: &str, figure: &str| {
        let ended = scratch.run(&format!("plot {studies} --figure {figure} --out data.csv"));
        assert_eq!(ended.code, Some(0), "{ended:#?}");
        (scratch.read("data.csv"), ended.stderr)
    };
    for figure in ["coverage-by-p", "coverage-by-order", "coverage-sd-by-order"] {
        let ((all, _), (some, warning)) = (series("all", figure), series("some", figure));
        assert!(
            all.contains("theory") && !some.contains("theory") && !some.contains("1/e"),
            "{some}"
        );
        assert!(!some.contains("0.3 and 0.7") && !some.contains("NaN"), "{some}");
        assert!(warning.contains("no key passed, at order 4, p = 0;"), "{warning}");
    }
    scratch.ok("plot all some --figure coverage-by-p --width 500mm --out both.svg");
    assert!(scratch.read("both.svg").contains("For some, keys where sinks=0"));
    scratch.ok("plot some");
    scratch.ok("plot some --order 4 --p 0.5 --figure coverage --out one.svg");
    scratch.ok("plot some --figure cycles-by-p --out sweep.svg");
    assert!(["one.svg", "sweep.svg"].iter().all(|file| scratch.read(file).contains("sinks=0")));
}
