//! Shortest ways through any key.

use std::collections::VecDeque;

use starmaze_core::Key;

use crate::cube::set_bits;
use crate::maze::MazeError;

/// A place in a puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spot {
    /// Any corner that shows this pattern.
    Pattern(u32),
    /// The corner with this address.
    Corner(u32),
}

impl Spot {
    /// The corners at this spot, of which there is at least one.
    pub(crate) fn corners(self, patterns: &[u32]) -> Result<Vec<u32>, MazeError> {
        let order = patterns.len().ilog2();
        let corners: Vec<u32> =
            (0..1 << order).filter(|&corner| self.holds(corner, patterns)).collect();
        match self {
            _ if !corners.is_empty() => Ok(corners),
            Self::Corner(corner) => Err(MazeError::Corner { corner, order }),
            Self::Pattern(pattern) if pattern >> order != 0 => {
                Err(MazeError::Pattern { pattern, order })
            }
            Self::Pattern(pattern) => {
                let unlikeness = |shown: &u32| (shown ^ pattern).count_ones();
                let nearest = patterns.iter().copied().min_by_key(unlikeness).unwrap_or_default();
                Err(MazeError::MissingPattern { pattern, nearest })
            }
        }
    }

    pub(crate) fn holds(self, corner: u32, patterns: &[u32]) -> bool {
        match self {
            Self::Pattern(pattern) => patterns[corner as usize] == pattern,
            Self::Corner(address) => corner == address,
        }
    }
}

/// Legal moves, one after another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Way {
    /// The cells to choose, from 1.
    pub cells: Vec<u32>,
    /// The corners on the way, both ends included.
    pub corners: Vec<u32>,
    /// The pattern at each of those corners.
    pub patterns: Vec<u32>,
}

impl Way {
    /// A shortest way between two spots, or `None` if no moves lead from one to the other.
    ///
    /// Where several corners show a pattern, it joins the two that are fewest moves apart.
    ///
    /// ```
    /// use starmaze_puzzle::{Spot, Way, parse_key};
    ///
    /// let way = Way::shortest(&parse_key("3:1619")?, Spot::Pattern(4), Spot::Pattern(3))?;
    /// assert_eq!(way.unwrap().cells, [3, 1, 2, 1, 3]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shortest(key: &Key, from: Spot, to: Spot) -> Result<Option<Self>, MazeError> {
        let patterns = key.patterns();
        let starts = from.corners(&patterns)?;
        to.corners(&patterns)?;
        Ok(Self::to_nearest(&patterns, &starts, |corner| to.holds(corner, &patterns)))
    }

    /// Breadth-first search from all of `starts` at once.
    pub(crate) fn to_nearest(
        patterns: &[u32],
        starts: &[u32],
        is_end: impl Fn(u32) -> bool,
    ) -> Option<Self> {
        // A start comes from itself.
        let mut came_from = vec![None; patterns.len()];
        for &start in starts {
            came_from[start as usize] = Some(start);
        }
        let mut queue: VecDeque<u32> = starts.iter().copied().collect();
        while let Some(corner) = queue.pop_front() {
            if is_end(corner) {
                let back = |&later: &u32| came_from[later as usize].filter(|&from| from != later);
                let mut corners: Vec<u32> = std::iter::successors(Some(corner), back).collect();
                corners.reverse();
                return Some(Self::through(corners, patterns));
            }
            for next in set_bits(patterns[corner as usize]).map(|d| corner ^ 1 << d) {
                if came_from[next as usize].is_none() {
                    came_from[next as usize] = Some(corner);
                    queue.push_back(next);
                }
            }
        }
        None
    }

    pub(crate) fn through(corners: Vec<u32>, patterns: &[u32]) -> Self {
        Self {
            cells: corners.windows(2).map(|ends| (ends[0] ^ ends[1]).ilog2() + 1).collect(),
            patterns: corners.iter().map(|&corner| patterns[corner as usize]).collect(),
            corners,
        }
    }
}
