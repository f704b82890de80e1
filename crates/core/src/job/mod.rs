//! What all long jobs have in common, whether they run into memory or into a folder.

mod error;
mod macros;
mod provenance;
mod refusal;
mod steps;
mod threads;
mod watcher;

pub use self::error::{Error, Result};
pub use self::provenance::{PROGRAM_VERSION, new_seed, now};
pub use self::refusal::{Caller, Refusal, RefusalKind, command_names, python_names, rust_names};
pub use self::steps::{Job, Work};
pub use self::threads::thread_pool;
pub use self::watcher::{Saving, Unwatched, Watcher};
