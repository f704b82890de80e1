//! The speeds of engines, case by case.

use super::axis::{Axis, Scale};
use super::frame::{Frame, Heading, LABEL_GAP, LABEL_SIZE, Layout};
use super::legend::{Entry, Swatch};
use super::number;
use crate::canvas::{Anchor, Paint, TextStyle};
use crate::figure::Figure;
use crate::font;
use crate::palette::{BLUE, GREY, INK, PAPER, RULE, VERMILION};
use crate::shape::{Marker, Rect, Shape};

const ROW_HEIGHT: f64 = 14.0;
const MAX_LABEL_WIDTH: f64 = 205.0;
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
    /// The engine's name, cut to fit, but never cut so as to lose the word "software".
    fn label(&self) -> String {
        let note = if self.software { SOFTWARE_NOTE } else { "" };
        let room = MAX_LABEL_WIDTH - font::width(note, LABEL_SIZE);
        font::shorten(self.engine.trim_end_matches(note), LABEL_SIZE, room) + note
    }
}

enum Row<'a> {
    Case(&'a str),
    Engine(&'a Speed),
}

impl Figure {
    /// A row for each speed on a log axis, grouped by case in the order that cases first appear.
    ///
    /// A speed whose median is not a positive number is left out.
    pub fn benchmark(heading: &Heading, speeds: &[Speed]) -> Self {
        let speeds: Vec<_> = speeds.iter().filter(|s| Scale::Log.can_show(s.median)).collect();
        let rows = rows(&speeds);
        let values = speeds.iter().flat_map(|speed| [speed.median, speed.min, speed.max]);
        let x_axis = Axis::holding("Keys a second", Scale::Log, values);
        let label_widths = speeds.iter().map(|speed| font::width(&speed.label(), LABEL_SIZE));
        let layout = Layout {
            legend: vec![legend(&speeds)],
            plot_height: ROW_HEIGHT * rows.len().max(2) as f64 + 3.0,
            left: label_widths.fold(1.0, f64::max) + LABEL_GAP,
            right: MEDIAN_WIDTH,
        };
        let page_left = layout.left + LABEL_GAP;
        let mut frame = Frame::new(heading, x_axis, Axis::named("", Vec::new()), layout);
        let Rect { left, right, top, .. } = frame.plot;
        let table = Rect { left: left - page_left, right: right + MEDIAN_WIDTH, ..frame.plot };

        frame.rule_down();
        if rows.is_empty() {
            frame.note_no_data();
        }
        for (i, row) in rows.iter().enumerate() {
            let top = top + ROW_HEIGHT * i as f64;
            let strip = Rect { top, bottom: top + ROW_HEIGHT, ..table };
            match row {
                Row::Case(case) => draw_case(&mut frame, case, strip),
                Row::Engine(speed) => draw_speed(&mut frame, speed, strip),
            }
        }
        frame.finish()
    }
}

fn rows<'a>(speeds: &[&'a Speed]) -> Vec<Row<'a>> {
    let mut cases: Vec<&str> = Vec::new();
    for speed in speeds {
        if !cases.contains(&speed.case.as_str()) {
            cases.push(&speed.case);
        }
    }
    let mut rows = Vec::new();
    for case in cases {
        rows.push(Row::Case(case));
        rows.extend(speeds.iter().filter(|speed| speed.case == case).map(|s| Row::Engine(s)));
    }
    rows
}

fn legend(speeds: &[&Speed]) -> Vec<Entry> {
    let dot = |paint| [Swatch::Marker(Marker::Circle, DOT_RADIUS, paint)];
    let mut entries = vec![Entry::new("median", dot(HARDWARE))];
    if speeds.iter().any(|speed| speed.software) {
        entries.push(Entry::new("median of a software adapter (runs on the CPU)", dot(SOFTWARE)));
    }
    entries.push(Entry::new("slowest to fastest run", [Swatch::Whisker(WHISKER)]));
    entries
}

fn draw_case(frame: &mut Frame, case: &str, strip: Rect) {
    frame.canvas.draw("banner", Shape::new().rect(strip), Paint::fill(RULE));
    let name = font::shorten(case, LABEL_SIZE, strip.width() - 8.0);
    let style = TextStyle::new(LABEL_SIZE, Anchor::Start);
    frame.canvas.write("case", &name, (strip.left + 4.0, strip.centre().1), style);
}

fn draw_speed(frame: &mut Frame, speed: &Speed, strip: Rect) {
    let y = strip.centre().1;
    let style = TextStyle::new(LABEL_SIZE, Anchor::End);
    frame.canvas.write("engine", &speed.label(), (frame.plot.left - LABEL_GAP, y), style);
    let median = number::abbreviated(speed.median);
    frame.canvas.write(
        "median",
        &median,
        (strip.right - 4.0, y),
        TextStyle { colour: GREY, ..style },
    );

    let guide = [(frame.plot.left, y), (frame.plot.right, y)];
    frame.canvas.draw("grid", Shape::new().line(guide), Paint::stroke(RULE, 0.5));
    let (slowest, fastest) = (frame.x(speed.min), frame.x(speed.max));
    if speed.min < speed.max && slowest < fastest {
        // The caps are taller than the dot, so a narrow range still shows.
        frame.canvas.draw("range", Shape::new().whisker((slowest, y), (fastest, y), 9.0), WHISKER);
    }
    let (class, paint) =
        if speed.software { ("software", SOFTWARE) } else { ("hardware", HARDWARE) };
    let centre = (frame.x(speed.median), y);
    frame.canvas.draw(class, Shape::new().circle(centre, DOT_RADIUS), paint);
}
