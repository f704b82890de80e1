//! The legend of a chart or a drawing. It lies outside the picture, where it can cover no data.

use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::font;
use crate::shape::{Marker, Rect, Shape, Xy};

const TEXT: TextStyle = TextStyle::new(8.5, Anchor::Start);
const SWATCH_WIDTH: f64 = 14.0;
const ROW_HEIGHT: f64 = 13.0;
const LINE_HEIGHT: f64 = 10.5;

/// A small example of one way of drawing.
#[derive(Clone, Copy)]
pub(crate) enum Swatch {
    Patch(Paint),
    Line(Paint),
    Whisker(Paint),
    /// A whisker that stands up, with caps of this length.
    Upright(f64, Paint),
    Marker(Marker, f64, Paint),
    Pair([(Marker, Paint); 2]),
    Drawn(fn(&mut Canvas, Xy)),
}

impl Swatch {
    fn draw(self, canvas: &mut Canvas, (x, y): Xy) {
        let ends = [(x - SWATCH_WIDTH / 2.0, y), (x + SWATCH_WIDTH / 2.0, y)];
        let mut shape = Shape::new();
        let (shape, paint) = match self {
            Self::Patch(paint) => (shape.rect(Rect::around((x, y), SWATCH_WIDTH, 8.0)), paint),
            Self::Line(paint) => (shape.line(ends), paint),
            Self::Whisker(paint) => (shape.whisker(ends[0], ends[1], 4.0), paint),
            Self::Upright(cap, paint) => (shape.whisker((x, y - 4.5), (x, y + 4.5), cap), paint),
            Self::Marker(marker, radius, paint) => (shape.marker(marker, (x, y), radius), paint),
            Self::Pair(markers) => {
                for ((marker, paint), x) in markers.into_iter().zip([x - 4.0, x + 4.0]) {
                    Self::Marker(marker, 3.0, paint).draw(canvas, (x, y));
                }
                return;
            }
            Self::Drawn(draw) => return draw(canvas, (x, y)),
        };
        canvas.draw("sample", shape, paint);
    }
}

/// Swatches, one over another, and what they stand for.
pub(crate) struct Entry {
    swatches: Vec<Swatch>,
    label: String,
}

impl Entry {
    pub(crate) fn new(label: &str, swatches: impl IntoIterator<Item = Swatch>) -> Self {
        Self { swatches: swatches.into_iter().collect(), label: label.into() }
    }
}

/// Sets the entries in rows from the top left `corner`, and returns the height that they take.
pub(crate) fn draw(canvas: &mut Canvas, entries: &[Entry], corner: Xy, width: f64) -> f64 {
    let indent = SWATCH_WIDTH + 4.0;
    let (mut x, mut height) = (0.0, 0.0);
    for entry in entries {
        let lines = font::wrap_evenly(&entry.label, TEXT.size, width - indent);
        let entry_width = match &lines[..] {
            [] => continue,
            [line] => indent + font::width(line, TEXT.size),
            _ => width,
        };
        if height == 0.0 || x + entry_width > width {
            (x, height) = (0.0, height + ROW_HEIGHT);
        }
        let (left, y) = (corner.0 + x, corner.1 + height - ROW_HEIGHT / 2.0);
        for swatch in &entry.swatches {
            swatch.draw(canvas, (left + SWATCH_WIDTH / 2.0, y));
        }
        for (at, line) in lines.iter().enumerate() {
            canvas.write("legend", line, (left + indent, y + at as f64 * LINE_HEIGHT), TEXT);
        }
        height += (lines.len() - 1) as f64 * LINE_HEIGHT;
        x += entry_width + 12.0;
    }
    height
}
