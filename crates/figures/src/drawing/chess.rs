//! The order-5 starmaze as a chessboard.

use starmaze_puzzle::maps::{Corner, Landmark, Map, Room, Step};

use super::icons;
use super::marks::{self, SOLUTION, arrow};
use super::page::{FULL_WIDTH, MARGIN, Page};
use super::path::{direction, offset};
use crate::canvas::{Anchor, Canvas, Paint, TextStyle};
use crate::chart::legend::{Entry, Swatch};
use crate::figure::Figure;
use crate::palette::{INK, WOOD, lighten};
use crate::shape::{Rect, Shape, Xy};

const SQUARE: f64 = FULL_WIDTH / 8.0;
/// The distance from a square's middle to its arrows' tails, which leaves room for a piece.
const CLEARING: f64 = 13.0;
const SWATCH_UNIT: f64 = 0.55;

impl Figure {
    /// The starmaze of order 5 on a chessboard, with an arrow in each square for each move from
    /// it. The layout is reconstructed from Cartan's description.
    pub fn chess(title: &str, solved: bool) -> Self {
        let map = Map::chess();
        let subtitle = "Lead a king to a heart, and keep off the bombs";
        let mut page = Page::new(title, subtitle, FULL_WIDTH);
        let (canvas, top) = (&mut page.canvas, page.top);
        let place = |room: &Room| {
            let [x, y] = [room.column, room.row].map(|count| SQUARE * (f64::from(count) + 0.5));
            (MARGIN + x, top + y)
        };
        let board =
            Rect { left: MARGIN, top, right: MARGIN + FULL_WIDTH, bottom: top + FULL_WIDTH };
        let mut dark = Shape::new();
        for room in map.rooms.iter().filter(|room| (room.row + room.column) % 2 == 1) {
            dark.rect(Rect::around(place(room), SQUARE, SQUARE));
        }
        canvas.draw("board", Shape::new().rect(board), Paint::fill(lighten(WOOD, 0.82)));
        canvas.draw("dark", &dark, Paint::fill(WOOD));
        canvas.draw("frame", Shape::new().rect(board), Paint::stroke(INK, 0.8));

        let solution = if solved { &map.solution[..] } else { &[] };
        let way = |step: &Step| direction((0.0, 0.0), (step.right.into(), step.down.into()));
        for step in map.moves.iter().filter(|step| !solution.contains(step)) {
            let along = |length| offset(place(&map.rooms[step.from]), way(step), length, 0.0);
            let reach = if step.down == 0 { SQUARE / 2.0 - 2.5 } else { SQUARE / 2.0 + 3.0 };
            canvas.draw("move", &arrow(along(CLEARING), along(reach), 1.1), Paint::fill(INK));
        }
        for (turn, step) in solution.iter().enumerate() {
            let tail = offset(place(&map.rooms[step.from]), way(step), CLEARING, 0.0);
            let tip = offset(place(&map.rooms[step.to]), way(step), -CLEARING + 1.0, 0.0);
            canvas.draw("move", &arrow(tail, tip, 2.8), Paint::fill(SOLUTION));
            marks::step_number(canvas, turn, offset(tail, way(step), 11.0, 0.0));
        }
        for room in &map.rooms {
            draw_square(canvas, place(room), room.corner);
        }

        let mut entries = vec![
            Entry::new("start", [Swatch::Drawn(|canvas, at| icons::king(canvas, at, SWATCH_UNIT))]),
            Entry::new("goal", [Swatch::Drawn(|canvas, at| icons::heart(canvas, at, SWATCH_UNIT))]),
            Entry::new("sink", [Swatch::Drawn(|canvas, at| icons::bomb(canvas, at, SWATCH_UNIT))]),
            marks::move_entry("a move of one square"),
        ];
        entries.extend(solved.then(|| marks::solution_entry("a move of the solution")));
        let note = "Numbers are corners, each on the board twice: the inner tesseract on dark \
                    squares and the outer on light. Yin and yang move diagonally, and the centre \
                    sideways. Opposite edges are joined. The layout is a reconstruction from John \
                    Cartan's description.";
        page.finish(board.bottom, &entries, note)
    }
}

fn draw_square(canvas: &mut Canvas, (x, y): Xy, corner: Corner) {
    let piece: Option<fn(&mut Canvas, Xy, f64)> = match corner.landmark {
        Some(Landmark::Start) => Some(icons::king),
        Some(Landmark::Goal) => Some(icons::heart),
        Some(Landmark::Sink) => Some(icons::bomb),
        Some(Landmark::Source) | None => None,
    };
    // No move runs straight down, so there is always room for the number below a piece.
    let (drop, size) = if piece.is_some() { (18.5, 9.0) } else { (0.0, 11.0) };
    canvas.write(
        "corner",
        &corner.address.to_string(),
        (x, y + drop),
        TextStyle::new(size, Anchor::Middle),
    );
    if let Some(piece) = piece {
        piece(canvas, (x, y), 1.0);
    }
}
