//! Locks that outlive a panic.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// wgpu panics on a lost device, which leaves nothing of ours half changed.
pub(crate) fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
