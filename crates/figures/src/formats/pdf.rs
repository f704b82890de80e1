//! PDF, with text that can be selected. It has no date, so its bytes depend only on the figure.

use std::collections::{BTreeMap, BTreeSet};

use miniz_oxide::deflate::compress_to_vec_zlib;
use pdf_writer::types::{CidFontType, FontFlags, LineJoinStyle, SystemInfo, UnicodeCmap};
use pdf_writer::{Content, Filter, Finish, Name, Pdf, Rect, Ref, Str, TextStr};
use svgtypes::{SimplePathSegment, SimplifyingPathParser};

use crate::canvas::{DASHES, Mark, Paint, Sheet, TextLine};
use crate::font::{self, CAP_HEIGHT, EM, RAISED_BASELINE, RAISED_SCALE};
use crate::palette::Colour;
use crate::shape::{Shape, Xy};

const FONT: Name = Name(b"Arimo");
const GLYPH_NUMBERS: SystemInfo =
    SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The page's instructions, and what they refer to.
struct Page {
    content: Content,
    /// Each glyph's character and width.
    glyphs: BTreeMap<u16, (char, f32)>,
    /// The opacities in use, in hundredths.
    opacities: BTreeSet<u8>,
}

pub(crate) fn write(sheet: &Sheet) -> Vec<u8> {
    let (scale, (width, height)) = (sheet.scale as f32, sheet.printed_size());
    let mut page =
        Page { content: Content::new(), glyphs: BTreeMap::new(), opacities: BTreeSet::new() };
    page.content
        .transform([scale, 0.0, 0.0, -scale, 0.0, height as f32])
        .set_line_join(LineJoinStyle::RoundJoin);
    for mark in &sheet.marks {
        page.content.save_state();
        match mark {
            Mark::Shape { shape, paint, grid, .. } => page.draw(shape, *paint, *grid),
            Mark::Text(line) => page.write(line),
        }
        page.content.restore_state();
    }

    let (mut pdf, mut next) = (Pdf::new(), Ref::new(1));
    let [catalog, tree, leaf, content, info, font] = [(); 6].map(|()| next.bump());
    pdf.catalog(catalog).pages(tree);
    pdf.pages(tree).kids([leaf]).count(1);
    pdf.document_info(info).title(TextStr(&sheet.title)).creator(TextStr("starmaze"));
    let mut leaf = pdf.page(leaf);
    leaf.parent(tree).contents(content).media_box(Rect::new(0.0, 0.0, width as f32, height as f32));
    let mut resources = leaf.resources();
    resources.fonts().pair(FONT, font);
    let mut states = resources.ext_g_states();
    for &opacity in &page.opacities {
        let mut state = states.insert(Name(opacity.to_string().as_bytes())).dict();
        state.pair(Name(b"ca"), f32::from(opacity) / 100.0);
    }
    states.finish();
    resources.finish();
    leaf.finish();
    embed_font(&mut pdf, font, &mut next, &page.glyphs);
    pdf.stream(content, &deflated(&page.content.finish())).filter(Filter::FlateDecode);
    pdf.finish()
}

impl Page {
    fn draw(&mut self, shape: &Shape, paint: Paint, grid: Option<(Xy, Xy)>) {
        let content = &mut self.content;
        if let Some(((x, y), cell)) = grid {
            content.transform([cell.0, 0.0, 0.0, cell.1, x, y].map(|part| part as f32));
        }
        if let Some((colour, opacity)) = paint.fill {
            let ([r, g, b], opacity) = (shares(colour), (opacity * 100.0).round() as u8);
            content.set_fill_rgb(r, g, b);
            if opacity < 100 {
                content.set_parameters(Name(opacity.to_string().as_bytes()));
                self.opacities.insert(opacity);
            }
        }
        // The thinnest line closes the seams that a viewer's smoothing leaves between cells.
        let seams = paint.fill.filter(|_| paint.crisp).map(|(colour, _)| (colour, 0.0));
        let stroke = paint.stroke.or(seams);
        if let Some((colour, width)) = stroke {
            let [r, g, b] = shares(colour);
            content.set_stroke_rgb(r, g, b).set_line_width(width as f32);
        }
        if paint.dashed {
            content.set_dash_pattern(DASHES.map(|length| length as f32), 0.0);
        }
        for segment in SimplifyingPathParser::from(shape.data()).flatten() {
            match segment {
                SimplePathSegment::MoveTo { x, y } => content.move_to(x as f32, y as f32),
                SimplePathSegment::LineTo { x, y } => content.line_to(x as f32, y as f32),
                SimplePathSegment::CurveTo { x1, y1, x2, y2, x, y } => {
                    let [x1, y1, x2, y2, x, y] = [x1, y1, x2, y2, x, y].map(|part| part as f32);
                    content.cubic_to(x1, y1, x2, y2, x, y)
                }
                // No shape has a quadratic curve.
                SimplePathSegment::Quadratic { x, y, .. } => content.line_to(x as f32, y as f32),
                SimplePathSegment::ClosePath => content.close_path(),
            };
        }
        match (paint.fill, stroke) {
            (Some(_), Some(_)) => content.fill_nonzero_and_stroke(),
            (Some(_), None) => content.fill_nonzero(),
            (None, _) => content.stroke(),
        };
    }

    fn write(&mut self, line: &TextLine) {
        let (TextLine { text, position: (x, y), style, .. }, (start, baseline)) =
            (line, line.start());
        let (unit, [r, g, b]) = (style.size / EM, shares(style.colour));
        // The page's y grows downwards, and a letter's upwards.
        let matrix = match style.turned {
            false => [1.0, 0.0, 0.0, -1.0, x + start * unit, y + baseline * unit],
            true => [0.0, -1.0, -1.0, 0.0, x + baseline * unit, y - start * unit],
        };
        self.content
            .set_fill_rgb(r, g, b)
            .begin_text()
            .set_text_matrix(matrix.map(|part| part as f32));
        let glyphs: Vec<_> = font::glyphs(text).collect();
        for run in glyphs.chunk_by(|a, b| a.raised == b.raised) {
            let (scale, rise) =
                if run[0].raised { (RAISED_SCALE, baseline - RAISED_BASELINE) } else { (1.0, 0.0) };
            let mut numbers = Vec::new();
            for glyph in run {
                numbers.extend((glyph.id as u16).to_be_bytes());
                self.glyphs.insert(
                    glyph.id as u16,
                    (glyph.plain, (glyph.advance / scale / EM * 1000.0) as f32),
                );
            }
            self.content
                .set_font(FONT, (style.size * scale) as f32)
                .set_rise((rise * unit) as f32)
                .show(Str(&numbers));
        }
        self.content.end_text();
    }
}

/// The font is small enough to go in whole.
fn embed_font(pdf: &mut Pdf, font: Ref, next: &mut Ref, glyphs: &BTreeMap<u16, (char, f32)>) {
    let [inner, descriptor, file, meanings] = [(); 4].map(|()| next.bump());
    let name = Name(b"Arimo-Regular");
    pdf.type0_font(font)
        .base_font(name)
        .encoding_predefined(Name(b"Identity-H"))
        .descendant_font(inner)
        .to_unicode(meanings);

    let mut characters = UnicodeCmap::<u16>::new(Name(b"Custom"), GLYPH_NUMBERS);
    let mut inner = pdf.cid_font(inner);
    inner.subtype(CidFontType::Type2).base_font(name).system_info(GLYPH_NUMBERS);
    inner.font_descriptor(descriptor).cid_to_gid_map_predefined(Name(b"Identity"));
    let mut widths = inner.widths();
    for (&id, &(character, width)) in glyphs {
        widths.consecutive(id, [width]);
        characters.pair(id, if id == 0 { char::REPLACEMENT_CHARACTER } else { character });
    }
    widths.finish();
    inner.finish();
    pdf.cmap(meanings, &characters.finish());

    let ([left, bottom, right, top], [ascent, descent]) = font::extent();
    (pdf.font_descriptor(descriptor).name(name).flags(FontFlags::NON_SYMBOLIC))
        .bbox(Rect::new(left, bottom, right, top))
        .italic_angle(0.0)
        .ascent(ascent)
        .descent(descent)
        .cap_height(1000.0 * CAP_HEIGHT as f32)
        .stem_v(80.0)
        .font_file2(file);
    (pdf.stream(file, &deflated(font::FILE)).filter(Filter::FlateDecode))
        .pair(Name(b"Length1"), font::FILE.len() as i32);
}

fn deflated(bytes: &[u8]) -> Vec<u8> {
    compress_to_vec_zlib(bytes, 6)
}

fn shares(colour: Colour) -> [f32; 3] {
    colour.0.map(|part| f32::from(part) / 255.0)
}
