//! `starmaze._engine`: converts between Python's types and the library's.
//!
//! `python/starmaze` wraps it. Settings come as the text that the command's flags take, so both
//! read the same notations. Every long call releases the GIL, and reports through a `Job`.

mod arrays;
mod digits;
mod errors;
mod figure;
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
        figure::Figure,
        job::Job,
        keys::Keys,
        results::{Results, estimate},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        crate::job::wait_for_drivers_at_exit(module.py())
    }

    /// Runs the `starmaze` command, and ends the process.
    #[pyfunction]
    fn main(py: Python, arguments: Vec<OsString>) -> PyResult<()> {
        let interpreter = py.import("sys")?.getattr("executable")?.extract()?;
        py.detach(|| starmaze::cli::main_in_python(interpreter, arguments))
    }
}
