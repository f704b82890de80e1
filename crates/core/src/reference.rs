//! The engine that the others must equal: one key at a time, by the definitions.

use crate::{
    Engine, EngineError, EngineInfo, IndexRange, KeyBatch, Measures, Order, Outcome, Query, Row,
    Score,
};

/// The plain, single-threaded engine. It takes every order and measure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reference;

impl Engine for Reference {
    fn info(&self) -> EngineInfo {
        let device = "plain code, 1 thread".into();
        EngineInfo { backend: "reference", device, driver: None, software: false }
    }

    fn check(&self, _: Order, _: Measures) -> Result<(), EngineError> {
        Ok(())
    }

    fn sample(&mut self, query: &Query, range: IndexRange) -> Result<Outcome, EngineError> {
        let mut outcome = Outcome::default();
        for index in range.indices() {
            let score = Score::of(&query.dice().key(index), query.measures());
            if !query.counts(&score) {
                continue;
            }
            outcome.tally.add_key(index, &score, query.measures());
            if query.rows().is_some_and(|filter| filter.keeps(&score)) {
                outcome.rows.push(Row { index, score });
            }
        }
        Ok(outcome)
    }

    fn evaluate(&mut self, keys: &KeyBatch, measures: Measures) -> Result<Vec<Score>, EngineError> {
        Ok(keys.keys().map(|key| Score::of(&key, measures)).collect())
    }
}
