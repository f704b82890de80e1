//! The curves of walks, with plain sampling or a census laid over them.

use std::ops::RangeInclusive;

use starmaze_core::job::{Error, RefusalKind, Result};
use starmaze_core::{Family, Measure};
use starmaze_figures::{Figure, SampleBins, Value, WalkEstimates};
use starmaze_sampler::{Law, Plan, Study};
use starmaze_tails::{Status, Tails};

use super::histograms::frequencies;
use super::plots::{Chart, Named, Plots, number_of_keys};
use super::quantity::title;
use crate::captions::{describe_walk, parameter};
use crate::options::{Backend, Options};

/// Under a second's work at any order that a walk takes.
const QUICK_KEYS: u64 = 1_000_000;

impl Plots<'_> {
    /// Also checks that the studies go together.
    pub(super) fn tails_charts(&self) -> Result<Vec<Named>> {
        let measure = self.walks[0].1.measure();
        if self.walks.iter().any(|(_, tails)| tails.measure() != measure) {
            return Err(Error::refused(
                RefusalKind::OtherStudy,
                "the walks are of different measures; plot them apart",
            ));
        }
        for of_a_study in self.laws.chunk_by(|a, b| a.0 == b.0) {
            if !of_a_study.iter().any(|(_, law)| self.walk_of(law).is_some()) {
                let (order, p) = (self.walks[0].1.dice().order(), self.walks[0].1.dice().p());
                let message = format!(
                    "a study to lay over the walk has no point at order {order} and p = {p} with {measure}, and without a base, block or condition; name one that has"
                );
                return Err(Error::refused(RefusalKind::OtherStudy, message));
            }
        }
        let named = |(name, is_close): (&str, _)| Named {
            name: name.into(),
            chart: Chart::Tails { is_close },
            is_usual: true,
        };
        Ok([("tails", false), ("tails-sampled", true)].map(named).into())
    }

    /// A walk with the law's dice, and of a measure that it has.
    fn walk_of(&self, law: &Law) -> Option<&Tails> {
        let is_plain = matches!(&law.family, Family::Coins(coins) if coins.are_the_digits())
            && law.condition().is_none();
        let is_same = |tails: &&Tails| {
            tails.dice().family().place() == law.family.place()
                && law.measures().contains(&tails.measure())
        };
        self.walks.iter().map(|&(_, tails)| tails).find(is_same).filter(|_| is_plain)
    }

    /// With `is_close`, only the values that plain sampling reaches.
    pub(super) fn tails(&self, is_close: bool) -> Result<Figure> {
        let (first, has_labels) = (self.walks[0].1, !self.request.labels.is_empty());
        let needs_a_sample = self.laws.is_empty() && (is_close || self.walks.len() == 1);
        let quick = needs_a_sample.then(|| quick_sample(first)).transpose()?;
        let quick = quick.iter().flat_map(Law::of_study).map(|law| (None, law));
        let given = self
            .laws
            .iter()
            .map(|(study, law)| (has_labels.then(|| self.request.label(*study)), law.clone()));
        let sampled = |(label, law): (Option<String>, Law)| {
            let (tails, mut bins) = (self.walk_of(&law)?, frequencies(&law, first.measure()));
            bins.retain(|bin| tails.range().contains(&(bin.x as u32)));
            let kind = if law.is_sample() { "Plain sample" } else { "Census" };
            let place = if self.walks.len() > 1 {
                format!(", {}", place(&law.family))
            } else {
                String::new()
            };
            let described = || format!("{kind} of {} keys{place}", number_of_keys(law.keys()));
            Some(SampleBins { label: label.unwrap_or_else(described), bins })
        };
        let samples: Vec<_> = given.chain(quick).filter_map(sampled).collect();

        let shown = reach(&samples).filter(|_| is_close).unwrap_or(0..=u32::MAX);
        let walked = |&(study, tails): &(usize, &Tails)| {
            let (dice, doubt) =
                (tails.dice(), if tails.convergence().converged { "" } else { ", not converged" });
            let name = match self.walks.len() {
                _ if has_labels => self.request.label(study),
                1 => "Weighted walk".into(),
                _ => place(dice.family()),
            };
            let mut walk = WalkEstimates {
                label: format!("{name}{doubt}"),
                phases: tails.leading_phases(),
                // The errors of a walk that has not converged vouch for no digit.
                full: (tails.measure() == Measure::Coverage && doubt.is_empty())
                    .then(|| dice.order().corners()),
                ..WalkEstimates::default()
            };
            walk.phases.retain(|&(_, cells)| cells > 0 && self.walks.len() == 1 && !is_close);
            for value in tails.range().filter(|value| shown.contains(value)) {
                let status = tails.status(value);
                let Some(y) = status.log10_probability() else { continue };
                let band = status.se().map(|se| (y - 2.0 * se, (y + 2.0 * se).min(0.0)));
                let series = match status {
                    Status::LowerBound { .. } => &mut walk.bounds,
                    Status::Exact { .. } => &mut walk.exact,
                    _ => &mut walk.estimates,
                };
                series.push(Value { x: value.into(), y, band });
            }
            walk
        };
        let walks: Vec<_> = self.walks.iter().map(walked).collect();
        let what =
            if is_close { "where plain sampling reaches" } else { "the probability of each value" };
        let mut caption = if walks.len() == 1 { describe_walk(first) } else { String::new() };
        if walks.iter().any(|walk| !walk.phases.is_empty()) {
            caption += ". Shading gives the commonest number of locked cells";
        }
        let design = self.request.design(format!("{}: {what}", title(first.measure())), caption);
        Ok(Figure::tails(&design, first.measure(), &walks, &samples)?)
    }
}

fn place(family: &Family) -> String {
    format!("order {}, {}", family.order(), parameter(family))
}

/// The values of the samples, with a margin.
fn reach(samples: &[SampleBins]) -> Option<RangeInclusive<u32>> {
    let values = samples.iter().flat_map(|sample| &sample.bins).map(|bin| bin.x as u32);
    let (low, high) = (values.clone().min()?, values.max()?);
    let margin = (high - low) / 12;
    Some(low.saturating_sub(margin)..=high + margin)
}

fn quick_sample(tails: &Tails) -> Result<Study> {
    let (dice, mut plan) = (tails.dice(), Plan::default());
    (plan.orders, plan.probabilities) = (vec![dice.order()], vec![dice.p()]);
    (plan.keys, plan.seed) = (QUICK_KEYS, Some(dice.seed()));
    Options::new().backend(Backend::Cpu).sample(&plan)
}
