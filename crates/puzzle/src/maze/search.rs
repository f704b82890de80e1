//! Breadth-first search of a whole starmaze.

use std::collections::HashMap;

use num_bigint::BigUint;

use super::error::MazeError;
use super::limits;
use super::starmaze::Starmaze;
use super::wheel::Wheel;

const UNREACHED: u8 = u8::MAX;

/// What an exhaustive search of a starmaze finds.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShortestSolutions {
    /// The cells of one shortest solution.
    pub path: Vec<u32>,
    /// How many sequences of cells solve the maze in the fewest moves.
    pub solutions: BigUint,
    /// How many patterns a player can come to, the start and the sink included.
    pub reachable: u64,
}

impl Starmaze {
    /// The largest order for [`Starmaze::search`], which keeps a byte for each pattern.
    pub const MAX_SEARCH_ORDER: u32 = limits::MAX_SEARCH_ORDER;

    /// Finds the shortest solutions by visiting every pattern that can be reached.
    ///
    /// ```
    /// let found = starmaze_puzzle::Starmaze::new(9)?.search()?;
    /// assert_eq!(found.path.len(), 11);
    /// assert_eq!(found.solutions.to_string(), "960");
    /// # Ok::<(), starmaze_puzzle::MazeError>(())
    /// ```
    pub fn search(self) -> Result<ShortestSolutions, MazeError> {
        if self.order() > Self::MAX_SEARCH_ORDER {
            return Err(MazeError::SearchOrder(self.order()));
        }
        let distances = Distances::from_start(Wheel::new(self));
        let goal = distances.wheel.goal();
        let mut path = Vec::new();
        let mut pattern = goal;
        while let Some((earlier, cell)) = distances.nearer(pattern).next() {
            path.push(cell);
            pattern = earlier;
        }
        path.reverse();
        let mut counted = HashMap::from([(distances.wheel.start(), BigUint::from(1_u8))]);
        let solutions = distances.count_ways(goal, &mut counted);
        Ok(ShortestSolutions { path, solutions, reachable: distances.reached })
    }
}

struct Distances {
    wheel: Wheel,
    /// The fewest moves to each pattern.
    moves: Vec<u8>,
    reached: u64,
}

impl Distances {
    fn from_start(wheel: Wheel) -> Self {
        let mut moves = vec![UNREACHED; wheel.patterns()];
        moves[wheel.start() as usize] = 0;
        let mut reached = 1;
        let mut frontier = vec![wheel.start()];
        for distance in 1..UNREACHED {
            for pattern in std::mem::take(&mut frontier) {
                for next in wheel.after(pattern) {
                    if moves[next as usize] != UNREACHED {
                        continue;
                    }
                    // A pattern's turns are as far away, and lead only to turns of what it leads to.
                    frontier.push(next);
                    for turned in wheel.turns(next) {
                        reached += u64::from(moves[turned as usize] == UNREACHED);
                        moves[turned as usize] = distance;
                    }
                }
            }
        }
        Self { wheel, moves, reached }
    }

    /// The moves that end a shortest way to `pattern`: where each comes from, and its cell.
    fn nearer(&self, pattern: u32) -> impl Iterator<Item = (u32, u32)> {
        let wanted = self.moves[pattern as usize].checked_sub(1);
        let is_nearer =
            move |&(earlier, _): &(u32, u32)| Some(self.moves[earlier as usize]) == wanted;
        self.wheel.before(pattern).filter(is_nearer)
    }

    /// The number of shortest ways to `pattern`, which is the same for each of its turns.
    fn count_ways(&self, pattern: u32, counted: &mut HashMap<u32, BigUint>) -> BigUint {
        let pattern = self.wheel.least_turn(pattern);
        if let Some(ways) = counted.get(&pattern) {
            return ways.clone();
        }
        let ways: BigUint =
            self.nearer(pattern).map(|(earlier, _)| self.count_ways(earlier, counted)).sum();
        counted.insert(pattern, ways.clone());
        ways
    }
}
