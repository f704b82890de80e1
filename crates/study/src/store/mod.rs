//! Storage: a locked folder whose files appear whole, and the one way to open, resume and publish it.
//!
//! It knows no table. What a folder holds is a [`Stored`], which `formats` implements.

mod checkpoint;
mod checksum;
mod folder;
mod header;
mod lifecycle;

pub(crate) use checksum::{Checksums, Hashing, check_sum};
pub(crate) use folder::{Folder, PART, foreign_file, unfinished_path};
pub use header::FORMAT_VERSION;
pub(crate) use header::{RUN_JSON, read_run_json};
pub(crate) use lifecycle::{Found, Recorded, Store, Stored, earlier_path, read_record};
