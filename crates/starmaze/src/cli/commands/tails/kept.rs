//! The part of a walk's report that is about its kept keys.

use crate::{Kept, KeptMean, Measure, Tails};
use serde_json::{Value, json};

use super::report::decimals_for;
use crate::cli::output::{counted, grouped};

fn mean_of(kept: &Kept, measure: Measure) -> Option<KeptMean> {
    kept.mean(|score| Some(score[measure].into()))
}

pub(super) fn json(kept: &Kept) -> Value {
    let [coverage, cycles] = [Measure::Coverage, Measure::Cycles].map(|it| mean_of(kept, it));
    json!({
        "keep": kept.filter().to_string(),
        "keys": kept.keys().count(),
        "spacing": kept.spacing(),
        "likeness": kept.likeness(),
        "mean_coverage": coverage.map(|it| it.mean),
        "mean_coverage_se": coverage.and_then(|it| it.se),
        "mean_cycles": cycles.map(|it| it.mean),
        "mean_cycles_se": cycles.and_then(|it| it.se),
    })
}

pub(super) fn text(tails: &Tails) -> Option<String> {
    let kept = tails.kept()?;
    let (filter, other) = (kept.filter(), kept.other_measure());
    let Some(KeptMean { keys, mean, se, .. }) = mean_of(kept, other) else {
        return Some(format!("Kept no key: none that was looked at has {filter}.\n"));
    };
    let likeness = kept.likeness().map_or("too few to tell if they are independent".into(), |it| {
        format!("successive keys correlate by {:.2}", it.max(0.0))
    });
    let mean = match se {
        Some(se) if se > 0.0 => format!("{mean:.0$} ± {se:.0$}", decimals_for(se)),
        Some(_) => format!("{mean:.1}"),
        None => format!("{mean:.1}, from one walker"),
    };
    let values = kept.keys().map(|(_, score)| score[other]);
    let (least, most) = values.fold((u32::MAX, 0), |(low, high), it| (low.min(it), high.max(it)));
    let weighting = match kept.by_value().count() {
        1 => String::new(),
        _ => {
            format!(" It weighs each {} as the dice do; kept.csv has them apart.", tails.measure())
        }
    };
    Some(format!(
        "Kept {} with {filter} in keys.csv, from a look every {} steps; {likeness}.\n\
         Their mean {other}: {mean}, in a range of {least} to {most}.{weighting}\n",
        counted(keys as u64, "key"),
        grouped(kept.spacing()),
    ))
}
