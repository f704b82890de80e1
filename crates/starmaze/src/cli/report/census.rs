//! The report on a census of coverage.

use std::path::Path;

use anyhow::Result;
use serde_json::json;

use crate::captions::describe_census;
use crate::cli::output::{Style, cells, grouped, table};
use crate::{CoverageCensus, Order};

pub(crate) fn print(census: &CoverageCensus, folder: &Path, style: Style) -> Result<()> {
    // Counts are strings, because many JSON readers round numbers above 2^53.
    let point = |order: Order| {
        let (mean, sd) = census.mean_and_sd(order).unzip();
        let values = census.counts(order).map(|(coverage, _)| coverage);
        let bin = |(value, keys): (u32, u128)| json!({ "value": value, "count": keys.to_string() });
        json!({
            "order": order.get(),
            "p": 0.5,
            "keys": (1u128 << order.digits()).to_string(),
            "measures": { "coverage": {
                "mean": mean, "sd": sd, "se": 0.0, "min": values.clone().min(), "max": values.max(),
            } },
            "bins": census.counts(order).map(bin).collect::<Vec<_>>(),
        })
    };
    let report = json!({
        "folder": folder.to_string_lossy(),
        "seed": null,
        "rows": null,
        "seconds": census.seconds(),
        "points": census.orders().map(point).collect::<Vec<_>>(),
    });
    style.print(&report, || {
        let laws: String = census.orders().map(|order| law(census, order)).collect();
        format!(
            "{laws}Counted by coverage alone, in {:.1} s\nStudy folder: {}\n",
            census.seconds(),
            folder.display()
        )
    })
}

fn law(census: &CoverageCensus, order: Order) -> String {
    let row = |(coverage, keys): (u32, u128)| {
        let share = keys as f64 / (1u128 << order.digits()) as f64;
        cells![coverage, grouped(keys), format!("{share:.3e}")]
    };
    let rows =
        std::iter::once(cells!["coverage", "keys", "share"]).chain(census.counts(order).map(row));
    let spread =
        census.mean_and_sd(order).map(|(mean, sd)| format!("Mean {mean:.6}, sd {sd:.6}\n"));
    let rows = table(&rows.collect::<Vec<_>>(), 0);
    format!("{}\n\n{rows}\n{}\n", describe_census(order), spread.unwrap_or_default())
}
