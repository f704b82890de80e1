//! The histograms and the heat map of a point, and those of several points laid over each other.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use starmaze_core::{Family, Measure};
use starmaze_figures::{
    Along, Curves, Figure, FigureError, Highlight, Histogram, Scale, Series, Value,
};
use starmaze_sampler::{Counts, Law};

use super::names;
use super::plots::{Chart, Named, Plots, number_of_keys};
use super::quantity::{frequency, title};
use crate::captions::{describe, parameter};

/// The coverage of all of Cartan's hundred random order-9 keys: 60% to 67% of 512.
pub(crate) const CARTANS_BAND: RangeInclusive<u32> = 308..=343;
/// A longer sweep gets histograms only for the points that are picked.
const MOST_POINTS_UNASKED: usize = 6;
const MOST_OVERLAID: usize = 12;

impl Plots<'_> {
    pub(super) fn histogram_charts(&self) -> Vec<Named> {
        let (count, measures, mut charts) = (self.laws.len(), self.measures(), Vec::new());
        let mut add = |law: Option<usize>, place: &str, is_usual| {
            for &measure in &measures {
                for (scale, suffix) in [(Scale::Linear, ""), (Scale::Log, "-log")] {
                    let chart = Chart::Histogram(law, measure, scale);
                    charts.push(Named {
                        name: format!("{measure}{place}{suffix}"),
                        chart,
                        is_usual,
                    });
                }
            }
            let heat_map = law.filter(|_| measures.contains(&Measure::Cycles)).map(Chart::HeatMap);
            charts.extend(heat_map.map(|chart| Named {
                name: format!("joint{place}"),
                chart,
                is_usual,
            }));
        };
        let is_of_a_sweep = self.studies.len() == 1 && self.studies[0].laws().len() > 1;
        if count <= MOST_OVERLAID {
            add((count == 1).then_some(0), "", !is_of_a_sweep);
        }
        if is_of_a_sweep {
            for (at, (_, law)) in self.laws.iter().enumerate() {
                let is_usual = self.request.narrows() || count <= MOST_POINTS_UNASKED;
                add(Some(at), &names::of_point(&law.family), is_usual);
            }
        }
        charts
    }

    pub(super) fn histogram(
        &self,
        law: usize,
        measure: Measure,
        scale: Scale,
    ) -> Result<Figure, FigureError> {
        let (study, law) = &self.laws[law];
        let is_cartans_experiment = match &law.family {
            Family::Coins(coins) => {
                law.family.order().get() == 9
                    && law.condition().is_none()
                    && coins.p.is_fair()
                    && coins.block.get() == 1
            }
            Family::Flips(_) | Family::Landscape(_) => false,
        };
        let (low, high) = CARTANS_BAND.into_inner();
        let band = Highlight { low, high, label: "Cartan's 60-67%".into() };
        let unnamed = match law.condition() {
            Some(_) => "keys that pass",
            None if law.is_sample() => "sampled keys",
            None => "all keys",
        };
        let chart = Histogram {
            measure,
            label: Some(self.series_label(*study, None))
                .filter(|it| !it.is_empty())
                .unwrap_or(unnamed.into()),
            bins: frequencies(law, measure),
            scale,
            highlight: (measure == Measure::Coverage && is_cartans_experiment).then_some(band),
        };
        Figure::histogram(&self.request.design(title(measure), caption(law)), &chart)
    }

    pub(super) fn heat_map(&self, law: usize) -> Result<Figure, FigureError> {
        let law = &self.laws[law].1;
        let design = self.request.design("Coverage and cycles".into(), caption(law));
        match &law.counts {
            Counts::Tally { tally, .. } => Figure::heat_map(&design, tally.joint()),
            Counts::Coverage(_) => Figure::heat_map(&design, []),
        }
    }

    pub(super) fn overlaid_histograms(
        &self,
        measure: Measure,
        scale: Scale,
    ) -> Result<Figure, FigureError> {
        let first = &self.laws[0].1.family;
        let order = |family: &Family| format!("order {}", family.order());
        // What differs between the points goes in the legend, and the rest under the title.
        let (mut varied, mut shared) = (Vec::new(), Vec::new());
        for words in [order, parameter] {
            if self.laws.iter().all(|(_, law)| words(&law.family) == words(first)) {
                shared.push(words(first));
            } else {
                varied.push(words);
            }
        }
        let series = |(study, law): &(usize, Law)| {
            let detail: Vec<_> = varied.iter().map(|words| words(&law.family)).collect();
            let is_log = self.request.y_scale.unwrap_or(scale) == Scale::Log;
            Series {
                label: self.series_label(*study, (!detail.is_empty()).then(|| detail.join(", "))),
                values: with_gaps(law, frequencies(law, measure), is_log),
                ..Series::default()
            }
        };
        let chart = Curves {
            along: Along::Measure(measure),
            quantity: "Share of keys".into(),
            is_law: true,
            scale,
            series: self.laws.iter().map(series).collect(),
            band: "95% interval".into(),
            level: None,
        };
        shared.insert(0, self.keys_at_each("in each series"));
        let caption = shared.join(", ") + &self.conditions() + left_out(&chart);
        Figure::curves(&self.request.design(title(measure), caption), &chart)
    }
}

/// What a caption adds where there are too many series for their bands.
pub(super) fn left_out(chart: &Curves) -> &'static str {
    if chart.shows_bands() { "" } else { ". With so many series, none has its band" }
}

/// Adds an empty bin at each end of a gap, or a line across it would show keys that never occurred.
/// On a log scale, the line breaks there.
fn with_gaps(law: &Law, mut bins: Vec<Value>, is_log: bool) -> Vec<Value> {
    bins.sort_by(|a, b| a.x.total_cmp(&b.x));
    let pairs = || bins.windows(2).map(|pair| (pair[0].x as u32, pair[1].x as u32));
    // Some families give only even values.
    let (step, keys) = (pairs().map(|(low, high)| high - low).min().unwrap_or(1), law.keys());
    let gaps = pairs().filter(|(low, high)| high - low >= 2 * step);
    let ends: BTreeSet<_> = gaps.flat_map(|(low, high)| [low + step, high - step]).collect();
    let empty = |value: u32| match is_log {
        true => Value::at(value.into(), f64::NAN),
        false => frequency(law, value, 0, keys),
    };
    bins.extend(ends.into_iter().map(empty));
    bins
}

fn caption(law: &Law) -> String {
    match &law.counts {
        Counts::Tally { study, point, .. } => describe(study, point),
        Counts::Coverage(_) => format!(
            "All {} keys of order {}, exact census",
            number_of_keys(law.keys()),
            law.family.order()
        ),
    }
}

/// The values that occurred. A yes-or-no measure always has both.
pub(super) fn frequencies(law: &Law, measure: Measure) -> Vec<Value> {
    let mut histogram = law.histogram(measure);
    if let (true, &[(only, _)]) = (measure.is_yes_or_no(), &histogram[..]) {
        histogram.push((only ^ 1, 0));
    }
    let keys = law.keys();
    histogram.into_iter().map(|(value, count)| frequency(law, value, count, keys)).collect()
}
