//! Reads the values that flags take. Each error names what to write instead.

mod mazes;
mod named_key;
mod paths;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use starmaze_core::text::quoted;

pub(crate) use self::mazes::{spot, starmaze};
pub(crate) use self::named_key::{named_key, note_guesses};
pub(crate) use self::paths::with_home_in_paths;
use crate::cli::output::joined;
pub(crate) use crate::parse::{
    List, block, count, flip_count, identifier, order, orders, probabilities, probability, slope,
    threads,
};
use crate::{Measure, Measures, Simd};

/// The settings of some fields of a command's arguments, each an `Option<String>` named as in Python.
macro_rules! settings {
    ($args:ident: $($name:ident)*) => {
        [$((stringify!($name), $args.$name.clone())),*].into_iter().filter_map(|(name, text)| Some((name, text?)))
    };
}
pub(crate) use settings;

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
    /// The measures that the user wrote, which need not take in coverage and cycles.
    pub(crate) fn named(&self) -> &[Measure] {
        &self.measure
    }

    pub(crate) fn text(&self) -> String {
        joined(&self.measure, ",")
    }

    pub(crate) fn measures(&self) -> Measures {
        self.measure.iter().copied().collect()
    }
}
