//! Why a maze could not be built, searched or played.

use super::Starmaze;

/// Why a maze could not be built, searched or played. It displays as one line: cause, then fix.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message documents its variant")]
pub enum MazeError {
    #[error(
        "there is no starmaze of order {0}; use an odd order from 3 to {max}",
        max = Starmaze::MAX_ORDER
    )]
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
}
