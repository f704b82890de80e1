//! `starmaze eval`: scores the keys in a file.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use starmaze_core::{KeyBatch, Measures, Score};
use starmaze_puzzle::{KeyReader, NamedKey, spreadsheet_text};
use starmaze_study::Engines;

use crate::backend::{BackendFlags, with_fix};
use crate::exit::bad_input;
use crate::output::print;
use crate::values::{MeasureFlag, note_guesses};

/// Keys are scored once they and their names take about this much memory.
const BATCH_BYTES: usize = 4 << 20;
const BYTES_PER_ROW: usize = 128;

/// Score the keys in a file, and print CSV with name, order, coverage and cycles
///
/// The file has one key a line, or is a CSV file with a `key` column and perhaps a `name` column.
/// Orders 1 to 20 may be mixed, and the file may be of any length. At the first bad row, eval
/// prints the rows before it and exits 2.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze eval keys.txt
  starmaze eval study/extremes.csv --measure sinks,traps
  echo 3:1619 | starmaze eval -")]
pub(crate) struct Args {
    /// The file of keys, or - for standard input
    file: PathBuf,
    #[command(flatten)]
    measure: MeasureFlag,
    #[command(flatten)]
    backend: BackendFlags,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let (name, input) = open(&self.file)?;
        let measures = self.measure.measures();
        // Every engine takes order 2, so this checks just the measures. Orders come with the keys.
        let engines =
            self.backend.check(&[starmaze_core::Order::new(2)?], measures)?.for_given_keys();
        let mut reader = KeyReader::new(input);
        let mut keys = std::iter::from_fn(|| {
            let key = reader.next();
            note_guesses(&name, &reader.take_notes());
            key
        });
        let first = keys.next().transpose().with_context(|| name.clone())?;
        print(format!(
            "name,order{}\n",
            measures.iter().map(|measure| format!(",{measure}")).collect::<String>()
        ))?;

        let mut scorer = Scorer { engines, measures, waiting: Vec::new(), bytes: 0 };
        for key in first.map(Ok).into_iter().chain(keys) {
            match key.map_err(anyhow::Error::from).and_then(|key| scorer.admit(key)) {
                Ok(()) if scorer.bytes < BATCH_BYTES => {}
                Ok(()) => scorer.flush()?,
                Err(error) => return scorer.flush().and(Err(error.context(name.clone()))),
            }
        }
        scorer.flush()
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

struct Scorer {
    engines: Engines,
    measures: Measures,
    waiting: Vec<NamedKey>,
    bytes: usize,
}

impl Scorer {
    fn admit(&mut self, named: NamedKey) -> Result<()> {
        let engine = self.engines.info_for(named.key.order(), self.measures);
        engine.map_err(with_fix).with_context(|| format!("line {}", named.line))?;
        self.bytes += BYTES_PER_ROW + named.name.len() + size_of_val(named.key.words());
        self.waiting.push(named);
        Ok(())
    }

    /// Scores the waiting keys, a batch for each order, and prints them in the file's order.
    fn flush(&mut self) -> Result<()> {
        let mut batches = BTreeMap::new();
        for (row, NamedKey { key, .. }) in self.waiting.iter().enumerate() {
            let (batch, rows) = batches
                .entry(key.order())
                .or_insert_with(|| (KeyBatch::new(key.order()), Vec::new()));
            batch.push(key);
            rows.push(row);
        }
        let mut scores = vec![Score::default(); self.waiting.len()];
        for (batch, rows) in batches.into_values() {
            let scored = self.engines.evaluate(&batch, self.measures)?;
            rows.into_iter().zip(scored).for_each(|(row, score)| scores[row] = score);
        }

        let mut csv = csv::Writer::from_writer(Vec::new());
        for (named, score) in self.waiting.drain(..).zip(scores) {
            csv.write_field(spreadsheet_text(&named.name).as_bytes())?;
            csv.write_field(named.key.order().to_string())?;
            csv.write_record(self.measures.iter().map(|measure| score[measure].to_string()))?;
        }
        self.bytes = 0;
        print(String::from_utf8(csv.into_inner()?)?)
    }
}
