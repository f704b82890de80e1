//! What all the points of a study have in common, apart from their family of keys.

use serde::{Deserialize, Serialize};
use starmaze_core::text::abridged;
use starmaze_core::{Dice, Filter, IndexRange, Key, Measures, Order, Query};

use super::point::Point;
use super::shard::Shard;
use crate::error::Result;
use crate::refusal::Setting;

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
    pub(crate) measures: Measures,
    pub(crate) rows: Option<Filter>,
    /// The indices of the whole study, of which a shard has only its part.
    pub(crate) span: IndexRange,
    pub(crate) shard: Option<Shard>,
}

impl Design {
    pub(crate) fn query(&self, point: &Point) -> Query {
        let query = Query::new(Dice::of(point.family.clone(), self.seed), self.measures);
        match &self.rows {
            Some(filter) => query.with_rows(filter.clone()),
            None => query,
        }
    }

    /// The key that an index names.
    pub(crate) fn key(&self, point: &Point, index: u64) -> Key {
        match self.kind {
            Kind::Sample => point.family.key(self.seed, index),
            Kind::Census => numbered_key(point.order(), index as u32),
        }
    }

    /// The indices that this folder is to hold.
    pub(crate) fn range(&self) -> Result<IndexRange> {
        self.shard.map_or(Ok(self.span), |shard| shard.of(self.span))
    }

    /// The filter, if it has conditions. Its rows also carry their keys.
    pub(crate) fn keep(&self) -> Option<&Filter> {
        self.rows.as_ref().filter(|filter| **filter != Filter::EVERY_KEY)
    }

    /// In words, each setting that two studies must share for their counts to be added. Any point
    /// gives those of the family.
    pub(crate) fn settings(&self, point: &Point) -> Vec<String> {
        let kind = match self.kind {
            Kind::Sample => "sampled keys",
            Kind::Census => "a census",
        };
        let rows = match (self.keep(), &self.rows) {
            (Some(filter), _) => format!("{} '{filter}'", Setting::Keep),
            (None, Some(_)) => Setting::Rows.to_string(),
            (None, None) => "no rows".into(),
        };
        let measures: Vec<_> = self.measures.iter().map(|measure| measure.name()).collect();
        let mut settings = vec![kind.into(), format!("seed {}", self.seed)];
        settings.extend(point.family.fixed_settings());
        settings.extend([rows, format!("measures {}", measures.join(","))]);
        settings
    }
}

/// The key whose digits, first digit most significant, spell `number`.
pub(super) fn numbered_key(order: Order, number: u32) -> Key {
    Key::from_words(order, vec![number.reverse_bits() >> 32usize.saturating_sub(order.digits())])
}

/// The first pair of settings that differ.
pub(crate) fn first_difference(ours: &[String], theirs: &[String]) -> Option<(String, String)> {
    let (ours, theirs) = ours.iter().zip(theirs).find(|(ours, theirs)| ours != theirs)?;
    // A base can run to millions of characters.
    Some((abridged(ours, 90), abridged(theirs, 90)))
}
