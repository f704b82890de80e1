//! What the teams of a walk say together about each coverage, and whether it can be trusted.

use std::collections::BTreeMap;
use std::f64::consts::LN_10;

use starmaze_core::Measure;

use super::fit::{Fit, Links, NONE, Proposals, log_sum};
use super::locked::counted;
use super::phase::least_estimated;
use super::team::{CLIMBERS, Goal, Team};
use super::walk::PhasedWalk;
use crate::convergence::{Convergence, MOST_R_HAT, r_hat};
use crate::estimate::Status;
use crate::law::{Law, PhaseShare};
use crate::spread::jackknife_se;
use crate::walk::LEAST_ROUND_TRIPS;

/// In decades. The jackknife cannot see the keys outside the phases' spans, nor a kind of perfect
/// key so rare that none was drawn, and this allows for both.
const LEAST_SE: f64 = 0.001;
const MOST_SE: f64 = 0.1;
/// Where a phase is glassy, seeds spread by up to this many decades over the square root of their
/// round trips. A jackknife over 16 walkers can come out at half of that by chance, and since a
/// small error lets a walk converge, those would be the walks that are believed.
const SPREAD_OF_A_GLASS: f64 = 1.5;
/// Student's t for 16 walkers, at the chance that two errors stand for, over 2.
const WIDENING: f64 = 1.09;
const MOST_ERRORS_BELOW_A_BOUND: f64 = 3.0;

/// What walkers say of a probability.
#[derive(Clone, Copy)]
struct Replicas {
    /// Its logarithm: from all the walkers, and then without each one in turn.
    logs: [f64; CLIMBERS + 1],
    /// The least error that so many round trips allow, in decades.
    least_se: f64,
}

impl Replicas {
    /// Of phases, whose walkers are independent.
    fn sum(parts: &[(u32, Self)]) -> Self {
        let logs = std::array::from_fn(|at| log_sum(parts.iter().map(|it| it.1.logs[at])));
        let errors = parts.iter().map(|(_, it)| it.least_se * libm::exp(it.logs[0] - logs[0]));
        Self { logs, least_se: errors.fold(0.0, libm::hypot) }
    }

    fn log10(self) -> Option<f64> {
        (self.logs[0] > NONE).then_some(self.logs[0] / LN_10)
    }

    fn se(self) -> Option<f64> {
        let se = WIDENING * jackknife_se(self.logs[1..].iter().copied().map(Some))? / LN_10;
        se.is_finite().then(|| se.max(self.least_se).max(LEAST_SE))
    }
}

impl Law {
    pub(crate) fn of_phases(walk: &PhasedWalk) -> Self {
        let mut parts = BTreeMap::<usize, Vec<(u32, Replicas)>>::new();
        for team in &walk.teams {
            let locked_cells = if team.phase.cells == 1 { 0 } else { team.phase.cells };
            for (coverage, replicas) in estimates(team) {
                parts.entry(coverage).or_default().push((locked_cells, replicas));
            }
        }
        parts.retain(|&coverage, _| {
            !Measure::Coverage.is_impossible(walk.target.order, coverage as u32)
        });
        let sums =
            parts.iter().map(|(&coverage, parts)| (coverage, Replicas::sum(parts))).collect();
        let convergence = judge(walk, &sums);

        let unknown = |coverage| match Measure::Coverage.is_impossible(walk.target.order, coverage)
        {
            true => Status::Impossible,
            false => Status::NotReached,
        };
        let statuses = (0..=walk.target.order.corners()).map(unknown).collect();
        let mut law = Self {
            statuses,
            shares: BTreeMap::new(),
            witnesses: walk.witnesses.clone(),
            convergence,
            kept: None,
        };
        law.add_counts(walk);
        for (coverage, parts) in parts {
            law.add_estimate(coverage, sums[&coverage], &parts);
        }
        law
    }

    fn add_counts(&mut self, walk: &PhasedWalk) {
        let below_estimates =
            counted(walk.target.order).range(..least_estimated(walk.target.order));
        for (&coverage, counted) in
            below_estimates.filter(|(it, _)| walk.target.range().contains(it))
        {
            let log10_probability = counted.log_probability() / LN_10;
            // Every key of coverage 2 has all its cells locked.
            let status = match coverage {
                2 => Status::Exact { log10_probability },
                _ => Status::LowerBound { log10_probability },
            };
            let share = |&(locked_cells, log): &(u32, f64)| PhaseShare {
                locked_cells,
                log10_probability: log / LN_10,
                se: status.se(),
            };
            self.statuses[coverage] = status;
            self.shares.insert(coverage, counted.by_cells.iter().map(share).collect());
            self.witnesses.extend(counted.witness.clone().map(|key| (coverage, key)));
        }
    }

    /// A walk that has not converged gives no errors, and no sum from which a phase is missing.
    fn add_estimate(&mut self, coverage: usize, sum: Replicas, parts: &[(u32, Replicas)]) {
        let converged = self.convergence.converged;
        let share = |&(locked_cells, part): &(u32, Replicas)| {
            Some(PhaseShare {
                locked_cells,
                log10_probability: part.log10()?,
                se: part.se().filter(|_| converged),
            })
        };
        let shares: Vec<_> = parts.iter().filter_map(share).collect();
        self.statuses[coverage] = match sum.log10() {
            Some(log10_probability) if converged => {
                Status::Estimated { log10_probability, se: sum.se() }
            }
            None if !self.witnesses.contains_key(&coverage) => Status::NotReached,
            rough => Status::Unconverged {
                log10_probability: rough.filter(|_| shares.len() == parts.len()),
                se: None,
            },
        };
        self.shares.insert(coverage, shares);
    }
}

/// The probability of a team's phase at each coverage that is wanted.
fn estimates(team: &Team) -> impl Iterator<Item = (usize, Replicas)> {
    let (phase, all) = (&team.phase, team.proposals());
    let by_coverage = |left_out: Option<usize>| -> Vec<f64> {
        let mut proposals: Proposals<f64> = all.clone();
        left_out.inspect(|&at| proposals.add(&team.climbers[at].proposals, -1.0));
        let fit = Fit::of(phase, &proposals, Links::Measured);
        // The walls may cut off some perfect keys, and direct draws say how many they leave.
        let others = team.climbers.iter().enumerate().filter(|&(at, _)| Some(at) != left_out);
        let (inside, drawn) =
            others.fold((0, 0), |sum, (_, it)| (sum.0 + it.inside, sum.1 + it.drawn));
        let share_inside = if drawn == 0 { 1.0 } else { inside as f64 / drawn as f64 };
        let anchor = phase.log_chance_of_locking() + libm::log(share_inside);
        phase.wanted.clone().map(|coverage| anchor + fit.coverage(phase, coverage)).collect()
    };
    let replicas: [_; CLIMBERS + 1] = std::array::from_fn(|at| by_coverage(at.checked_sub(1)));
    let fit = Fit::of(phase, &all, Links::Measured);
    phase.wanted.clone().enumerate().map(move |(at, coverage)| {
        let spread = if phase.is_glassy_at(coverage) { SPREAD_OF_A_GLASS } else { 0.0 };
        let least_se = spread / (team.round_trips_to(coverage, &fit).max(1) as f64).sqrt();
        (coverage, Replicas { logs: replicas.each_ref().map(|it| it[at]), least_se })
    })
}

fn judge(walk: &PhasedWalk, sums: &BTreeMap<usize, Replicas>) -> Convergence {
    let mut doubts: Vec<_> = walk.teams.iter().filter_map(doubt_of_a_team).collect();
    let (mut r_hat, mut largest_se) = (None, None);
    if doubts.is_empty() {
        r_hat = walk.teams.iter().filter_map(r_hat_of_a_team).reduce(f64::max);
        if let Some(r_hat) = r_hat.filter(|&r_hat| r_hat > MOST_R_HAT) {
            doubts.push(format!("the repeats disagree: R-hat is {r_hat:.3}, above {MOST_R_HAT}"));
        }
        let errors =
            sums.iter().map(|(&coverage, sum)| (coverage, sum.se().unwrap_or(f64::INFINITY)));
        match errors.max_by(|a, b| a.1.total_cmp(&b.1)) {
            Some((coverage, f64::INFINITY)) => {
                doubts.push(format!("too few repeats reached coverage {coverage}"))
            }
            Some((coverage, se)) if se > MOST_SE => {
                doubts.push(format!(
                    "the standard error at coverage {coverage} is {se:.3}, above {MOST_SE}"
                ));
            }
            largest => largest_se = largest.map(|it| it.1),
        }
        doubts.extend(counted(walk.target.order).iter().find_map(|(coverage, counted)| {
            let (sum, bound) = (sums.get(coverage)?, counted.log_probability() / LN_10);
            let shortfall = bound - sum.log10()?;
            (shortfall > MOST_ERRORS_BELOW_A_BOUND * sum.se()?).then(|| {
                format!("the estimate at coverage {coverage} is {shortfall:.3} decades below its exact lower bound")
            })
        }));
    }
    let round_trips = walk.teams.iter().map(Team::round_trips).min().unwrap_or(0);
    Convergence { converged: doubts.is_empty(), round_trips, r_hat, largest_se, doubts }
}

fn doubt_of_a_team(team: &Team) -> Option<String> {
    let (Goal { round_trips, coverage }, phase, home) =
        (team.slowest, &team.phase, team.phase.home);
    if team.lessons.is_some() {
        return Some(format!("the weights of {phase} are still being learnt"));
    }
    if round_trips < LEAST_ROUND_TRIPS {
        return Some(format!(
            "in {phase}, round trips between coverage {home} and {coverage} number {round_trips}, and {LEAST_ROUND_TRIPS} are needed"
        ));
    }
    let coverage = team.shut_out()?;
    Some(format!(
        "in {phase}, walkers have not yet met all the kinds of key of coverage {coverage}"
    ))
}

fn r_hat_of_a_team(team: &Team) -> Option<f64> {
    r_hat(team.climbers.iter().map(|climber| {
        let steps = climber.proposals.steps.iter().enumerate();
        steps.map(|(bin, &steps)| (team.phase.coverage(bin), steps)).collect()
    }))
}
