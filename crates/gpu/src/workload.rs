//! What the device is asked to do, whatever the range of keys.

use starmaze_core::{Filter, Order};
use starmaze_shaders::Variant;

use crate::device::Pipelines;
use crate::parameters::Parameters;
use crate::planes::{Pair, gaps, kept_window};

/// What all the submissions for one query, or for one order of given keys, have in common.
#[derive(Clone)]
pub(crate) struct Workload {
    pub(crate) order: Order,
    pub(crate) variant: Variant,
    pub(crate) pipelines: Pipelines,
    pub(crate) pairs: Vec<Pair>,
    /// The dice and the windows.
    pub(crate) parameters: Parameters,
    pub(crate) base: Vec<u32>,
    pub(crate) tallies: bool,
    pub(crate) filter: Option<Filter>,
}

impl Workload {
    /// This workload, with a row for each key that `filter` keeps. The host applies any `!=`.
    pub(crate) fn with_filter(mut self, filter: Option<&Filter>) -> Self {
        for (plane, &pair) in self.parameters.planes.iter_mut().zip(&self.pairs) {
            plane.kept = filter.map(|filter| kept_window(pair, filter)).unwrap_or_default();
        }
        Self { filter: filter.cloned(), ..self }
    }

    /// This workload, for just the keys that pass `condition`.
    pub(crate) fn with_condition(mut self, condition: Option<&Filter>) -> Self {
        let Some(condition) = condition else { return self };
        for (plane, &pair) in self.parameters.planes.iter_mut().zip(&self.pairs) {
            plane.allowed = kept_window(pair, condition);
        }
        self.parameters.has_condition = 1;
        let slots = self.parameters.gaps.as_flattened_mut();
        for (slot, gap) in slots.iter_mut().zip(gaps(&self.pairs, condition)) {
            *slot = gap;
            self.parameters.gap_count += 1;
        }
        self
    }

    /// The most keys in one dispatch.
    pub(crate) fn dispatch_keys(&self) -> u32 {
        self.pipelines.dispatch_keys
    }
}
