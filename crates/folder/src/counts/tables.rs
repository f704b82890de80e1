//! The one list of a study's tables, and those of them that need more than a law of each measure.

use std::collections::BTreeMap;
use std::io::{self, Write};

use starmaze_core::{Measure, Measures};
use starmaze_sampler::{Counts, Law, Point, Study, correlation};

use super::rows;
use crate::law_tables::{
    LawsOf, by_law, estimate_cells, histogram, moments, point_cells, point_columns, share_cells,
    summary,
};
use crate::store::stored::{Role, Table};

pub(super) const JOINT_CSV: &str = "joint.csv";
pub(super) const EXTREMES_CSV: &str = "extremes.csv";

pub(super) fn tables(measures: Measures, has_condition: bool, has_rows: bool) -> Vec<Table<Study>> {
    let laws: LawsOf<_> = |study| Law::of_study(study);
    // The joint table has the counts of coverage and cycles.
    let role =
        |measure| if Measures::PLAIN.contains(measure) { Role::Derived } else { Role::Counts };
    let mut tables = vec![
        Table::new(JOINT_CSV, Role::Counts, write_joint),
        by_law(
            EXTREMES_CSV,
            Role::Witnesses,
            laws,
            "measure,end,value,index,key".into(),
            extreme_lines,
        ),
    ];
    tables.extend(measures.iter().map(|measure| histogram(laws, measure, role(measure))));
    let point_columns = "keys,correlation,correlation_se,full,full_low,full_high";
    tables.extend([
        summary(laws),
        moments(laws),
        by_law("points.csv", Role::Derived, laws, point_columns.into(), point_lines),
    ]);
    let where_columns = "drawn,passed,fraction,ci_low,ci_high";
    tables.extend(
        has_condition
            .then(|| by_law("where.csv", Role::Derived, laws, where_columns.into(), where_lines)),
    );
    tables
        .extend(has_rows.then(|| Table::new(rows::KEYS_CSV, Role::Rows, rows::write_from_memory)));
    tables
}

/// This table has most of a sweep's lines, and `format!` would take longer over them than a GPU.
fn write_joint(study: &Study, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{},coverage,cycles,count", point_columns(study.points()[0].family()))?;
    study.points().iter().try_for_each(|point: &Point| {
        let (start, mut text, mut number) =
            (point_cells(point.family()), String::new(), itoa::Buffer::new());
        for (coverage, cycles, keys) in point.tally().joint() {
            text += &start;
            for cell in [coverage.into(), cycles.into(), keys] {
                text.push(',');
                text += number.format(cell);
            }
            text.push('\n');
        }
        out.write_all(text.as_bytes())
    })
}

fn extreme_lines(law: &Law) -> Vec<String> {
    let Counts::Tally { study, point, .. } = law.counts else { return Vec::new() };
    let (mut lines, mut keys) = (Vec::new(), BTreeMap::new());
    for measure in Measures::PLAIN.iter() {
        let ends = point.tally().extremes(measure);
        for (end, witness) in ends.iter().flat_map(|ends| [("min", ends.min), ("max", ends.max)]) {
            let key = keys
                .entry(witness.index)
                .or_insert_with(|| study.design().key(point, witness.index));
            lines.push(format!("{measure},{end},{},{},{key}", witness.value, witness.index));
        }
    }
    lines
}

fn point_lines(law: &Law) -> Vec<String> {
    let Counts::Tally { point, .. } = law.counts else { return Vec::new() };
    let (bins, full): (Vec<_>, _) =
        (point.tally().joint().collect(), Measure::Coverage.ceiling(point.order()));
    let correlation = estimate_cells(correlation(&bins, law.is_sample()));
    let with_full: u64 = bins.iter().filter(|bin| bin.0 == full).map(|bin| bin.2).sum();
    let keys = law.keys();
    vec![format!("{keys},{correlation},{}", share_cells(law, with_full.into(), keys))]
}

fn where_lines(law: &Law) -> Vec<String> {
    let Counts::Tally { point, .. } = law.counts else { return Vec::new() };
    let (drawn, passed) = (point.keys(), law.keys());
    vec![format!("{drawn},{passed},{}", share_cells(law, passed, drawn.into()))]
}
