//! SVG, in which letters are outlines, so that it needs no font.

use std::collections::BTreeMap;

use svg::node::element::{Definitions, Element, Group, Path, Rectangle, Text, Title, Use};
use svg::{Document, Node};

use crate::canvas::{DASHES, Mark, Paint, Sheet, TextLine};
use crate::font::{self, EM, RAISED_BASELINE, RAISED_SCALE};
use crate::palette::{Colour, PAPER};
use crate::shape::{Length, Shape, Xy};

type Outlines = BTreeMap<u32, Option<String>>;

pub(crate) fn write(sheet: &Sheet) -> String {
    let mut outlines = Outlines::new();
    let element = |mark: &Mark| match mark {
        Mark::Shape { class, shape, paint, grid } => path(class, shape, *paint, *grid).into(),
        Mark::Text(line) => text(line, &mut outlines).into(),
    };
    let elements: Vec<Element> = sheet.marks.iter().map(element).collect();
    let mut glyphs = Definitions::new();
    for (id, outline) in outlines {
        let Some(outline) = outline else { continue };
        let glyph = Path::new().set("id", format!("g{id}")).set("transform", "scale(1 -1)");
        glyphs.append(glyph.set("d", outline));
    }
    let ((width, height), printed) = (sheet.size, sheet.printed_size());
    let paper = Rectangle::new().set("width", width).set("height", height);
    let document = Document::new()
        .set("xmlns:xlink", "http://www.w3.org/1999/xlink")
        .set("width", format!("{}pt", Length(printed.0)))
        .set("height", format!("{}pt", Length(printed.1)))
        .set("viewBox", format!("0 0 {width} {height}"))
        .set("font-family", "Arimo, Arial, sans-serif")
        .set("stroke-linejoin", "round")
        .add(Title::new(&sheet.title))
        .add(glyphs)
        .add(paper.set("fill", hex(PAPER)));
    format!("{}\n", elements.into_iter().fold(document, Document::add))
}

fn text(line: &TextLine, outlines: &mut Outlines) -> Group {
    let (TextLine { class, text, position: (x, y), style }, (start, baseline)) =
        (line, line.start());
    let turn = if style.turned { " rotate(-90)" } else { "" };
    let transform =
        format!("translate({} {}){turn} scale({:.6})", Length(*x), Length(*y), style.size / EM);
    let mut group = Group::new().set("transform", transform).set("fill", hex(style.colour));
    let mut pen = start;
    for glyph in font::glyphs(text) {
        if outlines.entry(glyph.id).or_insert_with(|| font::outline(glyph.id)).is_some() {
            let letter = Use::new().set("xlink:href", format!("#g{}", glyph.id));
            group.append(if glyph.raised {
                letter.set(
                    "transform",
                    format!("translate({pen:.0} {RAISED_BASELINE}) scale({RAISED_SCALE})"),
                )
            } else {
                letter.set("x", pen.round()).set("y", baseline)
            });
        }
        pen += glyph.advance;
    }
    // An unseen copy lets the words be searched, selected and read aloud.
    let words = Text::new(text).set("class", &**class).set("x", start.round()).set("y", baseline);
    group.add(words.set("font-size", EM).set("fill-opacity", 0))
}

fn path(class: &str, shape: &Shape, paint: Paint, grid: Option<(Xy, Xy)>) -> Path {
    let mut path = Path::new().set("class", class).set("d", shape.data());
    path.assign("fill", paint.fill.map_or("none".into(), |(colour, _)| hex(colour)));
    if let Some((_, opacity)) = paint.fill.filter(|&(_, opacity)| opacity < 1.0) {
        path.assign("fill-opacity", opacity);
    }
    if let Some((colour, width)) = paint.stroke {
        path = path.set("stroke", hex(colour)).set("stroke-width", width);
    }
    if paint.dashed {
        path.assign("stroke-dasharray", format!("{} {}", DASHES[0], DASHES[1]));
    }
    if paint.crisp {
        path.assign("shape-rendering", "crispEdges");
    }
    if let Some(((x, y), cell)) = grid {
        path.assign(
            "transform",
            format!("matrix({:.5} 0 0 {:.5} {} {})", cell.0, cell.1, Length(x), Length(y)),
        );
    }
    path
}

fn hex(Colour([r, g, b]): Colour) -> String {
    format!("#{r:02x}{g:02x}{b:02x}")
}
