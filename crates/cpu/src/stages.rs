//! The stages of sampling, one at a time, for this workspace's benchmarks. Not a stable interface.

use std::hint::black_box;

use starmaze_core::{Measure, Query};

use crate::collector::Collector;
use crate::feed::Source;
use crate::kernel::batch_width;
use crate::simd::Simd;
use crate::worker::Worker;

/// One batch of keys, on which each stage can be run again and again.
pub struct Stages<'a> {
    source: Source<'a>,
    worker: Worker,
    collector: Collector<'a>,
    values: Vec<u32>,
}

impl<'a> Stages<'a> {
    /// Draws and scores the first batch of `query`.
    pub fn new(simd: Simd, query: &'a Query) -> Self {
        let order = query.dice().order();
        let (source, width) = (Source::drawn(query.dice(), 0), batch_width(simd, order));
        let mut worker = Worker::new(simd, order, query.measures());
        worker.score(source, width as u64, |_, _| {});
        Self { source, worker, collector: Collector::new(query), values: vec![0; width] }
    }

    /// The number of keys in the batch.
    pub fn keys(&self) -> u64 {
        self.values.len() as u64
    }

    /// Draws the keys and lays them out for the kernel.
    pub fn stream(&mut self) {
        self.worker.kernel.load(black_box(self.source));
    }

    /// Takes one measure that is not a graph search.
    pub fn measure(&mut self, measure: Measure) {
        self.worker.kernel.measure(measure, black_box(&mut self.values));
    }

    /// Counts the scores.
    pub fn tally(&mut self) {
        self.collector.add(0, black_box(&self.worker.columns));
    }
}
