//! The CSV tables of a census of coverage. They have the columns of any other census.

use std::io::{self, Write};

use starmaze_core::{Coins, Family, Measure, Order, Probability};

use crate::formats::Tables;
use crate::formats::counts::{Table as Columns, moment_cells};
use crate::formats::float::format_float;
use crate::sampler::{CoverageCensus, Moments, exact_mean, quantiles};

/// A file's name, and what writes it.
pub(super) type Table = (&'static str, fn(&CoverageCensus, &mut dyn Write) -> io::Result<()>);

pub(super) const COVERAGE_CSV: &str = "coverage.csv";
pub(super) const TABLES: [Table; 3] =
    [(COVERAGE_CSV, write_counts), ("summary.csv", write_summary), ("moments.csv", write_moments)];

fn every_key(order: Order) -> Family {
    Family::Coins(Coins::new(order, Probability::FAIR))
}

fn write_counts(census: &CoverageCensus, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "order,p,{}", Columns::Histogram(Measure::Coverage).columns())?;
    for order in census.orders() {
        let keys = 1u128 << order.digits();
        // Both ends of an interval are the share itself.
        let share = |count: u128| [format_float(count as f64 / keys as f64).as_str(); 3].join(",");
        let mut at_least = keys;
        for (coverage, count) in census.counts(order) {
            writeln!(out, "{order},0.5,{coverage},{count},{},{}", share(count), share(at_least))?;
            at_least -= count;
        }
    }
    Ok(())
}

fn write_summary(census: &CoverageCensus, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "order,p,{}", Columns::Summary.columns())?;
    for order in census.orders() {
        let (keys, counts) = (1u128 << order.digits(), census.counts(order));
        let (mean, sd) = census.mean_and_sd(order).unzip();
        let [mean, sd, exact] = [mean, sd, exact_mean(Measure::Coverage, &every_key(order))]
            .map(|cell| cell.map(format_float).unwrap_or_default());
        let values = counts.clone().map(|(coverage, _)| coverage);
        let range = values.clone().min().into_iter().chain(values.max());
        let places: Vec<_> =
            range.chain(quantiles(counts, keys)).map(|it| it.to_string()).collect();
        writeln!(
            out,
            "{order},0.5,coverage,{keys},{mean},{sd},0.0,{},{exact},,,1,",
            places.join(",")
        )?;
    }
    Ok(())
}

fn write_moments(census: &CoverageCensus, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "order,p,{}", Columns::Moments.columns())?;
    for order in census.orders() {
        if let Some(moments) = Moments::of(census.counts(order), false) {
            let cells = moment_cells(Measure::Coverage, &every_key(order), moments, true);
            writeln!(out, "{order},0.5,{cells}")?;
        }
    }
    Ok(())
}

impl Tables for CoverageCensus {
    fn names(&self) -> Vec<String> {
        TABLES.iter().map(|(name, _)| name.replace(".csv", "")).collect()
    }

    fn write(&self, name: &str, out: &mut dyn Write) -> io::Result<()> {
        let table = TABLES.iter().find(|(file, _)| file.strip_suffix(".csv") == Some(name));
        table.map_or(Ok(()), |(_, write)| write(self, out))
    }
}
