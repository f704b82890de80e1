//! Reads the values that flags take. Each error names what to write instead.

mod mazes;
mod named_key;

use clap::builder::{PossibleValuesParser, TypedValueParser};
pub(crate) use starmaze::parse::{
    List, count, duration, flip_count, flip_counts, order, orders, probabilities, probability,
    slope, slopes, standard_error,
};
use starmaze::{Block, Measure, Measures, Shard, Simd};
use starmaze_core::text::quoted;

pub(crate) use self::mazes::{spot, starmaze};
pub(crate) use self::named_key::{named_key, note_guesses};
use crate::output::joined;

pub(crate) fn block(text: &str) -> Result<Block, String> {
    let digits = text
        .trim()
        .parse()
        .map_err(|_| format!("{} is no block; use 1, 2, 4, 8, 16 or 32", quoted(text)))?;
    Block::new(digits).map_err(|error| error.to_string())
}

pub(crate) fn threads(text: &str) -> Result<usize, String> {
    let threads = text.trim().parse().ok().filter(|&threads| threads > 0);
    threads.ok_or_else(|| {
        format!("{} is no number of threads; use a whole number from 1", quoted(text))
    })
}

pub(crate) fn shard(text: &str) -> Result<Shard, String> {
    let parse = |(index, count): (&str, &str)| {
        Some(Shard { index: index.trim().parse().ok()?, count: count.trim().parse().ok()? })
    };
    text.split_once('/')
        .and_then(parse)
        .ok_or_else(|| format!("{} is no shard; write I/N, as in 0/8", quoted(text)))
}

pub(crate) fn simd() -> impl TypedValueParser<Value = Simd> {
    let named =
        |name: String| Simd::ALL.iter().copied().find(|simd| simd.name() == name).ok_or("unknown");
    PossibleValuesParser::new(Simd::ALL.iter().map(|simd| simd.name())).try_map(named)
}

/// The `--measure` flag.
#[derive(clap::Args)]
pub(crate) struct MeasureFlag {
    #[arg(long, value_name = "LIST", value_delimiter = ',', help = measure_help())]
    measure: Vec<Measure>,
}

fn measure_help() -> String {
    format!("More to measure: any of {}", joined(Measures::ALL.extras(), ","))
}

impl MeasureFlag {
    /// Those that the user wrote, which need not take in coverage and cycles.
    pub(crate) fn named(&self) -> &[Measure] {
        &self.measure
    }

    pub(crate) fn measures(&self) -> Measures {
        self.measure.iter().copied().collect()
    }
}
