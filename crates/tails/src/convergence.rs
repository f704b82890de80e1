//! Whether a walk's estimates and their errors can be trusted.

use serde::{Deserialize, Serialize};

use crate::band::Band;
use crate::estimate::{Status, pooled};
use crate::spread::moments;
use crate::target::REPEATS;
use crate::trips::Ends;
use crate::walk::{LEAST_ROUND_TRIPS, Walk, crossings};

pub(crate) const MOST_R_HAT: f64 = 1.1;
/// A walker is called trapped only after this many steps for each digit.
const LEAST_SWEEPS_IN_A_TRAP: u64 = 1000;

/// The checks on the frozen stage of a walk.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Convergence {
    /// Whether every check holds.
    pub converged: bool,
    /// Journeys from one end of the range to the other and back, by all the repeats together. With
    /// phases, the fewest that any phase made between its home and one of its coverages.
    pub round_trips: u64,
    /// Gelman and Rubin's statistic for the measure. It falls to 1 as the repeats come to agree.
    pub r_hat: Option<f64>,
    /// The largest standard error in the range.
    pub largest_se: Option<f64>,
    /// A sentence for each check that fails.
    pub doubts: Vec<String>,
}

impl Convergence {
    /// About how many times its present budget a walk needs, if its round trips can tell.
    pub fn shortfall(&self) -> Option<u64> {
        (self.round_trips >= 3)
            .then(|| (3 * LEAST_ROUND_TRIPS / 2).div_ceil(self.round_trips).max(2))
    }

    pub(crate) fn of(walk: &Walk, statuses: &[Status]) -> Self {
        let (((low, high), round_trips), r_hat) =
            (round_trips(walk), r_hat(walk.sampling.proposals.iter().map(steps_by_value)));
        let mut doubts = Vec::new();
        if round_trips < LEAST_ROUND_TRIPS {
            let measure = walk.target.measure;
            doubts.push(format!(
                "round trips between {measure} {low} and {high} number {round_trips}, and {LEAST_ROUND_TRIPS} are needed"
            ));
        }
        match r_hat {
            Some(r_hat) if r_hat <= MOST_R_HAT => {}
            Some(r_hat) => doubts
                .push(format!("the repeats disagree: R-hat is {r_hat:.3}, above {MOST_R_HAT}")),
            None => doubts.push("the repeats have moved too little to be compared".into()),
        }
        // A flip that would have led to a value proves that it is possible.
        let pooled = pooled(walk);
        let is_possible = |&value: &usize| {
            pooled
                .near(value)
                .any(|from| pooled.by_kind(from, value).iter().any(|&count| count > 0))
        };
        let mut thin =
            walk.target.range().filter(is_possible).filter(|&value| statuses[value].se().is_none());
        if let Some(first) = thin.next() {
            let others = match thin.count() {
                0 => String::new(),
                count => format!(" and {count} more"),
            };
            doubts.push(format!("too few repeats reached {} {first}{others}", walk.target.measure));
        }
        let estimates =
            statuses[walk.target.range()].iter().filter(|it| !matches!(it, Status::Exact { .. }));
        let largest_se = estimates.filter_map(|status| status.se()).reduce(f64::max);
        Self { converged: doubts.is_empty(), round_trips, r_hat, largest_se, doubts }
    }
}

/// The ends by which the walk is judged, and the round trips between them.
pub(crate) fn round_trips(Walk { target, sampling, .. }: &Walk) -> (Ends, u64) {
    let walkers = sampling.walkers.iter();
    let whole = crossings(&sampling.walkers) / 2;
    match target.inner_ends.filter(|_| whole < LEAST_ROUND_TRIPS) {
        Some(ends) => (ends, walkers.map(|walker| walker.inner_trips.crossings).sum::<u64>() / 2),
        None => (target.ends, whole),
    }
}

/// A doubt, if most walkers spent all of a long frozen stage on one side of the typical value.
pub(crate) fn trap(Walk { target, sampling, .. }: &Walk) -> Option<String> {
    let span = |counts: &Band<u64>| {
        let was_visited = |&value: &usize| counts.row(value).iter().any(|&count| count > 0);
        Some(((0..counts.values()).find(was_visited)?, (0..counts.values()).rfind(was_visited)?))
    };
    let spans = sampling.proposals.iter().filter_map(span);
    let below: Vec<_> = spans.clone().filter(|&(_, high)| high < target.typical).collect();
    let above: Vec<_> = spans.filter(|&(low, _)| low > target.typical).collect();
    let trapped = [below, above].into_iter().find(|side| side.len() > REPEATS / 2)?;
    let (low, high) = trapped.iter().copied().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
    (sampling.steps >= LEAST_SWEEPS_IN_A_TRAP * target.order.digits() as u64).then(|| {
        format!(
            "{} of the {REPEATS} walkers were trapped at {} {low} to {high} from when the weights froze",
            trapped.len(),
            target.measure
        )
    })
}

fn steps_by_value(counts: &Band<u64>) -> Vec<(usize, u64)> {
    (0..counts.values()).map(|value| (value, counts.row(value).iter().sum())).collect()
}

/// The spread of the measure over all the repeats, divided by its spread within one. Each repeat
/// gives values, and the steps that it took from them.
pub(crate) fn r_hat(repeats: impl Iterator<Item = Vec<(usize, u64)>>) -> Option<f64> {
    let of_repeat = |steps: Vec<(usize, u64)>| {
        let average = |of: &dyn Fn(f64) -> f64| {
            let sum: f64 =
                steps.iter().map(|&(value, steps)| steps as f64 * of(value as f64)).sum();
            sum / steps.iter().map(|it| it.1).sum::<u64>() as f64
        };
        let mean = average(&|value| value);
        (mean, average(&|value| (value - mean) * (value - mean)))
    };
    let (means, variances): (Vec<f64>, Vec<f64>) = repeats.map(of_repeat).unzip();
    let between = moments(&means).1 * means.len() as f64 / (means.len() - 1) as f64;
    Some((1.0 + between / moments(&variances).0).sqrt()).filter(|r_hat| r_hat.is_finite())
}
