//! One player's progress through a puzzle.

use std::mem;

use starmaze_core::{Key, Order};

use crate::maze::{MazeError, Starmaze};
use crate::way::{Spot, Way};

/// A puzzle being played. Cells count from 1.
///
/// ```
/// use starmaze_puzzle::{Game, parse_key};
///
/// let mut game = Game::new(&parse_key("starmaze")?, None, None)?;
/// while let Some(&cell) = game.hint().as_ref().and_then(|way| way.cells.first()) {
///     game.choose(cell)?;
/// }
/// assert!(game.is_at_goal() && game.moves() == 11);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    order: Order,
    patterns: Vec<u32>,
    goal: Option<Spot>,
    corner: u32,
    /// The corners left behind, from the start on.
    trail: Vec<u32>,
    /// Whether each pattern has been on show. Undoing a move does not unsee it.
    seen: Vec<bool>,
    seen_count: u32,
    coverage: u32,
}

impl Game {
    /// A game from `start` to `goal`.
    ///
    /// A starmaze has its own of both. Any other key has no goal and starts at its origin, or at
    /// the first corner with a way out if the origin is a sink.
    pub fn new(key: &Key, start: Option<Spot>, goal: Option<Spot>) -> Result<Self, MazeError> {
        let patterns = key.patterns();
        let classic = Starmaze::of(key).and_then(Starmaze::start_and_goal);
        let start = start.or(classic.map(|(start, _)| Spot::Pattern(start)));
        let goal = goal.or(classic.map(|(_, goal)| Spot::Pattern(goal)));
        if let Some(goal) = goal {
            goal.corners(&patterns)?;
        }
        let corner = match start {
            Some(start) => {
                // Of the corners that show the pattern, prefer one from which the game can be won.
                let corners = start.corners(&patterns)?;
                let is_goal = |corner| goal.is_none_or(|goal| goal.holds(corner, &patterns));
                let way = Way::to_nearest(&patterns, &corners, is_goal);
                way.map_or(corners[0], |way| way.corners[0])
            }
            None => patterns.iter().position(|&pattern| pattern != 0).unwrap_or_default() as u32,
        };
        let mut seen = vec![false; patterns.len()];
        patterns.iter().for_each(|&pattern| seen[pattern as usize] = true);
        let coverage = seen.iter_mut().map(|is_shown| u32::from(mem::take(is_shown))).sum();
        let (order, trail) = (key.order(), Vec::new());
        let mut game = Self { order, patterns, goal, corner, trail, seen, seen_count: 0, coverage };
        game.look();
        Ok(game)
    }

    /// The number of cells.
    pub fn order(&self) -> Order {
        self.order
    }

    /// Where the player stands.
    pub fn corner(&self) -> u32 {
        self.corner
    }

    /// What the player sees. It is 0 in a sink.
    pub fn pattern(&self) -> u32 {
        self.patterns[self.corner as usize]
    }

    /// What the player is looking for, if anything.
    pub fn goal(&self) -> Option<Spot> {
        self.goal
    }

    /// Whether the player stands on the goal. Play may go on from there.
    pub fn is_at_goal(&self) -> bool {
        self.goal.is_some_and(|goal| goal.holds(self.corner, &self.patterns))
    }

    /// The number of moves made and not undone.
    pub fn moves(&self) -> usize {
        self.trail.len()
    }

    /// The moves made and not undone.
    pub fn way(&self) -> Way {
        Way::through([&self.trail[..], &[self.corner]].concat(), &self.patterns)
    }

    /// How many distinct patterns have been on show, and how many the key has.
    pub fn patterns_seen(&self) -> (u32, u32) {
        (self.seen_count, self.coverage)
    }

    /// Moves through an open cell.
    pub fn choose(&mut self, cell: u32) -> Result<(), MazeError> {
        let pattern = self.pattern();
        if !(1..=self.order.get()).contains(&cell) {
            return Err(MazeError::Cell { cell, order: self.order.get() });
        } else if pattern == 0 {
            return Err(MazeError::InSink);
        } else if pattern >> (cell - 1) & 1 == 0 {
            return Err(MazeError::ClosedCell { cell, pattern });
        }
        self.trail.push(self.corner);
        self.corner ^= 1 << (cell - 1);
        self.look();
        Ok(())
    }

    fn look(&mut self) {
        let pattern = self.pattern() as usize;
        self.seen_count += u32::from(!mem::replace(&mut self.seen[pattern], true));
    }

    /// Takes back the last move, and says whether there was one.
    pub fn undo(&mut self) -> bool {
        self.trail.pop().map(|corner| self.corner = corner).is_some()
    }

    /// Takes back every move.
    pub fn restart(&mut self) {
        while self.undo() {}
    }

    /// A shortest way to the goal or, in a game without one, to a pattern not yet seen.
    pub fn hint(&self) -> Option<Way> {
        Way::to_nearest(&self.patterns, &[self.corner], |corner| match self.goal {
            Some(goal) => goal.holds(corner, &self.patterns),
            None => !self.seen[self.patterns[corner as usize] as usize],
        })
    }
}
