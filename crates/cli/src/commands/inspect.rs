//! `starmaze inspect`: all about one key.

use anyhow::Result;
use serde::Serialize;
use starmaze_core::{Key, Measure};
use starmaze_puzzle::{Inspection, Rules, cell_layout, known_name};

use crate::output::{Style, cells, counted, grouped, joined, print, table};
use crate::values;

/// Longer lists of patterns, and longer keys, are left to the JSON.
const MOST_LISTED: usize = 8;
const MOST_KEY_CHARACTERS: usize = 60;

/// Report all about one key: its coverage, cycles, structure and behaviour
///
/// Keys go up to order 20. Cells are numbered from 1, and a pattern or a mask adds 1 for cell 1,
/// 2 for cell 2, 4 for cell 3, and so on.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze inspect starmaze          # a name from `starmaze key --list`
  starmaze inspect '0110 0101 0011'  # digits
  starmaze inspect 3:1619            # an order and a number, in decimal or as 3:0x653
  starmaze inspect neutral:9:170     # a recipe; also minimum:9:131, repeat:9:0110 and starmaze:5
  starmaze inspect rules:3,7,5@2     # the cells that each cell flips, and the origin
  starmaze inspect key.txt --json")]
pub(crate) struct Args {
    /// A name, digits, ORDER:NUMBER, a recipe, a file of up to 64 MiB, or - for standard input
    key: String,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let key = values::named_key(&self.key)?;
        let found = Inspection::of(&key);
        let report = Report::new(&key, &found);
        if self.style.json {
            return self.style.print(&report, String::new);
        }
        let sections = [summary(&report, &found), origin(&found), behaviour(&found)];
        print(sections.into_iter().chain(cycles(&found)).collect::<Vec<_>>().join("\n"))
    }
}

/// The JSON. Lists by cell start with cell 1.
#[derive(Serialize)]
struct Report<'a> {
    name: Option<String>,
    order: u32,
    key: String,
    coverage: u32,
    coverage_percent: f64,
    cycles: u32,
    cycles_percent: Option<f64>,
    origin: u32,
    ones: u32,
    sinks: u32,
    sources: u32,
    components: u32,
    traps: u32,
    acyclic: bool,
    uso: bool,
    neutral: bool,
    minimum: bool,
    rules: Option<&'a [u32]>,
    rank: Option<u32>,
    edges_per_cell: usize,
    ones_by_cell: &'a [u32],
    flips: &'a [Vec<u32>],
    cycles_by_pair: &'a [Vec<u32>],
    corners_on_cycles: &'a [u32],
    missing_patterns: Vec<u32>,
    repeated_patterns: Vec<Repeat>,
}

#[derive(Serialize)]
struct Repeat {
    pattern: u32,
    corners: u32,
}

impl<'a> Report<'a> {
    fn new(key: &Key, found: &'a Inspection) -> Self {
        let score = &found.score;
        let repeat = |(pattern, corners)| Repeat { pattern, corners };
        Self {
            name: known_name(key),
            order: found.order.get(),
            key: key.to_string(),
            coverage: score[Measure::Coverage],
            coverage_percent: found.coverage_percent(),
            cycles: score[Measure::Cycles],
            cycles_percent: found.cycles_percent(),
            origin: found.origin,
            ones: score[Measure::Ones],
            sinks: score[Measure::Sinks],
            sources: score[Measure::Sources],
            components: score[Measure::Components],
            traps: score[Measure::Traps],
            acyclic: score[Measure::Acyclic] == 1,
            uso: score[Measure::Uso] == 1,
            neutral: found.is_neutral(),
            minimum: found.is_minimum(),
            rules: found.rules.as_ref().map(Rules::masks),
            rank: found.rules.as_ref().map(Rules::rank),
            edges_per_cell: found.order.edges_per_dimension(),
            ones_by_cell: &found.ones_by_cell,
            flips: &found.flips,
            cycles_by_pair: &found.cycles_by_pair,
            corners_on_cycles: &found.corners_on_cycles,
            missing_patterns: found.missing_patterns().collect(),
            repeated_patterns: found.repeated_patterns().map(repeat).collect(),
        }
    }
}

fn summary(report: &Report, found: &Inspection) -> String {
    let order = found.order;
    let share = |part: u32, whole: u32, noun: &str| {
        format!("{} of {} ({})", grouped(part), counted(whole, noun), percent(part, whole))
    };
    let yes_or_no = |answer| if answer { "yes" } else { "no" };
    let key = match report.key.split_at_checked(MOST_KEY_CHARACTERS) {
        Some((start, rest)) if !rest.is_empty() => format!("{start}..."),
        _ => report.key.clone(),
    };
    let cycles = match order.max_cycles() {
        0 => "0 (a single edge has no faces)".into(),
        most => {
            let (cycles, percent) = (grouped(report.cycles), percent(report.cycles, most));
            format!("{cycles} of at most {} ({percent})", grouped(most))
        }
    };
    let repeats = &report.repeated_patterns;
    let repeat = |repeat: &Repeat| format!("{} (x{})", repeat.pattern, repeat.corners);

    let mut rows = Vec::from_iter(report.name.as_ref().map(|name| cells!["Name", name]));
    rows.extend([
        cells!["Key", key],
        cells!["Order", order],
        cells!["Coverage", share(report.coverage, order.corners(), "pattern")],
        cells!["Cycles", cycles],
        cells!["Ones", share(report.ones, order.digits() as u32, "digit")],
        cells!["Sinks", grouped(report.sinks)],
        cells!["Sources", grouped(report.sources)],
        cells!["Strong components", grouped(report.components)],
        cells!["Traps", grouped(report.traps)],
        cells!["Acyclic", yes_or_no(report.acyclic)],
        cells!["Unique-sink (USO)", yes_or_no(report.uso)],
        cells!["Neutral", yes_or_no(report.neutral)],
        cells!["Minimum", yes_or_no(report.minimum)],
        cells!["Missing patterns", first_few(report.missing_patterns.iter().map(u32::to_string))],
        cells!["Repeated patterns", first_few(repeats.iter().map(repeat))],
    ]);
    table(&rows, 2)
}

fn first_few(items: impl ExactSizeIterator<Item = String>) -> String {
    let count = items.len();
    let listed = items.take(MOST_LISTED).collect::<Vec<_>>().join(", ");
    match count {
        0 => "none".into(),
        1..=MOST_LISTED => listed,
        _ => format!("{listed}, ... ({} in all)", grouped(count as u64)),
    }
}

fn origin(found: &Inspection) -> String {
    let cell = |&cell: &u32| {
        format!("{cell} {}", if found.origin >> (cell - 1) & 1 == 1 { '●' } else { '○' })
    };
    let rows: Vec<Vec<_>> =
        cell_layout(found.order).iter().map(|row| row.iter().map(cell).collect()).collect();
    format!("Origin: pattern {} (● open, ○ closed)\n{}", found.origin, indented(&rows, 0))
}

/// The share of ones along each cell, and the cells that it flips.
fn behaviour(found: &Inspection) -> String {
    let (cells, moves) = (1..=found.order.get(), found.order.edges_per_dimension() as u32);
    let mut rows = vec![cells!["Cell", "Ones"]];
    let ones = cells.clone().zip(&found.ones_by_cell);
    rows.extend(ones.map(|(cell, &ones)| cells![cell, percent(ones, moves)]));

    let Some(rules) = &found.rules else {
        rows[0].push("Flips".into());
        rows[0].extend(cells.map(|cell| cell.to_string()));
        for (row, flips) in rows[1..].iter_mut().zip(&found.flips) {
            row.push(String::new());
            row.extend(flips.iter().map(|&count| whole_percent(count, moves)));
        }
        let heading = "Behaviour: no fixed rules; the % of each cell's moves that flip each cell";
        return format!("{heading}\n{}", indented(&rows, 0));
    };
    rows[0].extend(cells!["Mask", "Flips"]);
    for (row, mask) in rows[1..].iter_mut().zip(rules.masks()) {
        let flipped = cells.clone().filter(|cell| mask >> (cell - 1) & 1 == 1);
        row.extend(cells![mask, joined(flipped, " ")]);
    }
    let origin = if rules.origin() == 0 { String::new() } else { format!("@{}", rules.origin()) };
    let (rank, masks) = (rules.rank(), joined(rules.masks(), ","));
    format!("Behaviour: fixed rules of rank {rank}, rules:{masks}{origin}\n{}", indented(&rows, 4))
}

/// Where the cycles lie, if there are any.
fn cycles(found: &Inspection) -> Vec<String> {
    if found.score[Measure::Cycles] == 0 {
        return Vec::new();
    }
    let cells = found.cycles_by_pair.len();
    let mut pairs = vec![cells!["Cell"]];
    pairs[0].extend((1..cells).map(|cell| cell.to_string()));
    for (d, counts) in found.cycles_by_pair.iter().enumerate().skip(1) {
        pairs.push([d as u32 + 1].iter().chain(&counts[..d]).map(u32::to_string).collect());
    }
    let mut corners = vec![cells!["Cycles", "Corners"]];
    let occurring = found.corners_on_cycles.iter().enumerate().filter(|&(_, &count)| count > 0);
    corners.extend(occurring.map(|(cycles, &count)| cells![cycles, grouped(count)]));
    vec![
        format!("Cycles for each pair of cells\n{}", indented(&pairs, 1)),
        format!("Corners by the number of cycles that they lie on\n{}", indented(&corners, 0)),
    ]
}

fn indented(rows: &[Vec<String>], text_columns: usize) -> String {
    table(rows, text_columns).lines().map(|line| format!("  {line}\n")).collect()
}

/// To one decimal, or as many more as keep a part from looking like none or all.
fn percent(part: u32, whole: u32) -> String {
    let percent = 100.0 * f64::from(part) / f64::from(whole);
    let margin = percent.min(100.0 - percent);
    let decimals = if margin > 0.0 { (-margin.log10()).ceil().max(1.0) as usize } else { 1 };
    format!("{}%", format!("{percent:.decimals$}").trim_end_matches('0').trim_end_matches('.'))
}

/// Short enough for a table of 20 columns. Only never is 0, and only always is 100.
fn whole_percent(part: u32, whole: u32) -> String {
    match 100.0 * f64::from(part) / f64::from(whole) {
        percent if percent < 1.0 && part > 0 => "<1".into(),
        percent if percent > 99.0 && part < whole => ">99".into(),
        percent => format!("{percent:.0}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_never_makes_a_part_look_like_none_or_all() {
        let parts = [0, 2, 1 << 18, 666_666, (1 << 20) - 2, 1 << 20];
        assert_eq!(
            parts.map(|part| percent(part, 1 << 20)),
            ["0%", "0.0002%", "25%", "63.6%", "99.9998%", "100%"]
        );
        assert_eq!(
            parts.map(|part| whole_percent(part, 1 << 20)),
            ["0", "<1", "25", "64", ">99", "100"]
        );
    }
}
