//! The layout that every drawing shares: a heading above it, and a legend and a note below.

use std::ops::RangeInclusive;

use starmaze_core::{Key, Measure, Measures, Score};

use crate::canvas::{Anchor, Canvas, TextStyle};
use crate::chart::frame::draw_heading;
use crate::chart::legend::{self, Entry};
use crate::error::FigureError;
use crate::figure::Figure;
use crate::font;
use crate::palette::GREY;

pub(super) const MARGIN: f64 = 10.0;
/// The widest drawing, which with its margins has the text width of a letter page.
pub(super) const FULL_WIDTH: f64 = 448.0;
const GAP: f64 = 8.0;
const NOTE: TextStyle = TextStyle::new(8.5, Anchor::Start).coloured(GREY);

pub(super) struct Page {
    pub(super) canvas: Canvas,
    /// Where the room for the drawing starts.
    pub(super) top: f64,
    /// The width between the margins.
    width: f64,
    title: String,
}

impl Page {
    /// With an empty title there is no heading at all, for a figure that will get a caption.
    pub(super) fn new(title: &str, subtitle: &str, width: f64) -> Self {
        let (mut canvas, mut top) = (Canvas::default(), MARGIN);
        if title.trim().is_empty() {
            return Self { canvas, top, width, title: subtitle.into() };
        }
        top += draw_heading(&mut canvas, [title, subtitle], (MARGIN, top), width) + GAP;
        Self { canvas, top, width, title: title.into() }
    }

    /// A page headed with a key's measures, if the key has one of the `orders` that can be drawn.
    pub(super) fn for_key(
        title: &str,
        key: &Key,
        orders: RangeInclusive<u32>,
        width: f64,
    ) -> Result<Self, FigureError> {
        let order = key.order().get();
        if !orders.contains(&order) {
            return Err(FigureError::Order { order, orders });
        }
        let score = Score::of(key, Measures::PLAIN);
        let (coverage, cycles) = (score[Measure::Coverage], score[Measure::Cycles]);
        Ok(Self::new(title, &format!("Order {order}, coverage {coverage}, cycles {cycles}"), width))
    }

    /// Sets the legend and the note below a drawing that ends at `bottom`.
    pub(super) fn finish(mut self, bottom: f64, entries: &[Entry], note: &str) -> Figure {
        let mut y = bottom + GAP;
        y += legend::draw(&mut self.canvas, entries, (MARGIN, y), self.width) + 3.0;
        for line in font::wrap(note, NOTE.size, self.width, usize::MAX) {
            self.canvas.write("note", &line, (MARGIN, y + NOTE.size / 2.0), NOTE);
            y += NOTE.size * 1.35;
        }
        let size = (self.width + 2.0 * MARGIN, y + MARGIN - 3.0);
        Figure::new(self.canvas.into_sheet(&self.title, size, 1.0))
    }
}
