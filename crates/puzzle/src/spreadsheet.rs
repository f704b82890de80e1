//! What spreadsheets do to names and keys.

use std::borrow::Cow;

use crate::error::Problem;
use crate::number::strip_hex_prefix;
use crate::text::{is_blank, is_decimal};

/// The most characters that Excel keeps in a cell.
const CELL_LIMIT: usize = 32_767;

/// A name for a CSV cell, with an apostrophe in front if a spreadsheet would run it as a formula.
///
/// Any other name is left as it is. The CSV writer must still quote the cell.
///
/// ```
/// assert_eq!(starmaze_puzzle::spreadsheet_text("=1+1"), "'=1+1");
/// assert_eq!(starmaze_puzzle::spreadsheet_text("all-ones"), "all-ones");
/// ```
pub fn spreadsheet_text(name: &str) -> Cow<'_, str> {
    let formula_starts = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];
    if name.starts_with(['\t', '\r', '\n'])
        || name.trim_start_matches(is_blank).starts_with(formula_starts)
    {
        format!("'{name}").into()
    } else {
        name.into()
    }
}

/// What a spreadsheet did to this key, if that shows.
pub(crate) fn damage(text: &str) -> Option<Problem> {
    if text.len() == CELL_LIMIT && (is_cut_hex(text) || text.starts_with('&')) {
        Some(Problem::SpreadsheetCut)
    } else if text.len() > 40 {
        None
    } else if is_float(text) {
        Some(Problem::SpreadsheetNumber(text.into()))
    } else if is_time(text) {
        Some(Problem::SpreadsheetTime(text.into()))
    } else {
        None
    }
}

/// Whether a row starts with what a failed formula leaves, such as `#N/A` or `#VALUE!`.
pub(crate) fn starts_with_error_value(row: &str) -> bool {
    let cell = row.split([',', ';', '\t', '"']).next().unwrap_or(row);
    let is_shouted = !cell.contains(|c: char| c.is_lowercase() || c.is_whitespace());
    matches!(cell, "#N/A" | "#NV" | "#N/D") || is_shouted && cell.ends_with(['!', '?'])
}

/// Cut hex would otherwise pass for a smaller number.
fn is_cut_hex(text: &str) -> bool {
    text.split_once(':').is_some_and(|(_, number)| strip_hex_prefix(number).is_some())
}

/// Whether `text` is a number such as `1.1001E+10`, `1,1001E+10` or `11001010011.0`.
fn is_float(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_digit())
        && text.contains(['.', 'e', 'E'])
        && text.replace(',', ".").parse::<f64>().is_ok()
}

/// `3:12` comes back as `03:12` or `3:12:00 AM`.
fn is_time(text: &str) -> bool {
    let clock = text.trim_end_matches(['A', 'P', 'M']).trim_end();
    match clock.split(':').collect::<Vec<_>>()[..] {
        [hours, minutes, seconds] => [hours, minutes, seconds].into_iter().all(is_decimal),
        [hours, minutes] => {
            hours.starts_with('0') && [hours, minutes].iter().all(|n| n.len() == 2 && is_decimal(n))
        }
        _ => false,
    }
}
