//! The layout that every chart shares: heading, legend, axes, and the plot between them.

use super::axis::Axis;
use super::legend::{self, Entry};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::figure::Figure;
use crate::font;
use crate::palette::{GREY, INK, RULE};
use crate::shape::{Rect, Shape, Xy};

/// The usual width of a chart: 6.5 inches, the text width of a letter page with one-inch margins.
const PAGE_WIDTH: f64 = 468.0;
/// A narrower chart is laid out afresh, and shrinks only to this, which keeps its words near 8 points.
const LEAST_SCALE: f64 = 0.88;
const MARGIN: f64 = 10.0;
const TICK_LENGTH: f64 = 3.5;
/// The gap from an axis to its labels.
pub(super) const LABEL_GAP: f64 = 6.0;
pub(super) const LABEL_SIZE: f64 = 9.0;
const TITLE_SIZE: f64 = 10.0;
/// The room that an upright axis's title takes beside its labels.
const TITLE_ROOM: f64 = 17.0;
const AXIS: Paint = Paint::stroke(INK, 0.6);
const GRID: Paint = Paint::stroke(RULE, 0.5);

/// The words above a figure, and a chart's width. Either part may be empty, and long ones wrap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Heading {
    title: String,
    subtitle: String,
    width: Option<f64>,
}

impl Heading {
    /// A title, and smaller words beneath it such as the order, p and number of keys.
    pub fn new(title: impl Into<String>, subtitle: impl Into<String>) -> Self {
        Self { title: title.into(), subtitle: subtitle.into(), width: None }
    }

    /// The heading of a chart that is to be printed this many points wide.
    pub fn at_width(self, width: Option<f64>) -> Self {
        Self { width, ..self }
    }

    /// The width to lay a chart out in, and the scale at which it then has its printed width.
    fn page(&self) -> (f64, f64) {
        let printed = self.width.unwrap_or(PAGE_WIDTH);
        let width = (printed / (printed / PAGE_WIDTH).clamp(LEAST_SCALE, 1.0)).round();
        (width, printed / width)
    }

    /// Writes the heading from the top left `corner`, and returns the height that it takes.
    pub(crate) fn draw(&self, canvas: &mut Canvas, corner: Xy, width: f64) -> f64 {
        let title = TextStyle::new(12.0, Anchor::Start);
        let subtitle = TextStyle { size: 9.0, colour: GREY, ..title };
        let mut height = 0.0;
        for (class, text, style) in
            [("title", &self.title, title), ("subtitle", &self.subtitle, subtitle)]
        {
            for line in font::wrap(text, style.size, width, 3) {
                canvas.write(class, &line, (corner.0, corner.1 + height + style.size / 2.0), style);
                height += style.size * 1.35;
            }
        }
        height
    }
}

/// The room that a chart needs.
pub(super) struct Layout {
    /// Each group of entries starts a new row.
    pub(super) legend: Vec<Vec<Entry>>,
    pub(super) plot_height: f64,
    /// Room beside the plot, beyond what the axes take.
    pub(super) left: f64,
    pub(super) right: f64,
}

impl Default for Layout {
    fn default() -> Self {
        Self { legend: Vec::new(), plot_height: 220.0, left: 0.0, right: 0.0 }
    }
}

/// A chart being drawn.
pub(super) struct Frame {
    pub(super) canvas: Canvas,
    pub(super) plot: Rect,
    heading: Heading,
    x_axis: Axis,
    y_axis: Axis,
}

impl Frame {
    /// Draws the heading and the legend, and places the plot under them.
    pub(super) fn new(heading: &Heading, x_axis: Axis, y_axis: Axis, layout: Layout) -> Self {
        let (page_width, _) = heading.page();
        let overhang = widest_label(&x_axis) / 2.0;
        let left = MARGIN + (layout.left + breadth(&y_axis)).max(overhang);
        let right = page_width - MARGIN - layout.right.max(overhang);
        // Words line up with the plot, unless long labels have pushed it far in.
        let indent = if layout.left > 0.0 || page_width < PAGE_WIDTH { MARGIN } else { left };
        let width = page_width - MARGIN - indent;

        let mut canvas = Canvas::default();
        let mut top = MARGIN + heading.draw(&mut canvas, (indent, MARGIN), width) + 1.0;
        for entries in &layout.legend {
            top += legend::draw(&mut canvas, entries, (indent, top), width);
        }
        let height = layout.plot_height * (page_width / PAGE_WIDTH).sqrt();
        let plot = Rect { left, top: top + 6.0, right, bottom: top + 6.0 + height };
        Self { canvas, plot, heading: heading.clone(), x_axis, y_axis }
    }

    pub(super) fn x(&self, value: f64) -> f64 {
        self.plot.left + self.plot.width() * self.x_axis.position(value)
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        self.plot.bottom - self.plot.height() * self.y_axis.position(value)
    }

    pub(super) fn position(&self, x: f64, y: f64) -> Xy {
        (self.x(x), self.y(y))
    }

    /// Draws a faint line across the plot at each label of the y axis.
    pub(super) fn rule_across(&mut self) {
        let mut lines = Shape::new();
        for y in self.y_axis.labels().map(|(value, _)| self.y(value)) {
            lines.line([(self.plot.left, y), (self.plot.right, y)]);
        }
        self.canvas.draw("grid", &lines, GRID);
    }

    /// Draws a faint line down the plot at each label of the x axis.
    pub(super) fn rule_down(&mut self) {
        let mut lines = Shape::new();
        for x in self.x_axis.labels().map(|(value, _)| self.x(value)) {
            lines.line([(x, self.plot.top), (x, self.plot.bottom)]);
        }
        self.canvas.draw("grid", &lines, GRID);
    }

    /// Says that the plot is empty for want of data, and not by mistake.
    pub(super) fn note_no_data(&mut self) {
        let style = TextStyle { colour: GREY, ..TextStyle::new(TITLE_SIZE, Anchor::Middle) };
        self.canvas.write("note", "No data to show", self.plot.centre(), style);
    }

    /// Draws the axes over the plot.
    pub(super) fn finish(mut self) -> Figure {
        if !self.y_axis.ticks.is_empty() {
            draw_upright_axis(&mut self.canvas, &self.y_axis, self.plot, Side::Left);
        }
        self.draw_x_axis();
        let (width, scale) = self.heading.page();
        let size = (width, self.plot.bottom + 32.0 + MARGIN);
        Figure::new(self.canvas.into_sheet(&self.heading.title, size, scale))
    }

    fn draw_x_axis(&mut self) {
        let Rect { left, right, bottom, .. } = self.plot;
        let mut lines = Shape::new();
        lines.line([(left, bottom), (right, bottom)]);
        for tick in &self.x_axis.ticks {
            let x = self.x(tick.value);
            lines.line([(x, bottom), (x, bottom + tick_length(tick.label.is_some()))]);
        }
        self.canvas.draw("axis", &lines, AXIS);

        let style = TextStyle::new(LABEL_SIZE, Anchor::Middle);
        let labels: Vec<_> =
            self.x_axis.labels().map(|(value, label)| (self.x(value), label)).collect();
        let half = |label| font::width(label, LABEL_SIZE) / 2.0 + 2.5;
        let are_apart = |&stride: &usize| {
            let mut pairs = labels.iter().zip(&labels[stride..]).step_by(stride);
            pairs.all(|(a, b)| a.0 + half(a.1) <= b.0 - half(b.1))
        };
        let stride = (1..=labels.len()).find(are_apart).unwrap_or(1);
        for &(x, label) in labels.iter().step_by(stride) {
            self.canvas.write("x-label", label, (x, bottom + 11.0), style);
        }
        let (position, size) = ((self.plot.centre().0, bottom + 26.0), TITLE_SIZE);
        self.canvas.write("x-title", &self.x_axis.title, position, TextStyle { size, ..style });
    }
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Left,
    Right,
}

/// The room that an upright axis takes beside its plot.
pub(super) fn breadth(axis: &Axis) -> f64 {
    LABEL_GAP + widest_label(axis) + if axis.title.is_empty() { 0.0 } else { TITLE_ROOM }
}

/// Draws an axis up one side of `area`, with its ticks, labels and title outside.
pub(super) fn draw_upright_axis(canvas: &mut Canvas, axis: &Axis, area: Rect, side: Side) {
    let (x, outwards, anchor) = match side {
        Side::Left => (area.left, -1.0, Anchor::End),
        Side::Right => (area.right, 1.0, Anchor::Start),
    };
    let mut lines = Shape::new();
    lines.line([(x, area.top), (x, area.bottom)]);
    for tick in &axis.ticks {
        let y = area.bottom - area.height() * axis.position(tick.value);
        lines.line([(x, y), (x + outwards * tick_length(tick.label.is_some()), y)]);
        if let Some(label) = &tick.label {
            let style = TextStyle::new(LABEL_SIZE, anchor);
            canvas.write("y-label", label, (x + outwards * LABEL_GAP, y), style);
        }
    }
    canvas.draw("axis", &lines, AXIS);
    let title = font::shorten(&axis.title, TITLE_SIZE, area.height() + 2.0 * MARGIN);
    let position = (x + outwards * (breadth(axis) - TITLE_SIZE / 2.0), area.centre().1);
    let style = TextStyle { turned: true, ..TextStyle::new(TITLE_SIZE, Anchor::Middle) };
    canvas.write("y-title", &title, position, style);
}

fn tick_length(is_major: bool) -> f64 {
    if is_major { TICK_LENGTH } else { TICK_LENGTH / 2.0 }
}

fn widest_label(axis: &Axis) -> f64 {
    axis.labels().map(|(_, label)| font::width(label, LABEL_SIZE)).fold(0.0, f64::max)
}
