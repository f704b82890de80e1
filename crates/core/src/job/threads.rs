//! Threads for the jobs that use no engine.

use super::error::Result;
use crate::refuse;

/// By default there is one thread for each core. There are never more than `most`.
pub fn thread_pool(threads: Option<usize>, most: usize) -> Result<rayon::ThreadPool> {
    let threads =
        threads.unwrap_or_else(|| std::thread::available_parallelism().map_or(1, usize::from));
    if threads == 0 {
        refuse!(BadPlan, "cannot run on 0 threads; use 1 or more");
    }
    match rayon::ThreadPoolBuilder::new().num_threads(threads.min(most)).build() {
        Ok(pool) => Ok(pool),
        Err(cause) => refuse!(BadPlan, "cannot start {threads} threads ({cause}); use fewer"),
    }
}
