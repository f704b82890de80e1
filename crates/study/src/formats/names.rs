//! The names that go into a folder.

use std::path::Path;

use starmaze_core::{Measure, Measures};

use crate::store::is_reserved;

pub(crate) const KEYS_CSV: &str = "keys.csv";
pub(super) const TAILS_CSV: &str = "tails.csv";
pub(super) const WITNESSES_CSV: &str = "witnesses.csv";
pub(super) const KEPT_CSV: &str = "kept.csv";
pub(crate) const WALK_JSON: &str = "walk.json";
pub(super) const WALK_FILES: [&str; 5] = [TAILS_CSV, WITNESSES_CSV, KEYS_CSV, KEPT_CSV, WALK_JSON];
/// The `kind` in a record that is not a study's.
pub(super) const TAILS_KIND: &str = "tails";
pub(super) const COVERAGE_CENSUS_KIND: &str = "coverage_census";
/// The tables that are not named after a measure.
pub(super) const JOINT: &str = "joint";
pub(super) const EXTREMES: &str = "extremes";
pub(super) const SUMMARY: &str = "summary";
pub(super) const MOMENTS: &str = "moments";
pub(super) const POINTS: &str = "points";

/// Whether starmaze may have written a file of this name.
pub(crate) fn is_own_file(name: &str) -> bool {
    let mut tables =
        Measures::ALL.iter().map(Measure::name).chain([JOINT, EXTREMES, SUMMARY, MOMENTS, POINTS]);
    name.strip_suffix(".csv").is_some_and(|stem| tables.any(|table| table == stem))
        || WALK_FILES.contains(&name)
}

/// Whether writing to a path could replace what a study has or may need, by any chain of links.
pub fn is_part_of_a_study(path: &Path) -> bool {
    is_reserved(path, is_own_file)
}
