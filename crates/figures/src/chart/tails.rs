//! The probability of each value of a measure, far into its tails.

use std::ops::RangeInclusive;

use starmaze_core::Measure;

use super::axis::Axis;
use super::frame::{Frame, Heading, Layout};
use super::histogram::{Frequency, axis_title};
use super::legend::{Entry, Swatch};
use crate::canvas::{Anchor, Paint, TextStyle};
use crate::figure::Figure;
use crate::font::superscript;
use crate::palette::{self, Colour, INK};
use crate::shape::{Marker, Rect, Shape};

/// With more values than this, a dot for each would only thicken the line.
const MAX_DOTS: usize = 70;
const DOT_RADIUS: f64 = 1.5;
const RING_RADIUS: f64 = 2.8;
/// It points to where the truth lies.
const BOUND: Marker = Marker::Triangle;
const BOUND_RADIUS: f64 = 1.9;
/// The floor of the chart: far below any key's probability, and small enough for an axis.
const LEAST_EXPONENT: f64 = -1e6;

const FULL: Paint = Paint::stroke(INK, 0.7);

/// The estimated probability of one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TailEstimate {
    /// The value.
    pub value: u32,
    /// The logarithm to base 10 of its probability.
    pub log10_probability: f64,
    /// The standard error of that logarithm, if there is one.
    pub se: Option<f64>,
}

impl TailEstimate {
    fn two_errors(&self) -> [f64; 2] {
        let reach = 2.0 * self.se.filter(|se| (0.0..1e3).contains(se)).unwrap_or(0.0);
        [self.log10_probability - reach, (self.log10_probability + reach).min(0.0)]
    }
}

/// The estimates of one walk.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WalkEstimates {
    /// What the legend calls the walk.
    pub label: String,
    /// The estimates, in any order.
    pub estimates: Vec<TailEstimate>,
    /// Values whose probability is at least the one given.
    pub bounds: Vec<TailEstimate>,
    /// Runs of values at which most keys have locked cells, and how many. Each gets a band.
    pub phases: Vec<(RangeInclusive<u32>, u32)>,
    /// The value that is full coverage, which gets a label.
    pub full: Option<u32>,
}

/// The bins of a plain sample or a census.
#[derive(Clone, Debug, PartialEq)]
pub struct SampleBins {
    /// What the legend calls the sample.
    pub label: String,
    /// The bins, by rising value.
    pub bins: Vec<Frequency>,
}

impl Figure {
    /// A curve through each walk's estimates, with the bins of samples laid over them as open markers.
    ///
    /// A curve breaks at a value that has no estimate.
    pub fn tails(
        heading: &Heading,
        measure: Measure,
        walks: &[WalkEstimates],
        samples: &[SampleBins],
    ) -> Self {
        let (mut walks, mut samples) = (walks.to_vec(), samples.to_vec());
        for estimates in walks.iter_mut().flat_map(|walk| [&mut walk.estimates, &mut walk.bounds]) {
            estimates
                .retain(|estimate| (LEAST_EXPONENT..=0.0).contains(&estimate.log10_probability));
            estimates.sort_by_key(|estimate| estimate.value);
        }
        for SampleBins { bins, .. } in &mut samples {
            bins.retain(|bin| bin.fraction > 0.0 && bin.fraction <= 1.0);
        }
        samples.retain(|sample| !sample.bins.is_empty());
        let estimated = walks
            .iter()
            .flat_map(|walk| walk.estimates.iter().chain(&walk.bounds))
            .map(|estimate| (estimate.value, estimate.two_errors()[0]));
        let bins = samples
            .iter()
            .flat_map(|sample| &sample.bins)
            .map(|bin| (bin.value, libm::log10(bin.fraction)));
        let (values, depths): (Vec<u32>, Vec<f64>) = estimated.chain(bins).unzip();
        let [low, high] = [values.iter().min(), values.iter().max()]
            .map(|end| end.map_or(0.0, |&end| end.into()));
        let depth = depths.into_iter().fold(-1.0, f64::min);
        let x_axis = Axis::whole(&axis_title(measure), low, high);
        let y_axis = Axis::of_exponents("Probability", depth * 1.06, depth * -0.03);

        let colour = |index| palette::series(index, walks.len() + samples.len());
        let of_walk = |(index, walk): (usize, &WalkEstimates)| {
            Entry::new(
                &walk.label,
                [
                    Swatch::Patch(error_paint(colour(index))),
                    Swatch::Line(curve_paint(colour(index))),
                ],
            )
        };
        let style =
            |index| (Marker::of_series(index), Paint::stroke(colour(walks.len() + index), 0.6));
        let of_sample = |(index, sample): (usize, &SampleBins)| {
            Entry::new(&sample.label, [Swatch::Marker(style(index).0, RING_RADIUS, style(index).1)])
        };
        let entries =
            walks.iter().enumerate().map(of_walk).chain(samples.iter().enumerate().map(of_sample));
        let has_bounds = walks.iter().position(|walk| !walk.bounds.is_empty());
        let bound = has_bounds.map(|index| {
            Entry::new(
                "Lower bound",
                [Swatch::Marker(BOUND, BOUND_RADIUS, bound_paint(colour(index)))],
            )
        });
        let phases = || walks.iter().flat_map(|walk| &walk.phases);
        let of_phase = |(_, cells): &(_, u32)| {
            Entry::new(&format!("{cells} cells locked"), [Swatch::Patch(phase_paint(*cells))])
        };
        let legend = vec![entries.chain(bound).collect(), phases().map(of_phase).collect()];
        let layout = Layout { legend, ..Layout::default() };
        let mut frame = Frame::new(heading, x_axis, y_axis, layout);
        phases().for_each(|(values, cells)| draw_phase(&mut frame, values, *cells));
        frame.rule_across();
        if values.is_empty() {
            frame.note_no_data();
        }
        for (index, sample) in samples.iter().enumerate() {
            draw_sample(&mut frame, &sample.bins, style(index));
        }
        let mut labelled = Vec::new();
        for (index, WalkEstimates { estimates, bounds, full, .. }) in walks.iter().enumerate() {
            draw_bounds(&mut frame, bounds, colour(index));
            draw_estimates(&mut frame, estimates, colour(index));
            if let Some(estimate) =
                estimates.last().filter(|estimate| Some(estimate.value) == *full)
            {
                label_full_coverage(&mut frame, estimate, &mut labelled);
            }
        }
        frame.finish()
    }
}

fn curve_paint(colour: Colour) -> Paint {
    Paint::stroke(colour, 1.1)
}

fn error_paint(colour: Colour) -> Paint {
    Paint::tint(colour, 0.25)
}

fn bound_paint(colour: Colour) -> Paint {
    Paint::stroke(colour, 0.6)
}

fn phase_paint(locked_cells: u32) -> Paint {
    let hues = [palette::PURPLE, palette::GREEN, palette::ORANGE, palette::SKY];
    Paint::tint(hues[locked_cells as usize % hues.len()], 0.25)
}

fn draw_phase(frame: &mut Frame, values: &RangeInclusive<u32>, locked_cells: u32) {
    let plot = frame.plot;
    let left = frame.x(f64::from(*values.start()) - 0.5).max(plot.left);
    let right = frame.x(f64::from(*values.end()) + 0.5).min(plot.right);
    frame.canvas.draw(
        "phase",
        Shape::new().rect(Rect { left, right, ..plot }),
        phase_paint(locked_cells),
    );
}

fn draw_bounds(frame: &mut Frame, bounds: &[TailEstimate], colour: Colour) {
    let mut markers = Shape::new();
    for bound in bounds {
        markers.marker(
            BOUND,
            frame.position(bound.value.into(), bound.log10_probability),
            BOUND_RADIUS,
        );
    }
    frame.canvas.draw("bounds", &markers, bound_paint(colour));
}

fn draw_estimates(frame: &mut Frame, estimates: &[TailEstimate], colour: Colour) {
    let (mut errors, mut curve, mut dots) = (Shape::new(), Shape::new(), Shape::new());
    for run in estimates.chunk_by(|a, b| b.value - a.value == 1) {
        let place = |estimate: &TailEstimate| {
            frame.position(estimate.value.into(), estimate.log10_probability)
        };
        let edge = |side: usize| {
            let frame = &*frame;
            run.iter().map(move |estimate| {
                frame.position(estimate.value.into(), estimate.two_errors()[side])
            })
        };
        errors.polygon(edge(0).chain(edge(1).rev()));
        curve.line(run.iter().map(place));
        if run.len() == 1 || estimates.len() <= MAX_DOTS {
            for estimate in run {
                dots.circle(place(estimate), DOT_RADIUS);
            }
        }
    }
    frame.canvas.draw("errors", &errors, error_paint(colour));
    frame.canvas.draw("curve", &curve, curve_paint(colour));
    frame.canvas.draw("dots", &dots, Paint::fill(colour));
}

/// The words go to the left, under the curve. `labelled` has the heights that have words already.
fn label_full_coverage(frame: &mut Frame, estimate: &TailEstimate, labelled: &mut Vec<f64>) {
    let ((x, y), style) = (
        frame.position(estimate.value.into(), estimate.log10_probability),
        TextStyle::new(8.5, Anchor::End),
    );
    frame.canvas.draw("full", Shape::new().circle((x, y), 1.6 * RING_RADIUS), FULL);
    if labelled.iter().all(|other| (other - y).abs() > 1.3 * style.size) {
        // Two digits at most, which a walk's errors allow.
        let exponent = (estimate.log10_probability - libm::log10(0.995)).floor();
        let digits = libm::exp10(estimate.log10_probability - exponent);
        let share = match exponent as i32 {
            -2.. => {
                format!(
                    "{:.1$}",
                    libm::exp10(estimate.log10_probability),
                    (1.0 - exponent) as usize
                )
            }
            exponent => format!("{digits:.1} × 10{}", superscript(exponent)),
        };
        // A label that would run off the left goes to the right.
        let is_left = x > frame.plot.left + 130.0;
        let (x, style) = if is_left {
            (x - 12.0, style)
        } else {
            (x + 8.0, TextStyle { anchor: Anchor::Start, ..style })
        };
        frame.canvas.write("full-label", &format!("Full coverage: {share}"), (x, y), style);
        labelled.push(y);
    }
}

/// Markers that would overlap the one before them are left out.
fn draw_sample(frame: &mut Frame, bins: &[Frequency], (marker, paint): (Marker, Paint)) {
    let (mut rings, mut last) = (Shape::new(), None);
    for bin in bins {
        let (x, y) = frame.position(bin.value.into(), libm::log10(bin.fraction));
        if last.is_some_and(|(a, b)| libm::hypot(x - a, y - b) < 2.0 * RING_RADIUS) {
            continue;
        }
        last = Some((x, y));
        rings.marker(marker, (x, y), RING_RADIUS);
        if is_wider_than_a_ring(frame, bin) {
            let [low, high] = [bin.ci_low, bin.ci_high].map(|end| (x, frame.y(libm::log10(end))));
            rings.whisker(low, high, RING_RADIUS);
        }
    }
    frame.canvas.draw("sample-bins", &rings, paint);
}

fn is_wider_than_a_ring(frame: &Frame, bin: &Frequency) -> bool {
    frame.y(libm::log10(bin.ci_low)) - frame.y(libm::log10(bin.ci_high)) > 2.0 * RING_RADIUS
}
