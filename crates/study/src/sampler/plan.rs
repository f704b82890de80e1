//! What a user asks `sample` for, and the checks that come before any work.

use std::sync::Arc;

use starmaze_core::{
    Block, Coins, Family, Filter, IndexRange, Key, Measures, Order, Probability, Query,
};

use super::design::{Design, Kind};
use super::point::Point;
use super::shard::Shard;
use super::study::Study;
use crate::error::{Result, refuse};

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
    /// Which keys get a row. [`Filter::EVERY_KEY`] gives all of them one. Rows go to `keys.csv`, or
    /// without a folder to [`Point::rows`].
    pub rows: Option<Filter>,
    /// Stop once a filter with conditions has kept this many rows. Without a folder it limits all
    /// rows. By default, a million.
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
    pub const MAX_POINTS: usize = 10_001;

    /// Checks the plan, and gives the query at each of its points. An unset seed counts as 0.
    #[doc(hidden)]
    pub fn queries(&self) -> Result<Vec<Query>> {
        let Study { design, points, .. } = self.blank_study(self.seed.unwrap_or(0))?;
        Ok(points.iter().map(|point| design.query(point)).collect())
    }

    /// Checks the plan, and gives its study with nothing done.
    pub(crate) fn blank_study(&self, seed: u64) -> Result<Study> {
        let span = IndexRange::new(self.first, self.keys)?;
        if let Some(shard) = self.shard {
            if self.seed.is_none() {
                refuse!(BadPlan, "every shard must draw the same keys, so {Shard} needs {Seed}");
            }
            shard.of(span)?;
        }
        let needed = self.rows.as_ref().map_or(Measures::PLAIN, Filter::measures);
        let design = Design {
            kind: Kind::Sample,
            seed,
            measures: self.measures.iter().chain(needed.iter()).collect(),
            rows: self.rows.clone(),
            span,
            shard: self.shard,
        };
        Ok(Study::new(design, self.points()?, &self.command))
    }

    /// The points, sorted by order and then along the sweep.
    fn points(&self) -> Result<Vec<Point>> {
        let count = self.orders.len().saturating_mul(self.probabilities.len());
        if !(1..=Self::MAX_POINTS).contains(&count) {
            refuse!(
                BadPlan,
                "a study has 1 to {} points, not {count}; use fewer orders or values of p",
                Self::MAX_POINTS
            );
        }
        let mut families = Vec::new();
        for &order in &self.orders {
            families.extend(self.families(order)?);
        }
        families.sort_by_key(Family::place);
        if let Some([a, b]) = families.windows(2).find(|pair| pair[0].place() == pair[1].place()) {
            let ((axis, first), (_, second)) = (a.axis(), b.axis());
            if first == second {
                refuse!(BadPlan, "{a} is asked for twice; list each order and each {axis} once");
            }
            refuse!(
                BadPlan,
                "{axis} = {first} and {axis} = {second} give the same dice, which step by 2^-32; drop one"
            );
        }
        Ok(families.into_iter().map(Point::new).collect())
    }

    /// The one place that turns the plan's fields into families of keys.
    fn families(&self, order: Order) -> Result<impl Iterator<Item = Family>> {
        let coins = Coins::new(order, Probability::FAIR);
        let base = self.base.clone().map_or(Ok(coins.clone()), |base| coins.with_base(base))?.base;
        let family =
            move |&p| Family::Coins(Coins { p, base: Arc::clone(&base), block: self.block });
        Ok(self.probabilities.iter().map(family))
    }
}
