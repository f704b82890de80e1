//! Shares work out among threads.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use starmaze_core::{
    Engine, EngineError, EngineInfo, IndexRange, KeyBatch, Measures, Order, Outcome, Query, Score,
};

use crate::choice::Instructions;
use crate::collector::Collector;
use crate::feed::{Keys, Stream};
use crate::simd::{Multiplier, Simd};
use crate::worker::Worker;

const MAX_THREADS: usize = 1024;
/// What the workers may take between them. Threads that would need more stay idle.
const MAX_BYTES: usize = 768 << 20;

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

impl From<CpuError> for starmaze_core::job::Error {
    fn from(error: CpuError) -> Self {
        Self::refused(starmaze_core::job::RefusalKind::BadPlan, error)
    }
}

fn available_names() -> String {
    Simd::available().map(Simd::name).collect::<Vec<_>>().join(" or ")
}

/// The fast CPU engine, for every order and measure.
pub struct CpuEngine {
    instructions: Instructions,
    pool: rayon::ThreadPool,
    /// Kept from one call to the next, so that a short call allocates little.
    workers: Vec<Worker>,
}

impl CpuEngine {
    /// Starts an engine. By default it takes the best instruction set and every allotted core.
    pub fn new(simd: Option<Simd>, threads: Option<usize>) -> Result<Self, CpuError> {
        let instructions = Instructions::best(simd.unwrap_or_else(Simd::best));
        Self::start(instructions, threads.unwrap_or_else(Self::default_threads))
    }

    /// The default engine for `simd`, and then any other that this CPU can run with it.
    pub fn every_kernel(simd: Simd, threads: usize) -> Result<Vec<Self>, CpuError> {
        let best = Instructions::best(simd);
        let without_matrices = best.multiplier.map(|_| Instructions { multiplier: None, ..best });
        [best].into_iter().chain(without_matrices).map(|each| Self::start(each, threads)).collect()
    }

    /// A slow engine that runs the matrix kernel on any CPU, on a plain model of its operations.
    pub fn matrix_model(threads: usize) -> Result<Self, CpuError> {
        let multiplier = Some(Multiplier::Model);
        Self::start(Instructions { simd: Simd::Portable, multiplier }, threads)
    }

    /// The number of cores that this process may use.
    pub fn default_threads() -> usize {
        std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MAX_THREADS))
    }

    fn start(instructions: Instructions, threads: usize) -> Result<Self, CpuError> {
        if !instructions.simd.is_available() {
            return Err(CpuError::Simd(instructions.simd));
        }
        if !(1..=MAX_THREADS).contains(&threads) {
            return Err(CpuError::Threads(threads));
        }
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| CpuError::Spawn(threads, error.to_string()))?;
        Ok(Self { instructions, pool, workers: Vec::new() })
    }

    /// Makes sure of one worker for this job, and says how many keys it takes at a time.
    fn set_up(&mut self, order: Order, measures: Measures) -> usize {
        self.workers.retain(|worker| worker.serves(order, measures));
        if self.workers.is_empty() {
            self.workers.push(Worker::new(self.instructions, order, measures));
        }
        self.workers[0].share()
    }

    /// Runs `work` on as many workers as the shares can keep busy, and joins their results.
    /// Each takes `bytes` of memory.
    fn run<T: Default + Send>(
        &mut self,
        shares: u64,
        bytes: usize,
        work: impl Fn(&mut Worker) -> T + Send + Sync,
        join: impl Fn(T, T) -> T + Send + Sync,
    ) -> T {
        let most = self.pool.current_num_threads().min(MAX_BYTES / bytes);
        let wanted = shares.min(most as u64) as usize;
        if wanted <= 1 {
            return work(&mut self.workers[0]);
        }
        while self.workers.len() < wanted {
            self.workers.push(self.workers[0].another(self.instructions));
        }
        let workers = self.workers[..wanted].par_iter_mut().with_max_len(1);
        self.pool.install(|| workers.map(work).reduce_with(join).unwrap_or_default())
    }
}

impl fmt::Debug for CpuEngine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("CpuEngine").field(&self.info().device).finish()
    }
}

impl Engine for CpuEngine {
    fn info(&self) -> EngineInfo {
        let threads = self.pool.current_num_threads();
        let plural = if threads == 1 { "" } else { "s" };
        let device = format!("{}, {threads} thread{plural}", self.instructions);
        EngineInfo { backend: "cpu", device, driver: None, software: false }
    }

    fn check(&self, _: Order, _: Measures) -> Result<(), EngineError> {
        Ok(())
    }

    fn kernel(&self, order: Order) -> Option<&'static str> {
        Some(self.instructions.choose(order).name())
    }

    fn sample(&mut self, query: &Query, range: IndexRange) -> Result<Outcome, EngineError> {
        let share = self.set_up(query.dice().order(), query.measures()) as u64;
        let (simd, stream) = (self.instructions.simd, Stream::new(query.dice()));
        let next_share = AtomicU64::new(0);
        let claim = || range.skip(next_share.fetch_add(1, Ordering::Relaxed).checked_mul(share)?);
        let work = |worker: &mut Worker| {
            let mut collector = Collector::new(simd, query);
            while let Some(rest) = claim() {
                let draw = |worker: &mut Worker, done| worker.draw(&stream, rest.first() + done);
                worker.score(rest.count().min(share), draw, |done, columns| {
                    collector.add(rest.first() + done, columns);
                });
            }
            collector.finish()
        };
        let bytes = self.workers[0].bytes() + self.workers[0].bytes_for(&stream);
        let mut total = self.run(range.count().div_ceil(share), bytes, work, |mut total, more| {
            total.append(more);
            total
        });
        // Each worker's rows are a sorted run, which the stable sort merges.
        total.rows.sort_by_key(|row| row.index);
        Ok(total)
    }

    fn evaluate(&mut self, keys: &KeyBatch, measures: Measures) -> Result<Vec<Score>, EngineError> {
        let share = self.set_up(keys.order(), measures);
        let source = Keys::Given { order: keys.order(), words: keys.words() };
        let mut scores = vec![Score::default(); keys.len()];
        let shares = Mutex::new((0..).step_by(share).zip(scores.chunks_mut(share)));
        let claim = || shares.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = |worker: &mut Worker| {
            while let Some((start, scores)) = claim() {
                let load =
                    |worker: &mut Worker, done| worker.kernel.load(source.skip(start + done));
                worker.score(scores.len() as u64, load, |done, columns| {
                    let scores = &mut scores[done as usize..][..columns.len()];
                    for (key, score) in scores.iter_mut().enumerate() {
                        *score = columns.score(key);
                    }
                });
            }
        };
        self.run(keys.len().div_ceil(share) as u64, self.workers[0].bytes(), work, |(), ()| ());
        Ok(scores)
    }
}
