//! Storage: a locked folder whose files appear whole, and the one way to open, resume and publish it.
//!
//! It knows no table. What a folder holds is a [`Stored`], which `formats` implements.

mod checksum;
mod disk;
mod folder;
mod header;
mod journal;
mod layout;
mod lifecycle;
mod lock;
mod opening;
mod replay;
mod reserved;
mod spool;
mod stored;
mod text;

pub(crate) use checksum::{Checksums, Crc, Hashing, check_sum, sha256_of_text};
pub use disk::sync;
pub(crate) use folder::{Folder, Staged};
pub use header::FORMAT_VERSION;
pub(crate) use header::read_run_json;
pub(crate) use layout::{RUN_JSON, earlier_path, has_begun, spool_path, unfinished_path};
pub(crate) use lifecycle::Store;
pub(crate) use opening::Found;
pub(crate) use reserved::is_reserved;
pub(crate) use stored::{Recorded, Stored, read_record};
pub(crate) use text::{open_text, read_text};
