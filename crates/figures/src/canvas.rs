//! A page that collects shapes and text, and becomes a [`Sheet`].

use serde::{Deserialize, Serialize};

use crate::font::{self, CAP_HEIGHT, EM};
use crate::palette::{Colour, INK};
use crate::shape::{Shape, Xy};

/// The lengths of a dash and of a gap.
pub(crate) const DASHES: [f64; 2] = [2.5, 2.0];

/// How a shape is filled and stroked.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Paint {
    pub(crate) fill: Option<(Colour, f64)>,
    pub(crate) stroke: Option<(Colour, f64)>,
    pub(crate) dashed: bool,
    pub(crate) crisp: bool,
}

impl Paint {
    const NONE: Self = Self { fill: None, stroke: None, dashed: false, crisp: false };

    pub(crate) const fn fill(colour: Colour) -> Self {
        Self::tint(colour, 1.0)
    }

    pub(crate) const fn tint(colour: Colour, opacity: f64) -> Self {
        Self { fill: Some((colour, opacity)), ..Self::NONE }
    }

    pub(crate) const fn stroke(colour: Colour, width: f64) -> Self {
        Self::NONE.with_stroke(colour, width)
    }

    pub(crate) const fn with_stroke(self, colour: Colour, width: f64) -> Self {
        Self { stroke: Some((colour, width)), ..self }
    }

    /// The same paint in another colour.
    pub(crate) fn coloured(self, colour: Colour) -> Self {
        let [fill, stroke] = [self.fill, self.stroke].map(|part| part.map(|it| (colour, it.1)));
        Self { fill, stroke, ..self }
    }

    pub(crate) const fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// The paint without smoothed edges, which would leave pale seams between shapes that touch.
    pub(crate) const fn crisp(self) -> Self {
        Self { crisp: true, ..self }
    }
}

/// The part of a line of text that lies at its position.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct TextStyle {
    pub(crate) size: f64,
    pub(crate) colour: Colour,
    pub(crate) anchor: Anchor,
    /// Whether the text reads from the bottom up.
    pub(crate) turned: bool,
}

impl TextStyle {
    pub(crate) const fn new(size: f64, anchor: Anchor) -> Self {
        Self { size, colour: INK, anchor, turned: false }
    }

    pub(crate) const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }
}

/// One thing on the page. Its `class` says what it shows, for whoever edits the file.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Mark {
    /// With a grid, the shape's coordinates count cells of the second size from the first position.
    Shape {
        class: String,
        shape: Shape,
        paint: Paint,
        grid: Option<(Xy, Xy)>,
    },
    Text(TextLine),
}

/// A line of text, with its capitals centred on the height of its position.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct TextLine {
    pub(crate) class: String,
    pub(crate) text: String,
    pub(crate) position: Xy,
    pub(crate) style: TextStyle,
}

impl TextLine {
    /// Where the line's baseline starts, in the font's units from its position.
    pub(crate) fn start(&self) -> Xy {
        let along = match self.style.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => -font::width(&self.text, EM) / 2.0,
            Anchor::End => -font::width(&self.text, EM),
        };
        (along, (EM * CAP_HEIGHT / 2.0).round())
    }
}

/// All that a file of any format is made from.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Sheet {
    pub(crate) title: String,
    pub(crate) marks: Vec<Mark>,
    /// Width and height, in the marks' units.
    pub(crate) size: Xy,
    /// The printed size of one of the marks' units, in points.
    pub(crate) scale: f64,
}

impl Sheet {
    /// Width and height, in points.
    pub(crate) fn printed_size(&self) -> Xy {
        (self.size.0 * self.scale, self.size.1 * self.scale)
    }
}

/// Marks in the order that they were made. Later ones cover earlier ones.
#[derive(Default)]
pub(crate) struct Canvas(Vec<Mark>);

impl Canvas {
    pub(crate) fn draw(&mut self, class: &str, shape: &Shape, paint: Paint) {
        self.add_shape(class, shape, paint, None);
    }

    /// Draws a shape whose coordinates count cells of size `cell` from `origin`. Whole numbers
    /// keep a file with many cells small.
    pub(crate) fn draw_on_grid(&mut self, shape: &Shape, paint: Paint, origin: Xy, cell: Xy) {
        self.add_shape("cells", shape, paint, Some((origin, cell)));
    }

    fn add_shape(&mut self, class: &str, shape: &Shape, paint: Paint, grid: Option<(Xy, Xy)>) {
        if !shape.is_empty() {
            self.0.push(Mark::Shape { class: class.into(), shape: shape.clone(), paint, grid });
        }
    }

    /// Writes one line, with its capitals centred on the height of the position.
    pub(crate) fn write(&mut self, class: &str, text: &str, position: Xy, style: TextStyle) {
        let text = font::printable(text);
        if !text.is_empty() {
            self.0.push(Mark::Text(TextLine { class: class.into(), text, position, style }));
        }
    }

    /// The marks on white paper of this size, printed at `scale` points for each unit.
    pub(crate) fn into_sheet(self, title: &str, (width, height): Xy, scale: f64) -> Sheet {
        let size = (width.ceil(), height.ceil());
        Sheet { title: font::printable(title), marks: self.0, size, scale }
    }
}
