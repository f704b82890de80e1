//! Compares a CSV file with what it should hold, and names the first cell that differs.

use std::io::{self, Write};
use std::path::Path;

use starmaze_core::job::Result;
use starmaze_core::text::abridged;

use crate::error::{IoContext, damaged};
use crate::store::checksum::{Hashing, sha256_of_text};
use crate::store::text::read_text;

/// Written floats have 12 digits, of which a later version's method may change the last.
const FLOAT_TOLERANCE: f64 = 1e-10;
/// A later version may know more theory than the one that left these empty.
const FROM_THEORY: [&str; 3] = ["exact_mean", "z", "exact_sd"];

/// Whether a file holds just what `write` writes.
pub(crate) fn has_text(
    path: &Path,
    write: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> Result<bool> {
    let mut hashing = Hashing::new(io::sink());
    write(&mut hashing).during("check", path)?;
    Ok(hashing.sha256() == sha256_of_text(path).during("read", path)?)
}

/// `authority` says where `write` gets its table from, as in "recomputing gives".
pub(crate) fn compare_table(
    path: &Path,
    authority: &str,
    write: impl Fn(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    // A sweep's table can be hundreds of megabytes, so it is held only if it differs.
    if has_text(path, &write)? {
        return Ok(());
    }
    let mut expected = Vec::new();
    write(&mut expected).during("check", path)?;
    let found = read_text(path).during("read", path)?;
    let [found, expected] = [&found, &expected].map(|text| String::from_utf8_lossy(text));
    first_difference(&found, &expected, authority)
        .map_or(Ok(()), |problem| Err(damaged(path, problem)))
}

fn first_difference(found: &str, expected: &str, authority: &str) -> Option<String> {
    let columns: Vec<_> = expected.lines().next()?.split(',').collect();
    let shown = |cell: &str| abridged(cell, 40);
    for (line, (found, expected)) in (1..).zip(found.lines().zip(expected.lines())) {
        if found.split(',').count() != columns.len() {
            return Some(format!("line {line} does not have {} cells", columns.len()));
        }
        let mut cells = columns.iter().zip(found.split(',').zip(expected.split(',')));
        if let Some((column, (found, expected))) =
            cells.find(|(column, (a, b))| !cells_agree(column, a, b))
        {
            return Some(format!(
                "line {line} has {column} {}, but {authority} {}",
                shown(found),
                shown(expected)
            ));
        }
    }
    let (found, expected) = (found.lines().count(), expected.lines().count());
    (found != expected).then(|| format!("it has {found} lines, but {authority} {expected}"))
}

/// Only derived floats may differ, and only in their last digits. All else must match exactly.
fn cells_agree(column: &str, found: &str, expected: &str) -> bool {
    let is_derived = !["p", "slope"].contains(&column) && expected.contains(['.', 'e']);
    match (found.parse::<f64>(), expected.parse::<f64>()) {
        (Ok(found), Ok(expected)) if is_derived => {
            (found - expected).abs() <= FLOAT_TOLERANCE * expected.abs()
        }
        _ => found == expected || found.is_empty() && FROM_THEORY.contains(&column),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_float_may_differ_in_its_last_digit_and_a_count_not_at_all() {
        let table = |count, fraction| format!("count,fraction\n{count},{fraction}\n");
        let differs = |found: String| {
            first_difference(&found, &table("10000000000000", "1.23456789012e-05"), "")
        };
        assert_eq!(differs(table("10000000000000", "1.23456789013e-05")), None);
        assert!(differs(table("10000000000001", "1.23456789012e-05")).is_some());
        assert!(differs(table("10000000000000", "1.23456799012e-05")).is_some());
        assert!(differs(table("10000000000000", "NaN")).is_some());
    }
}
