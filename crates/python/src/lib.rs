//! `starmaze._engine`: converts between Python's types and the library's.
//!
//! `python/starmaze` wraps it. Settings come as the text that the command's flags take, so both
//! read the same notations. Every long call releases the GIL, and reports through a `Job`.

mod arrays;
mod digits;
mod errors;
mod job;
mod keys;
mod results;
mod settings;
mod threads;

#[pyo3::pymodule]
mod _engine {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        job::Job,
        keys::Keys,
        results::{Figure, Results, estimate, export},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    /// Runs the `starmaze` command, and ends the process.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) {
        py.detach(|| starmaze::cli::main(arguments))
    }
}
