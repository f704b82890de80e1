//! Each measure of a study against its parameter and against order.

use starmaze_core::{Family, Measure, Scope};
use starmaze_figures::{Figure, Heading, Scale, Series, SweepPoint, Swept};
use starmaze_study::{Point, Study};

use crate::captions::{headline, parameter, title};

/// Each measure against p, or the parameter that takes its place, with a line for each order; and
/// against order, with a line for each p. A study of one point has none.
pub fn sweeps(study: &Study) -> Vec<(String, Figure)> {
    let Some(first) = study.points().first() else { return Vec::new() };
    let along = |point: &Point| point.family().place().1;
    let by_order: Vec<_> = study.points().iter().collect();
    let mut by_parameter = by_order.clone();
    by_parameter.sort_by_key(|point| along(point));
    let of_each_order: Vec<_> = by_order.chunk_by(|a, b| a.order() == b.order()).collect();
    let of_each_value: Vec<_> = by_parameter.chunk_by(|a, b| along(a) == along(b)).collect();
    let second_axis = match first.family() {
        Family::Coins(_) => Swept::P,
        Family::Flips(flips) if flips.scope() == Scope::Key => Swept::Flips,
        Family::Flips(_) => Swept::FlipsPerCell,
        Family::Landscape(_) => Swept::Slope,
    };

    let mut figures = Vec::new();
    for (swept, name, lines) in
        [(second_axis, first.parameter().0, of_each_order), (Swept::Order, "order", of_each_value)]
    {
        if lines.iter().any(|line| line.len() > 1) {
            figures.extend(study.measures().iter().map(|measure| {
                (format!("{measure}-by-{name}"), sweep(study, measure, (swept, name), &lines))
            }));
        }
    }
    figures
}

fn sweep(
    study: &Study,
    measure: Measure,
    (swept, name): (Swept, &str),
    lines: &[&[&Point]],
) -> Figure {
    // Counts double with each order, so that only shares let several orders share an axis.
    let has_many_orders = study.points().windows(2).any(|pair| pair[0].order() != pair[1].order());
    let (axis, is_share) = match measure {
        Measure::Acyclic | Measure::Uso => ("Share of keys".into(), false),
        Measure::Coverage if has_many_orders => ("Coverage, % of patterns".into(), true),
        Measure::Cycles if has_many_orders => ("Cycles, % of the most possible".into(), true),
        Measure::Ones if has_many_orders => ("Ones, % of digits".into(), true),
        Measure::Components if has_many_orders => ("Components, % of corners".into(), true),
        Measure::Unique if has_many_orders => ("Unique patterns, % of all".into(), true),
        _ => (title(measure), false),
    };
    let place = |point: &&Point| {
        let summary = study.summary(point, measure)?;
        let scale =
            if is_share { 100.0 / f64::from(measure.ceiling(point.order()).max(1)) } else { 1.0 };
        // The spread of a yes-or-no measure only repeats its mean.
        let (sd, min, max) = if measure.is_yes_or_no() {
            (None, summary.mean, summary.mean)
        } else {
            (summary.sd, summary.min.into(), summary.max.into())
        };
        Some(SweepPoint {
            x: if swept == Swept::Order { point.order().get().into() } else { point.parameter().1 },
            mean: summary.mean * scale,
            sd: sd.map(|sd| sd * scale),
            min: min * scale,
            max: max * scale,
            exact_mean: study.exact_mean(point, measure).map(|mean| mean * scale),
        })
    };
    let series = |line: &&[&Point]| Series {
        label: if swept == Swept::Order {
            parameter(line[0])
        } else {
            format!("order {}", line[0].order())
        },
        points: line.iter().filter_map(place).collect(),
    };
    let against = name.replace('_', " ");
    let heading = Heading::new(format!("{} against {against}", title(measure)), headline(study));
    Figure::sweep(
        &heading,
        swept,
        &axis,
        Scale::Linear,
        &lines.iter().map(series).collect::<Vec<_>>(),
    )
}
