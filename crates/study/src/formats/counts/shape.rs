//! The lines of `moments.csv` and `points.csv`, after the cells that name their point.

use starmaze_core::{Family, Measure};

use crate::formats::float::format_float;
use crate::sampler::{Estimate, Kind, Moments, Point, Study, correlation, exact_sd, never_varies};

pub(super) const MOMENT_COLUMNS: &str =
    "measure,sd,sd_se,exact_sd,skewness,skewness_se,excess_kurtosis,excess_kurtosis_se";
pub(super) const POINT_COLUMNS: &str = "keys,correlation,correlation_se,full,full_low,full_high";

pub(super) fn moment_lines(study: &Study, point: &Point) -> Vec<String> {
    let line = |measure| {
        let histogram = point.tally.histogram(measure);
        let bins = histogram.iter().map(|(&value, &keys)| (value, keys.into()));
        let moments = Moments::of(bins, study.design.kind == Kind::Sample)?;
        let is_certain = never_varies(measure, &point.family);
        Some(moment_cells(
            measure,
            &point.family,
            moments,
            is_certain || study.earlier_format.is_some(),
        ))
    };
    study.design.measures.iter().filter_map(line).collect()
}

/// Without `every_error`, one that rests on too few keys is left out.
pub(crate) fn moment_cells(
    measure: Measure,
    family: &Family,
    moments: Moments,
    every_error: bool,
) -> String {
    let [sd, skewness, kurtosis] =
        [moments.sd, moments.skewness, moments.excess_kurtosis].map(|it| cells(it, every_error));
    let exact_sd = exact_sd(measure, family).map(format_float).unwrap_or_default();
    format!("{measure},{sd},{exact_sd},{skewness},{kurtosis}")
}

pub(super) fn point_line(study: &Study, point: &Point) -> String {
    let (bins, corners): (Vec<_>, _) = (point.tally.joint().collect(), point.order().corners());
    let correlation = correlation(&bins, study.design.kind == Kind::Sample);
    let correlation = cells(correlation, study.earlier_format.is_some());
    let full = bins.iter().filter(|bin| bin.0 == corners).map(|bin| bin.2).sum();
    let full = study.bin(corners, full, point.keys());
    let share = [full.fraction, full.interval.0, full.interval.1].map(format_float);
    format!("{},{correlation},{}", point.keys(), share.join(","))
}

fn cells(estimate: Option<Estimate>, every_error: bool) -> String {
    let se = estimate.and_then(|it| if every_error { Some(it.se) } else { it.sound_se() });
    [estimate.map(|it| it.value), se]
        .map(|cell| cell.map(format_float).unwrap_or_default())
        .join(",")
}
