//! Why a figure could not be made.

use std::ops::RangeInclusive;

use starmaze_core::job::{Error, RefusalKind};

use crate::formats::png::DPIS;

/// Why there is no figure, or no PNG of it.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FigureError {
    /// The image would have over 100 million pixels.
    #[error("the figure is too large for a PNG; lower the dpi, or save it as SVG or PDF")]
    TooLarge,
    /// The resolution is past the limits.
    #[error("a PNG has {least} to {most} dots an inch, not {0}", least = DPIS.start(), most = DPIS.end())]
    Dpi(u32),
    /// An axis cannot have these ends.
    #[error("the {axis} range {from:?}:{to:?} {problem}")]
    #[allow(missing_docs)]
    Range { axis: char, from: f64, to: f64, problem: &'static str },
    /// The renderer or the encoder refused the figure.
    #[error("cannot make a PNG of the figure: {0}")]
    Render(String),
    /// The key's order is not one that this kind of drawing takes.
    #[error("the key has order {order}, but this drawing {}", describe_orders(orders))]
    #[allow(missing_docs)]
    Order { order: u32, orders: RangeInclusive<u32> },
    /// A solution was asked for, but the key has no start or goal.
    #[error("only a starmaze has a start and a goal; draw starmaze:3, or leave out the solution")]
    NoSolution,
}

impl From<FigureError> for Error {
    fn from(error: FigureError) -> Self {
        match error {
            FigureError::Order { .. } | FigureError::NoSolution => {
                Self::refused(RefusalKind::BadKey, error)
            }
            FigureError::Dpi(_) | FigureError::Range { .. } => {
                Self::refused(RefusalKind::BadPlan, error)
            }
            FigureError::TooLarge => Self::refused(RefusalKind::TooLarge, error),
            FigureError::Render(_) => Self::Failed(error.into()),
        }
    }
}

fn describe_orders(orders: &RangeInclusive<u32>) -> String {
    match (orders.start(), orders.end()) {
        (only, last) if only == last => {
            format!("needs order {only}; use such a key, or draw this one's grid or circles")
        }
        (_, last) => format!("goes up to order {last}; use a smaller key"),
    }
}
