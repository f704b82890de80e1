//! The 32 corners of the order-5 starmaze, each with its address, pattern and moves.

use std::collections::BTreeMap;

use starmaze_puzzle::maps::{Corner, Map};

use super::marks::{self, SOLUTION};
use super::page::{FULL_WIDTH, MARGIN, Page};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::chart::legend::{Entry, Swatch};
use crate::figure::Figure;
use crate::palette::{Colour, GREY, INK, PAPER, lighten};
use crate::shape::{Marker, Rect, Shape, Xy};

/// Where cells 1 to 5 stand: north, east, south, west and centre.
const PLACES: [Xy; 5] = [(0.0, -1.0), (1.0, 0.0), (0.0, 1.0), (-1.0, 0.0), (0.0, 0.0)];
const CENTRE: u32 = 5;
const GAP: f64 = 4.0;
const CARD: Xy = ((FULL_WIDTH - 7.0 * GAP) / 8.0, 93.0);
const CAPTION_HEIGHT: f64 = 17.0;
const CELL_RADIUS: f64 = 6.6;
const CELL_PITCH: f64 = 14.6;

impl Figure {
    /// Every corner of the starmaze of order 5, with its address, its pattern, and the corner
    /// that each open cell leads to.
    pub fn chart(title: &str, solved: bool) -> Self {
        let map = Map::chart();
        let mut page =
            Page::new(title, "The address, pattern and moves of each corner", FULL_WIDTH);
        let canvas = &mut page.canvas;
        let row_top = |row: u32| {
            page.top + CAPTION_HEIGHT * f64::from(row / 2 + 1) + (CARD.1 + GAP) * f64::from(row)
        };
        for (row, caption) in [(0, "Inner tesseract"), (2, "Outer tesseract")] {
            let style = TextStyle::new(9.5, Anchor::Start);
            canvas.write("caption", caption, (MARGIN, row_top(row) - 8.5), style);
        }
        let solution = if solved { &map.solution[..] } else { &[] };
        let (mut addresses, mut patterns) = (Cells::default(), Cells::default());
        let mut destinations = Vec::new();
        for (index, room) in map.rooms.iter().enumerate() {
            let (left, top) = (MARGIN + (CARD.0 + GAP) * f64::from(room.column), row_top(room.row));
            let card = Rect { left, top, right: left + CARD.0, bottom: top + CARD.1 };
            let is_visited = solution.iter().any(|step| step.from == index || step.to == index);
            let leaving_turn = solution.iter().position(|step| step.from == index);
            draw_card(canvas, card, room.corner, is_visited, leaving_turn);

            for (cell, (dx, dy)) in (1..).zip(PLACES) {
                let at = (card.right - 13.0 + 5.6 * dx, top + 13.0 + 5.6 * dy);
                let is_set = room.corner.address >> (cell - 1) & 1 == 1;
                addresses.add(cell, at, 2.3, if is_set { GREY } else { PAPER });

                let at = (card.centre().0 + CELL_PITCH * dx, top + 55.5 + CELL_PITCH * dy);
                let step = map.moves.iter().find(|step| step.from == index && step.cell == cell);
                let fill = step.map(|step| if solution.contains(step) { SOLUTION } else { INK });
                patterns.add(cell, at, CELL_RADIUS, fill.unwrap_or(PAPER));
                destinations.extend(step.map(|step| (map.rooms[step.to].corner.address, at)));
            }
        }
        addresses.draw(canvas, "address");
        patterns.draw(canvas, "cell");
        for (corner, at) in destinations {
            let style = TextStyle::new(7.5, Anchor::Middle).coloured(PAPER);
            canvas.write("move", &corner.to_string(), at, style);
        }

        let cell = |colour| {
            [Swatch::Marker(Marker::Circle, 4.0, Paint::fill(colour).with_stroke(INK, 0.6))]
        };
        let mut entries = vec![
            Entry::new("open, with the corner that it leads to", cell(INK)),
            Entry::new("closed", cell(PAPER)),
        ];
        entries.extend(solved.then(|| Entry::new("chosen by the solution", cell(SOLUTION))));
        let note = "Cells 1 to 4 stand north, east, south and west, and cell 5 in the centre; north \
                    and south are yin. The small figure beside a corner's number is its address, \
                    filled where the coordinate is 1.";
        let bottom = row_top(3) + CARD.1;
        page.finish(bottom, &entries, note)
    }
}

/// Draws all of a card but its cells. `turn` is that of the solution's move from this corner.
fn draw_card(
    canvas: &mut Canvas,
    card: Rect,
    corner: Corner,
    is_visited: bool,
    turn: Option<usize>,
) {
    let (border, width) = if is_visited { (SOLUTION, 1.5) } else { (lighten(GREY, 0.4), 0.5) };
    let paint = Paint::fill(marks::landmark_tint(corner.landmark)).with_stroke(border, width);
    canvas.draw("card", Shape::new().rounded(card, 4.0), paint);

    let style = TextStyle::new(13.0, Anchor::Start);
    canvas.write("corner", &corner.address.to_string(), (card.left + 5.0, card.top + 11.5), style);
    let landmark = corner.landmark.map(|landmark| marks::landmark_name(landmark).to_owned());
    let remarks =
        Vec::from_iter(landmark.into_iter().chain(turn.map(|turn| format!("move {}", turn + 1))));
    let style = TextStyle { size: 7.0, ..style };
    canvas.write("remark", &remarks.join(", "), (card.left + 5.0, card.top + 26.5), style);
    let (pattern, style) =
        (format!("pattern {}", corner.pattern), TextStyle::new(7.5, Anchor::Middle));
    canvas.write("pattern", &pattern, (card.centre().0, card.bottom - 8.0), style);
}

/// Cells gathered into one shape for each fill, which keeps the file small.
#[derive(Default)]
struct Cells(BTreeMap<[u8; 3], (Colour, Shape)>);

impl Cells {
    fn add(&mut self, cell: u32, at: Xy, radius: f64, fill: Colour) {
        let marker = if cell == CENTRE { Marker::Square } else { Marker::Circle };
        self.0.entry(fill.0).or_insert((fill, Shape::new())).1.marker(marker, at, radius);
    }

    fn draw(self, canvas: &mut Canvas, class: &str) {
        for (fill, shape) in self.0.into_values() {
            let is_empty = fill == PAPER;
            let outline = if is_empty { GREY } else { fill };
            canvas.draw(class, &shape, Paint::fill(fill).with_stroke(outline, 0.5));
        }
    }
}
