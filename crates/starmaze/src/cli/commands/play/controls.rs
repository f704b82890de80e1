//! What keys and clicks do.

use ratatui::crossterm::event::{
    Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::layout::{Position, Rect};
use starmaze_puzzle::MazeError;

use super::playthrough::Playthrough;
use super::wording::Wording;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Action {
    Choose(u32),
    /// A click on a chess square that the king cannot move to.
    Miss,
    Undo,
    Restart,
    Hint,
    Quit,
}

/// A part of the screen, and what a click there does.
pub(super) type Target = (Rect, Action);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Quit,
    Interrupted,
}

/// What the player has begun or been told since the last move.
#[derive(Default)]
pub(super) struct Controls {
    /// The cell that Enter chooses.
    pub(super) selected: Option<u32>,
    pub(super) message: Option<Wording>,
    /// The first digit of a cell number that may have two.
    tens: Option<u32>,
}

impl Controls {
    pub(super) fn handle(
        &mut self,
        event: &Event,
        targets: &[Target],
        playthrough: &mut Playthrough,
    ) -> Option<Ending> {
        let action = match event {
            Event::Key(key) if key.kind == KeyEventKind::Release => None,
            Event::Key(key) if key.modifiers == KeyModifiers::CONTROL => {
                return match key.code {
                    KeyCode::Char('c') => Some(Ending::Interrupted),
                    KeyCode::Char('d') => Some(Ending::Quit),
                    _ => None,
                };
            }
            Event::Key(key) => self.press(key, playthrough),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::Down(MouseButton::Left) => {
                let at = Position::new(mouse.column, mouse.row);
                targets.iter().find(|(area, _)| area.contains(at)).map(|&(_, action)| action)
            }
            _ => None,
        };
        self.act(action?, playthrough)
    }

    fn press(&mut self, key: &KeyEvent, playthrough: &Playthrough) -> Option<Action> {
        match key.code {
            KeyCode::Esc | KeyCode::Backspace if self.tens.is_some() => *self = Self::default(),
            KeyCode::Esc | KeyCode::Char('q' | 'Q') => return Some(Action::Quit),
            KeyCode::Backspace | KeyCode::Char('u' | 'U') => return Some(Action::Undo),
            KeyCode::Char('r' | 'R') => return Some(Action::Restart),
            KeyCode::Char('h' | 'H' | '?') => return Some(Action::Hint),
            KeyCode::Enter | KeyCode::Char(' ') => return self.selected.map(Action::Choose),
            KeyCode::Right | KeyCode::Down | KeyCode::Tab => {
                self.select_next(playthrough.open_cells())
            }
            KeyCode::Left | KeyCode::Up | KeyCode::BackTab => {
                self.select_next(playthrough.open_cells().into_iter().rev().collect());
            }
            KeyCode::Char(typed) => return self.type_digit(typed.to_digit(10)?, playthrough),
            _ => {}
        }
        None
    }

    fn select_next(&mut self, cells: Vec<u32>) {
        let next = cells.iter().skip_while(|&&cell| Some(cell) != self.selected).nth(1);
        *self = Self { selected: next.or(cells.first()).copied(), ..Self::default() };
    }

    fn type_digit(&mut self, digit: u32, playthrough: &Playthrough) -> Option<Action> {
        if let Some(tens) = self.tens {
            return Some(Action::Choose(10 * tens + digit));
        }
        if digit == 0 || 10 * digit > playthrough.game.order().get() {
            return Some(Action::Choose(digit));
        }
        let message = Wording::new(format!(
            "Cell {digit}_: type its second digit, or Enter for cell {digit}."
        ))
        .or(format!("{digit}_: a digit or Enter"))
        .or(format!("Cell {digit}_"));
        *self = Self { selected: Some(digit), message: Some(message), tens: Some(digit) };
        None
    }

    fn act(&mut self, action: Action, playthrough: &mut Playthrough) -> Option<Ending> {
        *self = Self::default();
        match action {
            Action::Choose(cell) => {
                self.message = playthrough.choose(cell).err().map(|error| refusal(&error, cell));
            }
            Action::Miss => {
                self.message = Some(
                    Wording::new("the king cannot go there; choose a numbered square")
                        .or("pick a number"),
                );
            }
            Action::Undo => {
                self.message = (!playthrough.undo())
                    .then(|| Wording::new("there is no move to undo").or("no move yet"));
            }
            Action::Restart => playthrough.restart(),
            Action::Hint => {
                let hint = playthrough.hint();
                (self.selected, self.message) = (hint.cell, Some(hint.text));
            }
            Action::Quit => return Some(Ending::Quit),
        }
        None
    }
}

fn refusal(error: &MazeError, cell: u32) -> Wording {
    Wording::new(error.to_string()).or(match error {
        MazeError::ClosedCell { .. } => format!("{cell} is closed"),
        MazeError::InSink => "pit; undo".into(),
        _ => format!("no cell {cell}"),
    })
}
