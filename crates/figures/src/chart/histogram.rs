//! The share of keys at each value of one measure.

use starmaze_core::Measure;

use super::axis::{Axis, Kind};
use super::design::{Design, Scale};
use super::lattice::Lattice;
use super::layer::{Layer, Pen, Value, Way};
use super::plot::Plot;
use crate::canvas::Paint;
use crate::error::FigureError;
use crate::figure::Figure;
use crate::palette::{INK, ORANGE, SKY, VERMILION};

/// With more places than this, bars touch and their intervals become a strip.
const MAX_SEPARATE_BARS: f64 = 130.0;

/// A bar for each value of a measure.
#[derive(Clone, Debug, PartialEq)]
pub struct Histogram {
    /// What runs along the x axis.
    pub measure: Measure,
    /// What the legend calls the bars.
    pub label: String,
    /// The share of keys at each whole x, with its 95% interval.
    pub bins: Vec<Value>,
    /// The usual scale of the shares.
    pub scale: Scale,
    /// The axis stretches to show it.
    pub highlight: Option<Highlight>,
}

/// A range of values to shade behind a histogram.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Highlight {
    /// The first value in the highlight.
    pub low: u32,
    /// The last value in the highlight.
    pub high: u32,
    /// What the legend calls the highlight.
    pub label: String,
}

impl Figure {
    /// A bar for each bin, with its interval.
    pub fn histogram(design: &Design, chart: &Histogram) -> Result<Self, FigureError> {
        let lattice = Lattice::of(chart.bins.iter().map(|bin| bin.x as u32));
        let (first, last, step) = lattice.map_or((0, 0, 1), |it| (it.first, it.last, it.step));
        let (low, high) = design.x.range.unwrap_or((first.into(), last.into()));
        let step = f64::from(step);
        let (bars, intervals) = if (high - low) / step < MAX_SEPARATE_BARS {
            (0.84 * step, Pen::new("intervals", Way::Whiskers(8.0), Paint::stroke(INK, 0.6)))
        } else {
            (step, Pen::new("intervals", Way::Boxes(step), Paint::tint(INK, 0.3)))
        };
        let bars = Pen::new("bars", Way::Bars(bars), Paint::fill(SKY));
        let pens = vec![bars, intervals.meaning("95% interval")];
        let mut layers = vec![Layer::data(&chart.label, &chart.bins, pens)];
        layers.extend(chart.highlight.as_ref().map(|Highlight { low, high, label }| {
            // Bars can hide most of the highlight, so its edges go over them.
            let edges = Pen::new("band-edge", Way::Edges, Paint::stroke(VERMILION, 0.7).dashed());
            let pens = vec![Pen::new("band", Way::Span, Paint::tint(ORANGE, 0.16)), edges];
            Layer::span(label, *low, *high, pens)
        }));
        let y_axis = Axis::new("Share of keys", Kind::Heights, chart.scale);
        Plot { x_axis: measure_axis(chart.measure), y_axis, layers, is_law: true }.draw(design)
    }
}

/// An axis along which a measure runs.
pub(super) fn measure_axis(measure: Measure) -> Axis {
    let title = match measure {
        Measure::Coverage => "Coverage (distinct patterns)",
        Measure::Cycles => "Cycles (square faces)",
        Measure::Ones => "Ones (digits)",
        Measure::Sinks => "Sinks",
        Measure::Sources => "Sources",
        Measure::Components => "Strong components",
        Measure::Traps => "Traps",
        Measure::Acyclic => "Acyclic",
        Measure::Uso => "Unique-sink orientation",
        Measure::Unique => "Patterns that just one corner shows",
        Measure::Multiplicity => "Most corners with one pattern",
        other => other.name(),
    };
    let answers = || Kind::Names(vec!["no".into(), "yes".into()]);
    Axis::new(title, if measure.is_yes_or_no() { answers() } else { Kind::Counts }, Scale::Linear)
}
