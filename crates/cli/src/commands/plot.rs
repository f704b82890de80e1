//! `starmaze plot`: figures of a finished study.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use serde_json::json;
use starmaze_core::{Measure, Order, Probability};
use starmaze_figures::{Band, Bin, Figure, Heading, Scale, Series, SweepPoint, Swept};
use starmaze_study::{Point, Study};

use crate::exit::bad_input;
use crate::output::{Style, note};
use crate::report::{CARTANS_BAND, describe, headline};
use crate::values::{self, List};

/// A longer sweep gets histograms only for the points that the flags pick.
const MOST_POINTS_UNASKED: usize = 6;

/// Draw a study's histograms, heat map and sweeps into its figures/ folder, as SVG and PNG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze plot study
  starmaze plot sweep --order 9 --p 0.5,0.9")]
pub(crate) struct Args {
    /// A finished study folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Draw histograms and heat maps at these orders [default: all, in a study of up to 6 points]
    #[arg(long, value_name = "LIST", value_parser = values::orders)]
    order: Option<List<Order>>,
    /// Draw histograms and heat maps at these values of p
    #[arg(long, value_name = "LIST", value_parser = values::probabilities)]
    p: Option<List<Probability>>,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let study = Study::open(&self.folder).map_err(bad_input)?;
        let points = self.picked_points(&study)?;
        let figures = self.folder.join("figures");
        fs::create_dir_all(&figures).map_err(|cause| {
            bad_input(format!(
                "cannot write to {}: {cause}; plot a copy of the study",
                figures.display()
            ))
        })?;
        let mut files = Vec::new();
        for (name, figure) in sweeps(&study)
            .into_iter()
            .chain(points.into_iter().flat_map(|point| of_point(&study, point)))
        {
            files.extend(save(&figure, &figures, &name)?.map(|path| path.display().to_string()));
        }
        self.style.print(&json!({ "files": files }), || files.join("\n") + "\n")
    }

    fn picked_points<'a>(&self, study: &'a Study) -> Result<Vec<&'a Point>> {
        let points = study.points();
        if self.order.is_none() && self.p.is_none() && points.len() > MOST_POINTS_UNASKED {
            note("note: for the histograms of a sweep, pick its points with --order and --p");
            return Ok(Vec::new());
        }
        let is_picked = |point: &&Point| {
            self.order.as_ref().is_none_or(|orders| orders.0.contains(&point.order()))
                && self
                    .p
                    .as_ref()
                    .is_none_or(|ps| ps.0.iter().any(|p| p.threshold() == point.p().threshold()))
        };
        let picked: Vec<_> = points.iter().filter(is_picked).collect();
        if picked.is_empty() {
            return Err(bad_input(
                "the study has no such point; summary.csv lists its orders and values of p",
            ));
        }
        Ok(picked)
    }
}

/// Writes a figure in both formats.
pub(super) fn save(figure: &Figure, folder: &Path, name: &str) -> Result<[PathBuf; 2]> {
    let paths = ["svg", "png"].map(|extension| folder.join(format!("{name}.{extension}")));
    for (path, bytes) in paths.iter().zip([figure.svg().as_bytes(), &figure.png()?]) {
        fs::write(path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
    }
    Ok(paths)
}

fn title(measure: Measure) -> String {
    match measure {
        Measure::Uso => "Unique-sink orientations".into(),
        Measure::Acyclic => "Acyclic keys".into(),
        _ => measure.name()[..1].to_uppercase() + &measure.name()[1..],
    }
}

fn of_point(study: &Study, point: &Point) -> Vec<(String, Figure)> {
    let place = if study.points().len() > 1 {
        format!("-order{}-p{}", point.order(), point.p())
    } else {
        String::new()
    };
    let heading = |title: &str| Heading::new(title, describe(study, point));
    let is_cartans_experiment = point.order().get() == 9
        && point.p().is_fair()
        && study.dice(point).is_some_and(|dice| dice.block().get() == 1);
    let band = Band {
        low: *CARTANS_BAND.start(),
        high: *CARTANS_BAND.end(),
        label: "Cartan's 60-67%".into(),
    };

    let mut figures = Vec::new();
    for measure in study.measures().iter() {
        let bin = |bin: starmaze_study::Bin| Bin {
            value: bin.value,
            fraction: bin.fraction,
            ci_low: bin.interval.0,
            ci_high: bin.interval.1,
        };
        let bins: Vec<_> = study.bins(point, measure).into_iter().map(bin).collect();
        let band = (measure == Measure::Coverage && is_cartans_experiment).then_some(&band);
        for (scale, suffix) in [(Scale::Linear, ""), (Scale::Log, "-log")] {
            let figure = Figure::histogram(&heading(&title(measure)), measure, &bins, scale, band);
            figures.push((format!("{measure}{place}{suffix}"), figure));
        }
    }
    figures.push((
        format!("joint{place}"),
        Figure::heat_map(&heading("Coverage and cycles"), point.tally().joint()),
    ));
    figures
}

/// Each measure against p, a line for each order, and against order, a line for each p.
fn sweeps(study: &Study) -> Vec<(String, Figure)> {
    let by_order: Vec<_> = study.points().iter().collect();
    let mut by_p = by_order.clone();
    by_p.sort_by_key(|point| point.p().threshold());
    let against_p: Vec<_> = by_order.chunk_by(|a, b| a.order() == b.order()).collect();
    let against_order: Vec<_> =
        by_p.chunk_by(|a, b| a.p().threshold() == b.p().threshold()).collect();

    let mut figures = Vec::new();
    for (swept, name, lines) in [(Swept::P, "p", against_p), (Swept::Order, "order", against_order)]
    {
        if lines.iter().any(|line| line.len() > 1) {
            let figure =
                |measure| (format!("{measure}-by-{name}"), sweep(study, measure, swept, &lines));
            figures.extend(study.measures().iter().map(figure));
        }
    }
    figures
}

fn sweep(study: &Study, measure: Measure, swept: Swept, lines: &[&[&Point]]) -> Figure {
    // Counts double with each order, so that only shares let several orders share an axis.
    let has_many_orders = study.points().windows(2).any(|pair| pair[0].order() != pair[1].order());
    let (axis, is_share) = match measure {
        Measure::Acyclic | Measure::Uso => ("Share of keys".into(), false),
        Measure::Coverage if has_many_orders => ("Coverage, % of patterns".into(), true),
        Measure::Cycles if has_many_orders => ("Cycles, % of the most possible".into(), true),
        Measure::Ones if has_many_orders => ("Ones, % of digits".into(), true),
        Measure::Components if has_many_orders => ("Components, % of corners".into(), true),
        _ => (title(measure), false),
    };
    let place = |point: &&Point| {
        let summary = study.summary(point, measure)?;
        let scale =
            if is_share { 100.0 / f64::from(measure.ceiling(point.order()).max(1)) } else { 1.0 };
        // The spread of a yes-or-no measure only repeats its mean.
        let (sd, min, max) = if measure.is_yes_or_no() {
            (None, summary.mean, summary.mean)
        } else {
            (summary.sd, summary.min.into(), summary.max.into())
        };
        Some(SweepPoint {
            x: if swept == Swept::P { point.p().get() } else { point.order().get().into() },
            mean: summary.mean * scale,
            sd: sd.map(|sd| sd * scale),
            min: min * scale,
            max: max * scale,
            exact_mean: study.exact_mean(point, measure).map(|mean| mean * scale),
        })
    };
    let series = |line: &&[&Point]| Series {
        label: if swept == Swept::P {
            format!("order {}", line[0].order())
        } else {
            format!("p = {}", line[0].p())
        },
        points: line.iter().filter_map(place).collect(),
    };
    let against = if swept == Swept::P { "p" } else { "order" };
    let heading = Heading::new(format!("{} against {against}", title(measure)), headline(study));
    Figure::sweep(
        &heading,
        swept,
        &axis,
        Scale::Linear,
        &lines.iter().map(series).collect::<Vec<_>>(),
    )
}
