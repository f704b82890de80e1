//! The report as text.

use starmaze_core::{Key, Measure};
use starmaze_puzzle::{Inspection, cell_layout, known_name};

use crate::cli::output::{cells, counted, grouped, joined, table};

/// Longer lists of patterns, and longer keys, are left to the JSON.
const MOST_LISTED: usize = 8;
const MOST_KEY_CHARACTERS: usize = 60;

pub(super) fn report(key: &Key, found: &Inspection) -> String {
    let sections = [summary(key, found), origin(found), behaviour(found)];
    joined(sections.into_iter().chain(cycles(found)), "\n")
}

fn summary(key: &Key, found: &Inspection) -> String {
    let (order, score, hex) = (found.order, &found.score, key.to_string());
    let share = |part: u32, whole: u32, noun: &str| {
        format!("{} of {} ({})", grouped(part), counted(whole, noun), percent(part, whole))
    };
    let yes_or_no = |answer| if answer { "yes" } else { "no" };
    let short_hex = match hex.split_at_checked(MOST_KEY_CHARACTERS) {
        Some((start, rest)) if !rest.is_empty() => format!("{start}..."),
        _ => hex,
    };
    let cycles = match order.max_cycles() {
        0 => "0 (a single edge has no faces)".into(),
        most => {
            let (cycles, percent) =
                (grouped(score[Measure::Cycles]), percent(score[Measure::Cycles], most));
            format!("{cycles} of at most {} ({percent})", grouped(most))
        }
    };
    let repeat = |(pattern, corners)| format!("{pattern} (x{corners})");

    let mut rows = Vec::from_iter(known_name(key).map(|name| cells!["Name", name]));
    rows.extend([
        cells!["Key", short_hex],
        cells!["Order", order],
        cells!["Coverage", share(score[Measure::Coverage], order.corners(), "pattern")],
        cells!["Cycles", cycles],
        cells!["Ones", share(score[Measure::Ones], order.digits() as u32, "digit")],
        cells!["Sinks", grouped(score[Measure::Sinks])],
        cells!["Sources", grouped(score[Measure::Sources])],
        cells!["Strong components", grouped(score[Measure::Components])],
        cells!["Traps", grouped(score[Measure::Traps])],
        cells!["Acyclic", yes_or_no(score[Measure::Acyclic] == 1)],
        cells!["Unique-sink (USO)", yes_or_no(score[Measure::Uso] == 1)],
        cells!["Neutral", yes_or_no(found.is_neutral())],
        cells!["Minimum", yes_or_no(found.is_minimum())],
        cells!["Missing patterns", first_few(found.missing_patterns())],
        cells!["Repeated patterns", first_few(found.repeated_patterns().map(repeat))],
    ]);
    table(&rows, 2)
}

fn first_few(items: impl Iterator<Item = impl ToString>) -> String {
    let items: Vec<_> = items.collect();
    let count = items.len();
    let listed = joined(items.into_iter().take(MOST_LISTED), ", ");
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
        rows[0].push("Flips:".into());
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
