//! All that is known of formats 1 and 2, which are read by turning them into today's.
//!
//! | They have | Today |
//! |---|---|
//! | `0` and `1` for a whole p or slope | Rows gain the decimal point as they are copied. |
//! | Every error by its plain formula, and kept keys with no weights | `verify` derives such tables from today's. |
//! | In format 1, a checkpoint of one entry, and a file of rows for each point | Resuming converts it. |
//! | In format 1, no `moments.csv` or `points.csv`, and no marks on a walk's estimates | They come when the folder is next published. |
//!
//! A walk that was begun under an earlier method must go on under it, so its target says so itself.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::Path;

use serde::Deserialize;
use starmaze_core::job::Result;
use starmaze_core::{Family, Measure};
use starmaze_sampler::{Estimate, Law, Study, Summary, correlation, exact_mean};
use starmaze_tails::Tails;

use crate::counts::tally::TallyRest;
use crate::error::{IoContext, damaged, unless_missing};
use crate::float::format_known;
use crate::store::checksum::Crc;
use crate::store::layout::unfinished_path;
use crate::store::rows::{RowPlaces, Segment};

const DECIMAL_POINT: &str = ".0";
const SINCE_FORMAT_2: [&str; 2] = ["moments.csv", "points.csv"];

/// Whether a format is one of those.
pub(crate) fn is_earlier(format: u32) -> bool {
    format <= 2
}

/// Whether a finished folder may have no such table. A repair could mark one of format 1 as format 2.
pub(crate) fn may_lack(format: u32, name: &str) -> bool {
    is_earlier(format) && SINCE_FORMAT_2.contains(&name)
}

/// Whether a kill could leave such a table beside the record of unfinished work.
pub(crate) fn may_lie_beside_unfinished(format: u32, name: &str) -> bool {
    format == 1 && !SINCE_FORMAT_2.contains(&name)
}

/// Whether a checkpoint of format 1 could have kept rows under this name.
pub(crate) fn is_format_1_rows(name: &str) -> bool {
    name.starts_with("rows-") && name.ends_with(".part")
}

/// A point's cells in a format, given what they are today.
pub(crate) fn cells_as_written(today: &str, format: u32) -> &str {
    today.strip_suffix(DECIMAL_POINT).filter(|_| is_earlier(format)).unwrap_or(today)
}

/// Has the rows of a study of this format copied as today's, and gives them the sizes that they then have.
pub(crate) fn convert_rows(study: &Study, rows: &mut RowPlaces, format: u32) {
    let is_bare = |family: &Family| is_earlier(format) && family.axis().1.ends_with(DECIMAL_POINT);
    for (at, point) in
        study.points().iter().enumerate().filter(|(_, point)| is_bare(point.family()))
    {
        let rows = rows.at(at);
        for segment in &mut rows.segments {
            segment.conversion = Some(|out| Box::new(Widening { out, commas: 0 }));
        }
        for counted in point.counted_ranges() {
            let bytes = rows.bytes.entry(counted.range.first()).or_default();
            *bytes = bytes.saturating_add(counted.rows.saturating_mul(DECIMAL_POINT.len() as u64));
        }
    }
}

/// Passes whole rows on, with a decimal point at the end of their second cell.
struct Widening<'a> {
    out: &'a mut dyn Write,
    commas: u32,
}

impl Write for Widening<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let mut wider = Vec::with_capacity(2 * bytes.len());
        for &byte in bytes {
            self.commas = if byte == b'\n' { 0 } else { self.commas + u32::from(byte == b',') };
            if byte == b',' && self.commas == 2 {
                wider.extend(DECIMAL_POINT.as_bytes());
            }
            wider.push(byte);
        }
        self.out.write_all(&wider).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// A point in a checkpoint of format 1.
#[derive(Deserialize)]
pub(crate) struct Format1Point {
    /// Coverage, cycles, keys.
    joint: Vec<(u32, u32, u64)>,
    rows_crc32: u32,
    #[serde(flatten)]
    rest: TallyRest,
}

/// Fills in an outline from a checkpoint of format 1. Says whether the counts fit its ranges.
pub(crate) fn restore_format_1(
    study: &mut Study,
    rows: &mut RowPlaces,
    saved: Vec<Format1Point>,
    folder: &Path,
) -> Result<bool> {
    let mut fits = saved.len() >= study.points().len();
    for (at, (point, Format1Point { joint, rows_crc32, rest })) in
        study.points_mut().iter_mut().zip(saved).enumerate()
    {
        joint.into_iter().for_each(|(coverage, cycles, keys)| {
            point.tally_mut().add_joint(coverage, cycles, keys)
        });
        point.tally_mut().pack();
        fits &= rest.restore(point, false).is_some();

        let ((order, place), rows) = (point.place(), rows.at(at));
        let path = unfinished_path(folder, &format!("rows-{order}-{place}.part"));
        let bytes = rows.bytes.values().fold(0, |sum: u64, &bytes| sum.saturating_add(bytes));
        let (segment, mut crc) = (Segment::new(path, 0..bytes), Crc::after(0, io::sink()));
        unless_missing(segment.copy_available(&mut crc)).during("read", &segment.path)?;
        if (crc.bytes(), crc.crc32()) != (bytes, rows_crc32) {
            return Err(damaged(&segment.path, "it no longer has the rows that were saved"));
        }
        rows.segments.extend((bytes > 0).then_some(segment));
    }
    Ok(fits)
}

/// A study's table as it was, given today's text.
pub(crate) fn table_of_study(study: &Study, name: &str, today: String) -> String {
    let (laws, is_sample) = (Law::of_study(study), study.seed().is_some());
    let rows = || {
        laws.iter().flat_map(|law| law.measures().into_iter().map(move |measure| (law, measure)))
    };
    let plain_se = |estimate: Option<Estimate>| estimate.map(|it| it.plain_se);
    let text = match name {
        "summary.csv" if is_sample => {
            let error_and_z = |(law, measure): (&Law, Measure)| {
                let histogram =
                    law.histogram(measure).into_iter().map(|(value, keys)| (value, keys as u64));
                let (summary, exact) =
                    (Summary::of_sample(&histogram.collect()), exact_mean(measure, &law.family));
                [
                    summary.and_then(|it| it.se),
                    summary.zip(exact).and_then(|(it, exact)| it.z_score(exact)),
                ]
            };
            with_cells(&today, ["se", "z"], rows().map(error_and_z))
        }
        "moments.csv" => {
            let moments = rows().filter_map(|(law, measure)| law.moments(measure));
            let errors = moments.map(|it| [it.sd, it.skewness, it.excess_kurtosis].map(plain_se));
            with_cells(&today, ["sd_se", "skewness_se", "excess_kurtosis_se"], errors)
        }
        "points.csv" => {
            let joints =
                study.points().iter().map(|point| point.tally().joint().collect::<Vec<_>>());
            with_cells(
                &today,
                ["correlation_se"],
                joints.map(|bins| [plain_se(correlation(&bins, is_sample))]),
            )
        }
        _ => today,
    };
    let bare = |line: &str| {
        let end = line.match_indices(',').nth(1).map_or(0, |(at, _)| at);
        [cells_as_written(&line[..end], 1), &line[end..], "\n"].concat()
    };
    text.lines().map(bare).collect()
}

/// A walk with the estimates and the verdict that a format gave it.
pub(crate) fn walk_as_judged(tails: &Tails, format: u32) -> Cow<'_, Tails> {
    if format == 1 { Cow::Owned(tails.unmarked()) } else { Cow::Borrowed(tails) }
}

/// A walk's table as it was, given today's text.
pub(crate) fn table_of_walk(tails: &Tails, name: &str, today: String) -> String {
    match (name, tails.kept()) {
        ("keys.csv", _) => {
            let rows = today.lines().filter_map(|line| line.rsplit_once(','));
            rows.flat_map(|(row, _weight)| [row, "\n"]).collect()
        }
        ("kept.csv", Some(kept)) => with_cells(
            &today,
            [&format!("mean_{}", kept.other_measure()), "se"],
            kept.plain_means_by_value(),
        ),
        _ => today,
    }
}

/// A table with other numbers in some of its columns.
fn with_cells<const N: usize>(
    table: &str,
    columns: [&str; N],
    rows: impl Iterator<Item = [Option<f64>; N]>,
) -> String {
    let (header, body) = table.split_once('\n').unwrap_or_default();
    let row = |(line, numbers): (&str, [Option<f64>; N])| {
        let cell =
            |(name, cell): (&str, &str)| match columns.iter().position(|&column| column == name) {
                Some(at) => format_known(numbers[at]),
                None => cell.into(),
            };
        header.split(',').zip(line.split(',')).map(cell).collect::<Vec<_>>().join(",") + "\n"
    };
    format!("{header}\n{}", body.lines().zip(rows).map(row).collect::<String>())
}
