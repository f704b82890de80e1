//! Arrows, step numbers and landmarks, which look alike in every drawing.

use starmaze_puzzle::maps::Landmark;

use super::path::{direction, offset};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::chart::legend::{Entry, Swatch};
use crate::palette::{Colour, GREEN, INK, ORANGE, PAPER, SKY, lighten};
use crate::shape::{Shape, Xy};

pub(super) const SOLUTION: Colour = GREEN;

/// An arrow as one outline, which starts in the middle of its tail.
pub(super) fn arrow(tail: Xy, tip: Xy, width: f64) -> Shape {
    let way = direction(tail, tip);
    let (head_length, barb) = head_size(width);
    let side = |sign: f64| {
        let neck = |aside: f64| offset(tip, way, -head_length, sign * aside);
        [offset(tail, way, 0.0, sign * width / 2.0), neck(width / 2.0), neck(barb)]
    };
    let mut shape = Shape::new();
    shape.polygon(
        [tail].into_iter().chain(side(1.0)).chain([tip]).chain(side(-1.0).into_iter().rev()),
    );
    shape
}

/// The head for a line of this width that ends at `neck`.
pub(super) fn arrowhead(neck: Xy, way: Xy, width: f64) -> Shape {
    let (length, barb) = head_size(width);
    let corners = [(length, 0.0), (0.0, barb), (0.0, -barb)];
    let mut shape = Shape::new();
    shape.polygon(corners.map(|(along, aside)| offset(neck, way, along, aside)));
    shape
}

/// An arrowhead's length, and half its width.
fn head_size(width: f64) -> (f64, f64) {
    (3.4 + 1.5 * width, 1.4 + 1.1 * width)
}

/// The number of a move of the solution, from 1.
pub(super) fn step_number(canvas: &mut Canvas, index: usize, at: Xy) {
    badge(canvas, at);
    let style = TextStyle::new(7.5, Anchor::Middle).coloured(PAPER);
    canvas.write("step", &(index + 1).to_string(), at, style);
}

fn badge(canvas: &mut Canvas, at: Xy) {
    canvas.draw(
        "badge",
        Shape::new().circle(at, 5.4),
        Paint::fill(SOLUTION).with_stroke(PAPER, 0.7),
    );
}

pub(super) fn solution_entry(label: &str) -> Entry {
    Entry::new(label, [Swatch::Drawn(badge)])
}

pub(super) fn move_entry(label: &str) -> Entry {
    let swatch = |canvas: &mut Canvas, (x, y): Xy| {
        canvas.draw("sample", &arrow((x - 7.0, y), (x + 7.0, y), 0.9), Paint::fill(INK));
    };
    Entry::new(label, [Swatch::Drawn(swatch)])
}

pub(super) fn landmark_name(landmark: Landmark) -> &'static str {
    match landmark {
        Landmark::Start => "start",
        Landmark::Goal => "goal",
        Landmark::Sink => "sink",
        Landmark::Source => "source",
    }
}

/// The background of a corner, pale enough to write on.
pub(super) fn landmark_tint(landmark: Option<Landmark>) -> Colour {
    match landmark {
        Some(Landmark::Start) => lighten(SKY, 0.62),
        Some(Landmark::Goal) => lighten(ORANGE, 0.62),
        Some(Landmark::Sink | Landmark::Source) => lighten(INK, 0.87),
        None => PAPER,
    }
}
