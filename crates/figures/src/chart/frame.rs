//! The layout that every chart shares: heading, legend, axes, and the plot between them.

use super::axis::{Axis, Kind};
use super::design::Design;
use super::layer::Value;
use super::legend::{self, Entry};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::data::Data;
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
const TITLE_LINE: f64 = 12.0;
/// More lines beside an upright axis would leave a narrow chart no plot.
const MAX_UPRIGHT_LINES: usize = 3;
const AXIS: Paint = Paint::stroke(INK, 0.6);
const GRID: Paint = Paint::stroke(RULE, 0.5);

/// The width to lay a chart out in, and the scale at which it then has its printed width.
pub(super) fn page(design: &Design) -> (f64, f64) {
    let printed = design.width.unwrap_or(PAGE_WIDTH);
    let width = (printed / (printed / PAGE_WIDTH).clamp(LEAST_SCALE, 1.0)).round();
    (width, printed / width)
}

/// The height that suits this page, for a plot that is this high at the usual width.
pub(super) fn plot_height(design: &Design, usual: f64) -> f64 {
    usual * (page(design).0 / PAGE_WIDTH).sqrt()
}

/// Writes a title and smaller words from the top left `corner`, and returns the height that they take.
pub(crate) fn draw_heading(canvas: &mut Canvas, words: [&str; 2], corner: Xy, width: f64) -> f64 {
    let title = TextStyle::new(12.0, Anchor::Start);
    let styles = [("title", title), ("subtitle", TextStyle { size: 9.0, colour: GREY, ..title })];
    let mut height = 0.0;
    for (text, (class, style)) in words.into_iter().zip(styles) {
        for line in font::wrap_evenly(text, style.size, width) {
            canvas.write(class, &line, (corner.0, corner.1 + height + style.size / 2.0), style);
            height += style.size * 1.35;
        }
    }
    height
}

/// The room that a chart needs.
#[derive(Default)]
pub(super) struct Layout {
    pub(super) plot_height: Option<f64>,
    /// Room beside the plot, beyond what the axes take.
    pub(super) left: f64,
    pub(super) right: f64,
}

/// A chart being drawn.
pub(super) struct Frame<'a> {
    pub(super) canvas: Canvas,
    pub(super) plot: Rect,
    pub(super) x_axis: Axis,
    pub(super) y_axis: Axis,
    design: &'a Design,
    /// Where the heading and the legend start.
    indent: f64,
    warnings: Vec<String>,
}

impl<'a> Frame<'a> {
    /// The plot has its size, but lies at the top of the page until it has a [`head`](Self::head).
    pub(super) fn new(design: &'a Design, x_axis: Axis, y_axis: Axis, layout: Layout) -> Self {
        let (page_width, _) = page(design);
        let height = layout.plot_height.unwrap_or(plot_height(design, 220.0));
        let overhang = widest_label(&x_axis) / 2.0;
        let left = MARGIN + (layout.left + breadth(&y_axis, height)).max(overhang);
        let right = page_width - MARGIN - layout.right.max(overhang);
        // Words line up with the plot, unless long labels have pushed it far in.
        let indent = if layout.left > 0.0 || page_width < PAGE_WIDTH { MARGIN } else { left };
        let plot = Rect { left, top: 0.0, right, bottom: height };
        Self {
            canvas: Canvas::default(),
            plot,
            x_axis,
            y_axis,
            design,
            indent,
            warnings: Vec::new(),
        }
    }

    /// Draws the heading and the legend, and moves the plot under them. The caption gains what is
    /// `hidden`, and the `remark`. Each group of entries starts a new row.
    pub(super) fn head(
        &mut self,
        hidden: Vec<String>,
        remark: Option<String>,
        legend: &[Vec<Entry>],
    ) {
        let (Design { title, caption, .. }, indent) = (self.design, self.indent);
        let caption =
            caption.as_ref().map(|it| sentences([it].into_iter().chain(&remark).chain(&hidden)));
        let (words, width) =
            ([title, caption.as_deref().unwrap_or("")], page(self.design).0 - MARGIN - indent);
        let mut top = MARGIN + draw_heading(&mut self.canvas, words, (indent, MARGIN), width) + 1.0;
        for entries in legend {
            top += legend::draw(&mut self.canvas, entries, (indent, top), width);
        }
        self.plot = Rect { top: top + 6.0, bottom: top + 6.0 + self.plot.height(), ..self.plot };
        self.warnings = hidden;
    }

    /// A value that is off the axis lies at its end.
    pub(super) fn x(&self, value: f64) -> f64 {
        self.plot.left + self.plot.width() * self.x_axis.position(value).clamp(0.0, 1.0)
    }

    pub(super) fn y(&self, value: f64) -> f64 {
        self.plot.bottom - self.plot.height() * self.y_axis.position(value).clamp(0.0, 1.0)
    }

    /// Where a value lies on the page, unless the axes hide it.
    pub(super) fn place(&self, value: &Value) -> Option<Xy> {
        let is_shown = self.x_axis.holds(value.x) && self.y_axis.holds(value.y);
        is_shown.then(|| (self.x(value.x), self.y(value.y)))
    }

    /// How far along each axis a point lies.
    pub(super) fn shares(&self, x: f64, y: f64) -> Xy {
        (self.x_axis.position(x), self.y_axis.position(y))
    }

    pub(super) fn on_page(&self, shares: Vec<Xy>) -> impl Iterator<Item = Xy> + use<> {
        let plot = self.plot;
        shares
            .into_iter()
            .map(move |(x, y)| (plot.left + plot.width() * x, plot.bottom - plot.height() * y))
    }

    /// Draws a faint line across the plot at each label of the y axis.
    pub(super) fn rule_across(&mut self) {
        let mut lines = Shape::new();
        for (y, _) in self.y_axis.labels() {
            lines.line(self.on_page(vec![(0.0, y), (1.0, y)]));
        }
        self.canvas.draw("grid", &lines, GRID);
    }

    /// Draws a faint line down the plot at each label of the x axis.
    pub(super) fn rule_down(&mut self) {
        let mut lines = Shape::new();
        for (x, _) in self.x_axis.labels() {
            lines.line(self.on_page(vec![(x, 1.0), (x, 0.0)]));
        }
        self.canvas.draw("grid", &lines, GRID);
    }

    /// Says that the plot is empty for want of data, and not by mistake.
    pub(super) fn note_no_data(&mut self) {
        let style = TextStyle { colour: GREY, ..TextStyle::new(TITLE_SIZE, Anchor::Middle) };
        self.canvas.write("note", "No data to show", self.plot.centre(), style);
    }

    /// Draws the axes over the plot.
    pub(super) fn finish(mut self, data: Data) -> Figure {
        let Design { title, x, y, .. } = self.design;
        for (name, axis, options) in [('x', &self.x_axis, x), ('y', &self.y_axis, y)] {
            if matches!(axis.kind, Kind::Names(_)) && options.moves_values() {
                self.warnings
                    .push(format!("the {name} axis has names, so it takes no scale or range"));
            }
        }
        if upright_title(&self.y_axis, self.plot.height(), usize::MAX).len() > MAX_UPRIGHT_LINES {
            self.warnings.push("the y label is too long for its axis, and is cut short".into());
        }
        let beside = if self.y_axis.ticks.is_empty() {
            MARGIN + breadth(&self.y_axis, self.plot.height())
        } else {
            self.plot.left
        };
        draw_upright_axis(
            &mut self.canvas,
            &self.y_axis,
            Rect { left: beside, ..self.plot },
            Side::Left,
        );
        let ((width, scale), bottom) = (page(self.design), self.draw_x_axis());
        let sheet = self.canvas.into_sheet(title, (width, bottom + MARGIN), scale);
        Figure::of_chart(sheet, data, self.warnings)
    }

    /// Returns where its words end.
    fn draw_x_axis(&mut self) -> f64 {
        let plot @ Rect { left, right, bottom, .. } = self.plot;
        let mut lines = Shape::new();
        lines.line([(left, bottom), (right, bottom)]);
        for (position, label) in self.x_axis.marks() {
            let x = left + plot.width() * position;
            lines.line([(x, bottom), (x, bottom + tick_length(label.is_some()))]);
        }
        self.canvas.draw("axis", &lines, AXIS);

        let style = TextStyle::new(LABEL_SIZE, Anchor::Middle);
        let labels: Vec<_> =
            self.x_axis.labels().map(|(at, label)| (left + plot.width() * at, label)).collect();
        let half = |label| font::width(label, LABEL_SIZE) / 2.0 + 2.5;
        let are_apart = |&stride: &usize| {
            let mut pairs = labels.iter().zip(&labels[stride..]).step_by(stride);
            pairs.all(|(a, b)| a.0 + half(a.1) <= b.0 - half(b.1))
        };
        let stride = (1..=labels.len()).find(are_apart).unwrap_or(1);
        for &(x, label) in labels.iter().step_by(stride) {
            self.canvas.write("x-label", label, (x, bottom + 11.0), style);
        }

        let (middle, mut y) = (plot.centre().0, bottom + 20.0);
        let room = 2.0 * (middle.min(page(self.design).0 - middle) - MARGIN / 2.0);
        for line in font::wrap_evenly(&self.x_axis.title, TITLE_SIZE, room) {
            let style = TextStyle { size: TITLE_SIZE, ..style };
            self.canvas.write("x-title", &line, (middle, y + TITLE_LINE / 2.0), style);
            y += TITLE_LINE;
        }
        y
    }
}

/// The parts in turn, with a capital for each but the first. Several sentences end in a full stop.
fn sentences<'a>(parts: impl Iterator<Item = &'a String>) -> String {
    let capitalised = |(at, part): (usize, &String)| match at {
        0 => part.clone(),
        _ => part[..1].to_uppercase() + &part[1..],
    };
    let parts: Vec<_> = parts.enumerate().map(capitalised).filter(|it| !it.is_empty()).collect();
    let text = parts.join(". ");
    if text.contains(". ") && !text.ends_with('.') { text + "." } else { text }
}

#[derive(Clone, Copy)]
pub(super) enum Side {
    Left,
    Right,
}

fn upright_title(axis: &Axis, height: f64, max_lines: usize) -> Vec<String> {
    font::wrap(&axis.title, TITLE_SIZE, height + 2.0 * MARGIN, max_lines)
}

/// The room that an upright axis of this height takes beside its plot.
pub(super) fn breadth(axis: &Axis, height: f64) -> f64 {
    let lines = upright_title(axis, height, MAX_UPRIGHT_LINES).len() as f64;
    LABEL_GAP + widest_label(axis) + if lines > 0.0 { 5.0 + lines * TITLE_LINE } else { 0.0 }
}

/// Draws an axis up one side of `area`, with its ticks, labels and title outside.
pub(super) fn draw_upright_axis(canvas: &mut Canvas, axis: &Axis, area: Rect, side: Side) {
    let (x, outwards, anchor) = match side {
        Side::Left => (area.left, -1.0, Anchor::End),
        Side::Right => (area.right, 1.0, Anchor::Start),
    };
    let mut lines = Shape::new();
    if !axis.ticks.is_empty() {
        lines.line([(x, area.top), (x, area.bottom)]);
    }
    for (position, label) in axis.marks() {
        let y = area.bottom - area.height() * position;
        lines.line([(x, y), (x + outwards * tick_length(label.is_some()), y)]);
        let style = TextStyle::new(LABEL_SIZE, anchor);
        canvas.write("y-label", label.unwrap_or(""), (x + outwards * LABEL_GAP, y), style);
    }
    canvas.draw("axis", &lines, AXIS);
    let title = upright_title(axis, area.height(), MAX_UPRIGHT_LINES);
    let last = (title.len() as f64 - 1.0) * TITLE_LINE;
    let outer = x + outwards * (breadth(axis, area.height()) - TITLE_SIZE / 2.0);
    let first = if outwards < 0.0 { outer } else { outer - last };
    let style = TextStyle { turned: true, ..TextStyle::new(TITLE_SIZE, Anchor::Middle) };
    for (at, line) in title.iter().enumerate() {
        canvas.write("y-title", line, (first + at as f64 * TITLE_LINE, area.centre().1), style);
    }
}

fn tick_length(is_major: bool) -> f64 {
    if is_major { TICK_LENGTH } else { TICK_LENGTH / 2.0 }
}

fn widest_label(axis: &Axis) -> f64 {
    axis.labels().map(|(_, label)| font::width(label, LABEL_SIZE)).fold(0.0, f64::max)
}
