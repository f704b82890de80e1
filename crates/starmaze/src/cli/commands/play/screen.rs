//! One frame: a heading, the cells or the board, a message and the buttons.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::Line;
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::controls::{Action, Controls, Target};
use super::layout::Arrangement;
use super::playthrough::{Playthrough, Status};
use super::wording::Wording;
use super::{chess, console};

const BUTTONS: [(&str, Action); 4] = [
    ("undo", Action::Undo),
    ("restart", Action::Restart),
    ("hint", Action::Hint),
    ("quit", Action::Quit),
];

/// Draws everything, and gives the places that can be clicked.
pub(super) fn draw(
    playthrough: &Playthrough,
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

    let moves = format!("Moves: {}", playthrough.game.moves());
    let (seen, (count, all)) = (playthrough.seen(), playthrough.game.patterns_seen());
    let place = Wording::new(format!("{moves}   {}   {seen}", playthrough.position()))
        .or(format!("{moves}   {seen}"))
        .or(format!("{moves}  Seen: {count}/{all}"))
        .or(moves);
    say(&place, Style::new().bold(), heading, screen);
    say(&playthrough.task(), Style::new(), task, screen);

    let targets = match &playthrough.board {
        Some(board) => chess::draw(playthrough, board, controls.selected, body, screen),
        None => console::draw(&playthrough.game, arrangement, controls.selected, body, screen),
    };
    if targets.is_none() {
        say(
            &Wording::new("Too small; enlarge the window.").or("Too small."),
            Style::new(),
            body,
            screen,
        );
    }

    let colour = if playthrough.status() == Status::Goal { Color::Green } else { Color::Red };
    match (&controls.message, playthrough.notice()) {
        (Some(text), _) => say(text, Style::new().fg(Color::Yellow), message, screen),
        (None, Some(notice)) => {
            say(&notice, Style::new().fg(colour).reversed().bold(), message, screen)
        }
        // The task has no line of its own here, and matters more than the help.
        (None, None) if !is_roomy => say(&playthrough.task(), Style::new(), message, screen),
        (None, None) => {
            let what = if playthrough.board.is_some() { "numbered square" } else { "filled cell" };
            let help =
                Wording::new(format!("Click a {what}, type its number, or use arrows and Enter."));
            say(
                &help.or("Click or type a number.").or("Type a number."),
                Style::new(),
                message,
                screen,
            );
        }
    }
    targets.into_iter().flatten().chain(draw_buttons(buttons, screen)).collect()
}

fn say(wording: &Wording, style: Style, area: Rect, screen: &mut Buffer) {
    draw_text(wording.fitting(area.as_size()), style, area, screen);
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
