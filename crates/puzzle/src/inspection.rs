//! All about one key.

use starmaze_core::{Key, Measure, Measures, Order, Score};

use crate::cube::{lower_corners, set_bits};
use crate::rules::Rules;

/// A key's measures, and where in the cube they come from.
///
/// Anything indexed by cell counts from 0: entry `d` is for the cell that users know as `d + 1`.
///
/// ```
/// use starmaze_puzzle::{Inspection, parse_key};
///
/// let starmaze = Inspection::of(&parse_key("starmaze")?);
/// assert_eq!(starmaze.cycles_percent(), Some(20.0));
/// assert_eq!(starmaze.rules.map(|rules| rules.rank()), Some(9));
/// # Ok::<(), starmaze_puzzle::KeyError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Inspection {
    /// The key's order.
    pub order: Order,
    /// Every measure.
    pub score: Score,
    /// The pattern at corner 0.
    pub origin: u32,
    /// For each cell, how many of its [`Order::edges_per_dimension`] digits are 1.
    pub ones_by_cell: Vec<u32>,
    /// `[d][e]` is the number of cycles that use cells `d` and `e`, in either order.
    pub cycles_by_pair: Vec<Vec<u32>>,
    /// `[k]` is the number of corners that lie on exactly `k` cycles. The last entry is not 0.
    pub corners_on_cycles: Vec<u32>,
    /// `[p]` is the number of corners that show pattern `p`.
    pub corners_by_pattern: Vec<u32>,
    /// `[d][e]` is how many of the [`Order::edges_per_dimension`] moves by cell `d` flip cell `e`.
    pub flips: Vec<Vec<u32>>,
    /// The rules, if each cell always flips the same cells.
    pub rules: Option<Rules>,
}

impl Inspection {
    /// Inspects a key of any order. At order 20 this takes seconds.
    pub fn of(key: &Key) -> Self {
        let order = key.order();
        let patterns = key.patterns();
        let (cycles_by_pair, corners_on_cycles) = locate_cycles(order, &patterns);
        let mut corners_by_pattern = vec![0; patterns.len()];
        for &pattern in &patterns {
            corners_by_pattern[pattern as usize] += 1;
        }
        // An edge's digit is 1 when it leaves its lower corner.
        let ones = |d| lower_corners(order, d).map(|corner| patterns[corner] >> d & 1).sum();
        Self {
            order,
            score: Score::of(key, Measures::ALL),
            origin: patterns[0],
            ones_by_cell: (0..order.get()).map(ones).collect(),
            cycles_by_pair,
            corners_on_cycles,
            corners_by_pattern,
            flips: (0..order.get()).map(|d| count_flips(order, &patterns, d)).collect(),
            rules: Rules::of_patterns(order, &patterns),
        }
    }

    /// Coverage as a percentage of all patterns.
    pub fn coverage_percent(&self) -> f64 {
        percent(self.score[Measure::Coverage], self.order.corners())
    }

    /// Cycles as a percentage of the most that a key can have. Order 1 has no faces, so none.
    pub fn cycles_percent(&self) -> Option<f64> {
        let most = self.order.max_cycles();
        (most > 0).then(|| percent(self.score[Measure::Cycles], most))
    }

    /// The patterns that no corner shows, in rising order.
    pub fn missing_patterns(&self) -> impl Iterator<Item = u32> {
        self.pattern_counts().filter(|&(_, corners)| corners == 0).map(|(pattern, _)| pattern)
    }

    /// Each pattern that more than one corner shows, in rising order, with how many do.
    pub fn repeated_patterns(&self) -> impl Iterator<Item = (u32, u32)> {
        self.pattern_counts().filter(|&(_, corners)| corners > 1)
    }

    /// Whether each dimension is all 0s or all 1s.
    pub fn is_neutral(&self) -> bool {
        self.rules.as_ref().is_some_and(Rules::is_neutral)
    }

    /// Whether the key has only two patterns.
    pub fn is_minimum(&self) -> bool {
        self.rules.as_ref().is_some_and(Rules::is_minimum)
    }

    fn pattern_counts(&self) -> impl Iterator<Item = (u32, u32)> {
        (0..).zip(self.corners_by_pattern.iter().copied())
    }
}

fn percent(part: u32, whole: u32) -> f64 {
    100.0 * f64::from(part) / f64::from(whole)
}

fn count_flips(order: Order, patterns: &[u32], d: u32) -> Vec<u32> {
    let mut flips = vec![0; order.get() as usize];
    for corner in lower_corners(order, d) {
        for cell in set_bits(patterns[corner] ^ patterns[corner | 1 << d]) {
            flips[cell] += 1;
        }
    }
    flips
}

/// The cycles on each pair of cells, and the number of corners on each number of cycles.
fn locate_cycles(order: Order, patterns: &[u32]) -> (Vec<Vec<u32>>, Vec<u32>) {
    let cells = order.get() as usize;
    let mut turns = vec![vec![0; cells]; cells];
    let mut corners_on_cycles = Vec::new();
    for (corner, &pattern) in patterns.iter().enumerate() {
        // A cycle leaves by an open cell d and comes back by a closed cell e. So choosing d must
        // open e, and d must be closed at the corner that leads here by e.
        let mut cycles = 0;
        for d in set_bits(pattern) {
            for e in set_bits(patterns[corner ^ 1 << d] & !pattern) {
                let closes = !patterns[corner ^ 1 << e] >> d & 1;
                turns[d][e] += closes;
                cycles += closes as usize;
            }
        }
        corners_on_cycles.resize(corners_on_cycles.len().max(cycles + 1), 0);
        corners_on_cycles[cycles] += 1;
    }
    // A cycle turns from d to e at two of its corners, and from e to d at the other two.
    turns.iter_mut().flatten().for_each(|count| *count /= 2);
    (turns, corners_on_cycles)
}
