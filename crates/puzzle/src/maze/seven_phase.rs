//! Cartan's method, which solves every proper starmaze of order n in n + 2 moves.

use super::error::MazeError;
use super::ring::{flips, ring_and_centre};
use super::starmaze::Starmaze;

/// One of the seven phases.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Phase {
    /// The cells that the phase chooses, in words.
    pub action: &'static str,
    /// The cells to choose, in order.
    pub cells: Vec<u32>,
}

impl Starmaze {
    /// The seven-phase solution of a proper maze. It has been played through by the rules.
    pub fn seven_phase(self) -> Result<[Phase; 7], MazeError> {
        if !self.is_proper() {
            return Err(MazeError::Improper(self.order()));
        }
        let (ring, centre) = (self.ring(), self.centre());
        let from_place = |first: usize, step| ring[first..].iter().copied().step_by(step).collect();
        // Of the many choices, these give the route that Cartan describes at order 5.
        let phases = [
            ("the centre", vec![centre]),
            ("every second yang", from_place(3, 4)),
            ("all yins but one", from_place(2, 2)),
            ("the centre", vec![centre]),
            ("the last yin", vec![ring[0]]),
            ("the open yangs", from_place(3, 4)),
            ("the centre", vec![centre]),
        ]
        .map(|(action, cells)| Phase { action, cells });
        if self.is_solved_by(phases.iter().flat_map(|phase| phase.cells.iter().copied())) {
            Ok(phases)
        } else {
            Err(MazeError::BrokenMethod(self.order()))
        }
    }

    /// Whether each cell is open when its turn comes, and the last one reaches the goal.
    fn is_solved_by(self, cells: impl IntoIterator<Item = u32>) -> bool {
        let order = self.order() as usize;
        let (flips, centre) = (flips(order), ring_and_centre(order).1);
        let mut open: Vec<bool> = (0..order).map(|cell| cell == centre).collect();
        for chosen in cells.into_iter().map(|cell| cell as usize - 1) {
            if !open[chosen] {
                return false;
            }
            for &cell in &flips[chosen] {
                open[cell] = !open[cell];
            }
        }
        (0..order).all(|cell| open[cell] != (cell == centre))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_check_refuses_closed_cells_and_unfinished_games() {
        let maze = Starmaze::new(5).unwrap();
        assert!(maze.is_solved_by([5, 4, 3, 5, 1, 4, 5]));
        // Swapping two moves flips the same cells in the end, but cell 4 is closed at the start.
        assert!(!maze.is_solved_by([4, 5, 3, 5, 1, 4, 5]));
        assert!(!maze.is_solved_by([5, 4, 3, 5, 1, 4]));
    }
}
