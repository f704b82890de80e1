//! The teams of all the phases that a range needs.

use std::collections::BTreeMap;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::SeedableRng;
use starmaze_core::{EngineError, Key};

use super::phase::Phase;
use super::team::{CLIMBERS, MAX_STRIDE, Team};
use crate::target::Target;

/// A team that has made no round trips yet is given its turns as if it had made this many.
const HEAD_START: u64 = 8;

/// Its rounds are the same whatever the budget, which only says when to stop.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct PhasedWalk {
    pub(crate) target: Target,
    /// There are none if the whole range is counted exactly.
    pub(crate) teams: Vec<Team>,
    /// For each coverage that is estimated, the first key that a walker brought back.
    pub(crate) witnesses: BTreeMap<usize, Key>,
}

impl PhasedWalk {
    /// A budget of steps is rounded up to a whole round, by fewer than this.
    pub(crate) const LONGEST_ROUND: u64 = MAX_STRIDE * CLIMBERS as u64;

    pub(crate) fn begin(target: Target) -> Self {
        let team = |phase: Phase| {
            let mut random = Xoshiro256PlusPlus::seed_from_u64(target.seed);
            (0..phase.cells).for_each(|_| random.long_jump());
            Team::begin(phase, random)
        };
        let teams = Phase::all(target.order, target.range()).into_iter().map(team).collect();
        Self { target, teams, witnesses: BTreeMap::new() }
    }

    /// By all the walkers together.
    pub(crate) fn steps(&self) -> u64 {
        self.teams.iter().map(Team::steps).sum::<u64>() * CLIMBERS as u64
    }

    pub(crate) fn learning_steps(&self) -> u64 {
        self.teams.iter().map(|team| team.learning_steps).sum::<u64>() * CLIMBERS as u64
    }

    /// Whether there is anything for walkers to do.
    pub(crate) fn has_walkers(&self) -> bool {
        !self.teams.is_empty()
    }

    /// Takes one round of one team, and returns its steps.
    ///
    /// Each team's steps grow as the square root of those that a round
    /// trip takes it, which makes the sum of their squared errors least.
    pub(crate) fn advance(&mut self) -> Result<u64, EngineError> {
        let progress = |team: &&mut Team| {
            u128::from(team.steps()) * u128::from(team.round_trips() + HEAD_START)
        };
        self.teams
            .iter_mut()
            .min_by_key(progress)
            .map_or(Ok(0), |team| team.advance(&mut self.witnesses))
    }
}
