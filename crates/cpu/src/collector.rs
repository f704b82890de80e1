//! Turns one thread's batches of scores into an outcome.

use starmaze_core::{Filter, Measure, Outcome, Query, Row};

use crate::simd::Simd;
use crate::window::Window;
use crate::worker::Columns;

/// The most values of a further measure that get a bin. Only orders that take microseconds for a
/// key go higher, and those keys go straight to the sparse tally.
const MAX_BINS: u32 = 1 << 14;

pub(crate) struct Collector<'a> {
    simd: Simd,
    filter: Option<&'a Filter>,
    outcome: Outcome,
    /// Placed once the first batch has shown where the bulk lies.
    window: Option<Window>,
    extras: Vec<(Measure, Vec<u64>)>,
    kept: Vec<bool>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(simd: Simd, query: &'a Query) -> Self {
        let bins = |measure: Measure| {
            vec![0; MAX_BINS.min(measure.ceiling(query.dice().order()) + 1) as usize]
        };
        Self {
            simd,
            filter: query.rows(),
            outcome: Outcome::default(),
            window: None,
            extras: query.measures().extras().map(|measure| (measure, bins(measure))).collect(),
            kept: Vec::new(),
        }
    }

    /// Adds a batch that starts at index `first`. Batches must come in rising order.
    pub(crate) fn add(&mut self, first: u64, columns: &Columns) {
        let tally = &mut self.outcome.tally;
        let (coverages, cycles) = (columns.get(Measure::Coverage), columns.get(Measure::Cycles));
        let window =
            self.window.get_or_insert_with(|| Window::around(self.simd, coverages, cycles));
        window.add(first, coverages, cycles, tally);
        for (measure, bins) in &mut self.extras {
            for &value in columns.get(*measure) {
                match bins.get_mut(value as usize) {
                    Some(keys) => *keys += 1,
                    None => tally.add_extra(*measure, value, 1),
                }
            }
        }
        if let Some(filter) = self.filter {
            self.keep_rows(filter, first, columns);
        }
    }

    fn keep_rows(&mut self, filter: &Filter, first: u64, columns: &Columns) {
        self.kept.clear();
        self.kept.resize(columns.len(), true);
        for comparison in filter.comparisons() {
            for (kept, &value) in self.kept.iter_mut().zip(columns.get(comparison.measure)) {
                *kept &= comparison.holds(value);
            }
        }
        let kept = self.kept.iter().enumerate().filter(|(_, kept)| **kept);
        let row = |(key, _)| Row { index: first + key as u64, score: columns.score(key) };
        self.outcome.rows.extend(kept.map(row));
    }

    pub(crate) fn finish(mut self) -> Outcome {
        let tally = &mut self.outcome.tally;
        if let Some(window) = self.window {
            window.finish(tally);
        }
        for (measure, bins) in &self.extras {
            for (value, &keys) in (0..).zip(bins) {
                tally.add_extra(*measure, value, keys);
            }
        }
        self.outcome
    }
}
