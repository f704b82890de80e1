//! `plot`: which figures a study gets. `plotted.rs` tests what is in them.

use crate::support::Scratch;

fn svg_names(scratch: &Scratch, folder: &str) -> Vec<String> {
    let names = scratch.names(&format!("{folder}/figures"));
    let stems: Vec<String> =
        names.iter().filter_map(|name| name.strip_suffix(".svg")).map(Into::into).collect();
    assert!(stems.iter().all(|stem| names.contains(&format!("{stem}.png"))));
    stems
}

#[test]
fn one_point_gets_histograms_with_cartans_band_and_a_heat_map() {
    let scratch = Scratch::new();
    scratch.ok("sample --keys 1 --seed 1 --out study");
    scratch.ok("plot study");
    assert_eq!(
        svg_names(&scratch, "study"),
        ["coverage-log", "coverage", "cycles-log", "cycles", "joint"]
    );
    assert!(scratch.read("study/figures/coverage.svg").contains("60-67%"));
    assert!(!scratch.read("study/figures/cycles.svg").contains("60-67%"));
    // Figures do not make the folder foreign.
    scratch.ok("sample --keys 2 --out study");
}

#[test]
fn a_sweep_gets_curves_and_histograms_only_where_asked() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 3:4 --p 0:1:0.25 --keys 100 --out sweep");
    scratch.ok("plot sweep");
    assert_eq!(
        svg_names(&scratch, "sweep"),
        [
            "correlation",
            "coverage",
            "coverage-distance",
            "coverage-sd",
            "cycles",
            "cycles-sd",
            "full"
        ]
        .into_iter()
        .flat_map(|stem| ["order", "p"].map(|axis| format!("{stem}-by-{axis}")))
        .filter(|name| name != "coverage-distance-by-p")
        .collect::<Vec<_>>()
    );
    let whole = scratch.read("sweep/figures/coverage-by-p.svg");
    assert!(scratch.run("plot sweep --p 0,0.3,1").stderr.contains("no point was drawn at 0.3\n"));
    assert!(scratch.read("sweep/figures/coverage-by-p.svg") == whole);
    scratch.ok("plot sweep --order 4 --p 25%");
    assert!(scratch.read("sweep/figures/coverage-by-p.svg") == whole);
    assert!(svg_names(&scratch, "sweep").contains(&"joint-order4-p0.25".into()));
    scratch.refused("plot sweep --order 5", "no such point");
    scratch.refused("plot nowhere", "not a study folder");
}

#[test]
fn a_part_of_a_sweep_never_replaces_a_figure_of_the_whole() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 3:5 --p 0:1:0.5 --keys 100 --out sweep");
    for (flags, stem) in [
        ("coverage-by-p --order 3:5 --p 0:1:0.5", "coverage-by-p"),
        ("coverage-by-p --order 4", "coverage-by-p-order4"),
        ("coverage-by-p --p 1,0.5", "coverage-by-p-p0.5_1"),
        ("coverage-by-order --order 3,5 --p 0.5", "coverage-by-order-order3_5-p0.5"),
        ("coverage --order 4", "coverage-order4"),
        ("joint --order 4 --p 1", "joint-order4-p1"),
        ("joint-order4-p1 --order 4", "joint-order4-p1"),
    ] {
        let files = scratch.json(&format!("plot sweep --figure {flags}"));
        assert!(files["files"][0].as_str().unwrap().ends_with(&format!("{stem}.svg")), "{files}");
    }
    assert!(!scratch.read("sweep/figures/coverage-by-p-order4.svg").contains("order 3"));
    assert!(scratch.read("sweep/figures/coverage-by-p.svg").contains("order 3"));

    scratch.ok("sample --order 3 --p 0:1:0.01 --keys 10 --out long");
    scratch.refused("plot long --figure coverage-by-p --p 0:0.9:0.01", "name its file with --out");
}

#[test]
fn figures_need_only_the_counts() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 3 --keys 100 --rows --out study");
    scratch.ok("tails --order 3 --steps 1M --seed 1 --out walk");
    let tables =
        ["keys", "summary", "extremes", "coverage"].map(|name| format!("study/{name}.csv"));
    for table in tables.iter().map(String::as_str).chain(["walk/tails.csv"]) {
        std::fs::remove_file(scratch.path(table)).unwrap();
    }
    for folder in ["study", "walk"] {
        scratch.ok(&format!("plot {folder}"));
        scratch.run(&format!("verify {folder}")).assert_error(1, "it is missing");
    }
    std::fs::remove_file(scratch.path("study/joint.csv")).unwrap();
    scratch.refused("plot study", "joint.csv: it is missing");
}
