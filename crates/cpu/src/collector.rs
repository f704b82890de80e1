//! Turns one thread's batches of scores into an outcome.

use starmaze_core::{Filter, Measure, Outcome, Query, Row};

use crate::sieve::Sieve;
use crate::simd::Simd;
use crate::window::Window;
use crate::worker::Columns;

/// The most values of a further measure that get a bin. Only orders that take microseconds for a
/// key go higher, and those keys go straight to the sparse tally.
const MAX_BINS: u32 = 1 << 14;

pub(crate) struct Collector {
    simd: Simd,
    condition: Option<Sieve>,
    rows: Option<Sieve>,
    outcome: Outcome,
    /// Placed once the first batch has shown where the bulk lies.
    window: Option<Window>,
    extras: Vec<(Measure, Vec<u64>)>,
}

impl Collector {
    pub(crate) fn new(simd: Simd, query: &Query) -> Self {
        let bins = |measure: Measure| {
            vec![0; MAX_BINS.min(measure.ceiling(query.dice().order()) + 1) as usize]
        };
        let condition = query.condition().unwrap_or(const { &Filter::EVERY_KEY });
        Self {
            simd,
            condition: query.condition().map(|condition| Sieve::new(simd, condition)),
            rows: query.rows().map(|rows| Sieve::new(simd, &rows.and(condition))),
            outcome: Outcome::default(),
            window: None,
            extras: query.measures().extras().map(|measure| (measure, bins(measure))).collect(),
        }
    }

    /// Adds a batch that starts at index `first`. Batches must come in rising order.
    pub(crate) fn add(&mut self, first: u64, columns: &Columns) {
        let tally = &mut self.outcome.tally;
        let (coverages, cycles) = (columns.get(Measure::Coverage), columns.get(Measure::Cycles));
        let window =
            self.window.get_or_insert_with(|| Window::around(self.simd, coverages, cycles));
        let marks = self.condition.as_mut().map(|sieve| sieve.sift(columns));
        window.add(first, coverages, cycles, marks, tally);
        for (measure, bins) in &mut self.extras {
            let (values, bins) = (columns.get(*measure).iter(), &mut bins[..]);
            let mut count = |value: u32, keys: u64| match bins.get_mut(value as usize) {
                Some(bin) => *bin += keys,
                None => tally.add_extra(*measure, value, keys),
            };
            match marks {
                Some(marks) => values.zip(marks).for_each(|(&at, &mark)| count(at, mark.into())),
                None => values.for_each(|&at| count(at, 1)),
            }
        }
        if let Some(sieve) = &mut self.rows {
            let kept = sieve.sift(columns).iter().enumerate().filter(|(_, mark)| **mark == 1);
            let row = |(key, _)| Row { index: first + key as u64, score: columns.score(key) };
            self.outcome.rows.extend(kept.map(row));
        }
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
