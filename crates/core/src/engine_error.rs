//! What can go wrong in an engine.

use crate::{Measure, Order};

/// Why an engine gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EngineError {
    /// The order is outside the engine's range.
    #[error("the {backend} back end takes orders {min} to {max}, not {order}")]
    #[allow(missing_docs)]
    Order { backend: &'static str, min: u32, max: u32, order: Order },
    /// The engine has no kernel for the measure.
    #[error("the GPU cannot compute {0}, which takes a search through each key's patterns")]
    Measure(Measure),
    /// The engine has no generator for the family of keys.
    #[error("the {backend} back end cannot draw keys at {family}")]
    #[allow(missing_docs)]
    Family { backend: &'static str, family: String },
    /// The device failed or dropped work. Trying again may succeed.
    #[error("the device failed: {0}")]
    Device(String),
    /// The engine gave a result that is known to be wrong.
    #[error("wrong answer: {0}")]
    WrongAnswer(String),
}

impl EngineError {
    /// Whether the engine declined the work, as opposed to failing at it.
    pub fn is_refusal(&self) -> bool {
        match self {
            Self::Order { .. } | Self::Measure(_) | Self::Family { .. } => true,
            Self::Device(_) | Self::WrongAnswer(_) => false,
        }
    }
}
