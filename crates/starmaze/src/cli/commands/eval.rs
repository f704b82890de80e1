//! `starmaze eval`: scores the keys in a file.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use starmaze_puzzle::spreadsheet_text;

use crate::cli::backend::BackendFlags;
use crate::cli::exit::bad_input;
use crate::cli::monitor::Printer;
use crate::cli::output::print;
use crate::cli::values::{MeasureFlag, note_guesses};
use crate::{KeyReader, Measure, Measures, NamedKey, Scorer};

/// Keys are scored once they and their names take about this much memory.
const BATCH_BYTES: usize = 4 << 20;
const BYTES_PER_ROW: usize = 128;

/// Score the keys in a file, and print CSV with name, order, coverage and cycles
///
/// The file has one key a line, or is a CSV file with a `key` column and perhaps a `name` column.
/// Orders 1 to 20 may be mixed, and must agree with any `order` column. The file may be of any
/// length. At the first bad row, eval prints the rows before it and exits 2.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze eval keys.txt
  starmaze eval study/extremes.csv --measure sinks,traps
  starmaze eval variants.csv --keep-columns
  echo 3:1619 | starmaze eval -")]
pub(crate) struct Args {
    /// The file of keys, or - for standard input
    file: PathBuf,
    /// Pass the table's other columns through, after the scores
    #[arg(long)]
    keep_columns: bool,
    #[command(flatten)]
    measure: MeasureFlag,
    #[command(flatten)]
    pub(super) backend: BackendFlags,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let (name, input) = open(&self.file)?;
        let measures = self.measure.measures();
        let scorer = self.backend.options().watcher(&mut Printer).scorer(measures)?;
        let mut reader = KeyReader::new(input).keeping_columns(self.keep_columns);
        let next = |reader: &mut KeyReader<_>| {
            let key = reader.next();
            note_guesses(&name, &reader.take_notes());
            key
        };
        let first = next(&mut reader).transpose().with_context(|| name.clone())?;
        print(header(measures, &reader.other_headings())?)?;

        let keys = std::iter::from_fn(|| next(&mut reader));
        let mut rows = Rows { scorer, measures, waiting: Vec::new(), bytes: 0 };
        for key in first.map(Ok).into_iter().chain(keys) {
            match key.map_err(anyhow::Error::from).and_then(|key| rows.admit(key)) {
                Ok(()) if rows.bytes < BATCH_BYTES => {}
                Ok(()) => rows.flush()?,
                Err(error) => return rows.flush().and(Err(error.context(name.clone()))),
            }
        }
        rows.flush()
    }
}

/// A column that has the name of one of ours gets `input_` in front, so that both can be found.
fn header(measures: Measures, others: &[String]) -> Result<String> {
    let ours: Vec<_> =
        ["name", "order"].into_iter().chain(measures.iter().map(Measure::name)).collect();
    let renamed = |other: &String| {
        let mut heading = passed_through(other).into_owned();
        if ours.contains(&&*heading.to_lowercase()) {
            while others.contains(&heading) {
                heading.insert_str(0, "input_");
            }
        }
        heading
    };
    let headings = ours.iter().map(ToString::to_string).chain(others.iter().map(renamed));
    let mut csv = csv::Writer::from_writer(Vec::new());
    csv.write_record(headings)?;
    Ok(String::from_utf8(csv.into_inner()?)?)
}

/// A spreadsheet runs no number as a formula, so a negative one stays as it is.
fn passed_through(cell: &str) -> Cow<'_, str> {
    let is_number = cell.replace(',', ".").trim_end_matches('%').parse::<f64>().is_ok();
    // Signs alone, as in a genotype such as +-+-, can do nothing either.
    if is_number || cell.chars().all(|c| "+-".contains(c)) {
        cell.into()
    } else {
        spreadsheet_text(cell)
    }
}

fn open(path: &Path) -> Result<(String, Box<dyn Read>)> {
    if path == Path::new("-") {
        return Ok(("standard input".into(), Box::new(io::stdin().lock())));
    }
    let name = path.display().to_string();
    let unreadable = |cause: &dyn ToString| {
        bad_input(format!("cannot read {name}: {}; name a file of keys", cause.to_string()))
    };
    if path.is_dir() {
        return Err(unreadable(&"it is a folder"));
    }
    let file = File::open(path).map_err(|cause| unreadable(&cause))?;
    Ok((name, Box::new(file)))
}

/// Keys that wait to be scored and printed.
struct Rows {
    scorer: Scorer,
    measures: Measures,
    waiting: Vec<NamedKey>,
    bytes: usize,
}

impl Rows {
    fn admit(&mut self, named: NamedKey) -> Result<()> {
        self.scorer.check(named.key.order()).with_context(|| format!("line {}", named.line))?;
        self.bytes += BYTES_PER_ROW + named.name.len() + size_of_val(named.key.words());
        self.bytes +=
            size_of_val(&named.others[..]) + named.others.iter().map(String::len).sum::<usize>();
        self.waiting.push(named);
        Ok(())
    }

    fn flush(&mut self) -> Result<()> {
        let scores = self.scorer.score(self.waiting.iter().map(|named| &named.key))?;
        let mut csv = csv::Writer::from_writer(Vec::new());
        for (named, score) in self.waiting.drain(..).zip(scores) {
            csv.write_field(spreadsheet_text(&named.name).as_bytes())?;
            csv.write_field(named.key.order().to_string())?;
            self.measures
                .iter()
                .try_for_each(|measure| csv.write_field(score[measure].to_string()))?;
            csv.write_record(named.others.iter().map(|cell| passed_through(cell).into_owned()))?;
        }
        self.bytes = 0;
        print(String::from_utf8(csv.into_inner()?)?)
    }
}
