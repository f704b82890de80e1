//! Threads for the jobs that use no engine.

use crate::error::{Result, refuse};

/// By default there is one for each core. There are never more than `most`.
pub(crate) fn pool(threads: Option<usize>, most: usize) -> Result<rayon::ThreadPool> {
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
