//! `plot` under its author's control: axes, resolution and the table of numbers. And what a referee
//! asks of every figure.

use crate::plotted::{Plot, assert_shows, column, numbers};
use crate::support::Scratch;

const BENCH: &str = "\
order,p,backend,device,software,repeats,median_keys_per_second,min_keys_per_second,max_keys_per_second,cpu
9,0.5,cpu,\"avx2, 1 thread\",false,3,5e6,4e6,6e6,A CPU
9,0.5,gpu,\"llvmpipe (LLVM 15.0.6, 256 bits) with dots\",true,3,4e5,3e5,5e5,A CPU
9,0.9,cpu,\"avx2, 1 thread\",false,3,2e6,1e6,3e6,A CPU
";

/// A folder of each kind.
fn studies() -> Scratch {
    let scratch = Scratch::new();
    scratch.ok("sample --order 4 --keys 2000 --seed 1 --out one");
    scratch.ok("sample --order 3:5 --p 0:1:0.125 --keys 200 --seed 1 --out sweep");
    scratch.ok("tails --order 4 --steps 2M --seed 1 --out walk");
    scratch.write("speeds/bench.csv", BENCH);
    scratch
}

const CHARTS: [&str; 8] = [
    "one --figure cycles-log",
    "one --figure joint",
    "sweep --order 4",
    "sweep --order 4 --figure coverage",
    "sweep --figure coverage-by-order",
    "sweep --figure full-by-order",
    "walk one",
    "speeds",
];

#[test]
fn the_table_has_the_numbers_of_the_study_and_of_the_picture() {
    let scratch = studies();
    let table = |arguments: &str, columns, series: &str| {
        scratch.ok(&format!("plot {arguments} --out numbers.csv"));
        let wanted = [("series", series)];
        column(&scratch, "numbers.csv", columns, &wanted[..usize::from(!series.is_empty())])
    };
    for (ours, theirs) in [("y", "fraction"), ("low", "ci_low"), ("high", "ci_high")] {
        let expected = column(&scratch, "one/coverage.csv", ["coverage", theirs], &[]);
        let found = table("one", ["x", ours], "sampled keys");
        assert_eq!(found.len(), expected.len());
        // The study's files have 12 digits.
        assert!(found.iter().zip(expected).all(|(a, b)| a.0 == b.0 && (a.1 - b.1).abs() < 1e-11));
    }
    assert!(scratch.read("numbers.csv").starts_with("series,x,y,low,high\nsampled keys,"));
    for along in [["x", "coverage"], ["y", "cycles"]] {
        let expected = column(&scratch, "one/joint.csv", [along[1], "count"], &[]);
        assert_eq!(table("one --figure joint", [along[0], "count"], ""), expected);
    }
    assert_eq!(table("speeds", ["x", "y"], ""), [(1.0, 5e6), (2.0, 4e5), (3.0, 2e6)]);

    for axes in ["", "--x-range 0.2:0.7", "--y-range 11:14"] {
        let arguments = format!("sweep --order 4 {axes}");
        let markers = Plot::of(&scratch, &arguments).circles("markers", false);
        assert_shows(&markers, &table(&arguments, ["x", "y"], "order 4"));
    }
    let walked = column(&scratch, "walk/tails.csv", ["coverage", "log10_probability"], &[]);
    assert_shows(&table("walk one", ["x", "y"], "Weighted walk"), &walked[1..]);
    assert_shows(&table("walk one", ["x", "y"], "Weighted walk, exact"), &walked[..1]);
}

#[test]
fn what_the_axes_hide_is_counted_in_a_warning_and_in_the_caption() {
    let scratch = Scratch::new();
    scratch.ok("census --order 3 --out census");
    let counts = column(&scratch, "census/coverage.csv", ["coverage", "count"], &[]);
    let lost: Vec<_> = counts.iter().filter(|bin| bin.0 < 6.0).map(|bin| bin.1).collect();
    let share = 100.0 * lost.iter().sum::<f64>() / 4096.0;
    let said = format!(
        "range hides {} of {} values, with {share:.0}% of the keys",
        lost.len(),
        counts.len()
    );
    let warning = |flags: &str| scratch.run(&format!("plot census {flags} --out a.svg")).stderr;
    assert_eq!(warning("--x-range 6:8"), format!("warning: in coverage, the {said}\n"));
    assert!(Plot(scratch.read("a.svg")).texts("subtitle").join(" ").contains(&said));
    assert!(warning("--figure joint --x-range 6:8").contains(&format!("with {share:.0}% of")));
    assert!(warning("--figure cycles --x-scale log").contains("the log scale hides 1 of"));
    assert!(warning("--y-range 5:6").contains("over 99.99% of the keys"));
    assert_eq!(warning("--x-range 0:10 --y-scale log"), "");
}

#[test]
fn a_caption_speaks_only_of_bands_that_are_drawn() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 4 --p 0.2,0.5 --keys 1 --seed 1 --out one-key");
    scratch.ok("sample --order 4 --p 0.2,0.5 --keys 99 --seed 1 --out many");
    let caption = |study| Plot::of(&scratch, study).texts("subtitle").join(" ");
    assert_eq!(caption("one-key"), "1 key at each point, seed 1. 2 values have no known error.");
    assert!(
        caption("many").ends_with("Bands are the spread of the keys, not the error of their mean.")
    );
}

#[test]
fn every_chart_takes_its_authors_axes_and_keeps_its_words_on_the_page() {
    let scratch = studies();
    let [x, y] = ["<b> & a label for the level axis that is longer than a line", "=Up"];
    for chart in CHARTS {
        let (range, label) =
            if chart == "speeds" { ("1e5:1e7", "10⁷") } else { ("0.1:100", "100") };
        let flags = format!("--x-scale log --x-range {range} --x-label '{x}' --y-label '{y}'");
        let plot = Plot::of(&scratch, &format!("{chart} --width 86mm {flags}"));
        assert_eq!(plot.texts("x-title").join(" "), x, "{chart}");
        assert!(plot.texts("y-title").contains(&y.into()), "{chart}");
        assert_eq!(plot.texts("x-label").last().unwrap(), label, "{chart}");
        assert_can_be_read(&plot, chart);
        for width in ["60mm", "165mm"] {
            assert_can_be_read(&Plot::of(&scratch, &format!("{chart} --width {width}")), chart);
        }
    }
}

/// No word is cut short, runs off the page or lies on another, or on the data.
fn assert_can_be_read(plot: &Plot, chart: &str) {
    assert!(!plot.0.contains('…'), "{chart}");
    let tree =
        resvg::usvg::Tree::from_str(&plot.0, &Default::default(), &Default::default()).unwrap();
    let mut group = tree.root();
    while let [resvg::usvg::Node::Group(only)] = group.children() {
        group = only;
    }
    let words: Vec<_> = (group.children().iter())
        .filter(|node| matches!(node, resvg::usvg::Node::Group(_)))
        .map(|node| node.abs_bounding_box().unwrap())
        .collect();
    assert!(words.len() > 5, "{chart}");
    let classes = ["bars", "line", "curve", "markers", "cells", "hardware", "theory"];
    let page = numbers(plot.0.split("viewBox=").nth(1).unwrap().split('"').nth(1).unwrap());
    let unit = f64::from(tree.size().width()) / page[2];
    let starts = |node: resvg::usvg::roxmltree::Node| {
        let outlines = node.attribute("d").unwrap().split(['M', 'L']).skip(1).map(numbers);
        outlines.map(|at| [at[0], at[1]].map(|it| (it * unit) as f32)).collect::<Vec<_>>()
    };
    let data = classes.map(|class| plot.each(class, starts).concat()).concat();
    assert!(!data.is_empty(), "{chart}");
    for (at, word) in words.iter().enumerate() {
        let is_on_the_page = word.left() >= 0.0
            && word.top() >= 0.0
            && word.right() <= tree.size().width()
            && word.bottom() <= tree.size().height();
        assert!(is_on_the_page, "{chart}: {word:?}");
        assert!(
            words[..at].iter().all(|other| other.intersect(word).is_none()),
            "{chart}: {word:?}"
        );
        let covers = |&[x, y]: &[f32; 2]| {
            (word.left()..word.right()).contains(&x) && (word.top()..word.bottom()).contains(&y)
        };
        assert!(!data.iter().any(covers), "{chart}: {word:?}");
    }
}

#[test]
fn a_walk_takes_its_range_as_probabilities_or_as_exponents() {
    let scratch = studies();
    let plot = |range| Plot::of(&scratch, &format!("walk one --y-range {range}")).0;
    assert!(plot("1e-5:1") == plot("-5:0"));
    let linear = Plot::of(&scratch, "walk one --y-scale linear").circles("dots", false);
    let walked = column(&scratch, "walk/tails.csv", ["coverage", "log10_probability"], &[]);
    let shares: Vec<_> = walked.iter().map(|&(x, y)| (x, 10f64.powf(y))).collect();
    assert_shows(&linear, &shares[1..]);
}

#[test]
fn a_png_has_the_resolution_that_was_asked_for_and_records_it() {
    let scratch = Scratch::new();
    scratch.ok("census --order 2 --out census");
    scratch.ok("plot census --width 4in --dpi 127 --out a.png");
    let png = std::fs::read(scratch.path("a.png")).unwrap();
    let after = |chunk: &[u8]| {
        let at = png.windows(4).position(|name| name == chunk).unwrap() + 4;
        u32::from_be_bytes(png[at..at + 4].try_into().unwrap())
    };
    assert_eq!((after(b"IHDR"), after(b"pHYs")), (4 * 127, 5000));
}

#[test]
fn labels_stay_text_and_stay_apart_in_the_table() {
    let scratch = Scratch::new();
    scratch.ok("census --order 2 --out census");
    scratch.ok("plot census census census --labels '=1+1,\"a\",\"a\"' --out a.csv");
    let mut reader = csv::Reader::from_path(scratch.path("a.csv")).unwrap();
    let mut names: Vec<_> = reader.records().map(|row| row.unwrap()[0].to_owned()).collect();
    names.dedup();
    assert_eq!(names, ["'=1+1", "\"a\"", "\"a\" (2)"]);
}

#[test]
fn bad_choices_are_refused_and_nothing_is_written() {
    let scratch = Scratch::new();
    scratch.ok("census --order 2 --out census");
    scratch.write("speeds/bench.csv", BENCH);
    scratch.write("odd/bench.csv", BENCH.replace("4e5", "fast"));
    for (arguments, problem) in [
        ("census --x-range 5:1", "give the lower end first"),
        ("census --x-range 5:5", "is empty"),
        ("census --x-range 1:1.0000000000001", "too narrow"),
        ("census --y-range nan:1", "--y-range: 'nan:1' is no range"),
        ("census --y-range 0,5:1", "is no range"),
        ("census --y-range 1e-700:1", "give their exponents"),
        ("census --y-range 0:1e200", "too large"),
        ("census --y-range 0:1", "in coverage-log, the y range 0.0:1.0 reaches 0"),
        ("census --x-scale square", "use linear or log"),
        ("census --dpi 0", "10 to 2400 dots"),
        ("census --dpi 1e6", "10 to 2400 dots"),
        ("census --dpi 2400 --out a.png", "lower the dpi"),
        ("census --out census/coverage.csv", "belongs to a study's own file"),
        ("census speeds --out a.svg", "plot them apart"),
        ("speeds --p 0.1 --out a.svg", "no such case"),
        ("speeds --out speeds/bench.csv", "holds the speeds"),
        ("odd", "row 2, median_keys_per_second"),
    ] {
        scratch.refused(&format!("plot {arguments}"), problem);
    }
    scratch.refused("draw grid --out a.csv", "a drawing has no table");
    assert_eq!(scratch.names(""), ["census", "odd", "speeds"]);
    assert!(!scratch.path("census/figures").exists());
}
