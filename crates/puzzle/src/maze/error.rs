//! Why a maze could not be built, searched or played.

use super::limits::{MAX_ORDER, MAX_SEARCH_ORDER, MAX_WALK_ORDER};
use crate::cube::open_cells;

/// Why a maze could not be built, searched or played. It displays as one line: cause, then fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MazeError {
    #[error("there is no starmaze of order {0}; use an odd order from 3 to {MAX_ORDER}")]
    Order(u32),
    #[error(
        "a starmaze has an odd order, since its ring pairs each yin with a yang round one centre; use {} or {}, not {}",
        .0.saturating_sub(1), .0.saturating_add(1), .0
    )]
    EvenOrder(u32),
    #[error(
        "the seven phases need a proper maze, whose order is one more than a multiple of 4; use order {}, not {}",
        .0.saturating_add(2), .0
    )]
    Improper(u32),
    #[error("the seven phases break the rules at order {0}; please report this as a bug")]
    BrokenMethod(u32),
    #[error("order {0} has too many patterns to search; use an order up to {MAX_SEARCH_ORDER}")]
    SearchOrder(u32),
    #[error(
        "order {0} has too many patterns for the Markov chain; use an odd order from 3 to {MAX_WALK_ORDER}"
    )]
    WalkOrder(u32),
    #[error("the Markov chain of order {0} did not converge; please report this as a bug")]
    Unsolved(u32),
    #[error("order {order} has no corner {corner}; use a number from 0 to {}", last(*.order))]
    Corner { corner: u32, order: u32 },
    #[error("order {order} has no pattern {pattern}; use a number from 0 to {}", last(*.order))]
    Pattern { pattern: u32, order: u32 },
    #[error(
        "no corner of this key shows pattern {pattern}; use one that occurs, such as {nearest}"
    )]
    MissingPattern { pattern: u32, nearest: u32 },
    #[error("there is no cell {cell}; choose one from 1 to {order}")]
    Cell { cell: u32, order: u32 },
    #[error("cell {cell} is closed; choose an open one: {}", list_open(*.pattern))]
    ClosedCell { cell: u32, pattern: u32 },
    #[error("every cell is closed in the pit; undo or restart")]
    InSink,
}

fn last(order: u32) -> u32 {
    !u32::MAX.unbounded_shl(order)
}

fn list_open(pattern: u32) -> String {
    open_cells(pattern).iter().map(u32::to_string).collect::<Vec<_>>().join(", ")
}
