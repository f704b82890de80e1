//! What all the points of a study have in common, apart from their family of keys.

use starmaze_core::job::{Caller, Result};
use starmaze_core::{Dice, Filter, FlipShare, IndexRange, Key, Measures, Order, Query, worded};

use crate::point::Point;
use crate::shard::Shard;

/// How a study comes by its keys.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The keys are drawn.
    Sample,
    /// Every key is counted.
    Census,
}

/// What all the points of a study have in common.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// A sample or a census.
    pub kind: Kind,
    /// 0 in a census.
    pub seed: u64,
    /// What is measured.
    pub measures: Measures,
    /// What a key must pass to be counted, if anything.
    pub condition: Option<Filter>,
    /// Which of the counted keys get a row.
    pub rows: Option<Filter>,
    /// The indices of the whole study, of which a shard has only its part.
    pub span: IndexRange,
    /// Which part this is, if it is one.
    pub shard: Option<Shard>,
    /// The shares that counts of flips were given as, rising. They only tell which points of
    /// different orders belong together.
    pub flip_shares: Vec<FlipShare>,
}

impl Design {
    /// What an engine is asked for at a point.
    pub fn query(&self, point: &Point) -> Query {
        let query = Query::new(Dice::of(point.family.clone(), self.seed), self.measures);
        let query = self.condition.iter().cloned().fold(query, Query::with_condition);
        self.rows.iter().cloned().fold(query, Query::with_rows)
    }

    /// The key that an index names.
    pub fn key(&self, point: &Point, index: u64) -> Key {
        match self.kind {
            Kind::Sample => point.family.key(self.seed, index),
            Kind::Census => numbered_key(point.order(), index as u32),
        }
    }

    /// The indices that this study is to hold.
    pub fn range(&self) -> Result<IndexRange> {
        self.shard.map_or(Ok(self.span), |shard| shard.of(self.span))
    }

    /// The filter, if it has conditions. Its rows also carry their keys.
    pub fn keep(&self) -> Option<&Filter> {
        self.rows.as_ref().filter(|filter| **filter != Filter::EVERY_KEY)
    }

    /// In words, each setting that two studies must share for their counts to be added. Any point
    /// gives those of the family.
    pub(crate) fn settings(&self, point: &Point, caller: Caller) -> Vec<String> {
        let kind = match self.kind {
            Kind::Sample => "sampled keys",
            Kind::Census => "a census",
        };
        let rows = match (self.keep(), &self.rows) {
            (Some(filter), _) => worded!(caller, "{KEEP} '{filter}'"),
            (None, Some(_)) => worded!(caller, "{ROWS}"),
            (None, None) => "no rows".into(),
        };
        let condition = match self.condition.as_ref().map(Filter::standard) {
            Some(all) if all == Filter::EVERY_KEY => {
                worded!(caller, "a {WHERE} that all keys pass")
            }
            Some(condition) => worded!(caller, "{WHERE} '{condition}'"),
            None => worded!(caller, "no {WHERE}"),
        };
        let measures: Vec<_> = self.measures.iter().map(|measure| measure.name()).collect();
        let mut settings = vec![kind.into(), format!("seed {}", self.seed)];
        settings.extend(point.family.fixed_settings());
        settings.extend([condition, rows, format!("measures {}", measures.join(","))]);
        settings
    }
}

/// The measures of a study: those that were asked for, and those that its filters need.
pub(crate) fn with_those_needed(asked: Measures, filters: [&Option<Filter>; 2]) -> Measures {
    filters.into_iter().flatten().map(Filter::measures).fold(asked, Measures::and)
}

/// The key whose digits, first digit most significant, spell `number`.
pub(crate) fn numbered_key(order: Order, number: u32) -> Key {
    Key::from_words(order, vec![number.reverse_bits() >> 32usize.saturating_sub(order.digits())])
}
