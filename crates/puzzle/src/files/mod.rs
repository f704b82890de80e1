//! Keys in files, as people and their programs save them.

mod cells;
mod code_page;
mod lines;
mod many;
mod one;
mod preamble;
mod table;

pub use many::{KeyReader, NamedKey};
pub use one::{FoundKey, read_key, resolve_key};
