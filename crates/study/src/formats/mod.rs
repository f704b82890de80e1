//! The files of a study. `docs/files.md` describes them.

mod compare;
pub(crate) mod counts;
pub(crate) mod coverage_census;
mod float;
mod names;
pub(crate) mod walk;

pub use names::is_part_of_a_study;
pub(crate) use names::{KEYS_CSV, WALK_JSON, is_own_file};

/// The CSV files of finished work, for a caller that wants their text and no folder.
pub trait Tables {
    /// Each file's name, less `.csv`.
    fn names(&self) -> Vec<String>;

    /// Writes nothing for any other name. The rows of a study in a folder are only in that folder.
    fn write(&self, name: &str, out: &mut dyn std::io::Write) -> std::io::Result<()>;
}
