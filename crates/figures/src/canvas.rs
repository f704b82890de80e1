//! A page that collects shapes and text, and becomes a [`Figure`].

use std::collections::BTreeMap;

use svg::node::element::{Definitions, Element, Group, Path, Rectangle, Text, Title, Use};
use svg::{Document, Node};

use crate::Figure;
use crate::font::{self, CAP_HEIGHT, EM, RAISED_SCALE};
use crate::palette::{Colour, INK, PAPER};
use crate::shape::{Length, Point, Shape};

/// How a shape is filled and stroked.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paint {
    fill: Option<(Colour, f64)>,
    stroke: Option<(Colour, f64)>,
    dashed: bool,
    crisp: bool,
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

    pub(crate) const fn dashed(self) -> Self {
        Self { dashed: true, ..self }
    }

    /// Without smoothed edges, which would leave pale seams between shapes that touch.
    pub(crate) const fn crisp(self) -> Self {
        Self { crisp: true, ..self }
    }
}

/// The part of a line of text that lies at its position.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Anchor {
    Start,
    Middle,
    End,
}

#[derive(Clone, Copy, Debug)]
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

/// Later things cover earlier ones. Each has a `class` that says what it shows, for whoever edits
/// the file.
#[derive(Default)]
pub(crate) struct Canvas {
    elements: Vec<Element>,
    outlines: BTreeMap<u32, Option<String>>,
}

impl Canvas {
    pub(crate) fn draw(&mut self, class: &str, shape: &Shape, paint: Paint) {
        self.elements.extend(path(class, shape, paint).map(Element::from));
    }

    /// Draws a shape whose coordinates count cells of size `cell` from `origin`. Whole numbers
    /// keep a file with many cells small.
    pub(crate) fn draw_on_grid(&mut self, shape: &Shape, paint: Paint, origin: Point, cell: Point) {
        let (x, y) = (Length(origin.0), Length(origin.1));
        let transform = format!("matrix({:.5} 0 0 {:.5} {x} {y})", cell.0, cell.1);
        let cells = path("cells", shape, paint).map(|path| path.set("transform", transform));
        self.elements.extend(cells.map(Element::from));
    }

    /// Writes one line, with its capitals centred on the height of the position.
    pub(crate) fn write(&mut self, class: &str, text: &str, (x, y): Point, style: TextStyle) {
        let text = font::printable(text);
        if text.is_empty() {
            return;
        }
        let start = match style.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => -font::width(&text, EM) / 2.0,
            Anchor::End => -font::width(&text, EM),
        };
        let baseline = (EM * CAP_HEIGHT / 2.0).round();
        let turn = if style.turned { " rotate(-90)" } else { "" };
        let transform =
            format!("translate({} {}){turn} scale({:.6})", Length(x), Length(y), style.size / EM);
        let mut line = Group::new().set("transform", transform).set("fill", hex(style.colour));
        let mut pen = start;
        for glyph in font::glyphs(&text) {
            if self.outlines.entry(glyph.id).or_insert_with(|| font::outline(glyph.id)).is_some() {
                let letter = Use::new().set("xlink:href", format!("#g{}", glyph.id));
                line.append(if glyph.raised {
                    let raise = format!("translate({pen:.0} -100) scale({RAISED_SCALE})");
                    letter.set("transform", raise)
                } else {
                    letter.set("x", pen.round()).set("y", baseline)
                });
            }
            pen += glyph.advance;
        }
        // An unseen copy lets the words be searched, selected and read aloud.
        let words = Text::new(text).set("class", class).set("x", start.round()).set("y", baseline);
        self.elements.push(line.add(words.set("font-size", EM).set("fill-opacity", 0)).into());
    }

    /// The figure on white paper of this size, in points.
    pub(crate) fn finish(self, title: &str, width: f64, height: f64) -> Figure {
        let (width, height) = (width.ceil(), height.ceil());
        let mut glyphs = Definitions::new();
        for (id, outline) in self.outlines {
            let Some(outline) = outline else { continue };
            let glyph = Path::new().set("id", format!("g{id}")).set("transform", "scale(1 -1)");
            glyphs.append(glyph.set("d", outline));
        }
        let paper = Rectangle::new().set("width", width).set("height", height);
        let document = Document::new()
            .set("xmlns:xlink", "http://www.w3.org/1999/xlink")
            .set("width", format!("{width}pt"))
            .set("height", format!("{height}pt"))
            .set("viewBox", format!("0 0 {width} {height}"))
            .set("font-family", "Arimo, Arial, sans-serif")
            .set("stroke-linejoin", "round")
            .add(Title::new(font::printable(title)))
            .add(glyphs)
            .add(paper.set("fill", hex(PAPER)));
        let document = self.elements.into_iter().fold(document, Document::add);
        Figure::new(format!("{document}\n"), (width, height))
    }
}

fn path(class: &str, shape: &Shape, paint: Paint) -> Option<Path> {
    if shape.data().is_empty() {
        return None;
    }
    let mut path = Path::new().set("class", class).set("d", shape.data());
    path.assign("fill", paint.fill.map_or("none".into(), |(colour, _)| hex(colour)));
    if let Some((_, opacity)) = paint.fill.filter(|&(_, opacity)| opacity < 1.0) {
        path.assign("fill-opacity", opacity);
    }
    if let Some((colour, width)) = paint.stroke {
        path = path.set("stroke", hex(colour)).set("stroke-width", width);
    }
    if paint.dashed {
        path.assign("stroke-dasharray", "2.5 2");
    }
    if paint.crisp {
        path.assign("shape-rendering", "crispEdges");
    }
    Some(path)
}

fn hex(colour: Colour) -> String {
    format!("#{colour:x}")
}
