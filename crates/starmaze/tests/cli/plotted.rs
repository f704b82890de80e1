//! The numbers that figures show, read back from their SVG by the axes' own labels.

use resvg::usvg::roxmltree::{Document, Node};

use crate::support::Scratch;

type Place = (f64, f64);

pub(crate) struct Plot(pub(crate) String);

pub(crate) fn numbers(text: &str) -> Vec<f64> {
    let words = text.split(|c: char| !c.is_ascii_digit() && !".-".contains(c));
    words.filter_map(|word| word.parse().ok()).collect()
}

impl Plot {
    pub(crate) fn of(scratch: &Scratch, arguments: &str) -> Self {
        scratch.ok(&format!("plot {arguments} --out figure.svg"));
        Self(scratch.read("figure.svg"))
    }

    pub(crate) fn each<T>(&self, class: &str, read: impl Fn(Node) -> T) -> Vec<T> {
        let document = Document::parse(&self.0).unwrap();
        document
            .descendants()
            .filter(|node| node.attribute("class") == Some(class))
            .map(read)
            .collect()
    }

    pub(crate) fn texts(&self, class: &str) -> Vec<String> {
        self.each(class, |node| node.text().unwrap().trim().into())
    }

    /// From a place on the page to a value. On a log axis that is its logarithm.
    pub(crate) fn scale(&self, axis: usize, is_log: bool) -> impl Fn(f64) -> f64 {
        let labels = self.each(["x-label", "y-label"][axis], |node| {
            let place = numbers(node.parent().unwrap().attribute("transform").unwrap())[axis];
            let text = node
                .text()
                .unwrap()
                .trim()
                .replace('−', "-")
                .replace(',', "")
                .replace("10⁻", "1e-");
            let digit = |c| {
                "⁰¹²³⁴⁵⁶⁷⁸⁹"
                    .chars()
                    .zip('0'..='9')
                    .find(|pair| pair.0 == c)
                    .map_or(c, |pair| pair.1)
            };
            let value: f64 = text.chars().map(digit).collect::<String>().parse().unwrap();
            (place, if is_log { value.log10() } else { value })
        });
        let [(a, from), .., (b, to)] = labels[..] else { panic!("{labels:?}") };
        move |place| from + (to - from) * (place - a) / (b - a)
    }

    /// The corners of each shape of a class.
    pub(crate) fn shapes(&self, class: &str, is_log: bool) -> Vec<Vec<Place>> {
        let (x, y) = (self.scale(0, false), self.scale(1, is_log));
        let places = |node: Node| {
            numbers(node.attribute("d").unwrap()).chunks(2).map(|at| (x(at[0]), y(at[1]))).collect()
        };
        self.each(class, places)
    }

    /// The centres of a class's circles.
    pub(crate) fn circles(&self, class: &str, is_log: bool) -> Vec<Place> {
        let (x, y) = (self.scale(0, false), self.scale(1, is_log));
        let data = self.each(class, |node| node.attribute("d").unwrap().to_owned()).remove(0);
        data.split('M').skip(1).map(numbers).map(|at| (x(at[0] + at[2]), y(at[1]))).collect()
    }
}

/// Two columns of the rows of a table that have every one of these cells.
pub(crate) fn column(
    scratch: &Scratch,
    file: &str,
    [x, y]: [&str; 2],
    wanted: &[(&str, &str)],
) -> Vec<Place> {
    let mut reader = csv::Reader::from_path(scratch.path(file)).unwrap();
    let rows =
        reader.deserialize::<std::collections::HashMap<String, String>>().map(Result::unwrap);
    let rows = rows.filter(|row| wanted.iter().all(|(name, cell)| row[*name] == *cell));
    rows.filter_map(|row| row[x].parse().ok().zip(row[y].parse().ok())).collect()
}

/// To a thousandth of each coordinate's span, which is finer than a line is thick.
#[track_caller]
pub(crate) fn assert_shows(found: &[Place], expected: &[Place]) {
    let span = |of: fn(&Place) -> f64| {
        let values = || expected.iter().map(of);
        (values().fold(f64::MIN, f64::max) - values().fold(f64::MAX, f64::min))
            .max(1e-9 + values().sum::<f64>().abs() / 20.0)
    };
    let (across, up) = (span(|at| at.0) / 1000.0, span(|at| at.1) / 1000.0);
    let is_near = |(a, b): (&Place, &Place)| (a.0 - b.0).abs() < across && (a.1 - b.1).abs() < up;
    assert!(
        !found.is_empty()
            && found.len() == expected.len()
            && found.iter().zip(expected).all(is_near),
        "{found:?}\n{expected:?}"
    );
}

#[test]
fn a_sweep_shows_its_tables_and_theory_as_a_curve() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 4,5 --p 0.1:0.9:0.1 --keys 2000 --seed 1 --out sweep");
    let (order, coverage) = (("order", "4"), ("measure", "coverage"));
    let plot = |figure| Plot::of(&scratch, &format!("sweep --order 4 --figure {figure}"));
    let table =
        |file, y, wanted: &[_]| column(&scratch, &format!("sweep/{file}.csv"), ["p", y], wanted);

    assert_shows(
        &plot("coverage-by-p").circles("markers", false),
        &table("summary", "mean", &[order, coverage]),
    );
    assert_shows(
        &plot("correlation-by-p").shapes("line", false).concat(),
        &table("points", "correlation", &[order]),
    );
    assert_shows(
        &plot("full-by-p").shapes("line", false).concat(),
        &table("points", "full", &[order]),
    );
    let spread = plot("coverage-sd-by-p");
    assert_shows(
        &spread.shapes("line", false).concat(),
        &table("moments", "sd", &[order, coverage]),
    );
    assert_shows(
        &spread.circles("theory-rings", false),
        &table("moments", "exact_sd", &[order, coverage]),
    );

    // A cube of order 4 has 24 faces.
    let theory = plot("cycles-by-p").shapes("theory", false).concat();
    let exact: Vec<_> = theory.iter().map(|&(p, _)| (p, 48.0 * (p * (1.0 - p)).powi(2))).collect();
    assert!(theory.len() > 50);
    assert_shows(&theory, &exact);

    let both = Plot::of(&scratch, "sweep");
    assert_eq!(both.texts("legend"), ["order 4", "order 5", "± 1 sd", "theory"]);
    let by_order = Plot::of(&scratch, "sweep --p 0.1,0.5,0.9 --figure coverage-by-order");
    assert_eq!(by_order.texts("legend")[..2], ["p = 0.1 and 0.9", "p = 0.5"]);
    let means = |p| column(&scratch, "sweep/summary.csv", ["order", "mean"], &[("p", p), coverage]);
    let pooled = |(a, b): (Place, Place)| (a.0, 50.0 * (a.1 + b.1) / a.0.exp2());
    let pooled: Vec<_> = means("0.1").into_iter().zip(means("0.9")).map(pooled).collect();
    assert_shows(&by_order.circles("markers", false), &pooled);
}

#[test]
fn scaling_shows_the_limit_and_the_distance_from_it() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 2:8 --keys 1000 --seed 1 --out sweep");
    let limit = 1.0 - (-1f64).exp();
    let level = Plot::of(&scratch, "sweep").shapes("level", false).concat();
    assert!(
        level.len() == 7 && level.iter().all(|at| (at.1 - 100.0 * limit).abs() < 0.01),
        "{level:?}"
    );
    let exact =
        column(&scratch, "sweep/summary.csv", ["order", "exact_mean"], &[("measure", "coverage")]);
    let distances: Vec<_> =
        exact.iter().map(|&(n, mean)| (n, (mean / n.exp2() - limit).log10())).collect();
    let plot = Plot::of(&scratch, "sweep --figure coverage-distance-by-order");
    assert_shows(&plot.shapes("theory", true).concat(), &distances);
}

#[test]
fn studies_are_laid_over_each_other_under_their_labels() {
    let scratch = Scratch::new();
    scratch.ok("sample --order 4 --keys 5000 --seed 1 --out fair");
    scratch
        .ok("sample --order 4 --p 29/2304 --base 4:0x6996a55a --keys 5000 --seed 1 --out loaded");
    let plot = Plot::of(&scratch, "fair loaded --figure cycles --labels '<a> & b,=c' --title Mine");
    assert_eq!([plot.texts("title"), plot.texts("subtitle")].concat(), ["Mine"]);
    assert_eq!(plot.texts("legend"), ["<a> & b, p = 0.5", "=c, p = 29/2304", "95% interval"]);
    for (line, study) in plot.shapes("line", false).iter_mut().zip(["fair", "loaded"]) {
        line.retain(|at| at.1 > 1e-4);
        assert_shows(
            line,
            &column(&scratch, &format!("{study}/cycles.csv"), ["cycles", "fraction"], &[]),
        );
    }
    assert!(Plot::of(&scratch, "fair --title ''").texts("title").is_empty());
    scratch.ok("sample --p 29/2304 --base starmaze --keys 9 --seed 1 --out maze");
    assert_eq!(
        Plot::of(&scratch, "maze").texts("subtitle"),
        ["9 keys of order 9, p = 29/2304, seed 1, base starmaze"]
    );

    scratch.refused("plot fair loaded", "name its file with --out");
    scratch.refused("plot fair loaded --labels a --out a.svg", "1 labels for 2 studies");
    scratch.refused("plot fair --figure beauty", "use one of coverage, coverage-log");
    scratch.refused("plot fair --width 86", "with its unit");
    scratch.refused("plot fair --width 1cm", "60 to 500 mm");
    scratch.refused("plot fair --out a.eps", ".svg, .png or .pdf");
}

#[test]
fn a_walk_labels_full_coverage_under_a_sample_and_a_census() {
    let scratch = Scratch::new();
    scratch.ok("tails --order 3 --steps 2M --seed 1 --out walk");
    scratch.ok("sample --order 3 --keys 1000 --seed 1 --out sample");
    scratch.ok("census --order 3 --out census");
    let plot = Plot::of(&scratch, "walk sample census");
    assert_eq!(
        plot.texts("legend"),
        // 816 keys of 4,096 have full coverage.
        [
            "Weighted walk",
            "Plain sample of 1,000 keys",
            "Census of 4,096 keys",
            "± 2 se",
            "95% interval",
            "full coverage: 0.20"
        ]
    );
    assert_shows(
        &plot.circles("dots", true),
        &column(&scratch, "walk/tails.csv", ["coverage", "log10_probability"], &[]),
    );
}
