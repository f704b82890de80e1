//! Reads the values that flags take. Each error names what to write instead.

mod mazes;
mod named_key;
mod paths;

pub(crate) use crate::parse::{
    List, block, count, duration, flip_count, flip_counts, identifier, millimetres, order, orders,
    probabilities, probability, shard, slope, slopes, standard_error, threads, value,
};
use crate::{Measure, Measures, Simd};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use starmaze_core::text::quoted;

pub(crate) use self::mazes::{spot, starmaze};
pub(crate) use self::named_key::{named_key, note_guesses};
pub(crate) use self::paths::with_home_in_paths;
use crate::cli::output::joined;

pub(crate) fn simd() -> impl TypedValueParser<Value = Simd> {
    PossibleValuesParser::new(Simd::ALL.iter().map(|simd| simd.name()))
        .try_map(|name| crate::parse::simd(&name))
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
