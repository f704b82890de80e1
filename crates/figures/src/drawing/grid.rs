//! A key's digits as black and white squares.

use starmaze_core::Key;

use super::page::{FULL_WIDTH, MARGIN, Page};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::chart::legend::{Entry, Swatch};
use crate::error::FigureError;
use crate::figure::Figure;
use crate::formats::png::PIXEL;
use crate::palette::{GREY, INK, PAPER, lighten};
use crate::shape::{Rect, Shape};

/// The largest grid has half a million digits, at two pixels each way in a PNG.
const MAX_ORDER: u32 = 16;
const LABEL_WIDTH: f64 = 34.0;
const MIN_WIDTH: f64 = 230.0;
const MAX_SQUARE: f64 = 36.0;
/// Between smaller squares, lines would hide the digits.
const MIN_RULED_SQUARE: f64 = 4.0;
const BAND_GAP: f64 = 16.0 * PIXEL;
const BORDER: Paint = Paint::stroke(INK, 0.4);

impl Figure {
    /// The digits of a key up to order 16, in rows: black for 1 and white for 0, with a band for
    /// each cell. An empty title leaves out the heading, here and in every drawing.
    pub fn grid(title: &str, key: &Key) -> Result<Self, FigureError> {
        let order = key.order();
        let columns = order.digits().isqrt().next_power_of_two().min(order.edges_per_dimension());
        // Squares of whole pixels, on whole pixels, all come out the same size.
        let on_pixel = |length: f64| (length / PIXEL).floor() * PIXEL;
        let fitting = (FULL_WIDTH - LABEL_WIDTH) / columns as f64;
        let square = on_pixel(fitting.min(MAX_SQUARE)).max(2.0 * PIXEL);
        let width = (LABEL_WIDTH + square * columns as f64).max(MIN_WIDTH);
        let mut page = Page::for_key(title, key, 1..=MAX_ORDER, width)?;

        let digits: Vec<bool> = key.digits().collect();
        let (left, mut top) = (on_pixel(MARGIN + LABEL_WIDTH), on_pixel(page.top));
        for (d, digits) in digits.chunks(order.edges_per_dimension()).enumerate() {
            let bottom = top + square * (digits.len() / columns) as f64;
            let band = Rect { left, top, right: left + square * columns as f64, bottom };
            draw_band(&mut page.canvas, band, digits, columns);
            let (label, style) = (format!("Cell {}", d + 1), TextStyle::new(8.5, Anchor::Start));
            page.canvas.write("cell", &label, (MARGIN, band.centre().1), style);
            top = bottom + BAND_GAP;
        }
        let note = "Digits run from left to right, then from top to bottom.";
        Ok(page.finish(top - BAND_GAP, &digit_entries(), note))
    }
}

fn draw_band(canvas: &mut Canvas, band: Rect, digits: &[bool], columns: usize) {
    let square = band.width() / columns as f64;
    let mut ones = Shape::new();
    for (row, digits) in digits.chunks(columns).enumerate() {
        for (left, right) in runs_of_ones(digits) {
            let top = row as f64;
            ones.rect(Rect { left: left as f64, top, right: right as f64, bottom: top + 1.0 });
        }
    }
    // The frame lies outside the band, so that it covers none of the smallest squares.
    let frame = Rect::around(band.centre(), band.width() + 0.4, band.height() + 0.4);
    canvas.draw("band", Shape::new().rect(frame), BORDER);
    canvas.draw_on_grid(&ones, Paint::fill(INK).crisp(), (band.left, band.top), (square, square));
    if square >= MIN_RULED_SQUARE {
        let mut rules = Shape::new();
        for x in (1..columns).map(|column| band.left + square * column as f64) {
            rules.line([(x, band.top), (x, band.bottom)]);
        }
        for y in (1..digits.len() / columns).map(|row| band.top + square * row as f64) {
            rules.line([(band.left, y), (band.right, y)]);
        }
        canvas.draw("rule", &rules, Paint::stroke(lighten(GREY, 0.4), 0.25));
    }
}

/// Where each unbroken run of ones starts, and where the digit after it stands.
pub(super) fn runs_of_ones(digits: &[bool]) -> impl Iterator<Item = (usize, usize)> {
    let mut end = 0;
    digits.chunk_by(|a, b| a == b).filter_map(move |run| {
        end += run.len();
        run[0].then_some((end - run.len(), end))
    })
}

pub(super) fn digit_entries() -> [Entry; 2] {
    [("1", INK), ("0", PAPER)].map(|(digit, colour)| {
        Entry::new(digit, [Swatch::Patch(Paint::fill(colour).with_stroke(INK, 0.4))])
    })
}
