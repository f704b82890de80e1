//! A series of numbers, and the pens that draw it.

use super::clip;
use super::frame::Frame;
use super::legend::Swatch;
use crate::canvas::Paint;
use crate::data::Row;
use crate::shape::{Marker, Rect, Shape, Xy};

/// A bar is at least this wide, in points, so that one among thousands still prints.
const LEAST_BAR: f64 = 0.3;
/// With more values than this in a chart, a marker on each would hide the lines.
const MOST_MARKERS: usize = 150;
const MOST_MARKERS_ON_A_LINE: usize = 45;
/// The distance between the markers that tell crowded lines apart.
const MARKER_GAP: f64 = 36.0;
const DOT_RADIUS: f64 = 1.2;

/// One value of a series.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    /// The place along the x axis.
    pub x: f64,
    /// The quantity there. NaN leaves a gap in a line.
    pub y: f64,
    /// The ends of its spread or interval, if they are known. Both are `y` if it is exact.
    pub band: Option<(f64, f64)>,
}

impl Value {
    /// A value with no band.
    pub fn at(x: f64, y: f64) -> Self {
        Self { x, y, band: None }
    }
}

/// A way to draw values.
#[derive(Clone, Copy)]
pub(super) enum Way {
    /// The whole height of the plot, from the first x to the last.
    Span,
    /// A bar of this width along x.
    Bars(f64),
    /// Each interval as a box of this width along x.
    Boxes(f64),
    Band,
    /// A marker of this radius on each value.
    Markers(Marker, f64),
    Line,
    /// Markers on line `index` of `count`. Where it is crowded, a few tell it from the other lines.
    LineMarkers {
        marker: Marker,
        radius: f64,
        index: usize,
        count: usize,
    },
    /// A dot on each value that no line reaches.
    LoneDots,
    /// Each interval as a line, with caps at most this long.
    Whiskers(f64),
    /// The same, but only for a value that the scale has no place for.
    UpperLimits,
    /// The two sides of a span.
    Edges,
}

#[derive(Clone)]
pub(super) struct Pen {
    pub(super) class: &'static str,
    pub(super) way: Way,
    pub(super) paint: Paint,
    /// What the legend says of it. With none, it stands beside the layer's name.
    pub(super) meaning: Option<String>,
}

impl Pen {
    pub(super) fn new(class: &'static str, way: Way, paint: Paint) -> Self {
        Self { class, way, paint, meaning: None }
    }

    pub(super) fn meaning(self, meaning: &str) -> Self {
        Self { meaning: Some(meaning.into()), ..self }
    }

    /// What is deeper is drawn first. Open markers and broad lines go under the lines that they would hide.
    pub(super) fn depth(&self) -> u8 {
        match self.way {
            Way::Span => 5,
            Way::Bars(_) => 4,
            Way::Boxes(_) | Way::Band => 3,
            Way::Line if self.paint.stroke.is_some_and(|(_, width)| width > 2.0) => 3,
            Way::Markers(..) | Way::Whiskers(_) if self.paint.fill.is_none() => 2,
            Way::Line | Way::UpperLimits | Way::Edges => 1,
            _ => 0,
        }
    }

    pub(super) fn swatch(&self) -> Swatch {
        match self.way {
            Way::Span | Way::Edges | Way::Bars(_) | Way::Boxes(_) | Way::Band => {
                Swatch::Patch(self.paint)
            }
            Way::Line => Swatch::Line(self.paint),
            Way::Markers(marker, radius) | Way::LineMarkers { marker, radius, .. } => {
                Swatch::Marker(marker, radius, self.paint)
            }
            Way::LoneDots => Swatch::Marker(Marker::Circle, DOT_RADIUS, self.paint),
            Way::Whiskers(cap) => Swatch::Upright(cap.min(4.0), self.paint),
            Way::UpperLimits => Swatch::Upright(4.0, self.paint),
        }
    }

    fn draws_intervals(&self) -> bool {
        matches!(self.way, Way::Boxes(_) | Way::Band | Way::Whiskers(_))
    }
}

/// The one description of a series. The picture, the legend and the table all come from it.
pub(super) struct Layer {
    pub(super) name: String,
    /// By rising x.
    pub(super) values: Vec<Value>,
    pub(super) pens: Vec<Pen>,
    /// If not, it is theory or a guide to the eye, and hiding it needs no warning.
    pub(super) is_data: bool,
    /// Whether some value should have an interval, and has none.
    pub(super) lacks_errors: bool,
}

impl Layer {
    /// Intervals are dropped unless a pen draws them, and some have a length.
    pub(super) fn data(name: &str, values: &[Value], pens: Vec<Pen>) -> Self {
        let is_long = |value: &Value| value.band.is_some_and(|(low, high)| low < high);
        let takes_intervals = pens.iter().any(Pen::draws_intervals);
        let has_intervals = takes_intervals && values.iter().any(is_long);
        let is_bare = |value: &Value| value.y.is_finite() && value.band.is_none();
        let lacks_errors = takes_intervals && values.iter().any(is_bare);
        let cleaned = |value: &Value| Value {
            y: if value.y.is_finite() { value.y } else { f64::NAN },
            band: value.band.filter(|band| has_intervals && (band.1 - band.0).is_finite()),
            ..*value
        };
        let mut values: Vec<_> = values.iter().filter(|it| it.x.is_finite()).map(cleaned).collect();
        values.sort_by(|a, b| a.x.total_cmp(&b.x));
        Self { name: name.into(), values, pens, is_data: true, lacks_errors }
    }

    pub(super) fn guide(name: &str, values: &[Value], pens: Vec<Pen>) -> Self {
        Self { is_data: false, ..Self::data(name, values, pens) }
    }

    /// A band behind the whole numbers from `first` to `last`.
    pub(super) fn span(name: &str, first: u32, last: u32, pens: Vec<Pen>) -> Self {
        let edges = [f64::from(first) - 0.5, f64::from(last) + 0.5];
        Self::guide(name, &edges.map(|x| Value::at(x, f64::NAN)), pens)
    }

    pub(super) fn is_span(&self) -> bool {
        self.pens.iter().any(|pen| matches!(pen.way, Way::Span))
    }

    /// How far its bars reach on each side of a value.
    pub(super) fn reach(&self) -> f64 {
        let of = |pen: &Pen| if let Way::Bars(width) = pen.way { width / 2.0 } else { 0.0 };
        self.pens.iter().map(of).fold(0.0, f64::max)
    }

    /// The values that are drawn. Of a 0 on a log scale, that is the top of its interval.
    fn shown<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = &'a Value> {
        let is_span = self.is_span();
        let has_limits =
            self.pens.iter().any(|pen| matches!(pen.way, Way::Whiskers(_) | Way::UpperLimits));
        let is_limit = move |value: &Value| {
            let is_off_the_scale = !value.y.is_nan() && !frame.y_axis.can_show(value.y);
            has_limits && is_off_the_scale && value.band.is_some_and(|it| frame.y_axis.holds(it.1))
        };
        self.values.iter().filter(move |value| {
            frame.x_axis.holds(value.x)
                && (is_span || frame.y_axis.holds(value.y) || is_limit(value))
        })
    }

    pub(super) fn rows<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = Row> {
        self.shown(frame).map(|value| {
            let (y, (low, high)) = (Some(value.y).filter(|y| !y.is_nan()), value.band.unzip());
            Row { series: self.name.clone(), x: value.x, y, low, high }
        })
    }

    /// The unbroken runs of values that the scales have places for.
    fn runs<'a>(&'a self, frame: &'a Frame) -> impl Iterator<Item = &'a [Value]> {
        let is_gap = |it: &Value| !(frame.x_axis.can_show(it.x) && frame.y_axis.can_show(it.y));
        self.values.split(is_gap).filter(|run| !run.is_empty())
    }

    pub(super) fn shape(&self, way: Way, frame: &Frame) -> Shape {
        let (mut shape, plot) = (Shape::new(), frame.plot);
        let column = |x: f64, width: f64| {
            let (left, right) = (frame.x(x - width / 2.0), frame.x(x + width / 2.0));
            Rect { left, right: right.max(left + LEAST_BAR), ..plot }
        };
        let intervals = || self.shown(frame).filter_map(|value| Some((value, value.band?)));
        match way {
            Way::Span => {
                let [left, right] = [0, 1].map(|end| frame.x(self.values[end].x));
                if left < right {
                    shape.rect(Rect { left, right, ..plot });
                }
            }
            Way::Edges => {
                for x in self.shown(frame).map(|value| frame.x(value.x)) {
                    shape.line([(x, plot.top), (x, plot.bottom)]);
                }
            }
            // A bar that is too tall runs off the top, since a gap would look like no keys.
            Way::Bars(width) => {
                for value in self.runs(frame).flatten().filter(|it| frame.x_axis.holds(it.x)) {
                    if frame.y(value.y) < plot.bottom {
                        shape.rect(Rect { top: frame.y(value.y), ..column(value.x, width) });
                    }
                }
            }
            Way::Boxes(width) => {
                for (value, (low, high)) in intervals() {
                    let (top, bottom) = (frame.y(high), frame.y(low));
                    shape.rect(Rect { top, bottom, ..column(value.x, width) });
                }
            }
            Way::Band => {
                let parts = self.runs(frame).flat_map(|run| run.split(|it| it.band.is_none()));
                for run in parts {
                    shape.polygon(frame.on_page(clip::area(&band_outline(run, frame))));
                }
            }
            Way::Line => {
                for run in self.runs(frame) {
                    let path: Vec<_> = run.iter().map(|it| frame.shares(it.x, it.y)).collect();
                    for part in clip::line(&path) {
                        shape.line(frame.on_page(part));
                    }
                }
            }
            Way::Markers(marker, radius) => {
                draw_markers(&mut shape, &self.places(frame), marker, radius)
            }
            Way::LineMarkers { marker, radius, index, count } => {
                let places = self.places(frame);
                if places.len() <= MOST_MARKERS_ON_A_LINE.min(MOST_MARKERS / count) {
                    draw_markers(&mut shape, &places, marker, radius);
                } else {
                    for place in self.spaced_places(frame, index, count) {
                        shape.marker(marker, place, radius);
                    }
                }
            }
            Way::LoneDots => draw_markers(
                &mut shape,
                &self.spaced_places(frame, 0, 1),
                Marker::Circle,
                DOT_RADIUS,
            ),
            Way::Whiskers(cap) => {
                for (value, band) in intervals() {
                    let cap = cap.min(column(value.x, 1.4 * self.reach()).width());
                    draw_whisker(&mut shape, frame, value.x, band, cap);
                }
            }
            Way::UpperLimits => {
                for (value, band) in intervals().filter(|(it, _)| !frame.y_axis.can_show(it.y)) {
                    draw_whisker(&mut shape, frame, value.x, band, 4.0);
                }
            }
        }
        shape
    }

    fn places(&self, frame: &Frame) -> Vec<Xy> {
        self.values.iter().filter_map(|value| frame.place(value)).collect()
    }

    /// The values that no line reaches, and among several lines at least one of the others.
    fn spaced_places(&self, frame: &Frame, index: usize, count: usize) -> Vec<Xy> {
        let mut places = Vec::new();
        // Each line starts at another distance, so that markers miss each other where lines meet.
        let mut since = MARKER_GAP * (1.0 - index as f64 / count as f64);
        for run in self.runs(frame) {
            let mut last = None;
            for place in run.iter().filter_map(|value| frame.place(value)) {
                since += last.replace(place).map_or(0.0, |last| distance(last, place));
                if run.len() == 1 || (count > 1 && since >= MARKER_GAP) {
                    places.push(place);
                    since = 0.0;
                }
            }
        }
        if places.is_empty() && count > 1 {
            let all = self.places(frame);
            places.extend(all.get(all.len() / 2));
        }
        places
    }
}

fn distance(a: Xy, b: Xy) -> f64 {
    libm::hypot(a.0 - b.0, a.1 - b.1)
}

/// Markers shrink rather than run together.
fn draw_markers(shape: &mut Shape, places: &[Xy], marker: Marker, radius: f64) {
    let length: f64 = places.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
    let room = if places.len() > 1 { 0.45 * length / (places.len() - 1) as f64 } else { radius };
    for &place in places {
        shape.marker(marker, place, room.clamp(0.65 * radius, radius));
    }
}

/// An end that lies off the axis has no cap.
fn draw_whisker(shape: &mut Shape, frame: &Frame, x: f64, (low, high): (f64, f64), cap: f64) {
    let x = frame.x(x);
    for end in [low, high].into_iter().filter(|&end| cap > LEAST_BAR && frame.y_axis.holds(end)) {
        shape.line([(x - cap / 2.0, frame.y(end)), (x + cap / 2.0, frame.y(end))]);
    }
    if cap > LEAST_BAR || frame.y(low) - frame.y(high) > LEAST_BAR {
        shape.line([(x, frame.y(low)), (x, frame.y(high))]);
    }
}

/// In shares of the axes. A lone value's band is a narrow box.
fn band_outline(run: &[Value], frame: &Frame) -> Vec<Xy> {
    let nudge = 2.5 / frame.plot.width();
    let nudges: &[f64] = if run.len() == 1 { &[-nudge, nudge] } else { &[0.0] };
    let posts = run.iter().filter_map(|value| Some((frame.x_axis.position(value.x), value.band?)));
    let posts = posts.flat_map(|(x, band)| nudges.iter().map(move |nudge| (x + nudge, band)));
    let under = posts.clone().map(|(x, (low, _))| (x, frame.y_axis.position(low)));
    under.chain(posts.rev().map(|(x, (_, high))| (x, frame.y_axis.position(high)))).collect()
}
