//! What a user asks `sample` for, and the checks that come before any work.

use std::fmt;

use serde::{Deserialize, Serialize};
use starmaze_core::{Block, Filter, IndexRange, Key, Measures, Order, Probability, Query};

use crate::design::{Design, Kind};
use crate::error::{Result, refuse};
use crate::point::Point;

/// A request for a Monte Carlo study. Start from [`Plan::default`] and set the fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Plan {
    /// Each pair of an order and a probability is one point of the study. By default, 9.
    pub orders: Vec<Order>,
    /// By default, one half.
    pub probabilities: Vec<Probability>,
    /// The first index at each point.
    pub first: u64,
    /// The number of keys at each point. By default, ten million.
    pub keys: u64,
    /// By default, that of the study in the folder, or else a new one from the operating system.
    pub seed: Option<u64>,
    /// The key that the coins flip. By default, all zeros.
    pub base: Option<Key>,
    /// How many digits share a coin.
    pub block: Block,
    /// What to measure.
    pub measures: Measures,
    /// Which keys get a row in `keys.csv`. [`Filter::EVERY_KEY`] gives all of them one.
    pub rows: Option<Filter>,
    /// Stop once a filter with conditions has kept this many rows. By default, a million.
    pub max_rows: u64,
    /// Run only this part of the study.
    pub shard: Option<Shard>,
    /// The command line, for the record.
    pub command: String,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            orders: Order::new(9).into_iter().collect(),
            probabilities: vec![Probability::FAIR],
            first: 0,
            keys: 10_000_000,
            seed: None,
            base: None,
            block: Block::ONE,
            measures: Measures::PLAIN,
            rows: None,
            max_rows: 1_000_000,
            shard: None,
            command: String::new(),
        }
    }
}

impl Plan {
    /// The most points in one study.
    pub const MAX_POINTS: usize = 10_000;

    /// Checks the plan, and gives the query at each of its points. An unset seed counts as 0.
    #[doc(hidden)]
    pub fn queries(&self) -> Result<Vec<Query>> {
        let design = self.design(self.seed.unwrap_or(0))?;
        self.points()?.iter().map(|point| design.query(point)).collect()
    }

    pub(crate) fn design(&self, seed: u64) -> Result<Design> {
        let span = IndexRange::new(self.first, self.keys)?;
        if let Some(shard) = self.shard {
            if self.seed.is_none() {
                refuse!("every shard must draw the same keys, so --shard needs --seed");
            }
            shard.of(span)?;
        }
        let needed = self.rows.as_ref().map_or(Measures::PLAIN, Filter::measures);
        let design = Design {
            kind: Kind::Sample,
            seed,
            base: self.base.clone(),
            block: self.block,
            measures: self.measures.iter().chain(needed.iter()).collect(),
            rows: self.rows.clone(),
            span,
            shard: self.shard,
        };
        for &order in &self.orders {
            design.query(&Point::new(order, Probability::FAIR))?;
        }
        // Having the right order, a base of zeros is the same study as no base.
        let base = design.base.filter(|base| *base != Key::zeros(base.order()));
        Ok(Design { base, ..design })
    }

    /// The points, sorted by order and then by p.
    pub(crate) fn points(&self) -> Result<Vec<Point>> {
        let count = self.orders.len().saturating_mul(self.probabilities.len());
        if !(1..=Self::MAX_POINTS).contains(&count) {
            refuse!(
                "a study has 1 to {} points, not {count}; use fewer orders or values of p",
                Self::MAX_POINTS
            );
        }
        let at = |&order| self.probabilities.iter().map(move |&p| Point::new(order, p));
        let mut points: Vec<_> = self.orders.iter().flat_map(at).collect();
        points.sort_by_key(Point::place);
        if let Some([a, b]) = points.windows(2).find(|pair| pair[0].place() == pair[1].place()) {
            if a.p == b.p {
                refuse!("{a} is asked for twice; list each order and each p once");
            }
            refuse!(
                "p = {} and p = {} give the same dice, which step by 2^-32; drop one",
                a.p,
                b.p
            );
        }
        Ok(points)
    }
}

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
    pub(crate) fn of(self, whole: IndexRange) -> Result<IndexRange> {
        let Self { index, count } = self;
        if !(1..=Self::MAX_COUNT).contains(&count) || u64::from(count) > whole.count() {
            let most = whole.count().min(Self::MAX_COUNT.into());
            refuse!("{} keys cannot be cut into {count} shards; use 1 to {most}", whole.count());
        }
        if index >= count {
            refuse!(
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
