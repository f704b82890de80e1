//! What it takes to finish a point once its keys are counted.

use starmaze_core::Order;

use super::point::Point;
use super::study::Study;

/// The amounts that the time and the size of a point's files depend on.
pub(crate) struct Writing {
    pub(crate) order: Order,
    pub(crate) keys: f64,
    /// Lines of the joint table.
    pub(crate) pairs: f64,
    /// Lines of all the histograms.
    pub(crate) bins: f64,
    pub(crate) row_bytes: f64,
}

impl Writing {
    pub(crate) fn of(study: &Study, point: &Point) -> Self {
        let bins = study.design.measures.iter().map(|of| point.tally.histogram(of).len());
        Self {
            order: point.order(),
            keys: point.keys() as f64,
            pairs: point.tally.joint().len() as f64,
            bins: bins.sum::<usize>() as f64,
            row_bytes: point.row_bytes() as f64,
        }
    }

    /// The least that a point can have.
    pub(crate) fn of_one_key(study: &Study, point: &Point) -> Self {
        let bins = study.design.measures.iter().count() as f64;
        Self { order: point.order(), keys: 1.0, pairs: 1.0, bins, row_bytes: 0.0 }
    }

    /// On an ordinary core and disk. The reference draws and scores up to four extreme keys, and each
    /// bin has two intervals to find.
    pub(crate) fn seconds(&self) -> f64 {
        let for_a_key = f64::from(self.order.faces()) + 4.0 * self.order.effort() as f64;
        let reference = self.keys.min(4.0) * for_a_key;
        (8.0 * reference + 150.0 * self.pairs + 6000.0 * self.bins + 4.0 * self.row_bytes) * 1e-9
    }
}
