//! The probability of each value of a measure, far into its tails.

use starmaze_core::Measure;

use super::axis::Axis;
use super::frame::{Frame, Heading, Layout};
use super::histogram::{Frequency, axis_title};
use super::legend::{Entry, Sample};
use crate::Figure;
use crate::canvas::Paint;
use crate::palette::{BLUE, VERMILION};
use crate::shape::{Marker, Shape};

/// With more values than this, a dot for each would only thicken the line.
const MAX_DOTS: usize = 70;
const DOT_RADIUS: f64 = 1.5;
const RING_RADIUS: f64 = 2.8;
/// Far below any key's probability, and small enough for an axis.
const LEAST_EXPONENT: f64 = -1e6;

const CURVE: Paint = Paint::stroke(BLUE, 1.1);
const DOT: Paint = Paint::fill(BLUE);
const ERROR: Paint = Paint::tint(BLUE, 0.25);
const SAMPLED: Paint = Paint::stroke(VERMILION, 0.6);

/// The estimated probability of one value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TailPoint {
    /// The value.
    pub value: u32,
    /// The logarithm to base 10 of its probability.
    pub log10_probability: f64,
    /// The standard error of that logarithm, if there is one.
    pub se: Option<f64>,
}

impl TailPoint {
    fn two_errors(&self) -> [f64; 2] {
        let reach = 2.0 * self.se.filter(|se| (0.0..1e3).contains(se)).unwrap_or(0.0);
        [self.log10_probability - reach, (self.log10_probability + reach).min(0.0)]
    }
}

#[doc(hidden)]
impl Figure {
    /// A curve through the estimates, with the bins of a plain sample laid over it as rings.
    ///
    /// The curve breaks at a value that has no estimate. `sample_label` names the rings.
    pub fn tails(
        heading: &Heading,
        measure: Measure,
        points: &[TailPoint],
        sample: &[Frequency],
        sample_label: &str,
    ) -> Self {
        let mut points = points.to_vec();
        points.retain(|point| (LEAST_EXPONENT..=0.0).contains(&point.log10_probability));
        points.sort_by_key(|point| point.value);
        let is_share = |share: f64| share > 0.0 && share <= 1.0;
        let sample: Vec<_> = sample.iter().filter(|bin| is_share(bin.fraction)).collect();

        let values =
            points.iter().map(|point| point.value).chain(sample.iter().map(|bin| bin.value));
        let [low, high] =
            [values.clone().min(), values.max()].map(|end| f64::from(end.unwrap_or(0)));
        let depths = points.iter().map(|point| point.two_errors()[0]);
        let depth =
            depths.chain(sample.iter().map(|bin| libm::log10(bin.fraction))).fold(-1.0, f64::min);
        let x_axis = Axis::whole(&axis_title(measure), low, high);
        let y_axis = Axis::of_exponents("Probability", depth * 1.04, depth * -0.03);

        let mut entries = vec![Entry::new(
            "Weighted walk, ± 2 standard errors",
            [Sample::Patch(ERROR), Sample::Line(CURVE)],
        )];
        if !sample.is_empty() {
            entries.push(Entry::new(
                sample_label,
                [Sample::Marker(Marker::Circle, RING_RADIUS, SAMPLED)],
            ));
        }
        let layout = Layout { legend: vec![entries], ..Layout::default() };
        let mut frame = Frame::new(heading, x_axis, y_axis, layout);
        frame.rule_across();
        if points.is_empty() && sample.is_empty() {
            frame.note_no_data();
        }
        draw_sample(&mut frame, &sample);
        draw_estimates(&mut frame, &points);
        frame.finish()
    }
}

fn draw_estimates(frame: &mut Frame, points: &[TailPoint]) {
    let (mut errors, mut curve, mut dots) = (Shape::new(), Shape::new(), Shape::new());
    for run in points.chunk_by(|a, b| b.value - a.value == 1) {
        let place = |point: &TailPoint| frame.point(point.value.into(), point.log10_probability);
        let edge = |side: usize| {
            let frame = &*frame;
            run.iter().map(move |point| frame.point(point.value.into(), point.two_errors()[side]))
        };
        errors.polygon(edge(0).chain(edge(1).rev()));
        curve.line(run.iter().map(place));
        if run.len() == 1 || points.len() <= MAX_DOTS {
            for point in run {
                dots.circle(place(point), DOT_RADIUS);
            }
        }
    }
    frame.canvas.draw("errors", &errors, ERROR);
    frame.canvas.draw("curve", &curve, CURVE);
    frame.canvas.draw("dots", &dots, DOT);
}

/// Rings that would overlap the one before them are left out.
fn draw_sample(frame: &mut Frame, sample: &[&Frequency]) {
    let (mut rings, mut last) = (Shape::new(), None);
    for bin in sample {
        let (x, y) = frame.point(bin.value.into(), libm::log10(bin.fraction));
        if last.is_some_and(|(a, b)| libm::hypot(x - a, y - b) < 2.0 * RING_RADIUS) {
            continue;
        }
        last = Some((x, y));
        rings.circle((x, y), RING_RADIUS);
        if is_wider_than_a_ring(frame, bin) {
            let [low, high] = [bin.ci_low, bin.ci_high].map(|end| (x, frame.y(libm::log10(end))));
            rings.whisker(low, high, RING_RADIUS);
        }
    }
    frame.canvas.draw("sample-bins", &rings, SAMPLED);
}

fn is_wider_than_a_ring(frame: &Frame, bin: &Frequency) -> bool {
    frame.y(libm::log10(bin.ci_low)) - frame.y(libm::log10(bin.ci_high)) > 2.0 * RING_RADIUS
}
