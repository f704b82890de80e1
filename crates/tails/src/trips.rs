//! Counts a walker's journeys between two values.

use serde::{Deserialize, Serialize};

/// A low value and a high one.
pub(crate) type Ends = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum End {
    Low,
    High,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Trips {
    /// The end that the walker touched last.
    last_end: Option<End>,
    /// Journeys from one end to the other. Two make a round trip.
    pub(crate) crossings: u64,
}

impl Trips {
    pub(crate) fn is_unused(&self) -> bool {
        *self == Self::default()
    }

    /// Whether coming to `value` would be something to record.
    pub(crate) fn turns_at(&self, value: usize, ends: Ends) -> bool {
        self.new_end_at(value, ends).is_some()
    }

    pub(crate) fn enter(&mut self, value: usize, ends: Ends) {
        let end_before = self.new_end_at(value, ends).and_then(|end| self.last_end.replace(end));
        self.crossings += u64::from(end_before.is_some());
    }

    fn new_end_at(&self, value: usize, (low, high): Ends) -> Option<End> {
        let low = (value <= low).then_some(End::Low);
        let high = (value >= high).then_some(End::High);
        low.into_iter().chain(high).find(|&end| Some(end) != self.last_end)
    }
}
