//! Turns one thread's batches of scores into an outcome.

use starmaze_core::{Filter, Measure, Measures, Outcome, Query, Row, Witness};

use crate::worker::Columns;

/// The size of the dense part of the joint tally. A whole table would take 10 MB at order 9.
const WINDOW_COVERAGES: u32 = 128;
const WINDOW_CYCLES: u32 = 512;

pub(crate) struct Collector<'a> {
    filter: Option<&'a Filter>,
    outcome: Outcome,
    /// The least coverage and cycles in the window, once the first batch has shown where the bulk
    /// lies. Keys outside the window go straight to the sparse tally.
    window_corner: Option<(u32, u32)>,
    window: Vec<u64>,
    extras: Vec<(Measure, Vec<u64>)>,
    kept: Vec<bool>,
}

impl<'a> Collector<'a> {
    pub(crate) fn new(query: &'a Query) -> Self {
        let bins = |measure: Measure| vec![0; measure.ceiling(query.dice().order()) as usize + 1];
        Self {
            filter: query.rows(),
            outcome: Outcome::default(),
            window_corner: None,
            window: vec![0; (WINDOW_COVERAGES * WINDOW_CYCLES) as usize],
            extras: query.measures().extras().map(|measure| (measure, bins(measure))).collect(),
            kept: Vec::new(),
        }
    }

    /// Adds a batch that starts at index `first`. Batches must come in rising order.
    pub(crate) fn add(&mut self, first: u64, columns: &Columns) {
        self.count_joint(columns.get(Measure::Coverage), columns.get(Measure::Cycles));
        for (measure, bins) in &mut self.extras {
            for &value in columns.get(*measure) {
                bins[value as usize] += 1;
            }
        }
        for measure in Measures::PLAIN.iter() {
            self.note_extremes(measure, first, columns.get(measure));
        }
        if let Some(filter) = self.filter {
            self.keep_rows(filter, first, columns);
        }
    }

    fn count_joint(&mut self, coverages: &[u32], cycles: &[u32]) {
        let centred = |values: &[u32], span: u32| {
            (values.iter().sum::<u32>() / values.len() as u32).saturating_sub(span / 2)
        };
        let (least_coverage, least_cycles) = *self.window_corner.get_or_insert_with(|| {
            (centred(coverages, WINDOW_COVERAGES), centred(cycles, WINDOW_CYCLES))
        });
        for (&coverage, &cycles) in coverages.iter().zip(cycles) {
            let (row, column) =
                (coverage.wrapping_sub(least_coverage), cycles.wrapping_sub(least_cycles));
            if row < WINDOW_COVERAGES && column < WINDOW_CYCLES {
                self.window[(row * WINDOW_CYCLES + column) as usize] += 1;
            } else {
                self.outcome.tally.add_joint(coverage, cycles, 1);
            }
        }
    }

    fn note_extremes(&mut self, measure: Measure, first: u64, values: &[u32]) {
        let tally = &mut self.outcome.tally;
        // A record is rare, so look for one with a loop that has no branch.
        let breaks_record = tally.extremes(measure).is_none_or(|ends| {
            let is_outside = |value: u32| (value < ends.min.value) | (value > ends.max.value);
            values.iter().fold(false, |any, &value| any | is_outside(value))
        });
        if breaks_record {
            for (key, &value) in values.iter().enumerate() {
                tally.add_witness(measure, Witness { value, index: first + key as u64 });
            }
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
        if let Some((least_coverage, least_cycles)) = self.window_corner {
            for (bin, &keys) in (0..).zip(&self.window).filter(|(_, keys)| **keys > 0) {
                let (row, column) = (bin / WINDOW_CYCLES, bin % WINDOW_CYCLES);
                tally.add_joint(least_coverage + row, least_cycles + column, keys);
            }
        }
        for (measure, bins) in &self.extras {
            for (value, &keys) in (0..).zip(bins) {
                tally.add_extra(*measure, value, keys);
            }
        }
        self.outcome
    }
}
