//! A quantity along a sweep, or along a measure, in one series or many.

use starmaze_core::Measure;

use super::axis::{Axis, Kind};
use super::design::{Design, Scale};
use super::histogram::measure_axis;
use super::layer::{Layer, Pen, Value, Way};
use super::plot::{Plot, distinct};
use crate::canvas::Paint;
use crate::error::FigureError;
use crate::figure::Figure;
use crate::palette::{self, Colour, GREY, INK, PAPER, lighten};
use crate::shape::Marker;

// Beyond these counts, each kind of detail would hide more than it shows.
const MAX_SERIES_WITH_BANDS: usize = 6;
const MAX_SERIES_NAMED: usize = 12;
const MAX_VALUES_ON_THEORY: usize = 45;

const MARKER_RADIUS: f64 = 2.2;
const RING: Way = Way::Markers(Marker::Circle, 3.8);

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

/// One curve, and what theory says of it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Series {
    /// What the legend calls the series, such as `order 9`.
    pub label: String,
    /// The values, in any order.
    pub values: Vec<Value>,
    /// The same with the least and the greatest as their bands. Only a lone series shows them.
    pub extremes: Vec<Value>,
    /// Values as close as a smooth curve needs.
    pub theory: Vec<Value>,
}

/// A chart of several series.
#[derive(Clone, Debug, PartialEq)]
pub struct Curves {
    /// What runs along the x axis.
    pub along: Along,
    /// The title of the y axis.
    pub quantity: String,
    /// Whether each y is the share of keys that have its x.
    pub is_law: bool,
    /// The usual scale of the y axis.
    pub scale: Scale,
    /// The curves, in the order of the legend.
    pub series: Vec<Series>,
    /// What the legend calls the bands.
    pub band: String,
    /// A level line, and its name.
    pub level: Option<(f64, String)>,
}

impl Curves {
    /// With more than 6 series, none has its band.
    pub fn shows_bands(&self) -> bool {
        self.series.len() <= MAX_SERIES_WITH_BANDS
    }

    /// The pens of a series' values.
    fn pens(&self, index: usize, colour: Colour, is_joined: bool) -> Vec<Pen> {
        let count = self.series.len();
        // Colours run along a ramp, so evenly spaced names and the last one place the rest.
        let stride = (count - 1).div_ceil(MAX_SERIES_NAMED - 1).max(1);
        let named = (count - 1).div_ceil(stride) + 1;
        let line = Pen::new("line", Way::Line, Paint::stroke(colour, 1.3));
        if !index.is_multiple_of(stride) && index + 1 != count {
            let others = format!("{} more series, in between", count - named);
            let pens = [
                Pen { paint: Paint::stroke(colour, 0.6), ..line },
                Pen::new("dots", Way::LoneDots, Paint::fill(colour)),
            ];
            return pens.map(|pen| pen.meaning(&others)).into();
        }
        let markers = line_markers(index.div_ceil(stride), named, colour);
        let mut pens = match markers.way {
            Way::LineMarkers { marker, radius, .. } if !is_joined => {
                vec![Pen { way: Way::Markers(marker, radius), ..markers }]
            }
            _ => vec![line, markers],
        };
        if self.shows_bands() {
            let tint = Paint::tint(colour, if count == 1 { 0.3 } else { 0.16 });
            let limits = Pen::new("limits", Way::UpperLimits, Paint::stroke(colour, 0.7));
            pens.push(Pen::new("spread", Way::Band, tint).meaning(&self.band));
            pens.push(limits.meaning(&format!("{} where the value is 0", self.band)));
        }
        pens
    }

    fn layers(&self, index: usize, name: &str) -> Vec<Layer> {
        let (Series { values, extremes, theory, .. }, count) =
            (&self.series[index], self.series.len());
        let colour = palette::series(index, count);
        let follows_theory = values.len() <= MAX_VALUES_ON_THEORY
            && count <= MAX_SERIES_NAMED
            && theory.len() > 1
            && theory.iter().all(|value| !value.y.is_nan());
        let mut layers = vec![Layer::data(name, values, self.pens(index, colour, !follows_theory))];
        if count == 1 && extremes.iter().any(|it| it.band.is_some_and(|(low, high)| low < high)) {
            let pen = Pen::new("range", Way::Band, Paint::tint(colour, 0.11)).meaning("min to max");
            layers.push(Layer::guide(&format!("{name}, min to max"), extremes, vec![pen]));
        }
        // What theory gives at one place alone is a ring.
        let name = format!("{name}, theory");
        let lone = theory.split(|value| value.y.is_nan()).filter(|run| run.len() == 1).flatten();
        let lone: Vec<_> = lone.copied().collect();
        let joined = |it: &Value| if lone.contains(it) { Value::at(it.x, f64::NAN) } else { *it };
        let line = match follows_theory {
            true => Pen::new("theory", Way::Line, Paint::stroke(colour, 0.9)),
            false => Pen::new("theory-dashes", Way::Line, Paint::stroke(INK, 0.7).dashed()),
        };
        let curve: Vec<_> = theory.iter().map(joined).collect();
        let ring = Pen::new("theory-rings", RING, Paint::stroke(INK, 0.7));
        layers.push(Layer::guide(&name, &curve, vec![line.meaning("theory")]));
        layers.push(Layer::guide(&name, &lone, vec![ring.meaning("theory")]));
        layers
    }
}

/// The markers of line `index` of `count`. Up to 12 lines differ by their markers alone.
pub(super) fn line_markers(index: usize, count: usize, colour: Colour) -> Pen {
    // The open circle comes last, since it is like the ring of theory.
    let round = index / Marker::SERIES.len();
    let (marker, is_open) = (Marker::of_series(index + round), round % 2 == 1);
    let paint =
        if is_open { Paint::fill(PAPER).with_stroke(colour, 0.8) } else { Paint::fill(colour) };
    Pen::new("markers", Way::LineMarkers { marker, radius: MARKER_RADIUS, index, count }, paint)
}

impl Figure {
    /// Each series as a line in its band. Where theory gives the line, the values are markers on it.
    ///
    /// Of more than 12 series, the legend names only some.
    pub fn curves(design: &Design, chart: &Curves) -> Result<Self, FigureError> {
        let names = distinct(chart.series.iter().map(|series| &series.label), &chart.quantity);
        let of_series = |(index, name): (usize, &String)| chart.layers(index, name);
        let mut layers: Vec<_> = names.iter().enumerate().flat_map(of_series).collect();
        if let Some((y, name)) = &chart.level {
            let places = chart.series.iter().flat_map(|series| &series.values);
            let values: Vec<_> = places.map(|value| Value::at(value.x, *y)).collect();
            let pen = Pen::new("level", Way::Line, Paint::stroke(lighten(GREY, 0.55), 2.4));
            let mut level = Layer::guide(name, &values, vec![pen]);
            level.values.dedup();
            layers.push(level);
        }
        let linear = |title, kind| Axis::new(title, kind, Scale::Linear);
        let x_axis = match chart.along {
            Along::P => linear("p (chance that a coin is 1)", Kind::Numbers),
            Along::Slope => linear("Slope of the landscape", Kind::Numbers),
            Along::Order => linear("Order", Kind::Counts),
            Along::Flips => linear("Flipped digits", Kind::Counts),
            Along::FlipsPerCell => linear("Flipped digits in each cell", Kind::Counts),
            Along::Measure(measure) => measure_axis(measure),
        };
        let y_axis = Axis::new(&chart.quantity, Kind::Numbers, chart.scale);
        Plot { x_axis, y_axis, layers, is_law: chart.is_law }.draw(design)
    }
}
