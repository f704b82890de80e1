//! The speeds of engines, case by case.

use super::axis::{Axis, Kind};
use super::design::{Design, Scale};
use super::frame::{self, Frame, LABEL_GAP, LABEL_SIZE, Layout};
use super::hidden::Hidden;
use super::legend::{Entry, Swatch};
use super::number;
use crate::canvas::{Anchor, Paint, TextStyle};
use crate::data::{Data, Row};
use crate::error::FigureError;
use crate::figure::Figure;
use crate::font;
use crate::palette::{BLUE, GREY, INK, PAPER, RULE, VERMILION};
use crate::shape::{Marker, Rect, Shape};

const LINE_HEIGHT: f64 = 10.5;
const ROW_PADDING: f64 = 3.5;
/// The most room for the names of engines, beside the plot.
const LABEL_WIDTH: f64 = 205.0;
/// On a narrower page, each name goes above its speed.
const LEAST_PAGE: f64 = 400.0;
/// The room for the medians, which are written in a column on the right.
const MEDIAN_WIDTH: f64 = 44.0;
const DOT_RADIUS: f64 = 2.6;
const SOFTWARE_NOTE: &str = " (software)";

const HARDWARE: Paint = Paint::fill(BLUE);
const SOFTWARE: Paint = Paint::fill(PAPER).with_stroke(VERMILION, 1.1);
const WHISKER: Paint = Paint::stroke(INK, 0.7);

/// How many keys a second one engine measured, over several runs of one case.
#[derive(Clone, Debug, PartialEq)]
pub struct Speed {
    /// The work that was timed, such as `order 9, p = 0.5`.
    pub case: String,
    /// The engine and its device.
    pub engine: String,
    /// Whether the engine is a "GPU" that runs on the CPU.
    pub software: bool,
    /// The median run.
    pub median: f64,
    /// The slowest run.
    pub min: f64,
    /// The fastest run.
    pub max: f64,
}

impl Speed {
    fn label(&self) -> String {
        let note = if self.software { SOFTWARE_NOTE } else { "" };
        format!("{}{note}", self.engine.trim_end_matches(note))
    }
}

/// The banner of a case, or one of its speeds.
struct Strip<'a> {
    lines: Vec<String>,
    speed: Option<&'a Speed>,
    is_stacked: bool,
}

impl Strip<'_> {
    fn height(&self) -> f64 {
        (self.lines.len().max(1) + usize::from(self.is_stacked)) as f64 * LINE_HEIGHT + ROW_PADDING
    }
}

impl Figure {
    /// A row for each speed on a log axis, grouped by case in the order that cases first appear.
    ///
    /// The chart lies on its side: in its table, x numbers the rows and y is the speed.
    pub fn benchmark(design: &Design, speeds: &[Speed]) -> Result<Self, FigureError> {
        let mut x_axis =
            Axis::new("Keys a second", Kind::Numbers, Scale::Log).with('x', &design.x)?;
        let y_axis = Axis::new("", Kind::Names(Vec::new()), Scale::Linear).with('y', &design.y)?;
        x_axis.fit(speeds.iter().flat_map(|speed| [speed.median, speed.min, speed.max]));
        let mut hidden = Hidden::default();
        let is_shown = |speed: &&Speed| hidden.count(&[(&x_axis, speed.median)], 0.0);
        let mut speeds: Vec<_> = speeds.iter().filter(is_shown).collect();
        let is_cut = |speed: &&&Speed| !(x_axis.holds(speed.min) && x_axis.holds(speed.max));
        hidden.cut = speeds.iter().filter(is_cut).count() as u64;
        let cases: Vec<_> = speeds.iter().map(|speed| &speed.case).collect();
        speeds.sort_by_cached_key(|speed| cases.iter().position(|&case| *case == speed.case));

        let (page, _) = frame::page(design);
        let is_stacked = page < LEAST_PAGE;
        let room = if is_stacked { page - 2.0 * MEDIAN_WIDTH - 20.0 } else { LABEL_WIDTH };
        let strips = strips(&speeds, room, is_stacked);
        let lines = strips.iter().flat_map(|strip| &strip.lines).filter(|_| !is_stacked);
        let left = lines.map(|line| font::width(line, LABEL_SIZE)).fold(1.0, f64::max) + LABEL_GAP;
        let height = strips.iter().map(Strip::height).sum::<f64>().max(28.0) + 3.0;
        let layout = Layout { plot_height: Some(height), left, right: MEDIAN_WIDTH };
        let mut frame = Frame::new(design, x_axis, y_axis, layout);
        frame.head(hidden.warnings(), None, &[legend(&speeds)]);
        if strips.is_empty() {
            frame.note_no_data();
        }
        let plot = frame.plot;
        let mut area = Rect {
            left: plot.left - left - LABEL_GAP,
            right: plot.right + MEDIAN_WIDTH,
            bottom: plot.top,
            ..plot
        };
        for strip in &strips {
            area = Rect { top: area.bottom, bottom: area.bottom + strip.height(), ..area };
            draw_strip(&mut frame, strip, area);
        }
        let row = |(speed, number): (&&Speed, u32)| Row {
            series: format!("{}, {}", speed.case, speed.label()),
            x: number.into(),
            y: Some(speed.median),
            low: Some(speed.min),
            high: Some(speed.max),
        };
        Ok(frame.finish(Data::Series(speeds.iter().zip(1..).map(row).collect())))
    }
}

fn strips<'a>(speeds: &[&'a Speed], room: f64, is_stacked: bool) -> Vec<Strip<'a>> {
    let strip = |text: &str, speed: Option<_>| Strip {
        lines: font::wrap_evenly(text, LABEL_SIZE, room),
        speed,
        is_stacked: is_stacked && speed.is_some(),
    };
    let mut strips = Vec::new();
    for of_case in speeds.chunk_by(|a, b| a.case == b.case) {
        strips.push(strip(&of_case[0].case, None));
        strips.extend(of_case.iter().map(|&speed| strip(&speed.label(), Some(speed))));
    }
    strips
}

fn legend(speeds: &[&Speed]) -> Vec<Entry> {
    let dot = |paint| Swatch::Marker(Marker::Circle, DOT_RADIUS, paint);
    let has = |test: fn(&Speed) -> bool| speeds.iter().any(|speed| test(speed));
    let entries = [
        (has(|it| !it.software), "median, written on the right", dot(HARDWARE)),
        (has(|it| it.software), "median of a software adapter (runs on the CPU)", dot(SOFTWARE)),
        (has(|it| it.min < it.max), "slowest to fastest run", Swatch::Whisker(WHISKER)),
    ];
    entries.into_iter().filter(|it| it.0).map(|it| Entry::new(it.1, [it.2])).collect()
}

fn draw_strip(frame: &mut Frame, strip: &Strip, area: Rect) {
    let (class, x, anchor) = match strip.speed {
        Some(speed) if strip.is_stacked => {
            draw_speed(frame, speed, Rect { top: area.bottom - LINE_HEIGHT - 2.0, ..area });
            ("engine", area.left + 4.0, Anchor::Start)
        }
        Some(speed) => {
            draw_speed(frame, speed, area);
            ("engine", frame.plot.left - LABEL_GAP, Anchor::End)
        }
        None => {
            frame.canvas.draw("banner", Shape::new().rect(area), Paint::fill(RULE));
            ("case", area.left + 4.0, Anchor::Start)
        }
    };
    for (at, line) in strip.lines.iter().enumerate() {
        let y = area.top + ROW_PADDING / 2.0 + (at as f64 + 0.5) * LINE_HEIGHT;
        frame.canvas.write(class, line, (x, y), TextStyle::new(LABEL_SIZE, anchor));
    }
}

fn draw_speed(frame: &mut Frame, speed: &Speed, area: Rect) {
    let (y, style) = (area.centre().1, TextStyle::new(LABEL_SIZE, Anchor::End).coloured(GREY));
    frame.canvas.write("median", &number::abbreviated(speed.median), (area.right - 4.0, y), style);
    let mut grid = Shape::new();
    for x in frame.x_axis.labels().map(|(at, _)| frame.plot.left + frame.plot.width() * at) {
        grid.line([(x, area.top), (x, area.bottom)]);
    }
    grid.line([(frame.plot.left, y), (frame.plot.right, y)]);
    frame.canvas.draw("grid", &grid, Paint::stroke(RULE, 0.5));
    if speed.min < speed.max {
        let (ends, mut range) = ([speed.min, speed.max], Shape::new());
        // The caps are taller than the dot, so a narrow range still shows.
        for x in ends.into_iter().filter(|&end| frame.x_axis.holds(end)).map(|end| frame.x(end)) {
            range.line([(x, y - 4.5), (x, y + 4.5)]);
        }
        range.line(ends.map(|end| (frame.x(end), y)));
        frame.canvas.draw("range", &range, WHISKER);
    }
    let (class, paint) =
        if speed.software { ("software", SOFTWARE) } else { ("hardware", HARDWARE) };
    let centre = (frame.x(speed.median), y);
    frame.canvas.draw(class, Shape::new().circle(centre, DOT_RADIUS), paint);
}
