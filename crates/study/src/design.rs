//! What all the points of a study have in common.

use serde::{Deserialize, Serialize};
use starmaze_core::{Block, Dice, Filter, IndexRange, Key, Measures, Query};

use crate::census::numbered_key;
use crate::error::Result;
use crate::plan::Shard;
use crate::point::Point;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    Sample,
    Census,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Design {
    pub(crate) kind: Kind,
    /// 0 in a census.
    pub(crate) seed: u64,
    /// `None` for all zeros.
    pub(crate) base: Option<Key>,
    pub(crate) block: Block,
    pub(crate) measures: Measures,
    pub(crate) rows: Option<Filter>,
    /// The indices of the whole study, of which a shard has only its part.
    pub(crate) span: IndexRange,
    pub(crate) shard: Option<Shard>,
}

impl Design {
    pub(crate) fn query(&self, point: &Point) -> Result<Query> {
        let mut dice = Dice::new(point.order, point.p, self.seed).with_block(self.block);
        if let Some(base) = &self.base {
            dice = dice.with_base(base.clone())?;
        }
        let query = Query::new(dice, self.measures);
        Ok(match &self.rows {
            Some(filter) => query.with_rows(filter.clone()),
            None => query,
        })
    }

    /// The key that an index names.
    pub(crate) fn key(&self, point: &Point, index: u64) -> Result<Key> {
        Ok(match self.kind {
            Kind::Sample => self.query(point)?.dice().key(index),
            Kind::Census => numbered_key(point.order, index as u32),
        })
    }

    /// The indices that this folder is to hold.
    pub(crate) fn range(&self) -> Result<IndexRange> {
        self.shard.map_or(Ok(self.span), |shard| shard.of(self.span))
    }

    /// The filter of `--keep`: one with conditions, whose rows also carry their keys.
    pub(crate) fn keep(&self) -> Option<&Filter> {
        self.rows.as_ref().filter(|filter| **filter != Filter::EVERY_KEY)
    }

    /// The first setting that keeps the counts of the two designs from being added, as each has it.
    pub(crate) fn difference(&self, other: &Self) -> Option<(String, String)> {
        let mut pairs = self.settings().into_iter().zip(other.settings());
        let (ours, theirs) = pairs.find(|(ours, theirs)| ours != theirs)?;
        Some((abridged(ours), abridged(theirs)))
    }

    fn settings(&self) -> [String; 6] {
        let measures: Vec<_> = self.measures.iter().map(|measure| measure.name()).collect();
        [
            match self.kind {
                Kind::Sample => "sampled keys".into(),
                Kind::Census => "a census".into(),
            },
            format!("seed {}", self.seed),
            self.base.as_ref().map_or("a base of zeros".into(), |base| format!("base {base}")),
            format!("block {}", self.block.get()),
            match (self.keep(), &self.rows) {
                (Some(filter), _) => format!("--keep '{filter}'"),
                (None, Some(_)) => "--rows".into(),
                (None, None) => "no rows".into(),
            },
            format!("measures {}", measures.join(",")),
        ]
    }
}

/// A base can run to millions of characters.
fn abridged(text: String) -> String {
    text.get(..90).map_or_else(|| text.clone(), |start| format!("{start}..."))
}
