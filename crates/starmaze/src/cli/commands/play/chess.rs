//! The chessboard, with each square's moves as arrows where there is room for them.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Rect, Size};
use ratatui::style::{Color, Style};
use starmaze_puzzle::maps::{Landmark, Map, Step};

use super::controls::{Action, Target};
use super::playthrough::{Playthrough, square_name};

const SQUARES: [Size; 4] = [Size::new(7, 3), Size::new(5, 2), Size::new(3, 1), Size::new(2, 1)];
const DARK: Color = Color::Indexed(137);
const LIGHT: Color = Color::Indexed(223);
const REACHABLE: Color = Color::Indexed(114);
const SELECTED: Color = Color::Indexed(226);
const INK: Color = Color::Indexed(16);
const LOVE: Color = Color::Indexed(124);

/// Draws the board, or gives `None` if the area is too small.
pub(super) fn draw(
    playthrough: &Playthrough,
    board: &Map,
    selected: Option<u32>,
    area: Rect,
    screen: &mut Buffer,
) -> Option<Vec<Target>> {
    // The ranks take two columns on the left, and the files one row below.
    let whole = |square: Size| Size::new(8 * square.width + 2, 8 * square.height + 1);
    let fits =
        |&square: &Size| whole(square).width <= area.width && whole(square).height <= area.height;
    let size = SQUARES.into_iter().find(fits)?;
    let area = area
        .centered(Constraint::Length(whole(size).width), Constraint::Length(whole(size).height));

    let (king, exits) = (playthrough.king(), playthrough.chess_moves());
    let mut targets = Vec::new();
    for (index, room) in board.rooms.iter().enumerate() {
        let x = area.x + 2 + room.column as u16 * size.width;
        let square = Rect::new(x, area.y + room.row as u16 * size.height, size.width, size.height);
        let cell = exits.iter().find(|(step, _)| step.to == index).map(|(step, _)| step.cell);
        let ground = match cell {
            Some(_) if cell == selected => SELECTED,
            Some(_) => REACHABLE,
            None if (room.row + room.column) % 2 == 1 => DARK,
            None => LIGHT,
        };
        screen.set_style(square, Style::new().bg(ground).fg(INK));
        if size.height > 1 {
            let steps = board.moves.iter().filter(|step| step.from == index);
            steps.for_each(|step| draw_arrow(step, square, screen));
        }

        let (piece, style) = match room.corner.landmark {
            _ if king == Some(index) => ("♚", Style::new().reversed()),
            Some(Landmark::Goal) => ("♥", Style::new().fg(LOVE)),
            Some(Landmark::Sink) => ("✹", Style::new()),
            _ => ("", Style::new()),
        };
        let (middle_x, middle_y) =
            (square.x + (size.width - 1) / 2, square.y + (size.height - 1) / 2);
        let label = format!("{piece}{}", cell.map(|cell| cell.to_string()).unwrap_or_default());
        let style = if cell.is_some() && cell == selected { style.underlined() } else { style };
        screen.set_string(middle_x, middle_y, label, style.bold());

        let name = square_name(room);
        screen.set_string(middle_x, area.bottom() - 1, &name[..1], Style::new());
        screen.set_string(area.x, middle_y, &name[1..], Style::new());
        targets.push((square, cell.map_or(Action::Miss, Action::Choose)));
    }
    Some(targets)
}

fn draw_arrow(step: &Step, square: Rect, screen: &mut Buffer) {
    const ARROWS: [[&str; 2]; 3] = [["↖", "↗"], ["←", "→"], ["↙", "↘"]];
    let (rise, side) = ((step.down + 1) as u16, u16::from(step.right > 0));
    let (x, y) = if step.down == 0 && square.height == 2 {
        (square.width / 2, 1) // a low square has no middle row, so this goes under the piece
    } else {
        (side * (square.width - 1), rise * (square.height - 1) / 2)
    };
    let arrow = ARROWS[usize::from(rise)][usize::from(side)];
    screen.set_string(square.x + x, square.y + y, arrow, Style::new());
}
