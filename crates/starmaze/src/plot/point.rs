//! The histograms and the heat map of one point of a study.

use starmaze_core::{Family, Measure};
use starmaze_figures::{Figure, Frequency, Heading, Highlight, Scale};
use starmaze_study::{Point, Study};

use crate::captions::{CARTANS_BAND, describe, title};

/// Each measure's histogram on a linear and a log scale, and a heat map of coverage and cycles.
pub fn point(study: &Study, point: &Point) -> Vec<(String, Figure)> {
    let place = if study.points().len() > 1 {
        let (axis, value) = point.family().axis();
        format!("-order{}-{axis}{value}", point.order())
    } else {
        String::new()
    };
    let heading = |title: &str| Heading::new(title, describe(study, point));
    let is_cartans_experiment = match point.family() {
        Family::Coins(coins) => {
            point.order().get() == 9 && coins.p.is_fair() && coins.block.get() == 1
        }
        Family::Flips(_) | Family::Landscape(_) => false,
    };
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
