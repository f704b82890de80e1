//! Cartan's console: a circle for each 0 of the corner's address and a square for each 1, filled
//! when the cell is open.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Color, Style};
use starmaze_puzzle::Game;

use super::controls::{Action, Target};
use super::layout::Arrangement;

#[derive(Clone, Copy)]
struct Shape {
    is_square: bool,
    is_filled: bool,
}

/// Draws the cells, or gives `None` if the area is too small.
pub(super) fn draw(
    game: &Game,
    arrangement: &Arrangement,
    selected: Option<u32>,
    area: Rect,
    screen: &mut Buffer,
) -> Option<Vec<Target>> {
    let cells = arrangement.place(area)?;
    for &(cell, area) in &cells {
        let has = |bits: u32| bits >> (cell - 1) & 1 == 1;
        let shape = Shape { is_square: has(game.corner()), is_filled: has(game.pattern()) };
        draw_cell(cell, shape, selected == Some(cell), area, screen);
    }
    Some(cells.into_iter().map(|(cell, area)| (area, Action::Choose(cell))).collect())
}

fn draw_cell(cell: u32, shape: Shape, is_selected: bool, area: Rect, screen: &mut Buffer) {
    let style = match (is_selected, shape.is_filled) {
        (true, _) => Style::new().fg(Color::Yellow),
        (false, true) => Style::new().fg(Color::Cyan),
        (false, false) => Style::new(),
    };
    // The selection is marked as well as coloured, for terminals without colour.
    let mark = if is_selected { '>' } else { ' ' };
    if area.height == 1 {
        screen.set_string(area.x, area.y, format!("{}{mark}{cell}", shape.symbol()), style);
        return;
    }
    for row in 0..area.height {
        let line: String = (0..area.width).map(|x| shape.character(x, row, area.width)).collect();
        screen.set_string(area.x, area.y + row, line, style);
    }
    let label = format!("{mark}{cell}");
    let style = if shape.is_filled { style.reversed() } else { style };
    screen.set_string(area.x + (area.width - 3) / 2, area.y + area.height / 2, label, style);
}

impl Shape {
    fn symbol(self) -> char {
        match (self.is_square, self.is_filled) {
            (true, true) => '■',
            (true, false) => '□',
            (false, true) => '●',
            (false, false) => '○',
        }
    }

    /// Each character holds two pixels of a picture that is `side` pixels square.
    fn character(self, column: u16, row: u16, side: u16) -> char {
        let [upper, lower] = [0, 1].map(|half| self.has_ink(column, 2 * row + half, side));
        match (upper, lower) {
            (true, true) => '█',
            (true, false) => '▀',
            (false, true) => '▄',
            (false, false) => ' ',
        }
    }

    fn has_ink(self, x: u16, y: u16, side: u16) -> bool {
        // In half pixels from the middle, so that the pixels' centres are whole numbers.
        let side = i32::from(side);
        let [x, y] = [x, y].map(|along| (2 * i32::from(along) + 1 - side).abs());
        let is_inside = |x: i32, y: i32| match self.is_square {
            true => x.max(y) < side,
            false => x * x + y * y <= side * side,
        };
        is_inside(x, y) && (self.is_filled || !is_inside(x + 2, y) || !is_inside(x, y + 2))
    }
}
