//! A walk's settings, verdict and history, in a form that can be stored. `docs/files.md` describes
//! the fields.

use std::error::Error;

use serde::{Deserialize, Serialize};
use starmaze_core::{Order, Probability};

use crate::any_walk::Extent;
use crate::convergence::Convergence;
use crate::outcome::Tails;
use crate::progress::{History, Progress};
use crate::target::{REPEATS, Target};

/// All about a walk but its [`WalkState`](crate::WalkState), which follows from it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Outline {
    /// The [`Outline::METHOD_VERSION`] of the starmaze that made it.
    pub method_version: u32,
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
    /// False in a walk that was begun under the first two.
    #[serde(default)]
    thins_by_value: bool,
    #[serde(default)]
    has_phases: bool,
    repeats: usize,
    /// The steps of all the walkers.
    pub steps: u64,
    learning_steps: u64,
    /// Absent until the walk is finished.
    #[serde(flatten)]
    convergence: Option<Convergence>,
    #[serde(flatten)]
    history: History,
}

impl Outline {
    /// Names the steps that a seed gives, the estimator and the checks. A change to any of them needs
    /// a new number, and the walks of the old one must still verify as they were written.
    pub const METHOD_VERSION: u32 = 3;

    /// A finished walk's outline has its verdict.
    pub fn of(tails: &Tails, is_finished: bool) -> Self {
        let (target, history) = (tails.progress().walk.target(), &tails.progress().history);
        Self {
            method_version: Self::METHOD_VERSION,
            order: target.order.get(),
            p: target.p.get(),
            threshold: target.p.threshold(),
            measure: target.measure.name().into(),
            min: target.min,
            max: target.max,
            seed: target.seed.to_string(),
            keep: target.keep.as_ref().map(ToString::to_string),
            spares_coverage_2: !target.must_reach_two,
            thins_by_value: target.thins_by_value,
            has_phases: target.has_phases,
            repeats: REPEATS,
            steps: tails.steps(),
            learning_steps: tails.learning_steps(),
            convergence: is_finished.then(|| tails.convergence().clone()),
            history: history.clone(),
        }
    }

    /// The walk with no steps taken, but with its history, and the extent that it had.
    pub fn tails(&self) -> Result<Tails, Box<dyn Error>> {
        if self.history.learning_seconds < 0.0 || self.history.sampling_seconds < 0.0 {
            return Err("it has a negative time".into());
        }
        let (order, p) = (Order::new(self.order)?, Probability::new(self.p)?);
        if self.repeats != REPEATS || p.threshold() != self.threshold {
            return Err("its settings contradict each other".into());
        }
        let range = (Some(self.min), Some(self.max));
        let target = Target::new(order, p, self.measure.parse()?, range, self.seed.parse()?)?;
        let target = if self.spares_coverage_2 { target.turning_at_four() } else { target };
        let target = Target { thins_by_value: self.thins_by_value, ..target };
        let target = target.keeping(self.keep.as_deref().map(str::parse).transpose()?)?;
        let target = if self.has_phases { target.phased(true)? } else { target };
        let [learning_steps, steps] =
            [self.learning_steps, self.steps].map(|all| all / REPEATS as u64);
        let to_retrace = Extent { learning_steps, steps };
        Ok(Tails::of(Progress {
            history: self.history.clone(),
            to_retrace,
            ..Progress::begin(target)
        }))
    }

    /// Whether a finished walk has these steps and this verdict. The wording of a doubt may change,
    /// but not that there is one.
    pub fn describes(&self, tails: &Tails) -> bool {
        let verdict = |of: &Convergence| {
            (of.converged, of.round_trips, of.r_hat, of.largest_se, of.doubts.len())
        };
        (self.steps, self.learning_steps) == (tails.steps(), tails.learning_steps())
            && self.convergence.as_ref().map(verdict) == Some(verdict(tails.convergence()))
    }
}
