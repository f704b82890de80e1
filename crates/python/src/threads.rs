//! Threads for one call. Rayon's global pool would have none in a process that Python has forked.

use pyo3::exceptions::PyOSError;
use pyo3::prelude::*;

/// Work on fewer cells than this is not worth another thread.
const CELLS_FOR_A_THREAD: usize = 1 << 18;

/// Runs parallel work on an array of this size, without the GIL.
pub(crate) fn in_parallel<T: Send>(
    py: Python,
    cells: usize,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    let threads = (cells / CELLS_FOR_A_THREAD).clamp(1, starmaze::machine::threads());
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let pool = pool.map_err(|cause| PyOSError::new_err(cause.to_string()))?;
    Ok(py.detach(|| pool.install(work)))
}
