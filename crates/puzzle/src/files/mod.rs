//! Keys in files, as people and their programs save them.

mod cells;
mod decode;
mod header;
mod lines;
mod many;
mod note;
mod one;
mod preamble;
mod table;
mod zeros;

pub use many::{KeyReader, NamedKey};
pub use note::Note;
pub use one::{FoundKey, read_key, resolve_key};
