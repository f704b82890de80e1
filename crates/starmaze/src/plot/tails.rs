//! The curve of a walk, with plain sampling laid over it.

use starmaze_core::{Family, Measure};
use starmaze_figures::{Figure, Frequency, Heading, TailPoint};
use starmaze_study::{CoverageCensus, Plan, Point, RefusalKind, Setting, Study, Tails};

use super::{census, point};
use crate::captions::{counted, describe_walk, title};
use crate::error::{Error, Result};
use crate::options::{Backend, Options};

/// Under a second's work at any order that a walk takes.
const QUICK_KEYS: u64 = 1_000_000;

/// The whole curve, and a closer look at the values that plain sampling reaches.
///
/// `sample` is laid over the curve, and needs a point with the walk's dice. Without it, this takes
/// a quick one.
pub fn tails(tails: &Tails, sample: Option<&Study>) -> Result<Vec<(String, Figure)>> {
    let study = match sample {
        Some(study) => study,
        None => &quick_sample(tails)?,
    };
    let point = same_dice(tails, study)?;
    let source = if study.seed().is_some() { "Plain sample" } else { "Census" };
    let label = format!("{source} of {}", counted(point.tally().keys(), "key"));
    Ok(under(tails, point::bins(study, point, tails.measure()), &label))
}

/// The same, with a census of coverage laid over the curve.
#[doc(hidden)]
pub fn tails_with_census(tails: &Tails, exact: &CoverageCensus) -> Result<Vec<(String, Figure)>> {
    let (order, measure) = (tails.dice().order(), tails.measure());
    let bins = census::bins(exact, order);
    if bins.is_empty() || measure != Measure::Coverage || !tails.dice().p().is_fair() {
        let lack = format!("has no {measure} at order {order} and p = {}", tails.dice().p());
        let message = format!("{} {lack}; name a study that has", Setting::Overlay);
        return Err(Error::refused(RefusalKind::OtherStudy, message));
    }
    Ok(under(tails, bins, &format!("Census of 2^{} keys", order.digits())))
}

fn under(tails: &Tails, mut bins: Vec<Frequency>, label: &str) -> Vec<(String, Figure)> {
    bins.retain(|bin| tails.range().contains(&bin.value));
    let mut subtitle = describe_walk(tails);
    if !tails.convergence().converged {
        subtitle += ". Not converged";
    }
    let draw = |name: &str, what: &str, values: &mut dyn Iterator<Item = u32>| {
        let heading = Heading::new(format!("{}: {what}", title(tails.measure())), &subtitle);
        let points: Vec<_> = values.filter_map(|value| estimate(tails, value)).collect();
        (name.into(), Figure::tails(&heading, tails.measure(), &points, &bins, label))
    };
    let mut figures = vec![draw("tails", "the probability of each value", &mut tails.range())];
    if let Some((low, high)) = reach(&bins) {
        figures.push(draw("tails-sampled", "where plain sampling reaches", &mut (low..=high)));
    }
    figures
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

fn quick_sample(tails: &Tails) -> Result<Study> {
    let (dice, mut plan) = (tails.dice(), Plan::default());
    (plan.orders, plan.probabilities) = (vec![dice.order()], vec![dice.p()]);
    (plan.keys, plan.seed) = (QUICK_KEYS, Some(dice.seed()));
    Options::new().backend(Backend::Cpu).sample(&plan)
}

fn same_dice<'a>(tails: &Tails, study: &'a Study) -> Result<&'a Point> {
    let (order, p) = (tails.dice().order(), tails.dice().p());
    let is_same = |point: &&Point| match point.family() {
        Family::Coins(coins) => {
            point.family().place() == (order, p.threshold()) && coins.are_the_digits()
        }
        Family::Flips(_) | Family::Landscape(_) => false,
    };
    study.points().iter().find(is_same).ok_or_else(|| {
        let lack = format!("has no point at order {order} and p = {p} without a base or block");
        Error::refused(
            RefusalKind::OtherStudy,
            format!("{} {lack}; name a study that has", Setting::Overlay),
        )
    })
}
