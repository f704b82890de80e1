//! What it takes to finish a point once its keys are counted.

use starmaze_core::Order;

use crate::point::Point;
use crate::study::Study;

/// About what a row takes, apart from its key.
const BYTES_OF_A_ROW: usize = 24;

/// The amounts that the time and the size of a point's files depend on.
pub struct FinishingCost {
    /// The point's order.
    pub order: Order,
    /// The keys that it has.
    pub keys: f64,
    /// Lines of the joint table.
    pub pairs: f64,
    /// Lines of all the histograms.
    pub bins: f64,
    /// The size of its rows as text.
    pub row_bytes: f64,
}

impl FinishingCost {
    pub(crate) fn of(study: &Study, point: &Point) -> Self {
        let bins = study.design.measures.iter().map(|of| point.tally.histogram(of).len());
        let key = if study.filter().is_some() { point.order().digits() / 4 } else { 0 };
        Self {
            order: point.order(),
            keys: point.keys() as f64,
            pairs: point.tally.joint().len() as f64,
            bins: bins.sum::<usize>() as f64,
            row_bytes: point.row_count() as f64 * (BYTES_OF_A_ROW + key) as f64,
        }
    }

    /// The least that a point can have.
    pub(crate) fn of_one_key(study: &Study, point: &Point) -> Self {
        let bins = study.design.measures.iter().count() as f64;
        Self { order: point.order(), keys: 1.0, pairs: 1.0, bins, row_bytes: 0.0 }
    }

    /// On an ordinary core and disk. The reference draws and scores up to four extreme keys, and each
    /// bin has two intervals to find.
    pub fn seconds(&self) -> f64 {
        let for_a_key = f64::from(self.order.faces()) + 4.0 * self.order.effort() as f64;
        let reference = self.keys.min(4.0) * for_a_key;
        (8.0 * reference + 150.0 * self.pairs + 6000.0 * self.bins + 4.0 * self.row_bytes) * 1e-9
    }
}
