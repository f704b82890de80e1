//! The parts that a study is cut into, to run on several machines.

use std::fmt;

use serde::{Deserialize, Serialize};
use starmaze_core::job::Result;
use starmaze_core::{IndexRange, refuse};

/// One of several equal parts of a study's indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// Which part, from 0.
    pub index: u32,
    /// The number of parts, at most [`Shard::MAX_COUNT`].
    pub count: u32,
}

impl Shard {
    /// The most shards of one study.
    pub const MAX_COUNT: u32 = 100_000;

    /// This shard's part of `whole`.
    pub fn of(self, whole: IndexRange) -> Result<IndexRange> {
        let Self { index, count } = self;
        if !(1..=Self::MAX_COUNT).contains(&count) || u64::from(count) > whole.count() {
            let most = whole.count().min(Self::MAX_COUNT.into());
            refuse!(
                BadPlan,
                "{} keys cannot be cut into {count} shards; use 1 to {most}",
                whole.count()
            );
        }
        if index >= count {
            refuse!(
                BadPlan,
                "there is no shard {self}; they count from 0, so use 0/{count} to {}/{count}",
                count - 1
            );
        }
        let offset =
            |i: u32| (u128::from(i) * u128::from(whole.count()) / u128::from(count)) as u64;
        Ok(IndexRange::new(whole.first() + offset(index), offset(index + 1) - offset(index))?)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_start_at_the_floor_of_their_share() {
        let parts = |whole, count| -> Vec<_> {
            let part = |index| Shard { index, count }.of(whole).unwrap();
            (0..count).map(part).map(|part| (part.first(), part.last())).collect()
        };
        let whole = IndexRange::new(100, 10).unwrap();
        assert_eq!(parts(whole, 4), [(100, 101), (102, 104), (105, 106), (107, 109)]);
        let everything = IndexRange::new(1, u64::MAX).unwrap();
        assert_eq!(parts(everything, 2), [(1, (1 << 63) - 1), (1 << 63, u64::MAX)]);
    }
}
