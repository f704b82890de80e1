//! Random play as an absorbing Markov chain.

use std::collections::HashMap;

use sprs::linalg::bicgstab::BiCGSTAB;
use sprs::{CsMat, CsVec, TriMat};

use super::error::MazeError;
use super::limits::MAX_WALK_ORDER;
use super::starmaze::Starmaze;
use super::wheel::Wheel;

const SINK: u32 = 0;

/// How a player fares who picks among open cells with equal chances, until the goal or the sink.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RandomWalk {
    /// The mean number of moves to the goal, for a player who never picks a move into the sink.
    pub expected_moves: f64,
    /// The chance of the goal before the sink, for a player who does not look ahead.
    pub win_probability: f64,
}

impl Starmaze {
    /// Solves the Markov chains of random play, to nine significant digits or more, up to order 19.
    pub fn random_walk(self) -> Result<RandomWalk, MazeError> {
        if self.order() > MAX_WALK_ORDER {
            return Err(MazeError::WalkOrder(self.order()));
        }
        let wheel = Wheel::new(self);
        let careful = Chain::new(&wheel, |next| next != SINK);
        let blind = Chain::new(&wheel, |_| true);
        let unsolved = || MazeError::Unsolved(self.order());
        Ok(RandomWalk {
            expected_moves: careful.total(vec![1.0; careful.wins.len()]).ok_or_else(unsolved)?,
            win_probability: blind.total(blind.wins.clone()).ok_or_else(unsolved)?,
        })
    }
}

/// The states in which play goes on. The turns of a pattern are one state, and the start is state 0.
struct Chain {
    /// I - Q, where Q holds the chance of each move from state to state.
    matrix: CsMat<f64>,
    /// Each state's chance of the goal on the next move.
    wins: Vec<f64>,
}

impl Chain {
    fn new(wheel: &Wheel, may_enter: impl Fn(u32) -> bool) -> Self {
        let mut patterns = vec![wheel.start()];
        let mut states = HashMap::from([(wheel.start(), 0)]);
        let (mut entries, mut wins) = (Vec::new(), Vec::new());
        while let Some(&pattern) = patterns.get(wins.len()) {
            let from = wins.len();
            let choices: Vec<u32> = wheel.after(pattern).filter(|&next| may_enter(next)).collect();
            let chance = 1.0 / choices.len() as f64;
            entries.push((from, from, 1.0));
            wins.push(0.0);
            for next in choices.into_iter().map(|next| wheel.least_turn(next)) {
                if next == wheel.goal() {
                    wins[from] += chance;
                } else if next != SINK {
                    let to = *states.entry(next).or_insert_with(|| {
                        patterns.push(next);
                        patterns.len() - 1
                    });
                    entries.push((from, to, -chance));
                }
            }
        }
        let mut matrix = TriMat::new((wins.len(), wins.len()));
        for (from, to, value) in entries {
            matrix.add_triplet(from, to, value);
        }
        Self { matrix: matrix.to_csc(), wins }
    }

    /// The mean total, over a game, of a reward for each visit to a state: x in (I - Q) x = reward.
    fn total(&self, reward: Vec<f64>) -> Option<f64> {
        const MAX_STEPS: usize = 1000; // every order needs fewer than 100
        // A few rounding errors for each unknown, which is as close as doubles can come.
        const TOLERANCE: f64 = 4.0 * f64::EPSILON;
        // The library's default restarts so often that the slow modes of a large chain never settle.
        const RESTART: f64 = 1e-10;
        let states = reward.len();
        let vector = |values| CsVec::new(states, (0..states).collect(), values);
        let reward = vector(reward);
        // An uneven guess: from a regular one, a small chain can make the method divide 0 by 0.
        let guess = vector((1..=states).map(|state| 1.0 / (state as f64).sqrt()).collect());
        let mut solver =
            BiCGSTAB::<f64, _, _>::new(self.matrix.view(), guess.view(), reward.view())
                .with_restart_threshold(RESTART);
        for _ in 0..MAX_STEPS {
            let close_enough = TOLERANCE * solver.x().l2_norm();
            if solver.step() < close_enough {
                solver.hard_restart(); // replaces the running estimate by the true residual
                if solver.err() < close_enough {
                    return solver.x().get(0).copied();
                }
            }
        }
        None
    }
}
