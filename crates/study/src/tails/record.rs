//! The `run.json` of a walk. `docs/files.md` describes the fields.

use std::error::Error;
use std::path::Path;

use serde::{Deserialize, Serialize};
use starmaze_core::{Order, Probability, STREAM_VERSION};

use super::convergence::Convergence;
use super::target::{REPEATS, Target};
use super::walk::Walk;
use crate::checksum::Checksums;
use crate::error::{Result, damaged};
use crate::header::{FORMAT_VERSION, PROGRAM_VERSION, TAILS_KIND};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    format_version: u32,
    stream_version: u32,
    program_version: String,
    pub(super) command: String,
    pub(super) complete: bool,
    kind: String,
    order: u32,
    p: f64,
    threshold: u64,
    measure: String,
    min: u32,
    max: u32,
    seed: String,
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

/// How the work went. Unlike the walk, it differs from one machine to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct History {
    pub(super) learning_seconds: f64,
    pub(super) sampling_seconds: f64,
    pub(super) runs: Vec<Spell>,
}

/// One run of the program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Spell {
    pub(super) program_version: String,
    pub(super) started: String,
    pub(super) threads: usize,
    pub(super) steps: u64,
    pub(super) seconds: f64,
}

impl History {
    /// The time that went into the walk as it stands.
    pub(super) fn seconds(&self) -> f64 {
        self.learning_seconds + self.sampling_seconds
    }
}

impl Record {
    pub(super) fn unfinished(walk: &Walk, history: &History, command: &str) -> Self {
        let Target { order, p, measure, min, max, seed, .. } = walk.target;
        Self {
            format_version: FORMAT_VERSION,
            stream_version: STREAM_VERSION,
            program_version: PROGRAM_VERSION.into(),
            command: command.into(),
            complete: false,
            kind: TAILS_KIND.into(),
            order: order.get(),
            p: p.get(),
            threshold: p.threshold(),
            measure: measure.name().into(),
            min,
            max,
            seed: seed.to_string(),
            repeats: REPEATS,
            steps: walk.steps() * REPEATS as u64,
            learning_steps: walk.learning.steps * REPEATS as u64,
            convergence: None,
            history: history.clone(),
            sha256: Checksums::new(),
        }
    }

    /// `path` is the file that the record came from.
    pub(super) fn target(&self, path: &Path) -> Result<Target> {
        let read = || -> Result<Target, Box<dyn Error>> {
            let (order, p) = (Order::new(self.order)?, Probability::new(self.p)?);
            if self.kind != TAILS_KIND || self.repeats != REPEATS || p.threshold() != self.threshold
            {
                return Err("its settings contradict each other".into());
            }
            let range = (Some(self.min), Some(self.max));
            Ok(Target::new(order, p, self.measure.parse()?, range, self.seed.parse()?)?)
        };
        read().map_err(|problem| damaged(path, problem))
    }
}
