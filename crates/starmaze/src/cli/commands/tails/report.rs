//! The report on a finished walk.

use std::ops::RangeInclusive;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use starmaze_core::text::runs;

use super::kept;
use crate::captions::describe_walk;
use crate::cli::output::{Style, cells, counted, decimals_for, grouped, rounded, table};
use crate::{Measure, PhaseShare, Status, Tails};

/// A longer range is shown at even spaces, and left to `tails.csv`.
const MOST_ROWS: u32 = 33;
const MOST_LISTED_GAPS: usize = 8;

pub(super) fn print(tails: &Tails, folder: &Path, style: Style) -> Result<()> {
    style.print(&as_json(tails, folder), || {
        let speed = rounded(tails.steps() as f64 / tails.seconds().max(1e-9));
        format!(
            "{}\n{} of the steps went into learning weights. {:.1} s, {speed} steps/s\n\n{}\n{}{}{}{}{}{}Study folder: {}, with a key for each value reached in witnesses.csv\n",
            describe_walk(tails),
            grouped(tails.learning_steps()),
            tails.seconds(),
            estimates(tails),
            full_coverage(tails).unwrap_or_default(),
            phases(tails).unwrap_or_default(),
            bounds(tails).unwrap_or_default(),
            gaps(tails).unwrap_or_default(),
            verdict(tails),
            kept::text(tails).unwrap_or_default(),
            folder.display()
        )
    })
}

fn as_json(tails: &Tails, folder: &Path) -> Value {
    let bin = |value| {
        let status = tails.status(value);
        let share = |it: &PhaseShare| json!({"locked_cells": it.locked_cells, "log10_probability": it.log10_probability, "se": it.se});
        let mut bin = json!({
            "value": value,
            "status": status.name(),
            "log10_probability": status.log10_probability(),
            "se": status.se(),
        });
        if tails.has_phases() {
            bin["phases"] = tails.phases(value).iter().map(share).collect();
        }
        bin
    };
    let (dice, convergence) = (tails.dice(), tails.convergence());
    json!({
        "folder": folder.to_string_lossy(),
        "order": dice.order().get(),
        "p": dice.p().get(),
        "measure": tails.measure().name(),
        "seed": dice.seed().to_string(),
        "steps": tails.steps(),
        "learning_steps": tails.learning_steps(),
        "seconds": tails.seconds(),
        "converged": convergence.converged,
        "round_trips": convergence.round_trips,
        "r_hat": convergence.r_hat,
        "largest_se": convergence.largest_se,
        "doubts": convergence.doubts,
        "bins": tails.range().map(bin).collect::<Vec<_>>(),
        "kept": tails.kept().map(kept::json),
    })
}

fn estimates(tails: &Tails) -> String {
    let (low, high) = tails.range().into_inner();
    let spacing = if high - low < MOST_ROWS { 1 } else { (high - low).div_ceil(MOST_ROWS / 2) };
    let errors = tails.range().filter_map(|value| tails.status(value).se());
    let least_se = errors.filter(|&se| se > 0.0).fold(1.0, f64::min);
    let decimals = decimals_for(least_se).max(3);
    let row = |value| {
        let status = tails.status(value);
        let Some(log10_probability) = status.log10_probability() else {
            return cells![value, status.name().replace('_', " ")];
        };
        let se = match status {
            Status::Exact { .. } => "exact".into(),
            Status::LowerBound { .. } => "lower bound".into(),
            _ => status.se().map_or("unknown".into(), |se| format!("{se:.decimals$}")),
        };
        cells![value, format!("{log10_probability:.decimals$}"), se]
    };
    let shown = (low..high).step_by(spacing as usize).chain([high]);
    let header = cells![tails.measure(), "log10 probability", "se"];
    table(&std::iter::once(header).chain(shown.map(row)).collect::<Vec<_>>(), 0)
}

fn full_coverage(tails: &Tails) -> Option<String> {
    let status = tails.status(tails.dice().order().corners());
    let (exponent, se) = (status.log10_probability()?.abs(), status.se()?);
    let decimals = decimals_for(se);
    let caveat = if tails.convergence().converged { "" } else { ", unconverged" };
    (tails.measure() == Measure::Coverage).then(|| {
        format!("Full coverage{caveat}: one key in 10^({exponent:.decimals$} ± {se:.decimals$}).\n")
    })
}

fn phases(tails: &Tails) -> Option<String> {
    let run = |(coverages, cells): (RangeInclusive<u32>, u32)| {
        let coverages = runs(&coverages.collect::<Vec<_>>(), " to ").concat();
        if cells == 0 { format!("none at {coverages}") } else { format!("{cells} at {coverages}") }
    };
    let runs: Vec<_> = tails.leading_phases().into_iter().map(run).collect();
    (!runs.is_empty())
        .then(|| format!("Locked cells in the leading phase, by coverage: {}.\n", runs.join(", ")))
}

fn bounds(tails: &Tails) -> Option<String> {
    let is_bound = |&value: &u32| matches!(tails.status(value), Status::LowerBound { .. });
    let runs = runs(&tails.range().filter(is_bound).collect::<Vec<_>>(), " to ");
    (!runs.is_empty())
        .then(|| format!("Only a lower bound, by an exact count: coverage {}.\n", runs.join(", ")))
}

fn gaps(tails: &Tails) -> Option<String> {
    let missed: Vec<_> =
        tails.range().filter(|&value| tails.status(value) == Status::NotReached).collect();
    let runs = runs(&missed, " to ");
    let listed = runs[..runs.len().min(MOST_LISTED_GAPS)].join(", ");
    let more = if runs.len() > MOST_LISTED_GAPS { " and more" } else { "" };
    (!runs.is_empty()).then(|| format!("Not reached: {} {listed}{more}.\n", tails.measure()))
}

fn verdict(tails: &Tails) -> String {
    let convergence = tails.convergence();
    let mut checks = vec![counted(convergence.round_trips, "round trip")];
    checks
        .extend(convergence.r_hat.map(|r_hat| format!("agreement of repeats (R-hat) {r_hat:.3}")));
    checks.extend(convergence.largest_se.map(|se| format!("largest se {se:.*}", decimals_for(se))));
    let verdict = if convergence.converged { "Converged" } else { "NOT CONVERGED" };
    let doubts: String = convergence.doubts.iter().map(|doubt| format!("  - {doubt}\n")).collect();
    format!("{verdict}: {}.\n{doubts}", checks.join(", "))
}
