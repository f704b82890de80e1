//! A quantity along a sweep, or along a measure, in one series or many.

use starmaze_core::Measure;

use super::axis::{Axis, Scale};
use super::frame::{Frame, Heading, Layout};
use super::histogram::axis_title;
use super::legend::{Entry, MARKER_RADIUS, Swatch};
use crate::canvas::Paint;
use crate::figure::Figure;
use crate::palette::{self, Colour, GREY, INK};
use crate::shape::{Marker, Shape, Xy};

// Beyond these counts, each kind of detail would hide more than it shows.
const MAX_SERIES_WITH_BANDS: usize = 6;
const MAX_SERIES_NAMED: usize = 12;
const MAX_VALUES_WITH_MARKERS: usize = 45;

const RING_RADIUS: f64 = 3.8;
const THEORY_OVER_A_LINE: Paint = Paint::stroke(INK, 0.7).dashed();
const LEVEL: Paint = Paint::stroke(GREY, 0.9).dashed();

/// What runs along the x axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Along {
    /// The chance that a coin is 1.
    P,
    /// The number of dimensions.
    Order,
    /// The digits that are flipped.
    Flips,
    /// The digits that are flipped in each dimension.
    FlipsPerCell,
    /// The slope of a landscape.
    Slope,
    /// The values of a measure.
    Measure(Measure),
}

/// One value of a series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    /// The place along the x axis.
    pub x: f64,
    /// The quantity there.
    pub y: f64,
    /// The ends of the spread or the interval. Both are `y` if there is none.
    pub band: (f64, f64),
    /// The least and the greatest of the quantity, which only a lone series shows.
    pub range: (f64, f64),
}

impl Value {
    /// A value with no band or range.
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, band: (y, y), range: (y, y) }
    }
}

/// One curve, and what theory says of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// What the legend calls the series, such as `order 9`.
    pub label: String,
    /// The values, in any order.
    pub values: Vec<Value>,
    /// Places by rising x, as close as a smooth curve needs. A y that is NaN leaves a gap.
    pub theory: Vec<(f64, f64)>,
}

/// A chart of several series.
#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    /// What runs along the x axis.
    pub along: Along,
    /// The title of the y axis.
    pub quantity: String,
    /// The scale of the y axis. A value that it cannot show leaves a gap.
    pub scale: Scale,
    /// The curves, in the order of the legend.
    pub series: Vec<Series>,
    /// What the legend calls the bands.
    pub band: String,
    /// A level line, and its name.
    pub level: Option<(f64, String)>,
}

impl Figure {
    /// Each series as a line in its band. Where theory gives the line, the values are markers on it.
    ///
    /// More than 6 series have no bands. Of more than 12, the legend names only some.
    pub fn curves(heading: &Heading, chart: &Curves) -> Self {
        let curves: Vec<_> =
            (0..chart.series.len()).map(|index| Curve::new(chart, index)).collect();
        let values = || curves.iter().flat_map(|curve| &curve.values);
        let x_axis = x_axis(chart.along, values().map(|value| value.x));
        let level = chart.level.as_ref().map(|level| level.0);
        let heights = curves.iter().flat_map(Curve::heights).chain(level);
        let y_axis = Axis::holding(&chart.quantity, chart.scale, heights);
        let layout = Layout { legend: legend(chart, &curves), ..Layout::default() };
        let mut frame = Frame::new(heading, x_axis, y_axis, layout);

        frame.rule_across();
        if !values().any(|value| chart.scale.can_show(value.y)) {
            frame.note_no_data();
        }
        curves.iter().for_each(|curve| curve.draw_bands(&mut frame));
        if let Some(y) = level.map(|level| frame.y(level)) {
            let ends = [(frame.plot.left, y), (frame.plot.right, y)];
            frame.canvas.draw("level", Shape::new().line(ends), LEVEL);
        }
        for layer in [Curve::draw_values, Curve::draw_theory] {
            curves.iter().for_each(|curve| layer(curve, &mut frame));
        }
        frame.finish()
    }
}

fn x_axis(along: Along, values: impl Iterator<Item = f64> + Clone) -> Axis {
    let counts = values.clone().map(|count| count.clamp(0.0, u32::MAX.into()));
    let low = counts.clone().reduce(f64::min).unwrap_or(1.0);
    let counting = |title: &str| Axis::whole(title, low, counts.clone().fold(low, f64::max));
    match along {
        Along::P => Axis::holding("p (chance that a coin is 1)", Scale::Linear, values),
        Along::Slope => Axis::holding("Slope of the landscape", Scale::Linear, values),
        Along::Order => Axis::linear("Order", low - 0.4, counts.fold(low, f64::max) + 0.4, 1.0),
        Along::Flips => counting("Flipped digits"),
        Along::FlipsPerCell => counting("Flipped digits in each cell"),
        Along::Measure(measure) => counting(&axis_title(measure)),
    }
}

/// A series, and how it is drawn among the others.
struct Curve<'a> {
    series: &'a Series,
    values: Vec<Value>,
    scale: Scale,
    colour: Colour,
    marker: Option<Marker>,
    is_alone: bool,
    shows_range: bool,
    shows_band: bool,
    /// Whether the line is theory's, so that the values are not joined.
    follows_theory: bool,
}

impl<'a> Curve<'a> {
    fn new(Curves { series: all, scale, .. }: &'a Curves, index: usize) -> Self {
        let (series, mut values) = (&all[index], all[index].values.clone());
        values.retain(|value| value.x.is_finite());
        values.sort_by(|a, b| a.x.total_cmp(&b.x));
        let is_sparse = values.len() <= MAX_VALUES_WITH_MARKERS && all.len() <= MAX_SERIES_NAMED;
        let has =
            |ends: fn(&Value) -> (f64, f64)| values.iter().map(ends).any(|(low, high)| low < high);
        let is_whole =
            series.theory.len() > 1 && series.theory.iter().all(|place| !place.1.is_nan());
        Self {
            series,
            scale: *scale,
            colour: palette::series(index, all.len()),
            marker: is_sparse.then(|| Marker::of_series(index)),
            is_alone: all.len() == 1,
            shows_range: all.len() == 1 && has(|value| value.range),
            shows_band: all.len() <= MAX_SERIES_WITH_BANDS && has(|value| value.band),
            follows_theory: is_sparse && is_whole,
            values,
        }
    }

    /// Every value that the y axis should hold.
    fn heights(&self) -> impl Iterator<Item = f64> {
        let of_values =
            self.values.iter().filter(|value| self.scale.can_show(value.y)).flat_map(|value| {
                let range = self.shows_range.then_some(value.range);
                // On a log axis, a band that reaches nearly to zero would squash all else.
                let floor = if self.scale == Scale::Log { value.y / 10.0 } else { f64::MIN };
                let band = self.shows_band.then_some((value.band.0.max(floor), value.band.1));
                range.into_iter().chain(band).flat_map(<[f64; 2]>::from).chain([value.y])
            });
        of_values.chain(self.series.theory.iter().map(|place| place.1))
    }

    /// The unbroken runs of values that can be shown.
    fn runs(&self) -> impl Iterator<Item = &[Value]> {
        self.values.split(|value| !self.scale.can_show(value.y)).filter(|run| !run.is_empty())
    }

    fn theory_runs(&self) -> impl Iterator<Item = &[(f64, f64)]> {
        self.series
            .theory
            .split(|place| !self.scale.can_show(place.1))
            .filter(|run| !run.is_empty())
    }

    fn draw_bands(&self, frame: &mut Frame) {
        if self.shows_range {
            let band = self.band(frame, |value| value.range);
            frame.canvas.draw("range", &band, range_paint(self.colour));
        }
        if self.shows_band {
            let band = self.band(frame, |value| value.band);
            frame.canvas.draw("spread", &band, band_paint(self.colour, self.is_alone));
        }
    }

    fn band(&self, frame: &Frame, ends: fn(&Value) -> (f64, f64)) -> Shape {
        let mut shape = Shape::new();
        for run in self.runs() {
            // A lone value's band is a narrow box.
            let nudges: &[f64] = if run.len() == 1 { &[-4.0, 4.0] } else { &[0.0] };
            let posts = run.iter().flat_map(|value| {
                nudges.iter().map(move |nudge| (frame.x(value.x) + nudge, ends(value)))
            });
            let under = posts.clone().map(|(x, (low, _))| (x, frame.y(low)));
            shape.polygon(under.chain(posts.rev().map(|(x, (_, high))| (x, frame.y(high)))));
        }
        shape
    }

    fn draw_values(&self, frame: &mut Frame) {
        let (mut line, mut markers) = (Shape::new(), Shape::new());
        for run in self.runs() {
            let places: Vec<Xy> =
                run.iter().map(|value| frame.position(value.x, value.y)).collect();
            if let Some(marker) = self.marker.or((run.len() == 1).then_some(Marker::Circle)) {
                // Markers shrink rather than run together.
                let radius = MARKER_RADIUS
                    .min(0.35 * frame.plot.width() / self.values.len() as f64)
                    .max(1.2);
                for &place in &places {
                    markers.marker(marker, place, radius);
                }
            }
            if !self.follows_theory {
                line.line(places);
            }
        }
        frame.canvas.draw("line", &line, line_paint(self.colour));
        frame.canvas.draw("markers", &markers, Paint::fill(self.colour));
    }

    /// What theory gives at one place alone is a ring.
    fn draw_theory(&self, frame: &mut Frame) {
        let (mut line, mut rings) = (Shape::new(), Shape::new());
        for run in self.theory_runs() {
            match run {
                &[(x, y)] => rings.circle(frame.position(x, y), RING_RADIUS),
                run => line.line(run.iter().map(|&(x, y)| frame.position(x, y))),
            };
        }
        frame.canvas.draw("theory", &line, self.theory_paint(self.colour));
        frame.canvas.draw("theory-rings", &rings, ring_paint());
    }

    fn theory_paint(&self, colour: Colour) -> Paint {
        if self.follows_theory { Paint::stroke(colour, 0.9) } else { THEORY_OVER_A_LINE }
    }

    fn entry(&self) -> Entry {
        let line = (!self.follows_theory).then(|| Swatch::Line(line_paint(self.colour)));
        let marker =
            self.marker.map(|m| Swatch::Marker(m, MARKER_RADIUS, Paint::fill(self.colour)));
        Entry::new(&self.series.label, line.into_iter().chain(marker))
    }
}

fn line_paint(colour: Colour) -> Paint {
    Paint::stroke(colour, 1.3)
}

fn ring_paint() -> Paint {
    Paint::stroke(INK, 0.7)
}

fn band_paint(colour: Colour, is_alone: bool) -> Paint {
    Paint::tint(colour, if is_alone { 0.28 } else { 0.16 })
}

fn range_paint(colour: Colour) -> Paint {
    Paint::tint(colour, 0.11)
}

/// A row that names the series, and a row that explains the marks. A lone series needs one row.
fn legend(chart: &Curves, curves: &[Curve]) -> Vec<Vec<Entry>> {
    // Colours run along a ramp, so evenly spaced names and the last one place the rest.
    let stride = curves.len().saturating_sub(1).div_ceil(MAX_SERIES_NAMED - 1).max(1);
    let is_named = |&(i, _): &(usize, _)| i % stride == 0 || i + 1 == curves.len();
    let mut names: Vec<_> =
        curves.iter().enumerate().filter(is_named).map(|(_, curve)| curve.entry()).collect();
    let (mut marks, colour) = match curves {
        [curve] => (std::mem::take(&mut names), curve.colour),
        _ => (Vec::new(), GREY),
    };
    if stride > 1 {
        let note = format!("{} of {} series are named", names.len(), curves.len());
        marks.push(Entry::new(&note, [Swatch::Line(line_paint(colour))]));
    }
    if let Some(curve) = curves.iter().find(|curve| curve.shows_band) {
        marks.push(Entry::new(&chart.band, [Swatch::Patch(band_paint(colour, curve.is_alone))]));
    }
    if curves.iter().any(|curve| curve.shows_range) {
        marks.push(Entry::new("min to max", [Swatch::Patch(range_paint(colour))]));
    }
    let with_run = |is_ring| {
        curves.iter().find(|curve| curve.theory_runs().any(|run| (run.len() == 1) == is_ring))
    };
    let line = with_run(false).map(|curve| Swatch::Line(curve.theory_paint(colour)));
    let ring = with_run(true).map(|_| Swatch::Marker(Marker::Circle, RING_RADIUS, ring_paint()));
    if line.or(ring).is_some() {
        marks.push(Entry::new("theory", line.into_iter().chain(ring)));
    }
    marks.extend(chart.level.as_ref().map(|(_, name)| Entry::new(name, [Swatch::Line(LEVEL)])));
    vec![names, marks]
}
