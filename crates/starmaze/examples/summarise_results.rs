//! Writes the tables and figures of `results/` that no one command gives.
//! `scripts/regenerate-results` runs it in that folder, once the studies are there.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use starmaze_core::text::grouped;
use starmaze_core::{Measure, Measures, Score};
use starmaze_figures::{Along, Curves, Design, Figure, Scale, Series, Value};
use starmaze_puzzle::{Starmaze, parse_key};

fn main() -> Result<()> {
    mean_coverage()?;
    full_coverage()?;
    full_coverage_cycles()?;
    starmazes()
}

fn mean_coverage() -> Result<()> {
    let study = starmaze::verify("by-order")?;
    let limit = 1.0 - (-1f64).exp();
    let mut table = String::from("order,keys,mean_share,se,exact_share,one_minus_1_over_e\n");
    for point in study.points() {
        let (order, corners) = (point.order().get(), f64::from(point.order().corners()));
        let summary = study.summary(point, Measure::Coverage).context("no keys")?;
        let exact = study.exact_mean(point, Measure::Coverage).context("no exact mean")? / corners;
        let (mean, se) = (summary.mean / corners, summary.se.context("too few keys")? / corners);
        writeln!(table, "{order},{},{mean:.6},{se:.6},{exact:.6},{limit:.6}", summary.keys)?;
    }
    Ok(fs::write("mean-coverage.csv", table)?)
}

fn full_coverage() -> Result<()> {
    let mut table = String::from("order,log10_probability,se,log10_if_independent\n");
    let (mut estimated, mut independent) = (Vec::new(), Vec::new());
    for order in 2..=9 {
        let tails = starmaze::verify_tails(Path::new(&format!("tails/order-{order}")))?;
        ensure!(tails.convergence().converged, "the walk at order {order} has not converged");
        let corners = 1 << order;
        let status = tails.status(corners);
        let (log10, se) = status.log10_probability().zip(status.se()).context("not reached")?;
        // If each corner drew its own pattern, N corners would all differ with chance N!/N^N.
        let by_chance: f64 =
            (1..=corners).map(|k| (f64::from(k) / f64::from(corners)).log10()).sum();
        writeln!(table, "{order},{log10:.5},{se:.5},{by_chance:.5}")?;
        let band = Some((log10 - 2.0 * se, log10 + 2.0 * se));
        estimated.push(Value { band, ..at(order, log10) });
        independent.push(at(order, by_chance));
    }
    let design = Design::new(
        "The probability of full coverage",
        "Fair dice, by a weighted walk at each order",
    );
    let lines = [("estimated", estimated), ("if corners were independent", independent)];
    save("full-coverage", &table, &design, (Along::Order, "log10 of the probability"), lines)
}

fn full_coverage_cycles() -> Result<()> {
    let tails = starmaze::verify_tails("tails/full-order-9")?;
    ensure!(tails.convergence().converged, "the walk that keeps keys has not converged");
    let kept = tails.kept().context("the walk kept no keys")?;
    let cycles = || kept.keys().map(|(_, score)| score[Measure::Cycles]);
    let mut table = String::from("cycles,count,at_most,at_most_se\n");
    let mut of_full = Vec::new();
    for value in cycles().collect::<BTreeSet<_>>() {
        let count = cycles().filter(|&cycles| cycles == value).count();
        let share = kept.mean(|score| Some((score[Measure::Cycles] <= value).into()));
        let (share, se) = share.map(|it| (it.mean, it.se)).context("too few keys")?;
        let se_cell = se.map(|se| format!("{se:.5}")).unwrap_or_default();
        writeln!(table, "{value},{count},{share:.5},{se_cell}")?;
        let reach = 2.0 * se.unwrap_or(0.0);
        let band = ((share - reach).max(0.0), (share + reach).min(1.0));
        of_full.push(Value { band: se.map(|_| band), ..at(value, share) });
    }

    let fair = starmaze::verify("fair-order-9")?;
    let rising =
        fair.bins(&fair.points()[0], Measure::Cycles).into_iter().scan(0.0, |share, bin| {
            *share += bin.fraction;
            Some(at(bin.value, *share))
        });
    let of_all = rising.filter(|value| (0.0005..0.9995).contains(&value.y)).collect();
    let maze = Score::of(&parse_key("starmaze")?, Measures::PLAIN)[Measure::Cycles];
    let lines = [
        ("keys of full coverage", of_full),
        ("all keys", of_all),
        ("the starmaze's cycles", vec![at(maze, 0.0), at(maze, 1.0)]),
    ];
    let counts = [cycles().count() as u128, fair.keys()].map(grouped);
    let caption =
        format!("Order 9: {} keys from a weighted walk, and {} plain keys", counts[0], counts[1]);
    let design = Design::new("The starmaze among keys of full coverage", caption);
    save(
        "full-coverage-cycles",
        &table,
        &design,
        (Along::Measure(Measure::Cycles), "Share with no more cycles"),
        lines,
    )
}

fn starmazes() -> Result<()> {
    let mut table =
        String::from("order,proper,fewest_moves,shortest_solutions,reachable_patterns\n");
    let (mut fewest, mut cartans) = (Vec::new(), Vec::new());
    for order in (3..=Starmaze::MAX_SEARCH_ORDER).step_by(2) {
        let maze = Starmaze::new(order)?;
        let search = maze.search()?;
        let (proper, moves) = (u8::from(maze.is_proper()), search.path.len() as u32);
        writeln!(table, "{order},{proper},{moves},{},{}", search.solutions, search.reachable)?;
        fewest.push(at(order, moves.into()));
        cartans.push(at(order, (order + 2).into()));
    }
    let design = Design::new(
        "The shortest solution of each starmaze",
        "At each odd order, by exhaustive search",
    );
    save(
        "starmazes",
        &table,
        &design,
        (Along::Order, "Moves"),
        [("order + 2", cartans), ("fewest moves", fewest)],
    )
}

/// A value that is exact, or whose error is far too small to draw.
fn at(x: u32, y: f64) -> Value {
    Value { x: x.into(), y, band: Some((y, y)) }
}

fn save<const N: usize>(
    name: &str,
    table: &str,
    design: &Design,
    (along, quantity): (Along, &str),
    lines: [(&str, Vec<Value>); N],
) -> Result<()> {
    let series = lines
        .map(|(label, values)| Series { label: label.into(), values, ..Series::default() })
        .into();
    let (scale, band) = (Scale::Linear, "± 2 standard errors".into());
    let figure = Figure::curves(
        design,
        &Curves {
            along,
            quantity: quantity.into(),
            is_law: false,
            scale,
            series,
            band,
            level: None,
        },
    )?;
    fs::write(format!("{name}.csv"), table)?;
    Ok(fs::write(format!("figures/{name}.svg"), figure.svg())?)
}
