//! The pieces on the chessboard, which the font lacks. Each is about 20 `unit`s high.

use crate::canvas::{Canvas, Paint};
use crate::palette::{INK, ORANGE, PAPER, RED};
use crate::shape::{Rect, Shape, Xy};

fn placer((x, y): Xy, unit: f64) -> impl Fn(Xy) -> Xy + Copy {
    move |(dx, dy)| (x + unit * dx, y + unit * dy)
}

/// A shape that is its own mirror image, from the curves that run down its right side.
fn mirrored(centre: Xy, unit: f64, top: f64, curves: &[[Xy; 3]]) -> Shape {
    let (right, left) = (placer(centre, unit), |(dx, dy): Xy| placer(centre, unit)((-dx, dy)));
    let points: Vec<Xy> = [(0.0, top)].into_iter().chain(curves.concat()).collect();
    let back = points.iter().rev().skip(1).copied().map(left);
    let outline: Vec<Xy> = points.iter().copied().map(right).chain(back).collect();
    let mut shape = Shape::new();
    shape.line([outline[0]]);
    for &curve in outline[1..].as_chunks().0 {
        shape.curve_on(curve);
    }
    shape
}

pub(super) fn king(canvas: &mut Canvas, centre: Xy, unit: f64) {
    let (at, paint) = (placer(centre, unit), Paint::fill(PAPER).with_stroke(INK, 1.1 * unit));
    let mut cross = Shape::new();
    cross.line([(0.0, -11.0), (0.0, 5.0)].map(at)).line([(-2.8, -8.2), (2.8, -8.2)].map(at));
    let crown = [
        [(2.5, -7.5), (9.5, -6.0), (9.0, -1.0)],
        [(8.7, 1.8), (6.5, 3.0), (5.5, 5.5)],
        [(4.0, 5.5), (2.0, 5.5), (0.0, 5.5)],
    ];
    canvas.draw("king", &mirrored(centre, unit, -2.5, &crown), paint);
    canvas.draw("king", &cross, paint);
    let base = Rect::around(at((0.0, 7.2)), 13.5 * unit, 3.4 * unit);
    canvas.draw("king", Shape::new().rounded(base, unit), paint);
}

pub(super) fn heart(canvas: &mut Canvas, centre: Xy, unit: f64) {
    let side = [[(1.5, -10.0), (9.5, -9.5), (9.5, -3.0)], [(9.5, 2.0), (3.5, 5.0), (0.0, 9.0)]];
    canvas.draw("heart", &mirrored(centre, unit, -4.0, &side), Paint::fill(RED));
}

pub(super) fn bomb(canvas: &mut Canvas, centre: Xy, unit: f64) {
    let at = placer(centre, unit);
    let fuse = [(3.0, -3.5), (5.0, -7.0), (6.5, -6.0), (8.0, -8.0)].map(at);
    canvas.draw("bomb", Shape::new().curve(fuse), Paint::stroke(INK, 1.1 * unit));
    canvas.draw(
        "bomb",
        Shape::new().line([(1.0, -0.5), (4.0, -5.0)].map(at)),
        Paint::stroke(INK, 4.2 * unit),
    );
    canvas.draw("bomb", Shape::new().circle(at((-0.5, 2.0)), 7.0 * unit), Paint::fill(INK));
    let shine = [(-5.2, 2.0), (-5.2, -0.4), (-3.6, -2.2), (-1.6, -2.6)].map(at);
    canvas.draw("bomb", Shape::new().curve(shine), Paint::stroke(PAPER, 0.9 * unit));
    canvas.draw("bomb", Shape::new().circle(at((8.6, -8.8)), 1.8 * unit), Paint::fill(ORANGE));
}
