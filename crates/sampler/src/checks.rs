//! Checks that need no second computation of the counts.

use std::collections::BTreeMap;

use starmaze_core::{
    EngineError, Filter, Histogram, IndexRange, Key, Measure, Measures, Order, Outcome, Query,
    Score, Tally,
};

/// Checks an engine's answer for a range against what every right answer must satisfy.
pub(crate) fn check_outcome(
    query: &Query,
    range: IndexRange,
    outcome: &Outcome,
) -> Result<(), EngineError> {
    let Outcome { tally, rows } = outcome;
    let wrong = |problem: &str| Err(EngineError::WrongAnswer(problem.into()));
    // Only the engine knows how many keys passed, but all its measures must agree on that.
    let passed = query.condition().map_or(range.count(), |_| tally.keys().min(range.count()));
    for measure in query.measures().iter() {
        let histogram = tally.histogram(measure);
        let counted: u64 = histogram.values().sum();
        if counted != passed {
            return Err(EngineError::Device(format!(
                "it counted {counted} keys in a batch of {}",
                range.count()
            )));
        }
        check_counts(measure, query.dice().order(), query.condition(), &histogram)
            .map_err(EngineError::WrongAnswer)?;
        if Measures::PLAIN.contains(measure) {
            check_ends(measure, tally, &histogram, |index| range.indices().contains(&index))
                .map_err(EngineError::WrongAnswer)?;
        }
    }
    let is_right_row = |row: &starmaze_core::Row| {
        range.indices().contains(&row.index)
            && query.counts(&row.score)
            && query.rows().is_some_and(|filter| filter.keeps(&row.score))
    };
    if !rows.iter().all(is_right_row) || !rows.is_sorted_by(|a, b| a.index < b.index) {
        return wrong("a batch has rows that were not asked for");
    }
    match query.rows().and_then(|filter| rows_by_the_counts(filter, tally)) {
        Some(expected) if expected != rows.len() as u64 => Err(EngineError::Device(format!(
            "it gave {} rows where its counts show {expected}",
            rows.len()
        ))),
        _ => Ok(()),
    }
}

/// How many keys the filter keeps, if the joint tally can tell.
fn rows_by_the_counts(filter: &Filter, tally: &Tally) -> Option<u64> {
    let kept = tally.joint().filter(|&(coverage, cycles, _)| {
        let value = |measure| if measure == Measure::Coverage { coverage } else { cycles };
        filter.keeps(&Score::from_fn(Measures::PLAIN, value))
    });
    (filter.measures() == Measures::PLAIN).then(|| kept.map(|(_, _, keys)| keys).sum())
}

/// Checks that some key can have each value that is counted, and that the condition allows it.
pub fn check_counts(
    measure: Measure,
    order: Order,
    condition: Option<&Filter>,
    histogram: &Histogram,
) -> Result<(), String> {
    if let Some(condition) = condition {
        let allowed = condition.allowed(measure);
        if let Some(value) = histogram.keys().find(|&&value| !allowed.contains(value)) {
            return Err(format!("it counts keys with {measure} {value}, which fail '{condition}'"));
        }
    }
    match histogram.keys().find(|&&value| measure.is_impossible(order, value)) {
        Some(value) => {
            Err(format!("it counts keys with {measure} {value}, which no key of order {order} has"))
        }
        None => Ok(()),
    }
}

/// Checks that the witnesses stand at the two ends of the histogram, and are among its keys.
pub fn check_ends(
    measure: Measure,
    tally: &Tally,
    histogram: &Histogram,
    was_counted: impl Fn(u64) -> bool,
) -> Result<(), String> {
    let counted_ends = histogram.keys().next().zip(histogram.keys().next_back());
    match tally.extremes(measure) {
        Some(ends)
            if counted_ends == Some((&ends.min.value, &ends.max.value))
                && was_counted(ends.min.index)
                && was_counted(ends.max.index) =>
        {
            Ok(())
        }
        None if histogram.is_empty() => Ok(()),
        _ => Err(format!("the keys named at the ends of {measure} do not fit the counts")),
    }
}

/// Has the reference score the keys at the extremes, which must also pass the condition.
pub(crate) fn confirm_extremes(
    tally: &Tally,
    condition: Option<&Filter>,
    key: impl Fn(u64) -> Key,
) -> Result<(), String> {
    // One key can stand at several ends, and at a large order the reference is slow.
    let mut scores = BTreeMap::new();
    let condition = condition.unwrap_or(const { &Filter::EVERY_KEY });
    for measure in Measures::PLAIN.iter() {
        for witness in tally.extremes(measure).iter().flat_map(|ends| [ends.min, ends.max]) {
            let (index, value) = (witness.index, witness.value);
            let score = || Score::of(&key(index), condition.measures());
            let truth = scores.entry(index).or_insert_with(score);
            if truth[measure] != value {
                return Err(format!("key {index} does not have {measure} {value}"));
            } else if !condition.keeps(truth) {
                return Err(format!("key {index} does not pass '{condition}'"));
            }
        }
    }
    Ok(())
}
