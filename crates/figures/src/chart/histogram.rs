//! The share of keys at each value of one measure.

use starmaze_core::Measure;

use super::axis::{Axis, Scale};
use super::frame::{Frame, Heading, Layout};
use super::lattice::Lattice;
use super::legend::{Entry, Swatch};
use crate::canvas::Paint;
use crate::figure::Figure;
use crate::palette::{INK, ORANGE, SKY, VERMILION};
use crate::shape::{Rect, Shape};

/// With more places than this, bars touch and their intervals become a strip.
const MAX_SEPARATE_BARS: u32 = 130;
/// With more places than this, neighbours are too close to print apart and share a column.
const MAX_COLUMNS: u32 = 800;

const BAR: Paint = Paint::fill(SKY);
const WHISKER: Paint = Paint::stroke(INK, 0.6);
const STRIP: Paint = Paint::tint(INK, 0.3);
const HIGHLIGHT: Paint = Paint::tint(ORANGE, 0.16);
const HIGHLIGHT_EDGE: Paint = Paint::stroke(VERMILION, 0.7).dashed();

/// One value of a measure, and the share of keys that have it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frequency {
    /// The value.
    pub value: u32,
    /// The share of keys, from 0 to 1.
    pub fraction: f64,
    /// The low end of the share's 95% interval. In a census, both ends are the share itself.
    pub ci_low: f64,
    /// The high end of that interval.
    pub ci_high: f64,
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

impl Highlight {
    fn edges(&self) -> (f64, f64) {
        (f64::from(self.low.min(self.high)) - 0.5, f64::from(self.low.max(self.high)) + 0.5)
    }
}

impl Figure {
    /// A bar for each bin, with its interval. `scale` is that of the shares.
    ///
    /// The axis stretches to show the highlight. Bins whose numbers are not from 0 to 1 are left out.
    /// Where bins are too close to print apart, the tallest bar and the widest interval show.
    pub fn histogram(
        heading: &Heading,
        measure: Measure,
        bins: &[Frequency],
        scale: Scale,
        highlight: Option<&Highlight>,
    ) -> Self {
        let is_valid =
            |bin: &Frequency| shares(bin).iter().all(|share| (0.0..=1.0).contains(share));
        let mut bins: Vec<Frequency> = bins.iter().copied().filter(is_valid).collect();
        bins.sort_by_key(|bin| bin.value);
        let lattice = Lattice::of(bins.iter().map(|bin| bin.value));
        let step = lattice.map_or(1, |lattice| lattice.step);
        let (low, high) = extent(lattice, highlight);
        let places = ((high - low) / f64::from(step)) as u32;
        let is_separate = places <= MAX_SEPARATE_BARS;

        let mut entries = Vec::new();
        if bins.iter().any(has_interval) {
            let swatch = if is_separate { Swatch::Whisker(WHISKER) } else { Swatch::Patch(STRIP) };
            entries.push(Entry::new("95% interval", [swatch]));
        }
        entries.extend(highlight.map(|highlight| {
            Entry::new(&highlight.label, [HIGHLIGHT, HIGHLIGHT_EDGE].map(Swatch::Patch))
        }));
        let x_axis = if measure.is_yes_or_no() && high < 2.0 {
            Axis::named(&axis_title(measure), vec!["no".into(), "yes".into()])
        } else {
            Axis::whole(&axis_title(measure), low, high)
        };
        let layout = Layout { legend: vec![entries], ..Layout::default() };
        let mut frame = Frame::new(heading, x_axis, share_axis(&bins, scale), layout);

        frame.rule_across();
        if let Some((low, high)) = highlight.map(Highlight::edges) {
            let area = Rect { left: frame.x(low), right: frame.x(high), ..frame.plot };
            frame.canvas.draw("band", Shape::new().rect(area), HIGHLIGHT);
        }
        if bins.is_empty() {
            frame.note_no_data();
        } else if is_separate {
            draw_bars(&mut frame, &bins, step.into());
        } else {
            draw_columns(&mut frame, &bins, step, places.div_ceil(MAX_COLUMNS));
        }
        // Bars can hide most of the highlight, so its edges go over them.
        for edge in highlight.map(Highlight::edges).into_iter().flat_map(<[f64; 2]>::from) {
            let ends = [frame.plot.top, frame.plot.bottom].map(|y| (frame.x(edge), y));
            frame.canvas.draw("band-edge", Shape::new().line(ends), HIGHLIGHT_EDGE);
        }
        frame.finish()
    }
}

/// The title of an axis along which a measure runs.
pub(super) fn axis_title(measure: Measure) -> String {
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
    title.into()
}

fn shares(bin: &Frequency) -> [f64; 3] {
    [bin.fraction, bin.ci_low, bin.ci_high]
}

fn has_interval(bin: &Frequency) -> bool {
    bin.ci_low < bin.ci_high
}

/// The outer edges of the bars and the highlight.
fn extent(lattice: Option<Lattice>, highlight: Option<&Highlight>) -> (f64, f64) {
    let bars = lattice.map(|Lattice { first, last, step }| {
        (f64::from(first) - f64::from(step) / 2.0, f64::from(last) + f64::from(step) / 2.0)
    });
    let parts = bars.into_iter().chain(highlight.map(Highlight::edges));
    parts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((-0.5, 0.5))
}

fn share_axis(bins: &[Frequency], scale: Scale) -> Axis {
    let title = "Share of keys";
    let shares = bins.iter().flat_map(shares).filter(|&share| share > 1e-99);
    let (least, most) =
        (shares.clone().fold(1.0, f64::min), shares.reduce(f64::max).unwrap_or(1.0));
    match scale {
        Scale::Linear => Axis::linear(title, 0.0, most * 1.05, 0.0),
        Scale::Log => {
            // The floor lies well under the least share, so that its bar has some height.
            let floor = (least / 2.5).min(most / 12.0);
            Axis::log(title, floor, most * libm::pow(most / floor, 0.05))
        }
    }
}

fn draw_bars(frame: &mut Frame, bins: &[Frequency], step: f64) {
    let (mut bars, mut whiskers) = (Shape::new(), Shape::new());
    for bin in bins {
        let value = f64::from(bin.value);
        let (left, right) = (frame.x(value - 0.42 * step), frame.x(value + 0.42 * step));
        if bin.fraction > 0.0 {
            bars.rect(Rect { left, right, top: frame.y(bin.fraction), ..frame.plot });
        }
        if has_interval(bin) {
            let (low, high) =
                (frame.position(value, bin.ci_low), frame.position(value, bin.ci_high));
            whiskers.whisker(low, high, ((right - left) * 0.7).min(8.0));
        }
    }
    frame.canvas.draw("bars", &bars, BAR);
    frame.canvas.draw("intervals", &whiskers, WHISKER);
}

/// Draws touching columns, each standing for `group` places of the lattice.
fn draw_columns(frame: &mut Frame, bins: &[Frequency], step: u32, group: u32) {
    let first = bins[0].value;
    let column_of = |bin: &Frequency| (bin.value - first) / step / group;
    let edge = |column: f64| f64::from(first) + (column * f64::from(group) - 0.5) * f64::from(step);
    let (mut bars, mut strip) = (Shape::new(), Shape::new());
    for bins in bins.chunk_by(|a, b| column_of(a) == column_of(b)) {
        let column = f64::from(column_of(&bins[0]));
        let (left, right) = (frame.x(edge(column)), frame.x(edge(column + 1.0)));
        let tallest = bins.iter().map(|bin| bin.fraction).fold(0.0, f64::max);
        bars.rect(Rect { left, right, top: frame.y(tallest), ..frame.plot });
        if bins.iter().any(has_interval) {
            let low = bins.iter().map(|bin| bin.ci_low).fold(1.0, f64::min);
            let high = bins.iter().map(|bin| bin.ci_high).fold(0.0, f64::max);
            strip.rect(Rect { left, right, top: frame.y(high), bottom: frame.y(low) });
        }
    }
    frame.canvas.draw("bars", &bars, BAR);
    frame.canvas.draw("intervals", &strip, STRIP);
}
