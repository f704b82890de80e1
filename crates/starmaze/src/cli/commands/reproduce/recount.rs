//! A second opinion on the starmazes, for the figures on which Cartan's cannot be one.
//!
//! The recount starts again from his three rules, and shares no code or method with `starmaze-puzzle`.

use std::collections::HashMap;

/// How many sequences of moves end at each pattern.
type Ways = HashMap<u32, u64>;

/// The low bits of a pattern are the ring, with the yins at even places. The top bit is the centre.
pub(super) struct RingMaze {
    masks: Vec<u32>,
}

pub(super) struct Shortest {
    pub(super) moves: u64,
    pub(super) solutions: u64,
}

impl RingMaze {
    /// `order` is odd, from 3 to 31.
    pub(super) fn new(order: u32) -> Self {
        let ring = order - 1;
        let centre = 1 << ring;
        let mask = |place: u32| {
            let three = 1 << ((place + ring - 1) % ring) | 1 << place | 1 << ((place + 1) % ring);
            if place.is_multiple_of(2) { three | centre } else { three }
        };
        let yangs: u32 = (1..ring).step_by(2).map(|place| 1 << place).sum();
        Self { masks: (0..ring).map(mask).chain([centre | yangs]).collect() }
    }

    /// Follows every sequence of moves on from the start and back from the goal, until some meet.
    pub(super) fn shortest(&self) -> Option<Shortest> {
        let start = 1 << (self.masks.len() - 1);
        let (mut onward, mut back) = (Ways::from([(start, 1)]), Ways::from([(start - 1, 1)]));
        (1..=2 * self.masks.len() as u64).find_map(|moves| {
            // A cell is open before the move that chooses it, and closed after.
            if onward.len() <= back.len() {
                onward = self.step(&onward, true);
            } else {
                back = self.step(&back, false);
            }
            let meeting = onward.iter().filter_map(|(at, ways)| Some(ways * back.get(at)?));
            let solutions = meeting.sum();
            (solutions > 0).then_some(Shortest { moves, solutions })
        })
    }

    /// One move more, through each cell that is open, or else through each that is closed.
    fn step(&self, ways: &Ways, through_open: bool) -> Ways {
        let mut next = Ways::new();
        for (&pattern, &count) in ways {
            for (place, mask) in self.masks.iter().enumerate() {
                if (pattern >> place & 1 == 1) == through_open {
                    *next.entry(pattern ^ mask).or_default() += count;
                }
            }
        }
        next
    }

    /// Every pattern is shown by as many corners as there are sets of moves that flip nothing.
    pub(super) fn patterns(&self) -> u64 {
        let (first, second) = self.masks.split_at(self.masks.len() / 2);
        let (first, second) = (flips_of_sets(first), flips_of_sets(second));
        let idle: u64 =
            first.iter().filter_map(|(flips, sets)| Some(sets * second.get(flips)?)).sum();
        (1 << self.masks.len()) / idle
    }
}

/// How many sets of these moves flip each set of cells.
fn flips_of_sets(masks: &[u32]) -> Ways {
    let mut sets = Ways::from([(0, 1)]);
    for mask in masks {
        for (flips, count) in sets.clone() {
            *sets.entry(flips ^ mask).or_default() += count;
        }
    }
    sets
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_gives_the_known_values() {
        let found = |order| {
            let maze = RingMaze::new(order);
            let shortest = maze.shortest().unwrap();
            (shortest.moves, shortest.solutions, maze.patterns())
        };
        let known = [(5, 1, 8), (7, 4, 32), (6, 24, 32), (11, 960, 512), (14, 492_400, 2048)];
        assert_eq!([3, 5, 7, 9, 11].map(found), known);
    }
}
