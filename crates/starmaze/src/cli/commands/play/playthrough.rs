//! A game and what there is to say about it, on a screen or in plain text.

use starmaze_puzzle::maps::{Map, Room, Step};
use starmaze_puzzle::{Game, MazeError, Spot, open_cells};

use super::wording::Wording;
use crate::cli::output::{counted, grouped, spaced};

pub(super) struct Playthrough {
    pub(super) game: Game,
    /// The board, when the game is chess.
    pub(super) board: Option<Map>,
    /// Where each move took the king. Its corner would not tell, being on the board twice.
    squares: Vec<usize>,
    /// The fewest moves from the start to the goal, if it can be reached.
    fewest: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Status {
    Playing,
    Goal,
    Pit,
}

pub(super) struct Hint {
    pub(super) cell: Option<u32>,
    pub(super) text: Wording,
}

impl Playthrough {
    pub(super) fn new(game: Game, board: Option<Map>) -> Self {
        let fewest = game.goal().and_then(|_| game.hint()).map(|way| way.cells.len());
        Self { game, board, squares: Vec::new(), fewest }
    }

    pub(super) fn choose(&mut self, cell: u32) -> Result<(), MazeError> {
        let step = self.chess_moves().into_iter().find(|(step, _)| step.cell == cell);
        self.game.choose(cell)?;
        self.squares.extend(step.map(|(step, _)| step.to));
        Ok(())
    }

    /// Takes back the last move, and says whether there was one.
    pub(super) fn undo(&mut self) -> bool {
        self.squares.pop();
        self.game.undo()
    }

    pub(super) fn restart(&mut self) {
        self.squares.clear();
        self.game.restart();
    }

    pub(super) fn status(&self) -> Status {
        match self.game.pattern() {
            _ if self.game.is_at_goal() => Status::Goal,
            0 => Status::Pit,
            _ => Status::Playing,
        }
    }

    pub(super) fn open_cells(&self) -> Vec<u32> {
        open_cells(self.game.pattern())
    }

    /// What the player is to do.
    pub(super) fn task(&self) -> Wording {
        let every_cell = self.game.order().corners() - 1;
        match self.game.goal() {
            _ if self.board.is_some() => {
                Wording::new("Lead the king ♚ to a heart ♥, not a bomb ✹. The edges wrap round.")
                    .or("Lead ♚ to a ♥, not a ✹.")
                    .or("Lead ♚ to a ♥.")
            }
            None => Wording::new("There is no goal: wander as you like.").or("No goal."),
            Some(Spot::Corner(corner)) => Wording::new(format!("Goal: reach corner {corner}."))
                .or(format!("To corner {corner}"))
                .or(format!("Corner {corner}")),
            Some(Spot::Pattern(0)) => Wording::new("Goal: close every cell.").or("Close all."),
            Some(Spot::Pattern(goal)) if goal == every_cell => {
                Wording::new("Goal: open every cell.").or("Open all.")
            }
            Some(Spot::Pattern(goal)) => match open_cells(every_cell ^ goal)[..] {
                [closed] => Wording::new(format!("Goal: open every cell but {closed}."))
                    .or(format!("Open all but {closed}"))
                    .or(format!("All but {closed}")),
                _ => {
                    let cells = spaced(&open_cells(goal));
                    Wording::new(format!("Goal: open only {cells}."))
                        .or(format!("Open only {cells}"))
                        .or(format!("To pattern {goal}"))
                        .or(format!("Goal: {goal}"))
                }
            },
        }
    }

    /// News of the goal or the pit.
    pub(super) fn notice(&self) -> Option<Wording> {
        let moves = counted(self.game.moves() as u64, "move");
        let pit = |full| Wording::new(full).or("The pit! Undo or restart.").or("The pit! Undo.");
        let goal = |full| Wording::new(full).or(format!("Goal! {moves}")).or("Goal!");
        Some(match (self.status(), self.fewest) {
            (Status::Playing, _) => return None,
            (Status::Goal, Some(fewest)) if fewest < self.game.moves() => {
                goal(format!("Goal! You took {moves}; it can be done in {fewest}."))
            }
            (Status::Goal, _) => goal(format!("Goal! You took {moves}, the fewest possible.")),
            (Status::Pit, _) if self.board.is_some() => {
                pit("A bomb! This is the pit: no move leads out. Undo or restart.")
            }
            (Status::Pit, _) => pit("The pit! Every cell is closed. Undo or restart."),
        })
    }

    /// The game so far, in a line that outlives the screen.
    pub(super) fn summary(&self) -> String {
        let cells = self.game.way().cells;
        let end = match self.status() {
            Status::Playing => "Stopped",
            Status::Goal => "At the goal",
            Status::Pit => "In the pit",
        };
        let listed = if cells.is_empty() { String::new() } else { format!(": {}", spaced(&cells)) };
        format!("{end} after {}{listed}\n{}\n", counted(cells.len() as u64, "move"), self.seen())
    }

    pub(super) fn seen(&self) -> String {
        let (seen, all) = self.game.patterns_seen();
        format!("Seen: {} of {}", grouped(seen), counted(all, "pattern"))
    }

    pub(super) fn hint(&self) -> Hint {
        let has_goal = self.game.goal().is_some();
        let cells = self.game.hint().map(|way| way.cells);
        let text = match cells.as_deref() {
            None if has_goal => {
                Wording::new("No way leads to the goal from here. Undo or restart.")
                    .or("No way. Undo.")
            }
            None => Wording::new("No way leads from here to a pattern that you have not seen.")
                .or("Nothing new."),
            Some([]) => Wording::new("You are at the goal.").or("At the goal."),
            Some(cells @ [next, ..]) => {
                let end = if has_goal { "The goal" } else { "A pattern that you have not seen" };
                let (name, moves) = (self.name_move(*next), counted(cells.len() as u64, "move"));
                Wording::new(format!("Hint: {name}. {end} is {moves} away."))
                    .or(format!("Hint: {name}; {moves} to go."))
                    .or(format!("Hint: cell {next}"))
            }
        };
        Hint { cell: cells.and_then(|cells| cells.first().copied()), text }
    }

    /// The king's square, as an index into the board's rooms.
    pub(super) fn king(&self) -> Option<usize> {
        self.squares.last().copied().or(Some(self.board.as_ref()?.solution.first()?.from))
    }

    /// The king's legal moves, each with the name of the square that it goes to.
    pub(super) fn chess_moves(&self) -> Vec<(Step, String)> {
        let (Some(board), Some(king)) = (&self.board, self.king()) else { return Vec::new() };
        let steps = board.moves.iter().filter(|step| step.from == king);
        steps.map(|&step| (step, square_name(&board.rooms[step.to]))).collect()
    }

    /// Where the player is: on which square at chess, and otherwise at which pattern.
    pub(super) fn position(&self) -> String {
        match self.board.as_ref().zip(self.king()) {
            Some((board, king)) => format!("king on {}", square_name(&board.rooms[king])),
            None => format!("pattern {} at corner {}", self.game.pattern(), self.game.corner()),
        }
    }

    /// An open cell as the player knows it.
    pub(super) fn name_move(&self, cell: u32) -> String {
        match self.chess_moves().into_iter().find(|(step, _)| step.cell == cell) {
            Some((_, square)) => format!("{square} (cell {cell})"),
            None => format!("cell {cell}"),
        }
    }
}

/// The name that chess gives a square, from a1 at the bottom left.
pub(super) fn square_name(room: &Room) -> String {
    format!("{}{}", char::from(b'a' + room.column as u8), 8 - room.row)
}
