//! `starmaze plot`: figures of a finished study or walk.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use starmaze::plot::{self, Figure};
use starmaze::{CoverageCensus, Order, Point, Probability, Study, Tails};
use starmaze_core::{Family, Scope};

use crate::exit::{bad_folder, bad_input};
use crate::output::{Style, note};
use crate::values::{self, List};

/// A longer sweep gets histograms only for the points that the flags pick.
const MOST_POINTS_UNASKED: usize = 6;

/// Draw a study's histograms, heat map, sweeps or tails into its figures/ folder, as SVG and PNG
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze plot study
  starmaze plot sweep --order 9 --p 0.5,0.9
  starmaze plot rare --sample study")]
pub(crate) struct Args {
    /// A finished study folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Draw histograms and heat maps at these orders [default: all, in a study of up to 6 points]
    #[arg(long, value_name = "LIST", value_parser = values::orders)]
    order: Option<List<Order>>,
    /// Draw histograms and heat maps at these values of p
    #[arg(long, value_name = "LIST", value_parser = values::probabilities, group = "family")]
    p: Option<List<Probability>>,
    /// Or at these counts of flips
    #[arg(long, value_name = "LIST", value_parser = values::flip_counts, group = "family")]
    flips: Option<List<u32>>,
    /// Or at these counts of flips in each cell
    #[arg(long, value_name = "LIST", value_parser = values::flip_counts, group = "family")]
    flips_per_cell: Option<List<u32>>,
    /// Or at these slopes
    #[arg(long, value_name = "LIST", value_parser = values::slopes, group = "family")]
    slope: Option<List<f64>>,
    /// Over the curve of `tails`, lay this study or census [default: a quick sample]
    #[arg(long, value_name = "DIR", conflicts_with_all = ["order", "family"])]
    sample: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        let files = if Tails::is_in(&self.folder) {
            self.plot_tails()?
        } else if CoverageCensus::is_in(&self.folder) {
            self.plot_coverage_census()?
        } else {
            self.plot_study()?
        };
        self.style.print(&json!({ "files": files }), || files.join("\n") + "\n")
    }

    fn plot_study(&self) -> Result<Vec<String>> {
        let study = starmaze::open(&self.folder).map_err(bad_folder)?;
        if self.sample.is_some() {
            return Err(bad_input(
                "--sample goes over the curve of tails, and this study has none; leave it out",
            ));
        }
        let of_points =
            self.picked_points(&study)?.into_iter().flat_map(|at| plot::point(&study, at));
        self.save_all(plot::sweeps(&study).into_iter().chain(of_points))
    }

    fn plot_coverage_census(&self) -> Result<Vec<String>> {
        if self.picks_points() || self.sample.is_some() {
            return Err(bad_input(
                "a census of coverage is drawn whole; leave out --sample and the flags that pick points",
            ));
        }
        let census = starmaze::open_coverage_census(&self.folder).map_err(bad_folder)?;
        self.save_all(plot::coverage_census(&census))
    }

    fn plot_tails(&self) -> Result<Vec<String>> {
        if self.picks_points() {
            return Err(bad_input(
                "a run of tails has one point; leave out the flags that pick points",
            ));
        }
        let tails = starmaze::open_tails(&self.folder).map_err(bad_folder)?;
        let figures = match &self.sample {
            Some(folder) if CoverageCensus::is_in(folder) => plot::tails_with_census(
                &tails,
                &starmaze::open_coverage_census(folder).map_err(bad_folder)?,
            ),
            Some(folder) => plot::tails(&tails, Some(&starmaze::open(folder).map_err(bad_folder)?)),
            None => plot::tails(&tails, None),
        }?;
        if !tails.convergence().converged {
            note("warning: the walk has not converged, and the figure says so");
        }
        self.save_all(figures)
    }

    fn save_all(&self, named: impl IntoIterator<Item = (String, Figure)>) -> Result<Vec<String>> {
        let figures = self.folder.join("figures");
        fs::create_dir_all(&figures).map_err(|cause| {
            bad_input(format!(
                "cannot write to {}: {cause}; plot a copy of the study",
                figures.display()
            ))
        })?;
        let mut files = Vec::new();
        for (name, figure) in named {
            files.extend(
                plot::save(&figure, &figures, &name)?.map(|path| path.display().to_string()),
            );
        }
        Ok(files)
    }

    fn picks_points(&self) -> bool {
        self.order.is_some() || self.picks_values()
    }

    fn picks_values(&self) -> bool {
        let counts = self.flips.as_ref().or(self.flips_per_cell.as_ref());
        self.p.is_some() || counts.is_some() || self.slope.is_some()
    }

    fn lists(&self, family: &Family) -> bool {
        match family {
            Family::Coins(coins) => {
                self.p.iter().flat_map(|ps| &ps.0).any(|p| p.threshold() == coins.p.threshold())
            }
            Family::Flips(flips) => {
                let counts =
                    if flips.scope() == Scope::Key { &self.flips } else { &self.flips_per_cell };
                counts.iter().any(|counts| counts.0.contains(&flips.count()))
            }
            Family::Landscape(landscape) => {
                self.slope.iter().any(|slopes| slopes.0.contains(&landscape.slope()))
            }
        }
    }

    fn picked_points<'a>(&self, study: &'a Study) -> Result<Vec<&'a Point>> {
        let points = study.points();
        let axis = points.first().map_or("", |point| point.parameter().0);
        if !self.picks_points() && points.len() > MOST_POINTS_UNASKED {
            let flags = format!("--order and --{}", axis.replace('_', "-"));
            note(format!("note: for the histograms of a sweep, pick its points with {flags}"));
            return Ok(Vec::new());
        }
        let is_picked = |point: &&Point| {
            self.order.as_ref().is_none_or(|orders| orders.0.contains(&point.order()))
                && (!self.picks_values() || self.lists(point.family()))
        };
        let picked: Vec<_> = points.iter().filter(is_picked).collect();
        if picked.is_empty() {
            return Err(bad_input(format!(
                "the study has no such point; summary.csv lists its orders and values of {axis}"
            )));
        }
        Ok(picked)
    }
}
