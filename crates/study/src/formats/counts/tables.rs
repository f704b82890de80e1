//! The CSV tables of a study. `docs/files.md` describes them.
//!
//! No cell ever needs quoting: each is a number, a name of ours, or a key in hexadecimal.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use starmaze_core::{Family, Measure, Measures};

use super::shape::{MOMENT_COLUMNS, POINT_COLUMNS, moment_lines, point_line};
use super::{earlier, rows};
use crate::error::Result;
use crate::formats::Tables;
use crate::formats::compare::compare_table;
use crate::formats::float::format_float;
use crate::formats::names::{EXTREMES, JOINT, KEYS_CSV, MOMENTS, POINTS, SUMMARY};
use crate::sampler::{Bin, Design, Point, Study};

/// A file that is derived from the tallies alone.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Table {
    Joint,
    Extremes,
    Histogram(Measure),
    Summary,
    Moments,
    Points,
}

pub(super) fn file_names(design: &Design) -> Vec<String> {
    let rows = design.rows.is_some().then(|| KEYS_CSV.into());
    Table::all(design.measures).map(Table::file_name).chain(rows).collect()
}

/// The names of the columns that start every table, and say which point a line is about.
pub(super) fn point_columns(study: &Study) -> String {
    format!("order,{}", study.points[0].family.axis().0)
}

pub(crate) fn point_cells(family: &Family) -> String {
    format!("{},{}", family.order(), family.axis().1)
}

/// A point's cells, as the study's own tables have them.
pub(super) fn cells_in(study: &Study, point: &Point) -> String {
    let today = point_cells(&point.family);
    if study.earlier_format.is_some() { earlier::point_cells(&today).into() } else { today }
}

/// Compares the tables of a folder, whose record gave `recorded`, with counts from elsewhere.
pub(crate) fn compare_counts(
    folder: &Path,
    recorded: Study,
    counts: &Study,
    authority: &str,
) -> Result<()> {
    compare_tables(folder, &Study { points: counts.points.clone(), ..recorded }, authority)
}

/// Compares each table that is in the folder with what the study's tallies give.
pub(crate) fn compare_tables(folder: &Path, study: &Study, authority: &str) -> Result<()> {
    let is_there = |table: &Table| {
        study.files.contains_key(&table.file_name()) && folder.join(table.file_name()).exists()
    };
    Table::all(study.design.measures).filter(is_there).try_for_each(|table| {
        compare_table(&folder.join(table.file_name()), authority, |out| table.write(study, out))
    })
}

impl Tables for Study {
    fn names(&self) -> Vec<String> {
        // A study that was read without its extremes cannot give them.
        let has_extremes = self.points[0].tally.extremes(Measure::Coverage).is_some();
        let mut names = file_names(&self.design);
        names.retain(|name| has_extremes || *name != Table::Extremes.file_name());
        names.iter().map(|name| name.replace(".csv", "")).collect()
    }

    fn write(&self, name: &str, out: &mut dyn Write) -> io::Result<()> {
        let name = format!("{name}.csv");
        if name == KEYS_CSV {
            out.write_all(rows::header(self).as_bytes())?;
            let lines = |point: &Point| {
                rows::format(&self.design, self.design.query(point).dice(), &point.rows)
            };
            return self.points.iter().try_for_each(|point| out.write_all(&lines(point)));
        }
        let table = Table::all(self.design.measures).find(|table| table.file_name() == name);
        table.map_or(Ok(()), |table| table.write(self, out))
    }
}

impl Table {
    pub(crate) fn all(measures: Measures) -> impl Iterator<Item = Self> {
        let histograms = measures.iter().map(Self::Histogram);
        [Self::Joint, Self::Extremes].into_iter().chain(histograms).chain([
            Self::Summary,
            Self::Moments,
            Self::Points,
        ])
    }

    pub(crate) fn file_name(self) -> String {
        let stem = match self {
            Self::Joint => JOINT,
            Self::Extremes => EXTREMES,
            Self::Histogram(measure) => measure.name(),
            Self::Summary => SUMMARY,
            Self::Moments => MOMENTS,
            Self::Points => POINTS,
        };
        format!("{stem}.csv")
    }

    pub(crate) fn columns(self) -> String {
        match self {
            Self::Moments => MOMENT_COLUMNS.into(),
            Self::Points => POINT_COLUMNS.into(),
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
        writeln!(out, "{},{}", point_columns(study), self.columns())?;
        for point in &study.points {
            let start = cells_in(study, point);
            let lines = match self {
                Self::Joint => {
                    out.write_all(joint_text(&start, point).as_bytes())?;
                    continue;
                }
                Self::Extremes => extreme_lines(study, point),
                Self::Histogram(measure) => histogram_lines(study, point, measure),
                Self::Summary => summary_lines(study, point),
                Self::Moments => moment_lines(study, point),
                Self::Points => vec![point_line(study, point)],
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

fn extreme_lines(study: &Study, point: &Point) -> Vec<String> {
    let (mut lines, mut keys) = (Vec::new(), BTreeMap::new());
    for measure in Measures::PLAIN.iter() {
        let ends = point.tally.extremes(measure);
        for (end, witness) in ends.iter().flat_map(|ends| [("min", ends.min), ("max", ends.max)]) {
            let key =
                keys.entry(witness.index).or_insert_with(|| study.design.key(point, witness.index));
            lines.push(format!("{measure},{end},{},{},{key}", witness.value, witness.index));
        }
    }
    lines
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
        let summary = match study.earlier_format {
            Some(_) => earlier::summary(study, point, measure)?,
            None => study.summary(point, measure)?,
        };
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
            float(study.z_of(&summary, point, measure)),
            study.seed().map(|seed| seed.to_string()).unwrap_or_default(),
            point.family.block().map(|block| block.get().to_string()).unwrap_or_default(),
            point.family.given_base().map(ToString::to_string).unwrap_or_default(),
        ];
        Some(cells.join(","))
    };
    study.design.measures.iter().filter_map(line).collect()
}
