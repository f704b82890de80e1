//! The stages of sampling, one at a time, for this workspace's benchmarks. Not a stable interface.

use std::hint::black_box;

use starmaze_core::{Measure, Query};

use crate::choice::Instructions;
use crate::collector::Collector;
use crate::feed::Stream;
use crate::simd::Simd;
use crate::worker::Worker;

/// One batch of keys, on which each stage can be run again and again.
pub struct Stages<'a> {
    stream: Stream<'a>,
    first: u64,
    worker: Worker,
    collector: Collector,
}

impl<'a> Stages<'a> {
    /// Draws and scores the first batch of `query`.
    pub fn new(simd: Simd, query: &'a Query) -> Self {
        let stream = Stream::new(query.dice());
        let mut worker =
            Worker::new(Instructions::best(simd), query.dice().order(), query.measures());
        let keys = worker.kernel.width() as u64;
        worker.score(keys, |worker, first| worker.draw(&stream, first), |_, _| {});
        Self { stream, first: 0, worker, collector: Collector::new(simd, query) }
    }

    /// The number of keys in the batch.
    pub fn keys(&self) -> u64 {
        self.worker.kernel.width() as u64
    }

    /// Draws the next batch and lays it out for the kernel. With the same keys each time, the CPU
    /// would learn the branches of loaded dice by heart.
    pub fn stream(&mut self) {
        self.first += self.keys();
        self.worker.draw(&self.stream, self.first);
    }

    /// Takes one measure that is not a search.
    pub fn measure(&mut self, measure: Measure) {
        black_box(&mut self.worker).count(measure);
    }

    /// Counts the scores.
    pub fn tally(&mut self) {
        self.collector.add(0, black_box(&self.worker.columns));
    }
}
