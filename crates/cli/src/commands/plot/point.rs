//! The histograms and the heat map of one point of a study.

use starmaze_core::Measure;
use starmaze_figures::{Figure, Frequency, Heading, Highlight, Scale};
use starmaze_study::{Point, Study};

use super::title;
use crate::report::{CARTANS_BAND, describe};

pub(super) fn figures(study: &Study, point: &Point) -> Vec<(String, Figure)> {
    let place = if study.points().len() > 1 {
        format!("-order{}-p{}", point.order(), point.p())
    } else {
        String::new()
    };
    let heading = |title: &str| Heading::new(title, describe(study, point));
    let is_cartans_experiment = point.order().get() == 9
        && point.p().is_fair()
        && study.dice(point).is_some_and(|dice| dice.block().get() == 1);
    let band = Highlight {
        low: *CARTANS_BAND.start(),
        high: *CARTANS_BAND.end(),
        label: "Cartan's 60-67%".into(),
    };

    let mut figures = Vec::new();
    for measure in study.measures().iter() {
        let bins = bins(study, point, measure);
        let band = (measure == Measure::Coverage && is_cartans_experiment).then_some(&band);
        for (scale, suffix) in [(Scale::Linear, ""), (Scale::Log, "-log")] {
            let figure = Figure::histogram(&heading(&title(measure)), measure, &bins, scale, band);
            figures.push((format!("{measure}{place}{suffix}"), figure));
        }
    }
    figures.push((
        format!("joint{place}"),
        Figure::heat_map(&heading("Coverage and cycles"), point.tally().joint()),
    ));
    figures
}

pub(super) fn bins(study: &Study, point: &Point, measure: Measure) -> Vec<Frequency> {
    let bin = |bin: starmaze_study::Bin| Frequency {
        value: bin.value,
        fraction: bin.fraction,
        ci_low: bin.interval.0,
        ci_high: bin.interval.1,
    };
    study.bins(point, measure).into_iter().map(bin).collect()
}
