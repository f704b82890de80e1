//! Runs of consecutive key indices.

use std::ops::RangeInclusive;

use crate::InputError;

/// One or more consecutive key indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct IndexRange {
    first: u64,
    count: u64,
}

impl IndexRange {
    /// Checks that there is at least one index, and none past 2^64 - 1.
    pub fn new(first: u64, count: u64) -> Result<Self, InputError> {
        let beyond_first = count.checked_sub(1).ok_or(InputError::EmptyRange)?;
        first.checked_add(beyond_first).ok_or(InputError::RangeOverflow { first, count })?;
        Ok(Self { first, count })
    }

    /// As many indices from `first` as a range can hold; [`IndexRange::take`] shortens it.
    pub fn starting_at(first: u64) -> Self {
        Self { first, count: (u64::MAX - first).saturating_add(1) }
    }

    /// The lowest index.
    pub fn first(self) -> u64 {
        self.first
    }

    /// The highest index.
    pub fn last(self) -> u64 {
        self.first + (self.count - 1)
    }

    /// The number of indices.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Each index, from the lowest.
    pub fn indices(self) -> RangeInclusive<u64> {
        self.first..=self.last()
    }

    /// The first `count` indices: at least one, and at most all.
    #[must_use]
    pub fn take(self, count: u64) -> Self {
        Self { first: self.first, count: count.clamp(1, self.count) }
    }

    /// What is left after the first `count` indices, if anything.
    pub fn skip(self, count: u64) -> Option<Self> {
        (count < self.count).then(|| Self { first: self.first + count, count: self.count - count })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_may_end_on_the_last_index_but_not_past_it() {
        let range = IndexRange::new(u64::MAX - 1, 2).unwrap();
        assert_eq!(range.last(), u64::MAX);
        assert_eq!(range.skip(1), IndexRange::new(u64::MAX, 1).ok());
        assert_eq!(range.skip(2), None);
        assert_eq!(range.take(3), range);
        assert!(matches!(IndexRange::new(u64::MAX, 2), Err(InputError::RangeOverflow { .. })));
        assert_eq!(IndexRange::new(0, 0), Err(InputError::EmptyRange));
    }
}
