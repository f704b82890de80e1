//! One frame: a heading, the cells or the board, a message and the buttons.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::controls::{Action, Controls, Target};
use super::layout::Arrangement;
use super::session::{Session, Status};
use super::{chess, console};

const BUTTONS: [(&str, Action); 4] = [
    ("undo", Action::Undo),
    ("restart", Action::Restart),
    ("hint", Action::Hint),
    ("quit", Action::Quit),
];

/// Draws everything, and gives the places that can be clicked.
pub(super) fn draw(
    session: &Session,
    arrangement: &Arrangement,
    controls: &Controls,
    screen: &mut Buffer,
) -> Vec<Target> {
    let area = screen.area;
    let is_roomy = area.height >= 16;
    let message_height = if area.height >= 8 && (is_roomy || area.width < 64) { 2 } else { 1 };
    let [heading, task, body, message, buttons] = area.layout(&Layout::vertical([
        Constraint::Length(1),
        Constraint::Length(is_roomy.into()),
        Constraint::Fill(1),
        Constraint::Length(message_height),
        Constraint::Length(1),
    ]));

    let place = format!("Moves: {}   {}", session.game.moves(), session.position());
    draw_text(&place, Style::new().bold(), heading, screen);
    draw_text(&session.task(), Style::new(), task, screen);

    let targets = match &session.board {
        Some(board) => chess::draw(session, board, controls.selected, body, screen),
        None => console::draw(&session.game, arrangement, controls.selected, body, screen),
    };
    if targets.is_none() {
        draw_text("Too small; enlarge the window.", Style::new(), body, screen);
    }

    let colour = if session.status() == Status::Goal { Color::Green } else { Color::Red };
    let (text, style) = match (&controls.message, session.notice()) {
        (Some(text), _) => (text.clone(), Style::new().fg(Color::Yellow)),
        (None, Some(notice)) => (notice, Style::new().fg(colour).reversed().bold()),
        (None, None) if area.width < 40 => ("Click or type a number.".into(), Style::new()),
        (None, None) => {
            let what = if session.board.is_some() { "numbered square" } else { "filled cell" };
            (format!("Click a {what}, type its number, or use arrows and Enter."), Style::new())
        }
    };
    draw_text(&text, style, message, screen);
    targets.into_iter().flatten().chain(draw_buttons(buttons, screen)).collect()
}

fn draw_text(text: &str, style: Style, area: Rect, screen: &mut Buffer) {
    let line = Line::styled(text, style);
    Paragraph::new(line).centered().wrap(Wrap { trim: true }).render(area, screen);
}

/// Each button starts with its key, which is all that a narrow screen shows.
fn draw_buttons(area: Rect, screen: &mut Buffer) -> Vec<Target> {
    let labels = BUTTONS.map(|(name, _)| {
        let (key, rest) = name.split_at(1);
        format!("[{key}]{}", if area.width >= 32 { rest } else { "" })
    });
    let widths = labels.each_ref().map(|label| Constraint::Length(label.len() as u16));
    let row = Layout::horizontal(widths).flex(Flex::SpaceEvenly);
    let areas: [Rect; 4] = area.centered_horizontally(Constraint::Max(50)).layout(&row);
    for (label, area) in labels.iter().zip(areas) {
        draw_text(label, Style::new(), area, screen);
    }
    areas.into_iter().zip(BUTTONS).map(|(area, (_, action))| (area, action)).collect()
}
