//! Setting and measuring text in the bundled font.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::pen::SvgPen;
use skrifa::{FontRef, GlyphId, MetadataProvider};

/// The font's own units in one em.
pub(crate) const EM: f64 = 2048.0;
/// The height of capitals and digits, in ems.
pub(crate) const CAP_HEIGHT: f64 = 0.69;
/// The size of an exponent beside its base.
pub(crate) const RAISED_SCALE: f64 = 0.72;
/// An exponent's baseline, in the font's units below the middle of the line.
pub(crate) const RAISED_BASELINE: f64 = -100.0;
pub(crate) const FILE: &[u8] = include_bytes!("../fonts/Arimo-subset.ttf");

/// The font lacks a matching set of superscripts, so each is drawn as its plain form, raised.
const SUPERSCRIPTS: &str = "⁰¹²³⁴⁵⁶⁷⁸⁹⁻";
const PLAIN_FORMS: &str = "0123456789−";

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::new(FILE).expect("the bundled font is valid"));

/// One letter of a line.
pub(crate) struct Glyph {
    pub(crate) id: u32,
    /// How far the letter moves the pen, in the font's units.
    pub(crate) advance: f64,
    pub(crate) raised: bool,
    /// The letter's character, or the plain form of a raised one.
    pub(crate) plain: char,
}

/// The glyphs of a line. A character that the font lacks is an empty box.
pub(crate) fn glyphs(text: &str) -> impl Iterator<Item = Glyph> {
    let charmap = FONT.charmap();
    let metrics = FONT.glyph_metrics(Size::unscaled(), LocationRef::default());
    text.chars().map(move |character| {
        let plain = translate(character, SUPERSCRIPTS, PLAIN_FORMS);
        let id = charmap.map(plain.unwrap_or(character)).unwrap_or_default();
        let scale = if plain.is_some() { RAISED_SCALE } else { 1.0 };
        let advance = scale * f64::from(metrics.advance_width(id).unwrap_or_default());
        Glyph {
            id: id.to_u32(),
            advance,
            raised: plain.is_some(),
            plain: plain.unwrap_or(character),
        }
    })
}

/// The characters of `text` that a figure would show as empty boxes, each once and in code order.
pub fn missing_letters(text: &str) -> Vec<char> {
    let text = printable(text);
    let missing = text.chars().zip(glyphs(&text)).filter(|(_, glyph)| glyph.id == 0);
    missing.map(|(letter, _)| letter).collect::<BTreeSet<_>>().into_iter().collect()
}

/// The box that holds every glyph, and the ascent and descent, in thousandths of an em.
pub(crate) fn extent() -> ([f32; 4], [f32; 2]) {
    let metrics = FONT.metrics(Size::new(1000.0), LocationRef::default());
    let bounds = metrics.bounds.unwrap_or_default();
    ([bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max], [metrics.ascent, metrics.descent])
}

/// A glyph's outline as SVG path data, in the font's units, with y growing upwards.
pub(crate) fn outline(id: u32) -> Option<String> {
    let mut pen = SvgPen::with_precision(0);
    FONT.outline_glyphs().get(GlyphId::new(id))?.draw(Size::unscaled(), &mut pen).ok()?;
    Some(pen.to_string()).filter(|data| !data.is_empty())
}

/// An exponent in raised digits, which the figures' font can set.
pub fn superscript(exponent: i32) -> String {
    let plain = exponent.to_string().replace('-', "−");
    plain.chars().filter_map(|digit| translate(digit, PLAIN_FORMS, SUPERSCRIPTS)).collect()
}

fn translate(character: char, from: &str, to: &str) -> Option<char> {
    from.chars().zip(to.chars()).find(|&(from, _)| from == character).map(|(_, to)| to)
}

/// The text on one line, without the characters that XML forbids.
pub(crate) fn printable(text: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || "\u{fffe}\u{ffff}".contains(c);
    text.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}

pub(crate) fn width(text: &str, size: f64) -> f64 {
    glyphs(text).map(|glyph| glyph.advance).sum::<f64>() * size / EM
}

/// The text on one line, cut short with an ellipsis if it is wider than `room`.
fn shorten(text: &str, size: f64, room: f64) -> String {
    let text = printable(text);
    if fitting(&text, size, room) == text.len() {
        return text;
    }
    format!("{}…", text[..fitting(&text, size, room - width("…", size))].trim_end())
}

/// The text broken at spaces into at most `max_lines` lines no wider than `room`.
pub(crate) fn wrap(text: &str, size: f64, room: f64, max_lines: usize) -> Vec<String> {
    let text = printable(text);
    let (mut lines, mut rest) = (Vec::new(), text.as_str());
    while !rest.is_empty() {
        let fits = fitting(rest, size, room);
        if fits == rest.len() || lines.len() + 1 >= max_lines {
            lines.push(shorten(rest, size, room));
            break;
        }
        let fits = fits.max(rest.chars().next().map_or(0, char::len_utf8));
        let (line, later) = rest.split_at(rest[..fits].rfind(' ').unwrap_or(fits));
        lines.push(line.into());
        rest = later.trim_start();
    }
    lines
}

/// The text in as few lines as `room` allows, with no word left alone on the last.
pub(crate) fn wrap_evenly(text: &str, size: f64, room: f64) -> Vec<String> {
    let mut lines = wrap(text, size, room, usize::MAX);
    if let [.., before, last] = &mut lines[..]
        && let Some((kept, word)) = before.rsplit_once(' ').filter(|_| !last.contains(' '))
        && width(&format!("{word} {last}"), size) < room / 2.0
    {
        (*last, *before) = (format!("{word} {last}"), kept.into());
    }
    lines
}

/// The length in bytes of the longest start of `text` that is no wider than `room`.
fn fitting(text: &str, size: f64, room: f64) -> usize {
    let mut used = 0.0;
    let overflow = text.char_indices().zip(glyphs(text)).find(|(_, glyph)| {
        used += glyph.advance * size / EM;
        used > room
    });
    overflow.map_or(text.len(), |((at, _), _)| at)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_font_has_the_signs_that_figures_use() {
        let metrics = FONT.metrics(Size::unscaled(), LocationRef::default());
        assert_eq!(f64::from(metrics.units_per_em), EM);
        for glyph in glyphs("Az09%±×−–…≥·®™éρж⁻⁷") {
            assert!(glyph.id != 0 && outline(glyph.id).is_some());
        }
    }

    #[test]
    fn lines_break_at_spaces_and_the_last_is_cut() {
        let room = width("one two th", 10.0);
        assert_eq!(wrap("one two\nthree", 10.0, room, 2), ["one two", "three"]);
        assert_eq!(wrap("one two three four five", 10.0, room, 2), ["one two", "three fo…"]);
        assert_eq!(wrap("éééé", 10.0, 12.0, 3), ["éé", "éé"]);
        assert!(wrap(" \t", 10.0, room, 2).is_empty());
    }
}
