//! Each measure of a study against p and against order.

use starmaze_core::Measure;
use starmaze_figures::{Figure, Heading, Scale, Series, SweepPoint, Swept};
use starmaze_study::{Point, Study};

use crate::captions::{headline, title};

/// Each measure against p, a line for each order, and against order, a line for each p. A study
/// of one point has none.
pub fn sweeps(study: &Study) -> Vec<(String, Figure)> {
    let by_order: Vec<_> = study.points().iter().collect();
    let mut by_p = by_order.clone();
    by_p.sort_by_key(|point| point.p().threshold());
    let against_p: Vec<_> = by_order.chunk_by(|a, b| a.order() == b.order()).collect();
    let against_order: Vec<_> =
        by_p.chunk_by(|a, b| a.p().threshold() == b.p().threshold()).collect();

    let mut figures = Vec::new();
    for (swept, name, lines) in [(Swept::P, "p", against_p), (Swept::Order, "order", against_order)]
    {
        if lines.iter().any(|line| line.len() > 1) {
            let figure =
                |measure| (format!("{measure}-by-{name}"), sweep(study, measure, swept, &lines));
            figures.extend(study.measures().iter().map(figure));
        }
    }
    figures
}

fn sweep(study: &Study, measure: Measure, swept: Swept, lines: &[&[&Point]]) -> Figure {
    // Counts double with each order, so that only shares let several orders share an axis.
    let has_many_orders = study.points().windows(2).any(|pair| pair[0].order() != pair[1].order());
    let (axis, is_share) = match measure {
        Measure::Acyclic | Measure::Uso => ("Share of keys".into(), false),
        Measure::Coverage if has_many_orders => ("Coverage, % of patterns".into(), true),
        Measure::Cycles if has_many_orders => ("Cycles, % of the most possible".into(), true),
        Measure::Ones if has_many_orders => ("Ones, % of digits".into(), true),
        Measure::Components if has_many_orders => ("Components, % of corners".into(), true),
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
            x: if swept == Swept::P { point.p().get() } else { point.order().get().into() },
            mean: summary.mean * scale,
            sd: sd.map(|sd| sd * scale),
            min: min * scale,
            max: max * scale,
            exact_mean: study.exact_mean(point, measure).map(|mean| mean * scale),
        })
    };
    let series = |line: &&[&Point]| Series {
        label: if swept == Swept::P {
            format!("order {}", line[0].order())
        } else {
            format!("p = {}", line[0].p())
        },
        points: line.iter().filter_map(place).collect(),
    };
    let against = if swept == Swept::P { "p" } else { "order" };
    let heading = Heading::new(format!("{} against {against}", title(measure)), headline(study));
    Figure::sweep(
        &heading,
        swept,
        &axis,
        Scale::Linear,
        &lines.iter().map(series).collect::<Vec<_>>(),
    )
}
