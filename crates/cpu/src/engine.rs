//! Shares work out among threads.

use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;
use starmaze_core::{
    Engine, EngineError, EngineInfo, IndexRange, KeyBatch, Measure, Measures, Order, Outcome,
    Query, Score,
};

use crate::collector::Collector;
use crate::feed::Source;
use crate::kernel::batch_width;
use crate::simd::Simd;
use crate::worker::Worker;

/// A pattern must fit in 16 bits.
const MAX_ORDER: u32 = 16;
const MIN_ORDER: u32 = 2;
const MAX_THREADS: usize = 1024;

/// Why the CPU engine could not start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum CpuError {
    /// The CPU lacks the instruction set.
    #[error("this CPU has no {0}; use {have}", have = available_names())]
    Simd(Simd),
    /// The number of threads is out of range.
    #[error("cannot run on {0} threads; use 1 to {MAX_THREADS}")]
    Threads(usize),
    /// The system refused to start the threads.
    #[error("cannot start {0} threads ({1}); use fewer")]
    Spawn(usize, String),
}

fn available_names() -> String {
    Simd::available().map(Simd::name).collect::<Vec<_>>().join(" or ")
}

/// The fast CPU engine, for orders 2 to 16 and every measure.
#[derive(Debug)]
pub struct CpuEngine {
    simd: Simd,
    pool: rayon::ThreadPool,
}

impl CpuEngine {
    /// Starts an engine. By default it takes the best instruction set and every allotted core.
    pub fn new(simd: Option<Simd>, threads: Option<usize>) -> Result<Self, CpuError> {
        let simd = simd.unwrap_or_else(Simd::best);
        if !simd.is_available() {
            return Err(CpuError::Simd(simd));
        }
        let threads = threads.unwrap_or_else(Self::default_threads);
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(CpuError::Threads(threads));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| CpuError::Spawn(threads, error.to_string()))?;
        Ok(Self { simd, pool })
    }

    /// The number of cores that this process may use.
    #[doc(hidden)]
    pub fn default_threads() -> usize {
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))
    }

    /// How many keys a thread takes at a time: whole batches, and a fraction of a millisecond's work.
    fn share(&self, order: Order, measures: Measures) -> usize {
        let effort = if measures.iter().any(Measure::is_graph_search) { 1 << 16 } else { 1 << 21 };
        (effort / order.effort() as usize).max(1).next_multiple_of(batch_width(self.simd, order))
    }
}

impl Engine for CpuEngine {
    fn info(&self) -> EngineInfo {
        let threads = self.pool.current_num_threads();
        let device =
            format!("{}, {threads} thread{}", self.simd, if threads == 1 { "" } else { "s" });
        EngineInfo { backend: "cpu", device, driver: None, software: false }
    }

    fn check(&self, order: Order, _: Measures) -> Result<(), EngineError> {
        if (MIN_ORDER..=MAX_ORDER).contains(&order.get()) {
            Ok(())
        } else {
            Err(EngineError::Order { backend: "cpu", min: MIN_ORDER, max: MAX_ORDER, order })
        }
    }

    fn sample(&mut self, query: &Query, range: IndexRange) -> Result<Outcome, EngineError> {
        let (order, measures) = (query.dice().order(), query.measures());
        self.check(order, measures)?;
        let source = Source::drawn(query.dice(), range.first());
        let share = self.share(order, measures) as u64;
        let shares = range.count().div_ceil(share);
        let next_share = AtomicU64::new(0);
        let work = |_| {
            let mut worker = Worker::new(self.simd, order, measures);
            let mut collector = Collector::new(query);
            let claim = || Some(next_share.fetch_add(1, Ordering::Relaxed)).filter(|&s| s < shares);
            while let Some(claimed) = claim() {
                let start = claimed * share;
                worker.score(
                    source.skip(start),
                    share.min(range.count() - start),
                    |done, columns| {
                        collector.add(range.first() + start + done, columns);
                    },
                );
            }
            collector.finish()
        };
        let workers = shares.min(self.pool.current_num_threads() as u64) as usize;
        Ok(self.pool.install(|| {
            let outcomes = (0..workers).into_par_iter().with_max_len(1).map(work);
            let total = outcomes.reduce_with(|mut total, more| {
                total.append(more);
                total
            });
            let mut total = total.unwrap_or_default();
            // Each worker's rows are a sorted run, which the stable sort merges.
            total.rows.sort_by_key(|row| row.index);
            total
        }))
    }

    fn evaluate(&mut self, keys: &KeyBatch, measures: Measures) -> Result<Vec<Score>, EngineError> {
        let order = keys.order();
        self.check(order, measures)?;
        let share = self.share(order, measures);
        let mut scores = vec![Score::default(); keys.len()];
        let shares =
            scores.par_chunks_mut(share).zip(keys.words().par_chunks(share * order.words()));
        self.pool.install(|| {
            let start = || Worker::new(self.simd, order, measures);
            shares.for_each_init(start, |worker, (scores, words)| {
                worker.score(
                    Source::Given { order, words },
                    scores.len() as u64,
                    |done, columns| {
                        for (key, score) in
                            scores[done as usize..][..columns.len()].iter_mut().enumerate()
                        {
                            *score = columns.score(key);
                        }
                    },
                );
            });
        });
        Ok(scores)
    }
}
