//! A quantity of each point, against the sweep's parameter or against order.

use std::collections::{BTreeMap, HashSet};

use starmaze_core::{Block, Family, Measure, Probability, Scope};
use starmaze_figures::{Along, Curves, Figure, FigureError, Scale, Series, Value};
use starmaze_folder::Finished;
use starmaze_sampler::{Counts, Law};

use super::histograms::left_out;
use super::plots::{Axis, Chart, Named, Plots};
use super::quantity::{LIMIT, Quantity, full};
use super::theory::filled_in;
use crate::captions::{parameter, settings, short};

/// The points of one study that make one curve.
struct Line<'a> {
    study: usize,
    label: String,
    laws: Vec<Law<'a>>,
}

impl<'a> Plots<'a> {
    pub(super) fn sweep_charts(&self) -> Vec<Named> {
        let (measures, name) = (self.measures(), self.laws[0].1.family.parameter().0);
        let plain = || {
            measures.iter().filter(|measure| matches!(measure, Measure::Coverage | Measure::Cycles))
        };
        let has_one_parameter = self.laws.iter().all(|(_, law)| law.family.parameter().0 == name);
        let has_full = self.laws.iter().any(|(_, law)| full(law).y > 0.0);
        let mut charts = Vec::new();
        let mut axes = Vec::from_iter(has_one_parameter.then_some((Axis::Parameter, name)));
        // Shares of flips are given so as to compare orders, so that figure is then the main one.
        let has_shares = self.laws.iter().any(|(_, law)| !law.flip_shares().is_empty());
        axes.insert(if has_shares { 0 } else { axes.len() }, (Axis::Order, "order"));
        for (axis, name) in axes {
            let lines = self.lines(axis);
            let is_long = |line: &Line| line.laws.len() > 1;
            if !lines.iter().any(is_long) {
                continue;
            }
            let mut add = |stem: &str, quantity, is_usual| {
                charts.push(Named {
                    name: format!("{stem}-by-{name}"),
                    chart: Chart::Sweep(quantity, axis),
                    is_usual,
                });
            };
            measures.iter().for_each(|&measure| add(measure.name(), Quantity::Mean(measure), true));
            plain().for_each(|&measure| add(&format!("{measure}-sd"), Quantity::Sd(measure), true));
            if measures.contains(&Measure::Cycles) {
                add("correlation", Quantity::Correlation, true);
            }
            add("full", Quantity::Full, has_full);
            if axis == Axis::Order && lines.iter().any(|line| is_long(line) && line.is_fair()) {
                add("coverage-distance", Quantity::Distance, true);
            }
        }
        charts
    }

    fn lines(&self, axis: Axis) -> Vec<Line<'a>> {
        let mut lines = BTreeMap::new();
        let mut add = |study: usize, place, label, law: &Law<'a>| {
            let new = || Line { study, label, laws: Vec::new() };
            lines.entry((study, place)).or_insert_with(new).laws.push(law.clone());
        };
        // A share of flips runs through the orders. A count has a line if some point needs one.
        let shares = |law: &Law| match self.request.picks_a_parameter() {
            true => self.request.shares_picking(&law.family),
            false => law.flip_shares(),
        };
        let without_share = self.laws.iter().filter(|(_, law)| shares(law).is_empty());
        let needed: HashSet<_> =
            without_share.map(|(at, law)| (*at, law.family.place().1)).collect();
        for &(study, ref law) in &self.laws {
            let (order, along) = law.family.place();
            if axis == Axis::Parameter {
                add(study, (None, order.get().into()), format!("order {order}"), law);
                continue;
            }
            if needed.contains(&(study, along)) {
                add(study, (None, along), parameter(&law.family), law);
            }
            for share in shares(law) {
                let name = law.family.parameter().0.replace('_', " ");
                add(study, (Some(share), 0), format!("{name} = {share}"), law);
            }
        }
        lines.into_values().collect()
    }

    pub(super) fn sweep(&self, quantity: Quantity, axis: Axis) -> Result<Figure, FigureError> {
        let mut lines = self.lines(axis);
        lines.retain(|line| quantity != Quantity::Distance || line.is_fair());
        let unpooled = lines.len();
        if axis == Axis::Order {
            pool_mirror_images(&mut lines, quantity);
        }
        let first = &self.laws[0].1.family;
        // Counts double with each order, so that only shares let several orders share an axis.
        let has_many_orders = self.laws.iter().any(|(_, law)| law.family.order() != first.order());
        let share_title = quantity.share_title().filter(|_| has_many_orders);
        let unit = |family: &Family| match quantity {
            Quantity::Mean(measure) if share_title.is_some() => {
                100.0 / f64::from(measure.ceiling(family.order()).max(1))
            }
            _ => 1.0,
        };
        let x = |family: &Family| {
            if axis == Axis::Order { family.order().get().into() } else { family.parameter().1 }
        };
        let has_one_detail =
            self.studies.len() > 1 && lines.iter().all(|line| line.label == lines[0].label);
        let series = |line: &Line| {
            let values = |of: fn(Quantity, &Law) -> Option<Value>| {
                let placed = |law: &Law| {
                    let (Value { y, band, .. }, unit) = (of(quantity, law)?, unit(&law.family));
                    let band = band.map(|(low, high)| (low * unit, high * unit));
                    Some(Value { x: x(&law.family), y: y * unit, band })
                };
                line.laws.iter().filter_map(placed).collect()
            };
            let own = line.laws.iter().map(|law| law.family.clone()).collect();
            let families = match axis {
                // Theory knows nothing of the keys that pass a condition.
                _ if line.laws[0].condition().is_some() => Vec::new(),
                Axis::Order => own,
                Axis::Parameter => filled_in(own),
            };
            let theory = |family| {
                Value::at(x(family), quantity.theory(family).map_or(f64::NAN, |y| y * unit(family)))
            };
            Series {
                label: self.series_label(line.study, (!has_one_detail).then(|| line.label.clone())),
                values: values(Quantity::value),
                extremes: values(Quantity::extremes),
                theory: families.iter().map(theory).collect(),
            }
        };
        let shows_limit = quantity == Quantity::Mean(Measure::Coverage)
            && axis == Axis::Order
            && lines.iter().any(Line::is_fair);
        let is_log =
            quantity == Quantity::Distance || (quantity, axis) == (Quantity::Full, Axis::Order);
        let (subject, y_title) = quantity.words();
        let chart = Curves {
            along: if axis == Axis::Order { Along::Order } else { along(first) },
            quantity: share_title.map_or(y_title, Into::into),
            is_law: false,
            scale: if is_log { Scale::Log } else { Scale::Linear },
            series: lines.iter().map(series).collect(),
            band: if quantity.has_spread() { "± 1 sd" } else { "95% interval" }.into(),
            level: shows_limit.then(|| (100.0 * LIMIT, "1 − 1/e".into())),
        };
        let against =
            if axis == Axis::Order { "order" } else { first.parameter().0 }.replace('_', " ");
        let mut caption = self.keys_at_each("at each point");
        match self.studies[..] {
            [Finished::Counts(study)] => caption += &format!(", {}", settings(study)),
            [_, _, ..] if has_one_detail => {
                caption.extend(lines.first().map(|line| format!(", {}", line.label)))
            }
            _ => {}
        }
        if self.studies.len() > 1 {
            caption += &self.conditions();
        }
        if !self.empty.is_empty() {
            caption += ". Points at which no key passed are left out";
        }
        if lines.len() < unpooled {
            caption += ". A curve of two values of p has the keys of both";
        }
        let mut bands = chart.series.iter().flat_map(|it| &it.values).filter_map(|it| it.band);
        if quantity.has_spread() && chart.shows_bands() && bands.any(|(low, high)| low < high) {
            caption += ". Bands are the spread of the keys, not the error of their mean";
        }
        caption += left_out(&chart);
        let title = format!("{subject} against {against}");
        Figure::curves(&self.request.design(title, caption), &chart)
    }
}

fn along(family: &Family) -> Along {
    match family {
        Family::Coins(_) => Along::P,
        Family::Flips(flips) if flips.scope() == Scope::Key => Along::Flips,
        Family::Flips(_) => Along::FlipsPerCell,
        Family::Landscape(_) => Along::Slope,
    }
}

impl Line<'_> {
    fn is_fair(&self) -> bool {
        matches!(&self.laws[0].family, Family::Coins(coins) if coins.p.is_fair() && coins.block == Block::ONE)
            && self.laws[0].condition().is_none()
    }
}

/// Coins of p and of 1 - p differ by turning every edge round. Where that leaves a quantity as it is,
/// their curves would print over each other, so their keys make one curve.
fn pool_mirror_images(lines: &mut Vec<Line>, quantity: Quantity) {
    let mut pooled = Vec::<Line>::new();
    let mut waiting = BTreeMap::new();
    for line in std::mem::take(lines) {
        let family = &line.laws[0].family;
        let threshold = matches!(family, Family::Coins(_))
            .then(|| family.place().1)
            .filter(|_| quantity.is_kept_by_reversal(family) && line.laws[0].condition().is_none());
        let mirror = threshold.and_then(|threshold| {
            waiting.get(&(line.study, Probability::CERTAIN_THRESHOLD - threshold))
        });
        let orders =
            |line: &Line| line.laws.iter().map(|law| law.family.order()).collect::<Vec<_>>();
        if let Some(twin) =
            mirror.map(|&at: &usize| &mut pooled[at]).filter(|twin| orders(twin) == orders(&line))
        {
            twin.label += &format!(" and {}", short(family.parameter().1).trim_start_matches("= "));
            for (law, other) in twin.laws.iter_mut().zip(&line.laws) {
                if let (Counts::Tally { tally, .. }, Counts::Tally { tally: more, .. }) =
                    (&mut law.counts, &other.counts)
                {
                    tally.to_mut().add(more);
                    tally.to_mut().pack();
                }
            }
        } else {
            waiting.extend(threshold.map(|threshold| ((line.study, threshold), pooled.len())));
            pooled.push(line);
        }
    }
    *lines = pooled;
}
