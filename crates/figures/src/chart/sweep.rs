//! The mean and spread of a measure across the points of a study.

use super::axis::{Axis, Scale};
use super::frame::{Frame, Heading, Layout};
use super::legend::{Entry, MARKER_RADIUS, Sample};
use crate::Figure;
use crate::canvas::Paint;
use crate::palette::{self, Colour, GREY, INK};
use crate::shape::{Marker, Point, Shape};

// Beyond these, each kind of detail would hide more than it shows.
const MAX_SERIES_WITH_RANGE: usize = 6;
const MAX_SERIES_WITH_SD: usize = 12;
const MAX_SERIES_NAMED: usize = 12;
const MAX_POINTS_WITH_MARKERS: usize = 30;

const RING_RADIUS: f64 = 3.8;
const EXACT_LINE: Paint = Paint::stroke(INK, 0.7).dashed();

/// What varies along a sweep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Swept {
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
}

/// The summary of a measure at one point of a sweep.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SweepPoint {
    /// The point's order, or its p or other parameter.
    pub x: f64,
    /// The mean.
    pub mean: f64,
    /// The standard deviation, if there is one.
    pub sd: Option<f64>,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// The mean that theory gives, if it does.
    pub exact_mean: Option<f64>,
}

impl SweepPoint {
    fn range(&self) -> (f64, f64) {
        (self.min, self.max)
    }

    /// One standard deviation each side of the mean, cut off where no key lies.
    fn spread(&self) -> (f64, f64) {
        let sd = self.sd.filter(|&sd| sd > 0.0).unwrap_or(0.0);
        ((self.mean - sd).max(self.min), (self.mean + sd).min(self.max))
    }
}

/// One curve of a sweep.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// What the legend calls it, such as `order 9`. A lone series may leave it empty.
    pub label: String,
    /// Its points, in any order.
    pub points: Vec<SweepPoint>,
}

#[doc(hidden)]
impl Figure {
    /// A line through the means of each series, in bands for its standard deviation and its range.
    ///
    /// `quantity` titles the y axis, so values may be a measure or a share of its maximum. More
    /// than 6 series are drawn without ranges, and more than 12 as lines alone, of which the
    /// legend names some. A mean that `scale` cannot show leaves a gap.
    pub fn sweep(
        heading: &Heading,
        swept: Swept,
        quantity: &str,
        scale: Scale,
        series: &[Series],
    ) -> Self {
        let curves: Vec<Curve> = (0..series.len()).map(|i| Curve::new(series, i, scale)).collect();
        let points = || curves.iter().flat_map(|curve| &curve.points);
        let x_axis = x_axis(swept, points().map(|point| point.x));
        let y_axis = Axis::holding(quantity, scale, curves.iter().flat_map(Curve::heights));
        let layout = Layout { legend: legend(&curves), ..Layout::default() };
        let mut frame = Frame::new(heading, x_axis, y_axis, layout);

        frame.rule_across();
        if !points().any(|point| scale.can_show(point.mean)) {
            frame.note_no_data();
        }
        for layer in [Curve::draw_bands, Curve::draw_means, Curve::draw_exact_means] {
            curves.iter().for_each(|curve| layer(curve, &mut frame));
        }
        frame.finish()
    }
}

fn x_axis(swept: Swept, values: impl Iterator<Item = f64> + Clone) -> Axis {
    let counting = |title| {
        let counts = values.clone().map(|count| count.clamp(0.0, u32::MAX.into()));
        let low = counts.clone().reduce(f64::min).unwrap_or(1.0);
        let high = counts.fold(low, f64::max);
        let margin = ((high - low) / 50.0).max(0.4);
        Axis::linear(title, low - margin, high + margin, 1.0)
    };
    match swept {
        Swept::P => Axis::holding("p (chance that a coin is 1)", Scale::Linear, values),
        Swept::Slope => Axis::holding("Slope of the landscape", Scale::Linear, values),
        Swept::Order => counting("Order"),
        Swept::Flips => counting("Flipped digits"),
        Swept::FlipsPerCell => counting("Flipped digits in each cell"),
    }
}

/// A series, and how it is drawn among the others.
struct Curve {
    label: String,
    points: Vec<SweepPoint>,
    scale: Scale,
    colour: Colour,
    marker: Option<Marker>,
    is_alone: bool,
    shows_range: bool,
    shows_sd: bool,
}

impl Curve {
    fn new(all: &[Series], index: usize, scale: Scale) -> Self {
        let Series { label, mut points } = all[index].clone();
        points.retain(|point| point.x.is_finite());
        points.sort_by(|a, b| a.x.total_cmp(&b.x));
        let is_sparse = points.len() <= MAX_POINTS_WITH_MARKERS && all.len() <= MAX_SERIES_NAMED;
        Self {
            label,
            scale,
            colour: palette::series(index, all.len()),
            marker: is_sparse.then(|| Marker::of_series(index)),
            is_alone: all.len() == 1,
            shows_range: all.len() <= MAX_SERIES_WITH_RANGE && points.iter().any(|p| p.min < p.max),
            shows_sd: all.len() <= MAX_SERIES_WITH_SD && points.iter().any(|p| p.sd > Some(0.0)),
            points,
        }
    }

    /// Every value that the y axis should hold.
    fn heights(&self) -> impl Iterator<Item = f64> {
        self.points.iter().flat_map(|point| {
            let range = self.shows_range.then(|| point.range());
            // On a log axis, a band that reaches nearly to zero would squash all else.
            let floor = if self.scale == Scale::Log { point.mean / 10.0 } else { f64::MIN };
            let spread = self.shows_sd.then(|| point.spread()).map(|(a, b)| (a.max(floor), b));
            let ends = range.into_iter().chain(spread).flat_map(<[f64; 2]>::from);
            ends.chain([point.mean]).chain(point.exact_mean)
        })
    }

    /// The unbroken runs of points at which `height` can be shown.
    fn runs(&self, height: fn(&SweepPoint) -> Option<f64>) -> impl Iterator<Item = &[SweepPoint]> {
        let is_gap = move |point: &_| !height(point).is_some_and(|y| self.scale.can_show(y));
        self.points.split(is_gap).filter(|run| !run.is_empty())
    }

    fn draw_bands(&self, frame: &mut Frame) {
        if self.shows_range {
            let band = self.band(frame, SweepPoint::range);
            frame.canvas.draw("range", &band, range_paint(self.colour, self.is_alone));
        }
        if self.shows_sd {
            let band = self.band(frame, SweepPoint::spread);
            frame.canvas.draw("sd", &band, sd_paint(self.colour, self.is_alone));
        }
    }

    fn band(&self, frame: &Frame, ends: fn(&SweepPoint) -> (f64, f64)) -> Shape {
        let mut shape = Shape::new();
        for run in self.runs(|point| Some(point.mean)) {
            // A lone point's band is a narrow box.
            let nudges: &[f64] = if run.len() == 1 { &[-4.0, 4.0] } else { &[0.0] };
            let posts = run.iter().flat_map(|point| {
                nudges.iter().map(move |nudge| (frame.x(point.x) + nudge, ends(point)))
            });
            let under = posts.clone().map(|(x, (low, _))| (x, frame.y(low)));
            shape.polygon(under.chain(posts.rev().map(|(x, (_, high))| (x, frame.y(high)))));
        }
        shape
    }

    fn draw_means(&self, frame: &mut Frame) {
        let (mut line, mut markers) = (Shape::new(), Shape::new());
        for run in self.runs(|point| Some(point.mean)) {
            let places: Vec<Point> = run.iter().map(|p| frame.point(p.x, p.mean)).collect();
            if let Some(marker) = self.marker.or((run.len() == 1).then_some(Marker::Circle)) {
                for &place in &places {
                    markers.marker(marker, place, MARKER_RADIUS);
                }
            }
            line.line(places);
        }
        frame.canvas.draw("mean", &line, line_paint(self.colour));
        frame.canvas.draw("markers", &markers, Paint::fill(self.colour));
    }

    /// Each run of exact means, and whether it is drawn as rings instead of a dashed line.
    fn exact_runs(&self) -> impl Iterator<Item = (&[SweepPoint], bool)> {
        self.runs(|point| point.exact_mean)
            .map(|run| (run, self.marker.is_some() || run.len() == 1))
    }

    fn draw_exact_means(&self, frame: &mut Frame) {
        let (mut line, mut rings) = (Shape::new(), Shape::new());
        for (run, as_rings) in self.exact_runs() {
            let places = run.iter().filter_map(|p| Some(frame.point(p.x, p.exact_mean?)));
            if as_rings {
                for place in places {
                    rings.circle(place, RING_RADIUS);
                }
            } else {
                line.line(places);
            }
        }
        frame.canvas.draw("exact-line", &line, EXACT_LINE);
        frame.canvas.draw("exact-rings", &rings, ring_paint(self.colour));
    }

    fn entry(&self, label: &str) -> Entry {
        let marker =
            self.marker.map(|m| Sample::Marker(m, MARKER_RADIUS, Paint::fill(self.colour)));
        Entry::new(label, [Sample::Line(line_paint(self.colour))].into_iter().chain(marker))
    }
}

fn line_paint(colour: Colour) -> Paint {
    Paint::stroke(colour, 1.3)
}

fn ring_paint(colour: Colour) -> Paint {
    Paint::stroke(colour, 0.7)
}

fn sd_paint(colour: Colour, is_alone: bool) -> Paint {
    Paint::tint(colour, if is_alone { 0.28 } else { 0.16 })
}

/// Several ranges are only outlined, since their tints would mix into mud.
fn range_paint(colour: Colour, is_alone: bool) -> Paint {
    if is_alone { Paint::tint(colour, 0.11) } else { Paint::stroke(colour, 0.25) }
}

/// A row that names the series, and a row that explains the marks.
fn legend(curves: &[Curve]) -> Vec<Vec<Entry>> {
    let (mut names, mut marks, mut colour) = (Vec::new(), Vec::new(), GREY);
    let is_alone = curves.len() == 1;
    if let [curve] = curves {
        let label = if curve.label.is_empty() { "" } else { &format!(", {}", curve.label) };
        marks.push(curve.entry(&format!("mean{label}")));
        colour = curve.colour;
    } else {
        // Colours run along a ramp, so evenly spaced names and the last one place the rest.
        let stride = curves.len().saturating_sub(1).div_ceil(MAX_SERIES_NAMED - 1).max(1);
        let is_named = |&(i, _): &(usize, _)| i % stride == 0 || i + 1 == curves.len();
        let named = curves.iter().enumerate().filter(is_named);
        names.extend(named.map(|(_, curve)| curve.entry(&curve.label)));
        let note = format!("mean ({} of {} series named)", names.len(), curves.len());
        let label = if stride == 1 { "mean" } else { &note };
        // Bare lines have nothing to be told apart from.
        if stride > 1 || curves.iter().any(|curve| curve.shows_sd || curve.shows_range) {
            marks.push(Entry::new(label, [Sample::Line(line_paint(colour))]));
        }
    }
    if curves.iter().any(|curve| curve.shows_sd) {
        marks.push(Entry::new("± 1 sd", [Sample::Patch(sd_paint(colour, is_alone))]));
    }
    if curves.iter().any(|curve| curve.shows_range) {
        marks.push(Entry::new("min to max", [Sample::Patch(range_paint(colour, is_alone))]));
    }
    let is_used = |rings| curves.iter().flat_map(Curve::exact_runs).any(|run| run.1 == rings);
    let line = is_used(false).then_some(Sample::Line(EXACT_LINE));
    let ring =
        is_used(true).then_some(Sample::Marker(Marker::Circle, RING_RADIUS, ring_paint(colour)));
    if line.or(ring).is_some() {
        marks.push(Entry::new("exact mean", line.into_iter().chain(ring)));
    }
    vec![names, marks]
}
