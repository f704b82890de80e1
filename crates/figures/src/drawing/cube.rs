//! A key of order 3 as a cube with arrows.

use starmaze_core::Key;
use starmaze_puzzle::maps::Landmark;
use starmaze_puzzle::{Spot, Starmaze, Way};

use super::marks::{self, SOLUTION, arrow};
use super::page::{MARGIN, Page};
use super::path::{between, direction, offset};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::chart::legend::{Entry, Swatch};
use crate::error::FigureError;
use crate::figure::Figure;
use crate::palette::{GREY, INK, PAPER};
use crate::shape::{Marker, Rect, Shape, Xy};

const CELLS: u32 = 3;
/// How far a move along each cell goes: right, back and up.
const AXES: [Xy; CELLS as usize] = [(210.0, 0.0), (115.0, -95.0), (0.0, -200.0)];
const CARD: Xy = (66.0, 46.0);
/// The gap between a card and its arrows.
const CLEARANCE: f64 = 3.0;

impl Figure {
    /// A key of order 3 as a cube, with an arrow for each edge and the cells of each corner.
    ///
    /// Only the starmaze has a start and a goal, so only it can be drawn `solved`.
    pub fn cube(title: &str, key: &Key, solved: bool) -> Result<Self, FigureError> {
        let width = AXES[0].0 + AXES[1].0 + CARD.0;
        let height = -AXES[1].1 - AXES[2].1 + CARD.1;
        let mut page = Page::for_key(title, key, CELLS..=CELLS, width)?;
        let ends = Starmaze::of(key).and_then(Starmaze::start_and_goal);
        let solution = match solved {
            true => solution(key, ends).ok_or(FigureError::NoSolution)?.corners,
            false => Vec::new(),
        };

        let origin = (MARGIN + CARD.0 / 2.0, page.top + height - CARD.1 / 2.0);
        let place = |corner: u32| {
            let axes = (0..CELLS).filter(|d| corner >> d & 1 == 1).map(|d| AXES[d as usize]);
            axes.fold(origin, |(x, y), (dx, dy)| (x + dx, y + dy))
        };
        let patterns = key.patterns();
        // The back face comes first, so that the edges in front pass over it.
        for corner in [2, 3, 6, 7, 0, 1, 4, 5] {
            let pattern = patterns[corner as usize];
            for next in (0..CELLS).filter(|d| pattern >> d & 1 == 1).map(|d| corner ^ 1 << d) {
                let step = solution.windows(2).position(|step| step == [corner, next]);
                draw_edge(&mut page.canvas, (place(corner), place(next)), next > corner, step);
            }
            let mark = Landmark::of(pattern, CELLS, ends);
            draw_card(&mut page.canvas, place(corner), corner, pattern, mark);
        }

        let entry = |label, cells: [(bool, bool); 2]| {
            let swatches = cells.map(|(coordinate, open)| cell_symbol(coordinate, open));
            Entry::new(label, [Swatch::Pair(swatches)])
        };
        let mut entries = vec![
            entry("open", [(false, true), (true, true)]),
            entry("closed", [(false, false), (true, false)]),
            marks::move_entry("an edge, beside its digit in the key"),
        ];
        entries.extend(solved.then(|| marks::solution_entry("a move of the solution")));
        let note = "A corner shows cells 1, 2 and 3, which move across, in depth, and up or down. A \
                    circle is a coordinate of 0, and a square a coordinate of 1.";
        let bottom = page.top + height + 2.0;
        Ok(page.finish(bottom, &entries, note))
    }
}

fn solution(key: &Key, ends: Option<(u32, u32)>) -> Option<Way> {
    let (start, goal) = ends?;
    Way::shortest(key, Spot::Pattern(start), Spot::Pattern(goal)).ok()?
}

fn draw_edge(canvas: &mut Canvas, (from, to): (Xy, Xy), digit: bool, step: Option<usize>) {
    let way = direction(from, to);
    let to_border = (CARD.0 / 2.0 / way.0.abs()).min(CARD.1 / 2.0 / way.1.abs()) + CLEARANCE;
    let (tail, tip) = (offset(from, way, to_border, 0.0), offset(to, way, -to_border, 0.0));
    canvas.draw("halo", Shape::new().line([tail, tip]), Paint::stroke(PAPER, 8.0));
    let (width, colour) = if step.is_some() { (2.6, SOLUTION) } else { (1.5, INK) };
    canvas.draw("move", &arrow(tail, tip, width), Paint::fill(colour));

    // Edges cross near their middles, so labels keep to the end that is clear of the other face.
    let (lower, upper) = if digit { (tail, tip) } else { (tip, tail) };
    let is_slanted = way.0 != 0.0 && way.1 != 0.0;
    let spot = between(lower, upper, if is_slanted { 0.5 } else { 0.3 });
    let beside = offset(spot, direction(lower, upper), 0.0, -11.0);
    let style = TextStyle::new(9.0, Anchor::Middle).coloured(GREY);
    canvas.write("digit", if digit { "1" } else { "0" }, beside, style);
    if let Some(step) = step {
        marks::step_number(canvas, step, spot);
    }
}

fn draw_card(canvas: &mut Canvas, (x, y): Xy, corner: u32, pattern: u32, mark: Option<Landmark>) {
    let paint = Paint::fill(marks::landmark_tint(mark)).with_stroke(GREY, 0.6);
    canvas.draw("card", Shape::new().rounded(Rect::around((x, y), CARD.0, CARD.1), 5.0), paint);
    for d in 0..CELLS {
        let (marker, paint) = cell_symbol(corner >> d & 1 == 1, pattern >> d & 1 == 1);
        let centre = (x + 16.0 * (f64::from(d) - 1.0), y);
        canvas.draw("cell", Shape::new().marker(marker, centre, 5.6), paint);
    }
    let style = TextStyle::new(8.0, Anchor::Middle);
    canvas.write("corner", &format!("corner {corner}"), (x, y - 14.5), style);
    let name = mark.map(|mark| format!(", {}", marks::landmark_name(mark))).unwrap_or_default();
    let style = TextStyle { size: 7.5, ..style };
    canvas.write("pattern", &format!("pattern {pattern}{name}"), (x, y + 14.0), style);
}

fn cell_symbol(coordinate: bool, open: bool) -> (Marker, Paint) {
    let marker = if coordinate { Marker::Square } else { Marker::Circle };
    (marker, Paint::fill(if open { INK } else { PAPER }).with_stroke(INK, 0.8))
}
