//! Printing that never panics. Results go to stdout, and all else to stderr.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::{Context, Result};
use starmaze_core::text::abbreviated;
pub(crate) use starmaze_core::text::grouped;

pub(crate) use crate::captions::counted;

/// The `--json` flag of a command that prints a report.
#[derive(clap::Args, Clone, Copy)]
pub(crate) struct Style {
    /// Print the report as JSON
    #[arg(long)]
    pub(crate) json: bool,
}

impl Style {
    /// Prints a report in the form that was asked for. `text` ends with a line break.
    pub(crate) fn print(
        self,
        json: &impl serde::Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        print_report(if self.json { serde_json::to_string_pretty(json)? + "\n" } else { text() })
    }

    /// Prints a part of a text report as soon as it is known. JSON has no such parts.
    pub(crate) fn say(self, text: impl Display) -> Result<()> {
        if self.json { Ok(()) } else { print_report(text) }
    }
}

/// A command's verdict may follow its report, so it goes on although nobody is reading.
fn print_report(text: impl Display) -> Result<()> {
    match print(text) {
        Err(error) if error.downcast_ref().is_some_and(is_closed_pipe) => Ok(()),
        other => other,
    }
}

/// A closed pipe is an error here, which ends the command quietly.
pub(crate) fn print(text: impl Display) -> Result<()> {
    let mut stdout = io::stdout().lock();
    write!(stdout, "{text}").and_then(|()| stdout.flush()).context("cannot write the output")
}

/// Prints a line on stderr.
pub(crate) fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}"); // nowhere is left to report a failure to print
}

/// Says which letters of a flag's text a figure shows as boxes.
pub(crate) fn note_missing_letters(text: &str, flag: &str) {
    const MOST_NAMED: usize = 8;
    let missing = starmaze_figures::missing_letters(text);
    let shown: Vec<_> = missing.iter().take(MOST_NAMED).map(|c| format!("{c:?}")).collect();
    if !shown.is_empty() {
        let more = if missing.len() > shown.len() { " and more" } else { "" };
        note(format!(
            "note: the font lacks {}{more}, so the figure shows boxes; give another {flag}",
            shown.join(", ")
        ));
    }
}

pub(crate) fn is_closed_pipe(error: &io::Error) -> bool {
    error.kind() == io::ErrorKind::BrokenPipe
}

/// A positive amount to three digits, with the suffixes that `--keys` takes: `4.52M`.
pub(crate) fn rounded(amount: f64) -> String {
    abbreviated(amount, "")
}

/// Enough decimals to show an error to one or two digits.
pub(crate) fn decimals_for(se: f64) -> usize {
    (-(se / 3.0).log10().floor()).clamp(1.0, 16.0) as usize
}

/// The decimals for a mean: those of its error, or if it is exact, enough for six digits.
pub(crate) fn decimals_of_mean(mean: f64, se: Option<f64>) -> usize {
    match se.filter(|&se| se > 0.0) {
        Some(se) => decimals_for(se),
        None if mean.fract() == 0.0 => 0,
        None => decimals_for(mean.abs() * 3e-5).max(4),
    }
}

/// As in `568.2 ± 0.7`.
pub(crate) fn with_error(mean: f64, se: Option<f64>) -> String {
    let decimals = decimals_of_mean(mean, se);
    let error = se.filter(|&se| se > 0.0).map(|se| format!(" ± {se:.decimals$}"));
    format!("{mean:.decimals$}{}", error.unwrap_or_default())
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// Cells as `play` reads them.
pub(crate) fn spaced(cells: &[u32]) -> String {
    if cells.is_empty() { "none".into() } else { joined(cells, " ") }
}

/// Lines up rows of cells. The first `text_columns` are set to the left, and the rest to the right.
pub(crate) fn table(rows: &[Vec<String>], text_columns: usize) -> String {
    let width = |column| {
        rows.iter()
            .filter_map(|row| row.get(column))
            .map(|cell: &String| cell.chars().count())
            .max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
            if column < text_columns {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            }
        });
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

/// One row for [`table`], from anything that can be displayed.
macro_rules! cells {
    ($($cell:expr),* $(,)?) => { vec![$($cell.to_string()),*] };
}
pub(crate) use cells;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_line_up() {
        assert_eq!(table(&[cells!["a", 1], cells!["bcd", 200]], 1), "a      1\nbcd  200\n");
    }
}
