//! Finished work of any kind, for callers that take whatever a folder holds.

use std::path::Path;

use starmaze_study::{CoverageCensus, Study, Tables, Tails};

use crate::captions::{describe_census, describe_walk, headline};
use crate::error::Result;

/// A finished sample, census or walk.
#[derive(Debug)]
#[non_exhaustive]
#[allow(clippy::large_enum_variant, reason = "a program has only a few")]
pub enum Finished {
    /// A sample, a merge, or a census of up to order 4.
    Counts(Study),
    /// A census of coverage alone.
    Coverage(CoverageCensus),
    /// The result of [`tails`](crate::tails).
    Walk(Tails),
}

impl Finished {
    /// Reads a folder, whichever command made it.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self> {
        let folder = folder.as_ref();
        if Tails::is_in(folder) {
            crate::open_tails(folder).map(Self::Walk)
        } else if CoverageCensus::is_in(folder) {
            crate::open_coverage_census(folder).map(Self::Coverage)
        } else {
            crate::open(folder).map(Self::Counts)
        }
    }

    /// What it is, in a line.
    #[doc(hidden)]
    pub fn headline(&self) -> String {
        match self {
            Self::Counts(study) => headline(study),
            Self::Coverage(census) => {
                census.orders().map(describe_census).collect::<Vec<_>>().join("; ")
            }
            Self::Walk(tails) => describe_walk(tails),
        }
    }

    /// A census has none.
    #[doc(hidden)]
    pub fn seed(&self) -> Option<u64> {
        match self {
            Self::Counts(study) => study.seed(),
            Self::Coverage(_) => None,
            Self::Walk(tails) => Some(tails.dice().seed()),
        }
    }

    /// Its CSV files, whether or not it has a folder.
    #[doc(hidden)]
    pub fn tables(&self) -> &(dyn Tables + Sync) {
        match self {
            Self::Counts(study) => study,
            Self::Coverage(census) => census,
            Self::Walk(tails) => tails,
        }
    }
}
