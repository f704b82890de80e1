//! The probability of each value of a measure, far into its tails.

use std::ops::RangeInclusive;

use starmaze_core::Measure;

use super::axis::{Axis, Kind};
use super::curves::line_markers;
use super::design::{Design, Scale};
use super::histogram::measure_axis;
use super::layer::{Layer, Pen, Value, Way};
use super::number;
use super::plot::{Plot, distinct};
use crate::canvas::Paint;
use crate::error::FigureError;
use crate::figure::Figure;
use crate::palette::{self, Colour, INK, ORANGE};
use crate::shape::Marker;

/// The triangle is left for a lower bound, where it points to the truth.
const SAMPLES: [Marker; 5] =
    [Marker::Circle, Marker::Square, Marker::Diamond, Marker::Nabla, Marker::Cross];
const SAMPLE_RADIUS: f64 = 3.0;

/// What one walk found. Each x is a whole number, and each y the logarithm of its probability.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WalkEstimates {
    /// What the legend calls the walk.
    pub label: String,
    /// By rising x. Each band is two standard errors on either side.
    pub estimates: Vec<Value>,
    /// Values that a formula gives.
    pub exact: Vec<Value>,
    /// Values whose probability is at least the one given.
    pub bounds: Vec<Value>,
    /// Runs of values at which most keys have locked cells, and how many. Each gets a band.
    pub phases: Vec<(RangeInclusive<u32>, u32)>,
    /// The value that is full coverage, which gets a ring.
    pub full: Option<u32>,
}

/// The bins of a plain sample or a census.
#[derive(Clone, Debug, PartialEq)]
pub struct SampleBins {
    /// What the legend calls the sample.
    pub label: String,
    /// The share of keys at each x, with its 95% interval.
    pub bins: Vec<Value>,
}

impl Figure {
    /// A curve through each walk's estimates, with the bins of samples as open markers.
    ///
    /// A curve breaks at a value that has no estimate. The figure's table has logarithms.
    pub fn tails(
        design: &Design,
        measure: Measure,
        walks: &[WalkEstimates],
        samples: &[SampleBins],
    ) -> Result<Self, FigureError> {
        let labels = walks.iter().map(|walk| &walk.label).chain(samples.iter().map(|it| &it.label));
        let names = distinct(labels, "Probability");
        let (mut layers, mut guides) = (Vec::new(), Vec::new());
        for (index, name) in names.iter().enumerate() {
            let colour = palette::series(index, names.len());
            match walks.get(index) {
                Some(walk) => {
                    layers.extend(walk.layers(name, colour, index, walks.len()));
                    guides.extend(walk.guides(name, walks.len() == 1));
                }
                None => {
                    let index = index - walks.len();
                    layers.push(samples[index].layer(name, colour, index));
                }
            }
        }
        layers.append(&mut guides);
        let y_axis = Axis::new("Probability", Kind::Exponents, Scale::Log);
        Plot { x_axis: measure_axis(measure), y_axis, layers, is_law: true }.draw(design)
    }
}

impl WalkEstimates {
    fn layers(&self, name: &str, colour: Colour, index: usize, walks: usize) -> [Layer; 3] {
        let runs = self.estimates.chunk_by(|a, b| b.x - a.x == 1.0);
        let then_gap = |run: &[Value]| [run, &[Value::at(run[run.len() - 1].x, f64::NAN)]].concat();
        let mut markers = Pen { class: "dots", ..line_markers(index, walks, colour) };
        if let (Way::LineMarkers { radius, .. }, 1) = (&mut markers.way, walks) {
            *radius = 1.5;
        }
        let curve = Pen::new("curve", Way::Line, Paint::stroke(colour, 1.1));
        let errors = Pen::new("errors", Way::Band, Paint::tint(colour, 0.25)).meaning("± 2 se");
        let apart = |values, class, way, paint, meaning| {
            let pen = Pen::new(class, way, paint).meaning(meaning);
            Layer::data(&format!("{name}, {meaning}"), values, vec![pen])
        };
        let (star, triangle) =
            (Way::Markers(Marker::Star, 2.4), Way::Markers(Marker::Triangle, 2.0));
        [
            Layer::data(
                name,
                &runs.flat_map(then_gap).collect::<Vec<_>>(),
                vec![curve, markers, errors],
            ),
            apart(&self.exact, "exact", star, Paint::fill(colour), "exact"),
            apart(&self.bounds, "bounds", triangle, Paint::stroke(colour, 0.6), "lower bound"),
        ]
    }

    /// The ring of full coverage, and the phases. The legend has their words, where they cover no data.
    fn guides(&self, name: &str, is_alone: bool) -> Vec<Layer> {
        let is_full = |value: &&Value| Some(value.x) == self.full.map(f64::from);
        let full = self.estimates.iter().chain(&self.exact).find(is_full).map(|value| {
            let words = match is_alone {
                true => format!("full coverage: {}", probability(value)),
                false => "full coverage".into(),
            };
            let ring = Pen::new("full", Way::Markers(Marker::Circle, 5.0), Paint::stroke(INK, 0.7));
            let (name, value) = (format!("{name}, full coverage"), Value::at(value.x, value.y));
            Layer::guide(&name, &[value], vec![ring.meaning(&words)])
        });
        let of_phase = |(values, cells): &(RangeInclusive<u32>, u32)| {
            // More locked cells are darker, which also shows in grey.
            let tint = Paint::tint(ORANGE, (0.17 * (f64::from(*cells) - 1.6)).clamp(0.07, 0.92));
            let name = format!("{cells} cells locked");
            let pen = Pen::new("phase", Way::Span, tint).meaning(&name);
            Layer::span(&name, *values.start(), *values.end(), vec![pen])
        };
        full.into_iter().chain(self.phases.iter().map(of_phase)).collect()
    }
}

/// Two digits where the errors allow them, and else only the power of ten.
fn probability(value: &Value) -> String {
    let exponent = (value.y - libm::log10(0.995)).floor();
    match exponent as i32 {
        _ if value.band.is_none_or(|(low, high)| high - low > 0.3) => {
            format!("about {}", number::scientific(1.0, value.y.round() as i32))
        }
        -2.. => format!("{:.1$}", libm::exp10(value.y), (1.0 - exponent) as usize),
        power => {
            format!("{:.1} × {}", libm::exp10(value.y - exponent), number::scientific(1.0, power))
        }
    }
}

impl SampleBins {
    fn layer(&self, name: &str, colour: Colour, index: usize) -> Layer {
        let logarithms = |bin: &Value| Value {
            x: bin.x,
            y: libm::log10(bin.y),
            band: bin.band.map(|(low, high)| (libm::log10(low), libm::log10(high))),
        };
        let (marker, paint) = (SAMPLES[index % SAMPLES.len()], Paint::stroke(colour, 0.6));
        let pens = vec![
            Pen::new("sample-bins", Way::Markers(marker, SAMPLE_RADIUS), paint),
            Pen::new("intervals", Way::Whiskers(0.0), paint).meaning("95% interval"),
        ];
        Layer::data(name, &self.bins.iter().map(logarithms).collect::<Vec<_>>(), pens)
    }
}
