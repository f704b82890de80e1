//! The CSV tables of a study. `docs/files.md` describes them.
//!
//! No cell ever needs quoting: each is a number, a name of ours, or a key in hexadecimal.

use std::io::{self, Write};

use starmaze_core::{Measure, Measures};

use crate::point::Point;
use crate::rows::KEYS_CSV;
use crate::stats::format_float;
use crate::study::{Bin, Study};

/// A file that is derived from the tallies alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Table {
    Joint,
    Extremes,
    Histogram(Measure),
    Summary,
}

pub(crate) fn file_names(measures: Measures, with_rows: bool) -> Vec<String> {
    Table::all(measures).map(Table::file_name).chain(with_rows.then(|| KEYS_CSV.into())).collect()
}

impl Table {
    pub(crate) fn all(measures: Measures) -> impl Iterator<Item = Self> {
        let histograms = measures.iter().map(Self::Histogram);
        [Self::Joint, Self::Extremes].into_iter().chain(histograms).chain([Self::Summary])
    }

    pub(crate) fn file_name(self) -> String {
        let stem = match self {
            Self::Joint => "joint",
            Self::Extremes => "extremes",
            Self::Histogram(measure) => measure.name(),
            Self::Summary => "summary",
        };
        format!("{stem}.csv")
    }

    fn columns(self) -> String {
        match self {
            Self::Joint => "coverage,cycles,count".into(),
            Self::Extremes => "measure,end,value,index,key".into(),
            Self::Histogram(measure) => {
                format!(
                    "{measure},count,fraction,ci_low,ci_high,at_least,at_least_low,at_least_high"
                )
            }
            Self::Summary => {
                "measure,keys,mean,sd,se,min,max,q025,q25,q50,q75,q975,exact_mean,z,seed,block,base"
                    .into()
            }
        }
    }

    pub(crate) fn write(self, study: &Study, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "order,p,{}", self.columns())?;
        for point in &study.points {
            let start = format!("{},{}", point.order, point.p);
            let lines = match self {
                Self::Joint => {
                    out.write_all(joint_text(&start, point).as_bytes())?;
                    continue;
                }
                Self::Extremes => extreme_lines(study, point).map_err(io::Error::other)?,
                Self::Histogram(measure) => histogram_lines(study, point, measure),
                Self::Summary => summary_lines(study, point),
            };
            let text: String = lines.iter().flat_map(|line| [&start, ",", line, "\n"]).collect();
            out.write_all(text.as_bytes())?;
        }
        Ok(())
    }
}

/// This table has most of a sweep's lines, and `format!` would take longer over them than a GPU.
fn joint_text(start: &str, point: &Point) -> String {
    let (mut text, mut number) = (String::new(), itoa::Buffer::new());
    for (coverage, cycles, keys) in point.tally.joint() {
        text += start;
        for cell in [coverage.into(), cycles.into(), keys] {
            text.push(',');
            text += number.format(cell);
        }
        text.push('\n');
    }
    text
}

fn extreme_lines(study: &Study, point: &Point) -> crate::error::Result<Vec<String>> {
    let mut lines = Vec::new();
    for measure in Measures::PLAIN.iter() {
        let ends = point.tally.extremes(measure);
        for (end, witness) in ends.iter().flat_map(|ends| [("min", ends.min), ("max", ends.max)]) {
            let key = study.design.key(point, witness.index)?;
            lines.push(format!("{measure},{end},{},{},{key}", witness.value, witness.index));
        }
    }
    Ok(lines)
}

fn histogram_lines(study: &Study, point: &Point, measure: Measure) -> Vec<String> {
    let share =
        |bin: Bin| [bin.fraction, bin.interval.0, bin.interval.1].map(format_float).join(",");
    let keys = point.keys();
    let mut at_least = keys;
    let line = |bin: Bin| {
        let tail = study.bin(bin.value, at_least, keys);
        at_least -= bin.count;
        format!("{},{},{},{}", bin.value, bin.count, share(bin), share(tail))
    };
    study.bins(point, measure).into_iter().map(line).collect()
}

fn summary_lines(study: &Study, point: &Point) -> Vec<String> {
    let float = |value: Option<f64>| value.map(format_float).unwrap_or_default();
    let line = |measure: Measure| {
        let summary = study.summary(point, measure)?;
        let cells = [
            measure.to_string(),
            summary.keys.to_string(),
            format_float(summary.mean),
            float(summary.sd),
            float(summary.se),
            summary.min.to_string(),
            summary.max.to_string(),
            summary.quantiles.map(|quantile| quantile.to_string()).join(","),
            float(study.exact_mean(point, measure)),
            float(study.z_score(point, measure)),
            study.seed().map(|seed| seed.to_string()).unwrap_or_default(),
            study.design.block.get().to_string(),
            study.design.base.as_ref().map(ToString::to_string).unwrap_or_default(),
        ];
        Some(cells.join(","))
    };
    study.design.measures.iter().filter_map(line).collect()
}
