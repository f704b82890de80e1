//! The order-5 starmaze as 16 rooms joined by red and blue pipes.

use starmaze_puzzle::maps::{Colour, ColourMaze, FusedRoom, Step};

use super::marks::{self, SOLUTION, arrow};
use super::page::{MARGIN, Page};
use super::path::{Curve, offset};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::chart::legend::{Entry, Swatch};
use crate::figure::Figure;
use crate::palette::{self, BLUE, INK, PAPER, RED, SKY, lighten};
use crate::shape::{Rect, Shape, Xy};

const SIDE: f64 = 4.0;
const PITCH: f64 = 106.0;
const ROOM: f64 = 42.0;
const PIPE: f64 = 5.5;
/// How far a curved pipe's control points lie from its column.
const BULGE: f64 = 46.0;
/// How far the entrance sticks out below the maze.
const PORCH: f64 = 6.0;

impl Figure {
    /// The starmaze of order 5 as a maze in which each room must be left by a pipe of the other
    /// colour than the one it was entered by.
    pub fn colour_maze(title: &str, solved: bool) -> Self {
        let maze = ColourMaze::new();
        let rule = "Leave each room by the colour that you did not enter by";
        let mut page = Page::new(title, rule, SIDE * PITCH);
        let (canvas, top) = (&mut page.canvas, page.top);
        let place = |index: usize| {
            let room = &maze.rooms[index];
            let [x, y] = [room.column, room.row].map(|count| PITCH * (f64::from(count) + 0.5));
            (MARGIN + x, top + y)
        };
        let course = |step: &Step| {
            let bulges_right = maze.rooms[step.from].row.is_multiple_of(2);
            course(step, place(step.from), place(step.to), bulges_right)
        };

        // Curved pipes come last, because they bridge straight ones.
        let (curved, straight): (Vec<_>, Vec<_>) =
            maze.pipes.iter().partition(|pipe| is_curved(&pipe.step));
        let solution = if solved { &maze.solution[..] } else { &[] };
        for pipe in straight.into_iter().chain::<Vec<&_>>(curved) {
            let Step { from, to, .. } = pipe.step;
            let is_taken = solution
                .iter()
                .any(|taken| [(from, to), (to, from)].contains(&(taken.step.from, taken.step.to)));
            for curve in course(&pipe.step) {
                draw_pipe(canvas, "pipe", &curve.shape(), pipe.colour, is_taken);
            }
        }
        let bottom = top + SIDE * PITCH + PORCH;
        draw_entrance(canvas, place(maze.entrance), bottom);
        for (index, room) in maze.rooms.iter().enumerate() {
            draw_room(canvas, place(index), room);
        }
        for (turn, pipe) in solution.iter().enumerate() {
            // A pipe may be taken both ways, so a number stands near where its move starts.
            let share = if is_curved(&pipe.step) { 0.2 } else { (ROOM / 2.0 + 9.0) / PITCH };
            let share = if pipe.step.wraps { 2.0 * share } else { share };
            let curve = course(&pipe.step)[0];
            let (at, way) = (curve.at(share), curve.direction_at(share));
            let pointer = marks::arrowhead(offset(at, way, 4.0, 0.0), way, 3.8);
            canvas.draw("solution", &pointer, Paint::fill(SOLUTION).with_stroke(PAPER, 0.7));
            marks::step_number(canvas, turn, at);
        }

        let swatch = |colour| pipe_paints(colour).map(Swatch::Line);
        let mut entries = vec![
            Entry::new("red pipe", swatch(Colour::Red)),
            Entry::new("blue pipe", swatch(Colour::Blue)),
        ];
        entries.extend(solved.then(|| marks::solution_entry("a move of the solution")));
        let note = "Come in by the entrance, and find a way to leave by it. A room's upper number \
                    is the corner that you reach by a red pipe, and its lower number by a blue one. \
                    Yang pipes run across, yin pipes up and down, and the centre's are curved. A \
                    pipe that leaves the maze comes back at the opposite edge.";
        page.finish(bottom + 4.0, &entries, note)
    }
}

fn is_curved(step: &Step) -> bool {
    step.down.abs() > 1
}

/// A pipe from the middle of one room to another: in one piece, or two if it wraps.
fn course(step: &Step, from: Xy, to: Xy, bulges_right: bool) -> Vec<Curve> {
    let way = (f64::from(step.right), f64::from(step.down.signum()));
    if is_curved(step) {
        let side = if bulges_right { 1.0 } else { -1.0 };
        let near = |(x, y): Xy, out: f64, along: f64| (x + side * out, y + way.1 * along);
        let corner = ROOM / 2.0 - 5.0;
        let (start, end) = (near(from, corner, corner), near(to, corner, -corner));
        vec![Curve([start, near(from, BULGE, 55.0), near(to, BULGE, -55.0), end])]
    } else if step.wraps {
        let edge = PITCH / 2.0;
        let (leaving, returning) = (offset(from, way, edge, 0.0), offset(to, way, -edge, 0.0));
        vec![Curve::straight(from, leaving), Curve::straight(returning, to)]
    } else {
        vec![Curve::straight(from, to)]
    }
}

/// A pipe's wall and its inside. Blue pipes are hollow, so that they differ in black and white too.
fn pipe_paints(colour: Colour) -> [Paint; 2] {
    let inside = if colour == Colour::Red { RED } else { lighten(SKY, 0.45) };
    [Paint::stroke(ink(colour), PIPE), Paint::stroke(inside, PIPE - 2.6)]
}

fn ink(colour: Colour) -> palette::Colour {
    if colour == Colour::Red { RED } else { BLUE }
}

fn draw_pipe(canvas: &mut Canvas, class: &str, line: &Shape, colour: Colour, is_taken: bool) {
    let (halo, width) = if is_taken { (lighten(SOLUTION, 0.6), 9.0) } else { (PAPER, 4.0) };
    canvas.draw("halo", line, Paint::stroke(halo, PIPE + width));
    let [wall, inside] = pipe_paints(colour);
    canvas.draw(class, line, wall);
    if colour == Colour::Blue {
        canvas.draw("hollow", line, inside);
    }
}

/// A pipe from the foot of the maze, up the corridor to the right of a room.
fn draw_entrance(canvas: &mut Canvas, (x, y): Xy, bottom: f64) {
    let (corner, corridor) = (ROOM / 2.0 - 5.0, PITCH / 2.0);
    let bend = (x + corridor, y + 1.4 * corridor);
    let (start, mouth) = ((x + corner, y + corner), (bend.0, bottom - 20.0));
    let mut line = Curve([start, (x + 34.0, y + 34.0), (bend.0, y + corridor), bend]).shape();
    draw_pipe(canvas, "entrance", line.line_on(mouth), Colour::Blue, false);
    let pointer = arrow((mouth.0, bottom - 6.0), (mouth.0, mouth.1 + 2.0), 1.3);
    canvas.draw("entrance", &pointer, Paint::fill(INK));
    canvas.write("label", "entrance", (mouth.0, bottom), TextStyle::new(8.5, Anchor::Middle));
}

fn draw_room(canvas: &mut Canvas, (x, y): Xy, room: &FusedRoom) {
    let walls = Rect::around((x, y), ROOM, ROOM);
    canvas.draw("room", Shape::new().rounded(walls, 7.0), Paint::fill(PAPER).with_stroke(INK, 0.9));
    let divider = [(walls.left + 6.0, y), (walls.right - 6.0, y)];
    canvas.draw("rule", Shape::new().line(divider), Paint::stroke(lighten(INK, 0.7), 0.5));
    for (class, corner, colour, side) in
        [("by-red", room.by_red, Colour::Red, -1.0), ("by-blue", room.by_blue, Colour::Blue, 1.0)]
    {
        let style = TextStyle::new(10.5, Anchor::Middle).coloured(ink(colour));
        let distance = if corner.landmark.is_some() { 6.3 } else { 10.0 };
        canvas.write(class, &corner.address.to_string(), (x, y + side * distance), style);
        if let Some(landmark) = corner.landmark {
            let (name, style) =
                (marks::landmark_name(landmark), TextStyle::new(7.0, Anchor::Middle));
            canvas.write("landmark", name, (x, y - 0.5 + side * 15.0), style);
        }
    }
}
