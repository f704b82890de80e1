//! The two tesseracts of the order-5 starmaze, each as a torus of rooms.

use starmaze_puzzle::maps::{Corner, Map, Room, Step};

use super::marks::{self, SOLUTION, arrow, arrowhead};
use super::page::{FULL_WIDTH, MARGIN, Page};
use super::path::{Curve, offset};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::chart::legend::{Entry, Swatch};
use crate::figure::Figure;
use crate::palette::{INK, PAPER, RULE, lighten};
use crate::shape::{Rect, Shape, Xy};

const SIDE: u32 = 4;
const CENTRE: u32 = 5;
const PLAN_GAP: f64 = 12.0;
const PLAN: f64 = (FULL_WIDTH - PLAN_GAP) / 2.0;
const PITCH: f64 = PLAN / SIDE as f64;
const ROOM: f64 = 25.0;
/// The distance from the middle of a room to the ends of its arrows.
const REACH: f64 = ROOM / 2.0 + 1.5;
const CAPTION_HEIGHT: f64 = 18.0;
const SOLUTION_WIDTH: f64 = 1.9;

impl Figure {
    /// The starmaze of order 5 as two floorplans, with an arrow for each move within one and a
    /// round room for each hop between them.
    pub fn floorplan(title: &str, solved: bool) -> Self {
        let map = Map::floorplans();
        let mut page = Page::new(title, "Each tesseract as a torus of 16 corners", FULL_WIDTH);
        let (canvas, top) = (&mut page.canvas, page.top + CAPTION_HEIGHT);
        let plan_left = |plan: u32| MARGIN + (PLAN + PLAN_GAP) * f64::from(plan);
        let place = |room: &Room| {
            let x = plan_left(room.column / SIDE) + PITCH * (f64::from(room.column % SIDE) + 0.5);
            (x, top + PITCH * (f64::from(room.row) + 0.5))
        };
        for (plan, caption) in (0..).zip(["Inner tesseract", "Outer tesseract"]) {
            let left = plan_left(plan);
            let floor = Rect { left, top, right: left + PLAN, bottom: top + PLAN };
            canvas.draw("floor", Shape::new().rect(floor), Paint::fill(lighten(RULE, 0.5)));
            canvas.write(
                "caption",
                caption,
                (left, top - 12.5),
                TextStyle::new(9.5, Anchor::Start),
            );
        }

        let solution = if solved { &map.solution[..] } else { &[] };
        let ends = |step: &Step| (place(&map.rooms[step.from]), place(&map.rooms[step.to]));
        for step in map.moves.iter().filter(|step| step.cell != CENTRE) {
            draw_move(canvas, step, ends(step), solution.iter().position(|taken| taken == step));
        }
        for (turn, step) in solution.iter().enumerate().filter(|(_, step)| step.cell == CENTRE) {
            draw_hop(canvas, ends(step), map.rooms[step.from].row, turn);
        }
        for (index, room) in map.rooms.iter().enumerate() {
            let can_hop = map.moves.iter().any(|step| step.from == index && step.cell == CENTRE);
            draw_room(canvas, place(room), room.corner, can_hop);
        }

        let hop = |canvas: &mut Canvas, at| {
            canvas.draw("sample", Shape::new().circle(at, 4.3), Paint::stroke(INK, 1.4));
        };
        let mut entries = vec![
            marks::move_entry("yang across, yin up or down"),
            Entry::new("centre open: hop to the other plan", [Swatch::Drawn(hop)]),
        ];
        entries.extend(solved.then(|| marks::solution_entry("a move of the solution")));
        let note = "Numbers are corners. Opposite edges of a plan are joined, and a hop keeps its row and \
                    column.";
        page.finish(top + PLAN, &entries, note)
    }
}

/// `turn` is the move's place in the solution, if it is to be shown there.
fn draw_move(canvas: &mut Canvas, step: &Step, (from, to): (Xy, Xy), turn: Option<usize>) {
    let way = (f64::from(step.right), f64::from(step.down));
    let (tail, tip) = (offset(from, way, REACH, 0.0), offset(to, way, -REACH, 0.0));
    let (width, colour) = if turn.is_some() { (SOLUTION_WIDTH, SOLUTION) } else { (0.9, INK) };
    let mut draw =
        |class, tail, tip| canvas.draw(class, &arrow(tail, tip, width), Paint::fill(colour));
    if step.wraps {
        draw("move", tail, offset(from, way, PITCH / 2.0, 0.0));
        draw("return", offset(to, way, -PITCH / 2.0, 0.0), tip);
    } else {
        draw("move", tail, tip);
    }
    if let Some(turn) = turn {
        marks::step_number(canvas, turn, offset(tail, way, 10.0, 0.0));
    }
}

/// An arrow that runs along the corridor above or below a row.
fn draw_hop(canvas: &mut Canvas, (from, to): (Xy, Xy), row: u32, turn: usize) {
    let (onward, outward) = ((to.0 - from.0).signum(), if row < SIDE / 2 { -1.0 } else { 1.0 });
    // At the edge of a plan, the middle of the corridor is where the arrowheads are.
    let corridor = PITCH / 2.0 + if row == 0 || row == SIDE - 1 { 4.0 } else { 0.0 };
    let bend = |(x, y): Xy, towards: f64, start: f64| {
        let at = |along: f64, out: f64| (x + towards * along, y + outward * out);
        Curve([at(start, start), at(19.5, 19.5), at(corridor, corridor), at(40.0, corridor)])
    };
    let (leaving, arriving) = (bend(from, onward, 8.0), bend(to, -onward, 16.8));
    let corridor = [leaving.0[3], arriving.0[3]];
    let mut line = leaving.shape();
    line.line(corridor).curve(arriving.0);
    canvas.draw("halo", &line, Paint::stroke(PAPER, SOLUTION_WIDTH + 1.6));
    canvas.draw("solution", &line, Paint::stroke(SOLUTION, SOLUTION_WIDTH));
    let (dx, dy) = arriving.direction_at(0.0);
    let head = arrowhead(arriving.0[0], (-dx, -dy), SOLUTION_WIDTH);
    canvas.draw("solution", &head, Paint::fill(SOLUTION));
    marks::step_number(canvas, turn, corridor[0]);
}

fn draw_room(canvas: &mut Canvas, (x, y): Xy, corner: Corner, can_hop: bool) {
    let paint = Paint::fill(marks::landmark_tint(corner.landmark));
    if can_hop {
        canvas.draw(
            "hop",
            Shape::new().circle((x, y), ROOM / 2.0 + 0.3),
            paint.with_stroke(INK, 1.4),
        );
    } else {
        let room = Rect::around((x, y), ROOM - 1.0, ROOM - 1.0);
        canvas.draw("room", Shape::new().rounded(room, 2.0), paint.with_stroke(INK, 0.5));
    }
    let rise = if corner.landmark.is_some() { 3.4 } else { 0.0 };
    canvas.write(
        "corner",
        &corner.address.to_string(),
        (x, y - rise),
        TextStyle::new(10.0, Anchor::Middle),
    );
    if let Some(landmark) = corner.landmark {
        let style = TextStyle::new(6.2, Anchor::Middle);
        canvas.write("landmark", marks::landmark_name(landmark), (x, y + 4.4), style);
    }
}
