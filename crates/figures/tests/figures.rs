//! Each kind of figure, read back from its SVG and PNG.

use std::collections::BTreeSet;
use std::io::Cursor;

use resvg::usvg::roxmltree::{Document, Node};
use starmaze_core::Measure;
use starmaze_figures::{
    Along, Curves, Design, Figure, FigureError, Highlight, Histogram, SampleBins, Scale, Series,
    Speed, Value, WalkEstimates,
};

fn of_class<T>(figure: &Figure, class: &str, read: impl Fn(Node) -> T) -> Vec<T> {
    let document = Document::parse(figure.svg()).unwrap();
    document.descendants().filter(|node| node.attribute("class") == Some(class)).map(read).collect()
}

fn texts(figure: &Figure, class: &str) -> Vec<String> {
    of_class(figure, class, |node| node.text().unwrap().trim().into())
}

/// The numbers of each outline of a class. A rectangle's start with left, top, right and bottom.
fn outlines(figure: &Figure, class: &str) -> Vec<Vec<f64>> {
    let data = of_class(figure, class, |node| node.attribute("d").unwrap().to_owned()).concat();
    let numbers = |outline: &str| {
        let words = outline.split(|c: char| c == ' ' || c.is_ascii_alphabetic());
        words.filter(|word| !word.is_empty()).map(|word| word.parse().unwrap()).collect()
    };
    data.split('M').skip(1).map(numbers).collect()
}

fn heights(figure: &Figure, class: &str) -> Vec<f64> {
    outlines(figure, class).iter().map(|rect| rect[3] - rect[1]).collect()
}

fn assert_near(found: f64, expected: f64) {
    assert!((found - expected).abs() < 0.05, "{found} is not {expected}");
}

fn bin(value: u32, share: f64) -> Value {
    Value { x: value.into(), y: share, band: Some((share * 0.9, share * 1.1)) }
}

fn bars(bins: &[Value], scale: Scale) -> Histogram {
    let (measure, label) = (Measure::Coverage, "keys".into());
    Histogram { measure, label, bins: bins.into(), scale, highlight: None }
}

fn histogram(bins: &[Value], scale: Scale) -> Figure {
    Figure::histogram(&Design::default(), &bars(bins, scale)).unwrap()
}

fn heat_map(joint: impl IntoIterator<Item = (u32, u32, u64)>) -> Figure {
    Figure::heat_map(&Design::default(), joint).unwrap()
}

fn point(x: f64, y: f64) -> Value {
    Value { x, y, band: Some((y - 1.0, y + 1.0)) }
}

fn chart(scale: Scale, series: Vec<Series>) -> Curves {
    let (quantity, band) = ("Cycles".into(), "± 1 sd".into());
    Curves { along: Along::P, quantity, is_law: false, scale, series, band, level: None }
}

fn sweep(scale: Scale, series: impl IntoIterator<Item = Vec<Value>>) -> Figure {
    let named = |(i, values): (_, Vec<Value>)| {
        let wider = |it: &Value| Value { band: Some((it.y - 3.0, it.y + 3.0)), ..*it };
        let extremes = values.iter().map(wider).collect();
        Series { label: format!("s{i}"), values, extremes, theory: Vec::new() }
    };
    let series = series.into_iter().enumerate().map(named).collect();
    Figure::curves(&Design::default(), &chart(scale, series)).unwrap()
}

fn speed(case: &str, engine: &str, median: f64) -> Speed {
    let (case, engine) = (case.into(), engine.into());
    Speed { case, engine, software: false, median, min: median / 2.0, max: median * 2.0 }
}

#[test]
fn bars_follow_their_scale() {
    let bins = [bin(6, 0.5), bin(4, 0.005), bin(5, 0.05)];
    let linear = heights(&histogram(&bins, Scale::Linear), "bars");
    assert_near(linear[2] / linear[1], 10.0);
    let log = heights(&histogram(&bins, Scale::Log), "bars");
    assert!(log[0] > 0.0 && log[1] > log[0]);
    assert_near(log[2] - log[1], log[1] - log[0]);
}

#[test]
fn an_interval_spans_its_ends_and_a_census_has_none() {
    let sample = histogram(&[bin(4, 0.5)], Scale::Linear);
    let stem = &outlines(&sample, "intervals")[2];
    assert_near(stem[1] - stem[3], 0.2 * heights(&sample, "bars")[0]);
    assert_eq!(texts(&sample, "legend"), ["keys", "95% interval"]);

    let census = histogram(&[Value { band: Some((0.5, 0.5)), ..bin(4, 0.5) }], Scale::Linear);
    assert!(outlines(&census, "intervals").is_empty() && texts(&census, "legend") == ["keys"]);
}

#[test]
fn a_band_holds_both_of_its_ends_and_no_more() {
    let band = Highlight { low: 308, high: 343, label: "Cartan's 60–67%".into() };
    let bins = [307, 308, 343, 344].map(|value| bin(value, 0.25));
    let chart = Histogram { highlight: Some(band.clone()), ..bars(&bins, Scale::Log) };
    let figure = Figure::histogram(&Design::default(), &chart).unwrap();
    let area = &outlines(&figure, "band")[0];
    let is_inside = |bar: &Vec<f64>| area[0] < bar[2] && bar[0] < area[2];
    let inside: Vec<bool> = outlines(&figure, "bars").iter().map(is_inside).collect();
    assert_eq!(inside, [false, true, true, false]);
    assert!(texts(&figure, "legend").contains(&band.label));
}

#[test]
fn an_answer_that_never_came_has_an_interval_but_no_bar() {
    let never = Value { x: 1.0, y: 0.0, band: Some((0.0, 1e-6)) };
    let bins = [Value { x: 0.0, y: 1.0, band: Some((1.0 - 1e-6, 1.0)) }, never];
    let chart = Histogram { measure: Measure::Uso, ..bars(&bins, Scale::Log) };
    let figure = Figure::histogram(&Design::default(), &chart).unwrap();
    assert_eq!(texts(&figure, "x-label"), ["no", "yes"]);
    assert_eq!(outlines(&figure, "bars").len(), 1);
    let stem = &outlines(&figure, "intervals")[4];
    assert!(stem[1] - stem[3] > 5.0);
}

#[test]
fn a_spike_among_many_bins_keeps_its_height_and_some_width() {
    let share = |value| if value == 3141 { 4e-5 } else { 1e-5 };
    let bins: Vec<_> = (0..5000).map(|value| bin(value, share(value))).collect();
    let figure = histogram(&bins, Scale::Linear);
    assert!(outlines(&figure, "bars").iter().all(|bar| bar[2] - bar[0] > 0.25));
    let heights = heights(&figure, "bars");
    assert_near(heights.iter().copied().fold(0.0, f64::max) / heights[0], 4.0);
}

#[test]
fn heat_map_cells_on_a_lattice_touch_and_are_shaded_by_ratio() {
    let joint = [(10, 7, 1), (12, 7, 10), (14, 7, 60), (14, 7, 40), (16, 7, 10_000), (99, 7, 0)];
    let figure = heat_map(joint);
    let spans: Vec<_> = outlines(&figure, "cells").iter().map(|cell| (cell[0], cell[2])).collect();
    assert!(spans.len() == 4 && spans.windows(2).all(|pair| pair[0].1 == pair[1].0));
    let fills = |class| of_class(&figure, class, |node| node.attribute("fill").unwrap().to_owned());
    let bar = fills("colour-bar");
    assert_eq!(fills("cells"), [0, 16, 32, 63].map(|shade| bar[shade].clone()));
}

#[test]
fn a_heat_map_of_a_million_noisy_triples_is_small() {
    let noise = |i: u32| 1u64 << (i.wrapping_mul(i).wrapping_mul(0x9e37_79b9) >> 26);
    let keys = |i: u32| noise(i / 1000 / 8 * 100 + i % 1000 / 10);
    let joint = (0..1_000_000).map(|i| (i / 1000, i % 1000, keys(i)));
    let figure = heat_map(joint);
    assert!(figure.svg().len() < 500_000, "{}", figure.svg().len());
    assert_eq!(texts(&figure, "y-title"), ["Keys in each 8 × 10 cell", "Cycles (square faces)"]);
}

#[test]
fn curves_sort_their_values_and_only_a_lone_one_shows_its_range() {
    let values = vec![point(1.0, 20.0), point(0.0, 10.0)];
    let figure = sweep(Scale::Linear, [values.clone()]);
    let [line, band, range] =
        ["line", "spread", "range"].map(|class| outlines(&figure, class).remove(0));
    let unit = (line[1] - line[3]) / 10.0;
    assert!(line[0] < line[2] && unit > 0.0);
    assert_near(band[1] - line[1], unit);
    assert_near(range[1] - line[1], 3.0 * unit);
    assert_eq!(texts(&figure, "legend"), ["s0", "± 1 sd", "min to max"]);
    assert!(outlines(&sweep(Scale::Linear, [values.clone(), values]), "range").is_empty());
}

#[test]
fn theory_is_the_line_where_it_is_whole_and_is_never_joined_across_a_gap() {
    let with_theory = |known: fn(i32) -> bool| {
        let theory =
            (0..=50).map(|x| Value::at(x.into(), if known(x) { 5.0 } else { f64::NAN })).collect();
        let series = Series {
            label: String::new(),
            values: vec![point(0.0, 5.0), point(50.0, 5.0)],
            theory,
            ..Series::default()
        };
        let figure =
            Figure::curves(&Design::default(), &chart(Scale::Linear, vec![series])).unwrap();
        ["line", "theory", "theory-dashes", "theory-rings"]
            .map(|class| outlines(&figure, class).first().map_or(0, Vec::len) / 2)
    };
    assert_eq!(with_theory(|_| true), [0, 51, 0, 0]);
    assert!(matches!(with_theory(|x| x < 10 || x == 25), [2, 0, 10, (1..)]));
}

#[test]
fn a_narrow_chart_has_its_width_and_keeps_its_words_legible() {
    let width = 86.0 / 25.4 * 72.0;
    let design = Design { width: Some(width), ..Design::new("Title", "Below it") };
    let chart = bars(&[bin(100_000, 0.5), bin(900_000, 0.5)], Scale::Log);
    let figure = Figure::histogram(&design, &chart).unwrap();
    let document = Document::parse(figure.svg()).unwrap();
    assert_eq!(document.root_element().attribute("width"), Some("243.78pt"));
    let units: f64 = document
        .root_element()
        .attribute("viewBox")
        .unwrap()
        .split(' ')
        .nth(2)
        .unwrap()
        .parse()
        .unwrap();
    for text in document.descendants().filter(|node| node.has_tag_name("text")) {
        let (_, scale) =
            text.parent().unwrap().attribute("transform").unwrap().rsplit_once('(').unwrap();
        assert!(scale.trim_end_matches(')').parse::<f64>().unwrap() * 2048.0 * width / units > 7.0);
    }
    assert_eq!(texts(&figure, "x-label"), ["100,000", "300,000", "500,000", "700,000", "900,000"]);
}

#[test]
fn a_zero_mean_breaks_the_line_on_a_log_scale() {
    let points: Vec<_> = (0..5).map(|x| point(x.into(), if x == 2 { 0.0 } else { 5.0 })).collect();
    assert_eq!(outlines(&sweep(Scale::Linear, [points.clone()]), "line").len(), 1);
    assert_eq!(outlines(&sweep(Scale::Log, [points]), "line").len(), 2);
}

#[test]
fn many_series_are_all_drawn_and_some_are_named() {
    let series = (0..50).map(|i| vec![point(0.0, i.into()), point(1.0, 0.0)]);
    let figure = sweep(Scale::Linear, series);
    assert_eq!(outlines(&figure, "line").len(), 50);
    let legend = texts(&figure, "legend");
    assert_eq!(legend[9..], ["s45", "s49", "39 more series, in between"]);
}

#[test]
fn twelve_crowded_series_differ_without_their_colours() {
    let series = (0..12).map(|i| (0..200).map(|x| point(x.into(), i.into())).collect());
    let figure = sweep(Scale::Linear, series);
    let look = |node: Node| {
        let first = node.attribute("d").unwrap().split('M').nth(1).unwrap();
        let numbers: Vec<f64> = first.split(['L', 'Z', ' ', 'a']).flat_map(str::parse).collect();
        // A polygon's first side, whatever its place.
        let side = (!first.contains('a'))
            .then(|| [0, 1].map(|at| (numbers[at + 2] - numbers[at]).round() as i32));
        (node.attribute("stroke").is_some(), numbers.len(), side)
    };
    let looks: BTreeSet<_> = of_class(&figure, "markers", look).into_iter().collect();
    assert_eq!(looks.len(), 12);
}

#[test]
fn speeds_are_grouped_by_case_and_software_is_marked() {
    let software = Speed { software: true, ..speed("b", &"llvmpipe ".repeat(20), 1e5) };
    let speeds = [speed("b", "cpu", 1e6), speed("a", "cpu", 1e7), software, speed("a", "-", 0.0)];
    let figure = Figure::benchmark(&Design::default(), &speeds).unwrap();
    assert_eq!(texts(&figure, "case"), ["b", "a"]);
    assert_eq!(texts(&figure, "median"), ["1.00 M", "100 k", "10.0 M"]);
    let long = "llvmpipe ".repeat(20);
    assert_eq!(texts(&figure, "engine").join(" "), format!("cpu {long}(software) cpu"));
    let (hardware, software) = (outlines(&figure, "hardware"), outlines(&figure, "software"));
    assert_near(hardware[1][0] - hardware[0][0], hardware[0][0] - software[0][0]);
}

#[test]
fn markup_and_control_characters_in_text_stay_text() {
    let heading = Design::new("</text><script a=\"'\">&amp;]]>", "a\0b\u{ffff}\n日本");
    let figure = Figure::heat_map(&heading, []).unwrap();
    assert_eq!(texts(&figure, "title"), ["</text><script a=\"'\">&amp;]]>"]);
    assert_eq!(texts(&figure, "subtitle"), ["a b 日本"]);
}

#[test]
fn no_data_is_said_in_words() {
    for figure in [
        histogram(&[], Scale::Log),
        heat_map([(3, 4, 0)]),
        sweep(Scale::Linear, []),
        Figure::benchmark(&Design::default(), &[]).unwrap(),
    ] {
        assert_eq!(texts(&figure, "note"), ["No data to show"]);
    }
}

#[test]
fn odd_numbers_are_drawn_on_the_page_or_not_at_all() {
    let assert_on_page = |figure: Figure| {
        assert!(!figure.svg().contains("NaN") && !figure.svg().contains("inf"));
        for class in ["bars", "intervals", "band", "line", "spread", "theory", "range", "axis"] {
            let numbers = outlines(&figure, class).concat();
            assert!(numbers.iter().all(|x| (0.0..=468.0).contains(x)), "{class}: {numbers:?}");
        }
    };
    let design = Design::default();
    let odd = [f64::NAN, f64::INFINITY, f64::MIN, 0.0, 5e-324, 1.0, f64::MAX];
    for (a, b) in odd.into_iter().flat_map(|a| odd.map(|b| (a, b))) {
        for (scale, along) in [(Scale::Linear, Along::P), (Scale::Log, Along::Order)] {
            let bins = [0.0, 4e9].map(|x| Value { x, y: a, band: Some((b, a)) });
            assert_on_page(histogram(&bins, scale));
            let value = Value { x: a, y: b, band: Some((a, b)) };
            let values = vec![value, Value { x: b, y: a, ..value }];
            let (extremes, theory) = (values.clone(), values.clone());
            let series = vec![Series { label: String::new(), values, extremes, theory }];
            let chart = Curves { along, ..chart(scale, series) };
            assert_on_page(Figure::curves(&design, &chart).unwrap());
        }
        assert_on_page(
            Figure::benchmark(&design, &[Speed { min: b, ..speed("", "", a) }]).unwrap(),
        );
    }
    let most = (u32::MAX, u32::MAX, u64::MAX);
    assert_on_page(heat_map([most, most, (0, 0, 1)]));
}

#[test]
fn a_png_has_its_letters_and_its_resolution() {
    let figure = Figure::benchmark(&Design::new("Title", ""), &[speed("", "", 1e6)]).unwrap();
    let mut reader = png::Decoder::new(Cursor::new(figure.png().unwrap())).read_info().unwrap();
    assert_eq!(reader.info().pixel_dims.unwrap().xppu, 11_811);
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let image = reader.next_frame(&mut pixels).unwrap();
    assert_eq!(image.width, 1950);
    // Only the title lies in the top 24 points, which are 100 pixels.
    let title_ink = pixels[..100 * image.line_size].iter().filter(|&&level| level < 64).count();
    assert!((1000..10_000).contains(&title_ink), "{title_ink}");
}

#[test]
fn a_figure_too_tall_for_a_png_is_refused() {
    let figure = Figure::benchmark(&Design::default(), &vec![speed("", "", 1.0); 1000]).unwrap();
    assert!(matches!(figure.png(), Err(FigureError::TooLarge)));
}

#[test]
fn a_tail_runs_past_the_least_float_and_breaks_where_it_has_no_estimate() {
    let estimate = |(x, y): (f64, f64)| Value { x, y, band: Some((y - 0.1, y + 0.1)) };
    let estimates = [(10.0, -2.0), (11.0, -300.0), (12.0, -598.0), (14.0, -690.0)].map(estimate);
    let sample = SampleBins { label: "Plain".into(), bins: vec![bin(10, 0.01), bin(11, 0.0)] };
    let walk = WalkEstimates {
        label: "Walk".into(),
        estimates: estimates.into(),
        full: Some(14),
        ..WalkEstimates::default()
    };
    let figure = Figure::tails(&Design::default(), Measure::Cycles, &[walk], &[sample]).unwrap();
    assert!(texts(&figure, "legend").contains(&"full coverage: 1.0 × 10⁻⁶⁹⁰".into()));
    let curves = outlines(&figure, "curve");
    assert_eq!(curves.iter().map(Vec::len).collect::<Vec<_>>(), [6]);
    assert_near(curves[0][3] - curves[0][1], curves[0][5] - curves[0][3]);
    // The sample's one bin with keys in it lies on the curve.
    let rings = outlines(&figure, "sample-bins");
    assert_eq!(rings.len(), 1);
    assert_near(rings[0][1], curves[0][1]);
    assert!(texts(&figure, "y-label").contains(&"10⁻⁶⁰⁰".into()));
    let empty = Figure::tails(&Design::default(), Measure::Cycles, &[], &[]).unwrap();
    assert_eq!(texts(&empty, "note"), ["No data to show"]);
}

#[test]
fn a_tail_has_bands_for_its_phases_and_its_bounds_stay_off_its_curve() {
    let point = |value: u32| Value::at(value.into(), f64::from(value) - 30.0);
    let walk = WalkEstimates {
        estimates: (12..=20).map(point).collect(),
        bounds: (4..=11).map(point).collect(),
        phases: vec![(12..=14, 4), (15..=17, 3)],
        ..WalkEstimates::default()
    };
    let figure = Figure::tails(&Design::default(), Measure::Coverage, &[walk], &[]).unwrap();
    assert_eq!(
        texts(&figure, "legend"),
        ["Probability", "lower bound", "4 cells locked", "3 cells locked"]
    );
    let [curves, bounds, bands] = ["curve", "bounds", "phase"].map(|it| outlines(&figure, it));
    assert_eq!((curves.len(), curves[0].len(), bounds.len(), bands.len()), (1, 18, 8, 2));
    // The second band begins halfway from 14 to 15.
    assert_near(bands[1][0], (curves[0][4] + curves[0][6]) / 2.0);
}
