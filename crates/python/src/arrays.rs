//! New NumPy arrays, with a row for each key.

use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray, PyArray2};
use pyo3::exceptions::PyMemoryError;
use pyo3::prelude::*;
use rayon::prelude::*;
use starmaze::{Error, Key, Watcher};

use crate::errors::{exception, value_error};
use crate::job::Job;
use crate::threads::in_parallel;

/// A stop is looked for after about this many digits.
const DIGITS_AT_ONCE: usize = 1 << 24;

pub(crate) fn unpack(key: &Key, row: &mut [u8]) {
    for (digits, word) in row.chunks_mut(32).zip(key.words()) {
        digits.iter_mut().enumerate().for_each(|(place, digit)| *digit = (word >> place & 1) as u8);
    }
}

/// Fills the rows of a new array, on all threads.
pub(crate) fn table<'py, T: Element + Copy + Default>(
    py: Python<'py>,
    mut job: &Job,
    rows: usize,
    width: usize,
    fill: impl Fn(usize, &mut [T]) + Sync,
) -> PyResult<Bound<'py, PyArray2<T>>> {
    let mut cells = Vec::new();
    cells.try_reserve_exact(rows.saturating_mul(width)).map_err(|_| {
        PyMemoryError::new_err(format!(
            "an array of shape ({rows}, {width}) does not fit in memory"
        ))
    })?;
    in_parallel(py, rows * width, || {
        let step = (DIGITS_AT_ONCE / width.max(1)).max(rayon::current_num_threads());
        for first in (0..rows).step_by(step) {
            if job.should_stop() {
                return Err(exception(Error::Interrupted));
            }
            let end = rows.min(first + step);
            cells.resize(end * width, T::default());
            cells[first * width..]
                .par_chunks_mut(width)
                .enumerate()
                .for_each(|(at, row)| fill(first + at, row));
            Watcher::progress(&mut job, end as u128, rows as u128);
        }
        Ok(())
    })??;
    Ok(Array2::from_shape_vec((rows, width), cells).map_err(value_error)?.into_pyarray(py))
}
