//! A key's digits as a disc for each dimension.

use std::f64::consts::TAU;

use starmaze_core::{Key, Order};
use starmaze_puzzle::cell_layout;

use super::grid::{digit_entries, runs_of_ones};
use super::page::{FULL_WIDTH, MARGIN, Page};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::error::FigureError;
use crate::figure::Figure;
use crate::palette::{GREY, INK, lighten};
use crate::shape::{Shape, Xy, clock};

/// Beyond 32 rings of 256 segments, the inner segments are finer than a pixel.
const MAX_ORDER: u32 = 14;
const MAX_PITCH: f64 = FULL_WIDTH / 3.0;
const GAP: f64 = 10.0;
/// The hub holds the cell's number, and keeps the inner segments from being slivers.
const HUB_SHARE: f64 = 0.19;
/// With more segments, lines between them would hide the digits.
const MOST_RULED_SEGMENTS: usize = 64;

impl Figure {
    /// A disc for each cell of a key up to order 14. Its digits run clockwise from twelve o'clock,
    /// from the inner ring to the outer. Order 9 has 8 rings of 32 segments.
    pub fn circles(title: &str, key: &Key) -> Result<Self, FigureError> {
        let order = key.order();
        let rows = arrangement(order);
        let pitch = MAX_PITCH.min(FULL_WIDTH / rows[0].len() as f64);
        let width = pitch * rows[0].len().max(2) as f64;
        let mut page = Page::for_key(title, key, 1..=MAX_ORDER, width)?;

        let edges = order.edges_per_dimension();
        let rings = 1 << (order.get().saturating_sub(3) / 2);
        let digits: Vec<bool> = key.digits().collect();
        for (row, cells) in rows.iter().enumerate() {
            for (column, &cell) in cells.iter().enumerate() {
                let x = MARGIN + pitch * (column as f64 + 0.5);
                let y = page.top + pitch * (row as f64 + 0.5) - GAP / 2.0;
                let disc = Disc { centre: (x, y), radius: (pitch - GAP) / 2.0, rings };
                disc.draw(&mut page.canvas, &digits[(cell as usize - 1) * edges..][..edges]);
                let style = TextStyle::new(pitch / 12.0, Anchor::Middle);
                page.canvas.write("cell", &cell.to_string(), disc.centre, style);
            }
        }
        let note = match (rings, edges / rings) {
            (_, 1) => "The disc is the key's one digit.".into(),
            (1, _) => "A disc for each cell. Digits run clockwise from twelve o'clock.".into(),
            (_, segments) => format!(
                "A disc for each cell, with {rings} rings of {segments} segments. Digits run \
                 clockwise from twelve o'clock, inner ring first."
            ),
        };
        let bottom = page.top + pitch * rows.len() as f64 - GAP;
        Ok(page.finish(bottom, &digit_entries(), &note))
    }
}

/// Rows of cell numbers: the Lo Shu square at order 9, else a block in reading order.
fn arrangement(order: Order) -> Vec<Vec<u32>> {
    let columns = match order.get() {
        4 => 2,
        7 | 8 | 10.. => 4,
        _ => 3,
    };
    cell_layout(order).concat().chunks(columns).map(<[u32]>::to_vec).collect()
}

struct Disc {
    centre: Xy,
    radius: f64,
    rings: usize,
}

impl Disc {
    fn draw(&self, canvas: &mut Canvas, digits: &[bool]) {
        let segments = digits.len() / self.rings;
        let angle = |segment: usize| TAU * segment as f64 / segments as f64;
        let mut ones = Shape::new();
        for (ring, digits) in digits.chunks(segments).enumerate() {
            for (first, end) in runs_of_ones(digits) {
                let radii = (self.edge(ring), self.edge(ring + 1));
                ones.sector(self.centre, radii, (angle(first), angle(end)));
            }
        }
        canvas.draw("ones", &ones, Paint::fill(INK));

        let (hub, rim) = (self.edge(0), self.radius);
        if (2..=MOST_RULED_SEGMENTS).contains(&segments) {
            let mut rules = Shape::new();
            for ring in 1..self.rings {
                rules.circle(self.centre, self.edge(ring));
            }
            for segment in 0..segments {
                rules.line([hub, rim].map(|radius| clock(self.centre, radius, angle(segment))));
            }
            canvas.draw("rule", &rules, Paint::stroke(lighten(GREY, 0.4), 0.25));
        }
        for (class, radius) in [("hub", hub), ("rim", rim)] {
            canvas.draw(class, Shape::new().circle(self.centre, radius), Paint::stroke(INK, 0.4));
        }
    }

    /// The inner radius of a ring.
    fn edge(&self, ring: usize) -> f64 {
        self.radius * (HUB_SHARE + (1.0 - HUB_SHARE) * ring as f64 / self.rings as f64)
    }
}
