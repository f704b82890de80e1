//! What the author of a chart chooses.

/// How values are spaced along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Equal differences take equal room.
    Linear,
    /// Equal ratios take equal room.
    Log,
}

/// What is left out here, the chart chooses.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AxisOptions {
    /// How values are spaced.
    pub scale: Option<Scale>,
    /// The ends of the axis. Those of a walk's probabilities may be given as their exponents.
    pub range: Option<(f64, f64)>,
    /// Its words.
    pub label: Option<String>,
}

impl AxisOptions {
    pub(super) fn moves_values(&self) -> bool {
        self.scale.is_some() || self.range.is_some()
    }
}

/// A chart's words, width and axes. Long words wrap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Design {
    /// It may be empty.
    pub title: String,
    /// Smaller words under the title. The chart adds to them what its axes hide.
    pub caption: Option<String>,
    /// The printed width, in points.
    pub width: Option<f64>,
    /// The level axis.
    pub x: AxisOptions,
    /// The upright axis.
    pub y: AxisOptions,
}

impl Design {
    /// A chart of the usual width, with the axes that suit it.
    pub fn new(title: impl Into<String>, caption: impl Into<String>) -> Self {
        Self { title: title.into(), caption: Some(caption.into()), ..Self::default() }
    }
}
