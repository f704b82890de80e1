//! The back-end flags.

use crate::cli::output::note;
use crate::cli::values;
use crate::{Backend, Options, Simd};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum BackendName {
    /// The CPU at once, joined by each hardware GPU when it is ready
    Auto,
    /// SIMD kernels on all threads; orders 1 to 20
    Cpu,
    /// Any adapters, even software ones; orders 2 to 12
    Gpu,
    /// The plain definitions, on one thread; orders 1 to 20
    Reference,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Back end")]
pub(crate) struct BackendFlags {
    /// Which engine to use. All give the same numbers
    #[arg(long, value_enum, default_value = "auto")]
    backend: BackendName,
    /// The CPU's instruction set [default: the best it has]
    #[arg(long, value_parser = values::simd())]
    simd: Option<Simd>,
    /// CPU threads [default: all that this process may use]
    #[arg(long, value_name = "N", value_parser = values::threads, allow_negative_numbers = true)]
    pub(crate) threads: Option<usize>,
    /// The GPUs: all, or a list of numbers in `starmaze devices`, PCI addresses or parts of names [default: the best; with auto, all the hardware]
    #[arg(long, value_name = "LIST")]
    adapter: Option<String>,
}

impl BackendFlags {
    pub(crate) fn options<'a>(&self) -> Options<'a> {
        if self.adapter.is_some() && !self.may_search() {
            note("warning: --adapter has no effect on this back end");
        }
        let backend = match self.backend {
            BackendName::Auto => Backend::Auto,
            BackendName::Cpu => Backend::Cpu,
            BackendName::Gpu => Backend::Gpu,
            BackendName::Reference => Backend::Reference,
        };
        let options = Options::new().backend(backend).simd(self.simd).threads(self.threads);
        self.adapter.iter().fold(options, Options::adapter)
    }

    /// For a command that goes through every engine: says why no GPU is among them.
    pub(crate) fn note_missing_hardware(&self) {
        if let Some(why) = self.may_search().then(crate::machine::why_no_hardware).flatten() {
            note(format!("note: no hardware GPU was found: {why}"));
        }
    }

    /// Whether a job that draws keys may load the graphics drivers.
    pub(crate) fn may_search(&self) -> bool {
        matches!(self.backend, BackendName::Auto | BackendName::Gpu)
    }

    /// Whether any job will load them.
    pub(crate) fn names_a_gpu(&self) -> bool {
        self.backend == BackendName::Gpu || self.may_search() && self.adapter.is_some()
    }
}
