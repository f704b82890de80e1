//! The part of a walk's report that is about its kept keys.

use serde_json::{Value, json};

use crate::cli::output::{counted, grouped, with_error};
use crate::{Kept, KeptMean, Measure, Tails};

pub(super) fn json(kept: &Kept) -> Value {
    let [coverage, cycles] = [Measure::Coverage, Measure::Cycles].map(|it| kept.mean_of(it));
    json!({
        "keep": kept.filter().to_string(),
        "keys": kept.keys().count(),
        "effective_keys": kept.effective_keys(),
        "spacing": kept.spacing(),
        "likeness": kept.likeness(),
        "mean_coverage": coverage.map(|it| it.mean),
        "mean_coverage_se": coverage.and_then(|it| it.se),
        "mean_cycles": cycles.map(|it| it.mean),
        "mean_cycles_se": cycles.and_then(|it| it.se),
        "doubt": kept.doubt(),
    })
}

pub(super) fn text(tails: &Tails) -> Option<String> {
    let kept = tails.kept()?;
    let (condition, other) = (condition(tails, kept), kept.other_measure());
    let values = || kept.keys().map(|(_, score)| score[other]);
    let Some((least, most)) = values().min().zip(values().max()) else {
        return Some(format!("Kept no key: none that was looked at has {condition}.\n"));
    };
    let likeness = kept.likeness().map_or("too few to tell if they are independent".into(), |it| {
        format!("successive keys correlate by {:.2}", it.max(0.0))
    });
    let weights = match kept.by_value().count() {
        1 => String::new(),
        _ => format!(
            "Use their weights: they are worth {} of equal weight. kept.csv has each {} apart.\n",
            counted(kept.effective_keys().round() as u64, "key"),
            tails.measure()
        ),
    };
    let mean = match kept.mean_of(other) {
        Some(KeptMean { mean, se, .. }) => {
            format!("Their mean {other}: {}, in a range of {least} to {most}", with_error(mean, se))
        }
        None => format!("No mean can be trusted: {}", kept.doubt()?),
    };
    Some(format!(
        "Kept {} with {condition} in keys.csv, at least {} steps apart; {likeness}.\n{weights}{mean}.\n",
        counted(values().count() as u64, "key"),
        grouped(kept.spacing()),
    ))
}

/// The filter, and the walk's range if that leaves out keys which would pass.
fn condition(tails: &Tails, kept: &Kept) -> String {
    let (measure, order, filter) = (tails.measure(), tails.dice().order(), kept.filter());
    let passes =
        |value| filter.comparisons().iter().all(|it| it.measure != measure || it.holds(value));
    let mut outside = (0..=measure.ceiling(order)).filter(|value| !tails.range().contains(value));
    match outside.any(|value| passes(value) && !measure.is_impossible(order, value)) {
        true => format!(
            "{filter} and {measure} from {} to {}",
            tails.range().start(),
            tails.range().end()
        ),
        false => filter.to_string(),
    }
}
