//! Scores keys that the caller gives, whatever their orders.

use std::collections::BTreeMap;

use starmaze_core::job::{Error, Result};
use starmaze_core::{Key, KeyBatch, Measure, Measures, Order, Score};
use starmaze_sampler::Engines;

use crate::engines::Workload;
use crate::options::Options;

/// The effort of the keys that an engine gets at once. It bounds their copy to 8 MB, and keeps a
/// stop prompt. A search through each key's patterns takes far longer, and gets fewer.
const BATCH_EFFORT: u64 = 1 << 26;
const BATCH_EFFORT_OF_SEARCHES: u64 = 1 << 24;

/// Engines that stay ready, for keys that come a few at a time.
pub struct Scorer {
    engines: Engines,
    measures: Measures,
}

impl Options<'_> {
    /// Measures keys of any orders, and gives their scores in the same order.
    pub fn score(mut self, keys: &[Key], measures: Measures) -> Result<Vec<Score>> {
        let mut scorer = self.scorer(measures)?;
        let searches = measures.iter().any(Measure::is_search);
        let most_effort = if searches { BATCH_EFFORT_OF_SEARCHES } else { BATCH_EFFORT };
        let least_keys = self.threads.unwrap_or_else(crate::machine::threads);
        let mut scores = Vec::with_capacity(keys.len());
        self.watcher.progress(0, keys.len() as u128);
        while scores.len() < keys.len() {
            if self.watcher.should_stop() {
                return Err(Error::Interrupted);
            }
            let mut effort = 0;
            let batch = keys[scores.len()..].iter().enumerate().take_while(|(taken, key)| {
                effort += key.order().effort();
                effort <= most_effort || *taken < least_keys
            });
            scores.extend(scorer.score(batch.map(|(_, key)| key))?);
            self.watcher.progress(scores.len() as u128, keys.len() as u128);
        }
        Ok(scores)
    }

    /// Checks that the back end takes the measures. Orders are checked as the keys come.
    pub fn scorer(&mut self, measures: Measures) -> Result<Scorer> {
        let taken_by_every_engine = [Order::new(2)?];
        Ok(Scorer {
            engines: self.engines(Workload::GivenKeys(&taken_by_every_engine, measures))?,
            measures,
        })
    }
}

impl Scorer {
    /// Says why the back end cannot take keys of this order, if it cannot.
    pub fn check(&mut self, order: Order) -> Result<()> {
        Ok(self.engines.info_for(order, self.measures).map(drop)?)
    }

    /// Scores keys that are packed already.
    pub fn score_batch(&mut self, batch: &KeyBatch) -> Result<Vec<Score>> {
        Ok(self.engines.evaluate(batch, self.measures)?)
    }

    /// Scores the keys in a batch for each order, and gives the scores in the keys' order.
    pub fn score<'k>(&mut self, keys: impl IntoIterator<Item = &'k Key>) -> Result<Vec<Score>> {
        let (mut batches, mut scores) = (BTreeMap::new(), Vec::new());
        for key in keys {
            let new = || (KeyBatch::new(key.order()), Vec::new());
            let (batch, places) = batches.entry(key.order()).or_insert_with(new);
            batch.push(key);
            places.push(scores.len());
            scores.push(Score::default());
        }
        for (batch, places) in batches.into_values() {
            let scored = self.engines.evaluate(&batch, self.measures)?;
            places.into_iter().zip(scored).for_each(|(place, score)| scores[place] = score);
        }
        Ok(scores)
    }
}
