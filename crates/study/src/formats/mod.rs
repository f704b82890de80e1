//! The files of a study. `docs/files.md` describes them.

mod compare;
pub(crate) mod counts;
pub(crate) mod coverage_census;
mod float;
mod names;
pub(crate) mod walk;

pub(crate) use names::{KEYS_CSV, WALK_JSON, is_own_file};
