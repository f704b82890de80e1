//! A tally in a checkpoint.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use starmaze_core::{Measure, Measures, Tally, Witness};
use starmaze_sampler::Point;

/// All of a tally but its joint table.
#[derive(Serialize, Deserialize)]
pub(crate) struct TallyRest {
    /// For each further measure: value, keys.
    histograms: BTreeMap<String, Vec<(u32, u64)>>,
    /// Measure, value, index.
    witnesses: Vec<(String, u32, String)>,
}

impl TallyRest {
    pub(super) fn of(tally: &Tally, measures: Measures) -> Self {
        let histogram = |m: Measure| (m.to_string(), tally.histogram(m).into_iter().collect());
        let witnesses = |measure: Measure| {
            let ends = tally.extremes(measure).into_iter().flat_map(|ends| [ends.min, ends.max]);
            ends.map(move |end| (measure.to_string(), end.value, end.index.to_string()))
        };
        Self {
            histograms: measures.extras().map(histogram).collect(),
            witnesses: Measures::PLAIN.iter().flat_map(witnesses).collect(),
        }
    }

    /// Completes a point that has its ranges and its joint table. Under a condition, that may have
    /// fewer keys than they.
    pub(crate) fn restore(self, point: &mut Point, has_condition: bool) -> Option<()> {
        for (measure, bins) in self.histograms {
            let measure = measure.parse().ok()?;
            bins.into_iter()
                .for_each(|(value, keys)| point.tally_mut().add_extra(measure, value, keys));
        }
        for (measure, value, index) in self.witnesses {
            let witness = Witness { value, index: index.parse().ok()? };
            point.tally_mut().add_witness(measure.parse().ok()?, witness);
        }
        let counted = point.tally().keys();
        (counted == point.keys() || has_condition && counted < point.keys()).then_some(())
    }
}
