//! Finished work of any kind, for callers that take whatever a folder holds.

use std::io::{self, Write};
use std::path::Path;
use std::sync::LazyLock;

use starmaze_core::job::Result;
use starmaze_core::{Filter, Measure, Tally};
use starmaze_sampler::{CoverageCensus, Law, Point, Study};
use starmaze_tails::Tails;

use crate::error::no_study;
use crate::store::record::{AnyKind, Kind, Record};
use crate::store::reserved::is_reserved;
use crate::store::stored::{Role, Stored};
use crate::verify::{read, verify};

/// A finished sample, census or walk.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a program has only a few")]
pub enum Finished {
    /// A sample, a merge, or a census of up to order 4.
    Counts(Study),
    /// A census of coverage alone.
    Coverage(CoverageCensus),
    /// The result of `tails`.
    Walk(Tails),
}

/// Calls a function that is generic over the work, for the kind that a folder's record names.
macro_rules! by_kind {
    ($function:ident($folder:expr)) => {
        match Record::<AnyKind>::read($folder, &[])?.ok_or_else(|| no_study($folder))?.kind {
            Kind::Sample | Kind::Census => Finished::Counts($function($folder)?.work),
            Kind::CoverageCensus => Finished::Coverage($function($folder)?.work),
            Kind::Tails => Finished::Walk($function($folder)?.work),
        }
    };
}

impl Finished {
    /// Reads a folder, whichever command made it.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        Ok(by_kind!(read(folder.as_ref())))
    }

    /// Like [`Finished::open`], but needs every file, and derives each table again.
    pub fn verify(folder: impl AsRef<Path>) -> Result<Self> {
        Ok(by_kind!(verify(folder.as_ref())))
    }

    /// The counts at each point. A walk has none.
    pub fn laws(&self) -> Vec<Law<'_>> {
        match self {
            Self::Counts(study) => Law::of_study(study),
            Self::Coverage(census) => Law::of_census(census),
            Self::Walk(_) => Vec::new(),
        }
    }

    /// The seed, which a census has not.
    pub fn seed(&self) -> Option<u64> {
        match self {
            Self::Counts(study) => study.seed(),
            Self::Coverage(_) => None,
            Self::Walk(tails) => Some(tails.dice().seed()),
        }
    }

    /// What a key had to pass to be counted, if anything.
    pub fn condition(&self) -> Option<&Filter> {
        let Self::Counts(study) = self else { return None };
        study.condition()
    }

    /// The name of each of its CSV files, less `.csv`, whether or not it has a folder.
    pub fn table_names(&self) -> Vec<String> {
        fn of(work: &impl Stored, has_witnesses: bool) -> Vec<String> {
            let tables = work
                .tables()
                .into_iter()
                .filter(|table| has_witnesses || table.role != Role::Witnesses);
            tables.filter_map(|table| Some(table.name.strip_suffix(".csv")?.into())).collect()
        }
        match self {
            // A study that was read without its extremes cannot give them.
            Self::Counts(study) => {
                let has_them = |tally: &Tally| {
                    tally.extremes(Measure::Coverage).is_some() || tally.keys() == 0
                };
                of(study, study.points().iter().map(Point::tally).all(has_them))
            }
            Self::Coverage(census) => of(census, true),
            Self::Walk(tails) => of(tails, true),
        }
    }

    /// Writes one of those tables. The rows of a study in a folder are only in that folder.
    pub fn write_table(&self, name: &str, out: &mut dyn Write) -> io::Result<()> {
        fn of(work: &impl Stored, name: &str, out: &mut dyn Write) -> io::Result<()> {
            let table = work.tables().into_iter().find(|table| table.name == format!("{name}.csv"));
            table
                .ok_or_else(|| io::Error::other(format!("there is no table '{name}'")))?
                .write(work, out)
        }
        match self {
            Self::Counts(study) => of(study, name, out),
            Self::Coverage(census) => of(census, name, out),
            Self::Walk(tails) => of(tails, name, out),
        }
    }
}

/// What a folder's record names as its maker.
pub fn command_of(folder: &Path) -> Result<String> {
    Ok(Record::<AnyKind>::read(folder, &[])?.ok_or_else(|| no_study(folder))?.command)
}

/// Whether starmaze may have written a file of this name, for work of any kind.
pub(crate) fn is_own_file(name: &str) -> bool {
    static NAMES: LazyLock<Vec<String>> = LazyLock::new(|| {
        [Study::possible_files(), CoverageCensus::possible_files(), Tails::possible_files()]
            .concat()
    });
    NAMES.iter().any(|own| own == name)
}

/// Whether writing to a path could replace what a study has or may need, by any chain of links.
pub fn is_part_of_a_study(path: &Path) -> bool {
    is_reserved(path, is_own_file)
}
