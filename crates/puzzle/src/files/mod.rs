//! Keys in files, as people and their programs save them.
//!
//! Bytes become `lines`. A `key_file` finds the titles and any `header` at the top, and the rest is
//! a `table` or a list, which holds `many` keys or `one`.

mod cells;
mod header;
mod key_file;
mod lines;
mod many;
mod note;
mod one;
mod resemblance;
mod table;
mod zeros;

pub use many::{KeyReader, NamedKey};
pub use note::Note;
pub use one::{FoundKey, read_key, resolve_key, resolve_keys};
