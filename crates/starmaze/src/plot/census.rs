//! The histograms of a census of coverage.

use starmaze_core::{Measure, Order};
use starmaze_figures::{Figure, Frequency, Heading, Scale};
use starmaze_study::CoverageCensus;

use crate::captions::{describe_census, title};

/// The histogram of each order, on a linear and a log scale.
pub fn coverage_census(census: &CoverageCensus) -> Vec<(String, Figure)> {
    let mut figures = Vec::new();
    for order in census.orders() {
        let place =
            if census.orders().count() > 1 { format!("-order{order}-p0.5") } else { String::new() };
        let heading = Heading::new(title(Measure::Coverage), describe_census(order));
        let bins = bins(census, order);
        for (scale, suffix) in [(Scale::Linear, ""), (Scale::Log, "-log")] {
            let figure = Figure::histogram(&heading, Measure::Coverage, &bins, scale, None);
            figures.push((format!("coverage{place}{suffix}"), figure));
        }
    }
    figures
}

pub(super) fn bins(census: &CoverageCensus, order: Order) -> Vec<Frequency> {
    let bin = |(value, keys): (u32, u128)| {
        let fraction = keys as f64 / (1u128 << order.digits()) as f64;
        Frequency { value, fraction, ci_low: fraction, ci_high: fraction }
    };
    census.counts(order).map(bin).collect()
}
