//! The `run.json` of a walk. `docs/files.md` describes the fields.

use std::error::Error;
use std::path::Path;

use serde::{Deserialize, Serialize};
use starmaze_core::{Order, Probability, STREAM_VERSION};

use crate::error::{Result, damaged, refuse};
use crate::formats::names::TAILS_KIND;
use crate::provenance::PROGRAM_VERSION;
use crate::store::{Checksums, FORMAT_VERSION};
use crate::tails::{Convergence, Extent, History, Progress, REPEATS, Target};

/// Names the steps that a seed gives, the estimator and the checks. A change to any of them needs a
/// new number, and must still read the folders of the old one as they were written.
const METHOD_VERSION: u32 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Record {
    format_version: u32,
    stream_version: u32,
    program_version: String,
    pub(super) command: String,
    pub(super) complete: bool,
    kind: String,
    method_version: u32,
    order: u32,
    p: f64,
    threshold: u64,
    measure: String,
    min: u32,
    max: u32,
    seed: String,
    #[serde(default)]
    keep: Option<String>,
    /// False in a walk that was begun under the first method.
    #[serde(default)]
    spares_coverage_2: bool,
    /// False in one that was begun under the first two.
    #[serde(default)]
    thins_by_value: bool,
    repeats: usize,
    pub(super) steps: u64,
    pub(super) learning_steps: u64,
    /// Absent until the walk is complete.
    #[serde(flatten)]
    pub(super) convergence: Option<Convergence>,
    #[serde(flatten)]
    pub(super) history: History,
    pub(super) sha256: Checksums,
}

impl Record {
    pub(super) fn unfinished(Progress { walk, history, command }: &Progress) -> Self {
        let Target { order, p, measure, min, max, seed, .. } = walk.target;
        Self {
            format_version: FORMAT_VERSION,
            stream_version: STREAM_VERSION,
            program_version: PROGRAM_VERSION.into(),
            command: command.into(),
            complete: false,
            kind: TAILS_KIND.into(),
            method_version: METHOD_VERSION,
            order: order.get(),
            p: p.get(),
            threshold: p.threshold(),
            measure: measure.name().into(),
            min,
            max,
            seed: seed.to_string(),
            keep: walk.target.keep.as_ref().map(ToString::to_string),
            spares_coverage_2: !walk.target.waits_for_two,
            thins_by_value: walk.target.thins_by_value,
            repeats: REPEATS,
            steps: walk.steps() * REPEATS as u64,
            learning_steps: walk.learning.steps * REPEATS as u64,
            convergence: None,
            history: history.clone(),
            sha256: Checksums::new(),
        }
    }

    pub(super) fn is_of_first_method(&self) -> bool {
        self.method_version == 1
    }

    pub(super) fn has_weights(&self) -> bool {
        self.method_version >= 3
    }

    pub(super) fn extent(&self) -> Extent {
        let [learning_steps, steps] =
            [self.learning_steps, self.steps].map(|all| all / REPEATS as u64);
        Extent { learning_steps, steps }
    }

    /// `path` is the file that the record came from.
    pub(super) fn target(&self, path: &Path) -> Result<Target> {
        if !(1..=METHOD_VERSION).contains(&self.method_version) {
            refuse!(
                OtherVersion,
                "{} has method version {}, and this starmaze has 1 to {METHOD_VERSION}; use the starmaze that wrote it",
                path.display(),
                self.method_version
            );
        }
        if self.history.learning_seconds < 0.0 || self.history.sampling_seconds < 0.0 {
            return Err(damaged(path, "it has a negative time"));
        }
        let read = || -> Result<Target, Box<dyn Error>> {
            let (order, p) = (Order::new(self.order)?, Probability::new(self.p)?);
            if self.kind != TAILS_KIND || self.repeats != REPEATS || p.threshold() != self.threshold
            {
                return Err("its settings contradict each other".into());
            }
            let range = (Some(self.min), Some(self.max));
            let target = Target::new(order, p, self.measure.parse()?, range, self.seed.parse()?)?;
            let target = if self.spares_coverage_2 { target.sparing_two() } else { target };
            let target = Target { thins_by_value: self.thins_by_value, ..target };
            Ok(target.keeping(self.keep.as_deref().map(str::parse).transpose()?)?)
        };
        read().map_err(|problem| damaged(path, problem))
    }
}
