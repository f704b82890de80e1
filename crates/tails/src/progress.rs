//! A walk as it stands, with the account of how it got there.

use serde::{Deserialize, Serialize};

use crate::any_walk::{AnyWalk, Extent};
use crate::target::Target;

#[derive(Clone, Debug)]
pub(crate) struct Progress {
    pub(crate) walk: AnyWalk,
    pub(crate) history: History,
    /// How far the walk must be taken again, if it replaces one. Its time was counted then.
    pub(crate) to_retrace: Extent,
}

impl Progress {
    /// How far the walk has come, or is to be taken again.
    pub(crate) fn extent(&self) -> Extent {
        self.walk.extent().max(self.to_retrace)
    }

    pub(crate) fn begin(target: Target) -> Self {
        Self {
            walk: AnyWalk::begin(target),
            history: History::default(),
            to_retrace: Extent::default(),
        }
    }
}

/// How the work went. Unlike the walk, it differs from one machine to the next.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct History {
    pub(crate) learning_seconds: f64,
    pub(crate) sampling_seconds: f64,
    pub(crate) runs: Vec<RunOfProgram>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct RunOfProgram {
    pub(crate) program_version: String,
    pub(crate) started: String,
    pub(crate) threads: usize,
    pub(crate) steps: u64,
    pub(crate) seconds: f64,
}

impl History {
    /// The time that went into the walk as it stands.
    pub(crate) fn seconds(&self) -> f64 {
        self.learning_seconds + self.sampling_seconds
    }
}
