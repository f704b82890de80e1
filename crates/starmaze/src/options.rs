//! How a job is run, as opposed to what it computes. No option changes a result.

use std::fmt;
use std::path::PathBuf;

use starmaze_core::job::{Unwatched, Watcher};
use starmaze_cpu::Simd;

/// Which engines do the work. All give the same numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Backend {
    /// The CPU at once, joined by each hardware GPU when it is ready.
    #[default]
    Auto,
    /// SIMD kernels on all threads.
    Cpu,
    /// Any adapters, even software ones, audited by the CPU. Orders 2 to 12.
    Gpu,
    /// The plain definitions, on one thread.
    Reference,
}

/// The back end, folder and watcher of one job. Set what you need, then make the call.
///
/// ```
/// use starmaze::{Backend, Options, Plan};
///
/// # let scratch = tempfile::tempdir()?;
/// # let folder = scratch.path();
/// let mut plan = Plan::default();
/// plan.keys = 1000;
/// let study = Options::new().backend(Backend::Cpu).threads(1).out(folder).sample(&plan)?;
/// assert_eq!(starmaze::open(folder)?.seed(), study.seed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct Options<'a> {
    pub(crate) backend: Backend,
    pub(crate) simd: Option<Simd>,
    pub(crate) threads: Option<usize>,
    pub(crate) adapter: Option<String>,
    pub(crate) out: Option<PathBuf>,
    pub(crate) watcher: &'a mut dyn Watcher,
    pub(crate) command: String,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self {
            backend: Backend::Auto,
            simd: None,
            threads: None,
            adapter: None,
            out: None,
            watcher: Box::leak(Box::new(Unwatched)), // it has no size, so nothing is lost
            command: String::new(),
        }
    }
}

impl<'a> Options<'a> {
    /// The best engines, no folder and no watcher.
    pub fn new() -> Self {
        Self::default()
    }

    /// Which engines to use.
    pub fn backend(self, backend: Backend) -> Self {
        Self { backend, ..self }
    }

    /// The CPU's instruction set. By default, the best that it has.
    pub fn simd(self, simd: impl Into<Option<Simd>>) -> Self {
        Self { simd: simd.into(), ..self }
    }

    /// The CPU's threads. By default, all that this process may use.
    pub fn threads(self, threads: impl Into<Option<usize>>) -> Self {
        Self { threads: threads.into(), ..self }
    }

    /// The GPUs: `all`, or a list of numbers, PCI addresses or parts of names, such as `0,2`. By
    /// default [`Backend::Auto`] takes all the hardware, and [`Backend::Gpu`] the best adapter.
    pub fn adapter(self, names: impl Into<String>) -> Self {
        Self { adapter: Some(names.into()), ..self }
    }

    /// The folder for the results, which is made if need be. If it holds the same work already, the
    /// job goes on from there. Work is saved as it goes, and when it stops.
    pub fn out(self, folder: impl Into<PathBuf>) -> Self {
        Self { out: Some(folder.into()), ..self }
    }

    /// Who hears of progress and faults, and can stop the job.
    pub fn watcher(self, watcher: &'a mut dyn Watcher) -> Self {
        Self { watcher, ..self }
    }

    /// What the record of a folder names as its maker.
    pub fn command(self, command: impl Into<String>) -> Self {
        Self { command: command.into(), ..self }
    }
}

impl fmt::Debug for Options<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (f.debug_struct("Options"))
            .field("backend", &self.backend)
            .field("simd", &self.simd)
            .field("threads", &self.threads)
            .field("adapter", &self.adapter)
            .field("out", &self.out)
            .finish_non_exhaustive()
    }
}
