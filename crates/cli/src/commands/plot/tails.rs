//! The curve of a walk, with plain sampling laid over it.

use std::path::Path;

use anyhow::Result;
use starmaze_cpu::CpuEngine;
use starmaze_figures::{Figure, Frequency, Heading, TailPoint};
use starmaze_study::{Engines, Plan, Point, Run, Study, Tails, Unwatched};

use super::{point, title};
use crate::commands::tails::describe;
use crate::exit::bad_input;
use crate::output::{counted, note};

/// Under a second's work at any order that a walk takes.
const QUICK_KEYS: u64 = 1_000_000;

/// The whole curve, and a closer look at the values that plain sampling reaches.
pub(super) fn figures(tails: &Tails, sample: Option<&Path>) -> Result<Vec<(String, Figure)>> {
    let study = match sample {
        Some(folder) => Study::open(folder).map_err(bad_input)?,
        None => quick_sample(tails)?,
    };
    let point = same_dice(tails, &study)?;
    let mut bins = point::bins(&study, point, tails.measure());
    bins.retain(|bin| tails.range().contains(&bin.value));
    let source = if study.seed().is_some() { "Plain sample" } else { "Census" };
    let label = format!("{source} of {}", counted(point.tally().keys(), "key"));

    let mut subtitle = describe(tails);
    if !tails.convergence().converged {
        note("warning: the walk has not converged, and the figure says so");
        subtitle += ". Not converged";
    }
    let draw = |name: &str, what: &str, values: &mut dyn Iterator<Item = u32>| {
        let heading = Heading::new(format!("{}: {what}", title(tails.measure())), &subtitle);
        let points: Vec<_> = values.filter_map(|value| estimate(tails, value)).collect();
        (name.into(), Figure::tails(&heading, tails.measure(), &points, &bins, &label))
    };
    let mut figures = vec![draw("tails", "the probability of each value", &mut tails.range())];
    if let Some((low, high)) = reach(&bins) {
        figures.push(draw("tails-sampled", "where plain sampling reaches", &mut (low..=high)));
    }
    Ok(figures)
}

fn estimate(tails: &Tails, value: u32) -> Option<TailPoint> {
    let status = tails.status(value);
    Some(TailPoint { value, log10_probability: status.log10_probability()?, se: status.se() })
}

/// The values of the bins, with a margin.
fn reach(bins: &[Frequency]) -> Option<(u32, u32)> {
    let (low, high) = (bins.first()?.value, bins.last()?.value);
    let margin = (high - low) / 12;
    Some((low.saturating_sub(margin), high + margin))
}

/// An ordinary study, in a folder that goes when it has been read.
fn quick_sample(tails: &Tails) -> Result<Study> {
    let (dice, mut plan) = (tails.dice(), Plan::default());
    (plan.orders, plan.probabilities) = (vec![dice.order()], vec![dice.p()]);
    (plan.keys, plan.seed) = (QUICK_KEYS, Some(dice.seed()));
    let scratch = tempfile::tempdir()?;
    let engines = Engines::only(CpuEngine::new(None, None)?);
    Ok(Run::open(scratch.path(), &plan)?.finish(engines, &mut Unwatched)?)
}

fn same_dice<'a>(tails: &Tails, study: &'a Study) -> Result<&'a Point> {
    let (order, p) = (tails.dice().order(), tails.dice().p());
    let is_same = |point: &&Point| {
        (point.order(), point.p().threshold()) == (order, p.threshold())
            && study.dice(point).is_some_and(|dice| dice.digits_are_coins())
    };
    study.points().iter().find(is_same).ok_or_else(|| {
        bad_input(format!("--sample has no point at order {order} and p = {p} without a base or block; name a study that has"))
    })
}
