//! `starmaze plot`: figures of finished studies, walks and benchmarks.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;

use crate::cli::exit::{bad_folder, bad_input};
use crate::cli::output::{Style, note, note_missing_letters};
use crate::cli::values::settings;
use crate::plot::{self, BENCH_CSV, Figure, FileType, Plots, Request};
use crate::{BadSetting, Finished, Settings};

/// File systems take names of up to 255 bytes.
const MAX_STEM_BYTES: usize = 250;

/// A figure, and what its files are called. All are drawn before any is saved.
type Drawn = (String, Figure);

/// Draw the figures of a study, or one figure of several laid over each other
///
/// Without --out, each figure goes into the study's figures/ folder as SVG and PNG, under the name
/// that --figure takes: coverage, coverage-log, joint, tails, or for a sweep coverage-by-p,
/// coverage-sd-by-p, correlation-by-p, full-by-p, coverage-by-order and so on. A figure of only
/// some points adds them to its name, as in coverage-by-p-order7.
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  starmaze plot study
  starmaze plot sweep --order 7,9 --figure coverage-sd-by-p --width 86mm --title '' --out spread.pdf
  starmaze plot fair loaded --figure coverage-log --labels 'Fair dice,Loaded dice' --out both.svg
  starmaze plot study --figure coverage-log --x-range 300:350 --y-label Probability --dpi 600 --out part.png
  starmaze plot study --figure coverage --out numbers.csv
  starmaze plot rare --sample study")]
pub(crate) struct Args {
    /// Finished study folders, or folders of `bench`
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// Draw just this figure [default: all, or with --out the main one]
    #[arg(long, value_name = "NAME")]
    figure: Option<String>,
    /// The file for that figure, ending in .svg, .png or .pdf; or in .csv, for the numbers that it draws
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// What the legend calls each study [default: its folder's name]
    #[arg(long, value_name = "A,B", value_delimiter = ',', allow_hyphen_values = true)]
    labels: Vec<String>,
    /// In place of the usual heading; '' leaves none
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// The printed width, as 86mm, 8.6cm, 3.4in or 244pt. Words keep a size that can be read [default: 165mm]
    #[arg(long, value_name = "WIDTH")]
    width: Option<String>,
    /// The scale of the x axis: linear or log [default: the figure's own]
    #[arg(long, value_name = "SCALE")]
    x_scale: Option<String>,
    /// The same for the y axis
    #[arg(long, value_name = "SCALE")]
    y_scale: Option<String>,
    /// The ends of the x axis. A warning says how much they hide [default: all the data]
    #[arg(long, value_name = "A:B", allow_hyphen_values = true)]
    x_range: Option<String>,
    /// The same for the y axis. For a walk they may be exponents, as in -700:0
    #[arg(long, value_name = "A:B", allow_hyphen_values = true)]
    y_range: Option<String>,
    /// In place of the x axis's usual words; '' leaves none
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    x_label: Option<String>,
    /// The same for the y axis
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    y_label: Option<String>,
    /// The dots an inch of a PNG, from 10 to 2400 [default: 300]
    #[arg(long, value_name = "N", allow_hyphen_values = true)]
    dpi: Option<String>,
    /// Draw only the points at these orders. A sweep of over 6 points gets histograms only for picked ones
    #[arg(long, value_name = "LIST")]
    order: Option<String>,
    /// And only those at these values of p. Without --figure or --out, this picks only histograms
    #[arg(long, value_name = "LIST", group = "family")]
    p: Option<String>,
    /// Or at these counts of flips, or shares such as 50%
    #[arg(long, value_name = "LIST", group = "family")]
    flips: Option<String>,
    /// Or at these counts of flips in each cell
    #[arg(long, value_name = "LIST", group = "family")]
    flips_per_cell: Option<String>,
    /// Or at these slopes
    #[arg(long, value_name = "LIST", group = "family")]
    slope: Option<String>,
    /// Over the curve of `tails`, lay this study or census [default: a quick sample]
    #[arg(long, value_name = "DIR")]
    sample: Option<PathBuf>,
    #[command(flatten)]
    style: Style,
}

impl Args {
    pub(crate) fn run(self) -> Result<()> {
        match &self.out {
            Some(file) => {
                let file_type = FileType::of(file)?;
                if file_type != FileType::Png && self.dpi.is_some() {
                    note("note: --dpi is for PNG, and changes nothing in this file");
                }
            }
            None if self.folders.len() > 1 => {
                return Err(bad_input(
                    "a figure of several studies belongs in no one folder; name its file with --out",
                ));
            }
            None => {}
        }
        let is_of_bench =
            |folder: &PathBuf| folder.join(BENCH_CSV).exists() && !folder.join("run.json").exists();
        let figures = match self.folders.iter().filter(|folder| is_of_bench(folder)).count() {
            0 => self.draw_studies()?,
            count if count == self.folders.len() && self.sample.is_none() => {
                vec![self.draw_bench()?]
            }
            _ => {
                return Err(bad_input(
                    "a folder of bench and a study share no figure; plot them apart",
                ));
            }
        };
        let files = self.save(&figures)?;
        for (name, figure) in &figures {
            figure.warnings().iter().for_each(|it| note(format!("warning: in {name}, {it}")));
        }
        let texts =
            [(&self.title, "--title"), (&self.x_label, "--x-label"), (&self.y_label, "--y-label")];
        for (text, flag) in texts {
            note_missing_letters(text.as_deref().unwrap_or(""), flag);
        }
        note_missing_letters(&self.labels.concat(), "--labels");
        self.style.print(&json!({ "files": files }), || files.join("\n") + "\n")
    }

    fn draw_bench(&self) -> Result<Drawn> {
        let request = self.request(true)?;
        if self.figure.as_ref().is_some_and(|name| name != "bench") {
            return Err(bad_input(
                "a folder of bench has one figure, called bench; leave out --figure",
            ));
        }
        if self.out.is_none() && (self.order.is_some() || self.p.is_some()) {
            return Err(bad_input(
                "a chart of some cases would replace that of all; name its file with --out",
            ));
        }
        Ok(("bench".into(), plot::bench(&self.folders, &request)?))
    }

    fn draw_studies(&self) -> Result<Vec<Drawn>> {
        let studies = self.folders.iter().chain(&self.sample).map(Finished::open);
        let studies = studies.collect::<Result<Vec<_>, _>>().map_err(bad_folder)?;
        let walks: Vec<_> = studies
            .iter()
            .filter_map(|study| if let Finished::Walk(tails) = study { Some(tails) } else { None })
            .collect();
        if self.sample.is_some() && walks.is_empty() {
            return Err(bad_input(
                "--sample goes over the curve of tails, and this study has none; leave it out",
            ));
        }
        if self.sample.is_some() && matches!(studies.last(), Some(Finished::Walk(_))) {
            return Err(bad_input(
                "--sample takes a sample or a census, and that folder belongs to a run of tails",
            ));
        }
        let (studies, request) =
            (studies.iter().collect::<Vec<_>>(), self.request(walks.is_empty())?);
        let plots = Plots::new(&studies, request.clone())?;
        let figures = match (&self.out, &self.figure) {
            (Some(_), name) | (None, name @ Some(_)) => {
                let name = name.as_deref().or(plots.names().next()).unwrap_or("coverage");
                let stem = if self.out.is_some() { name.into() } else { plots.file_stem(name) };
                vec![(stem, plots.draw(name)?)]
            }
            (None, None) => {
                if plots.leaves_out_points() {
                    note(
                        "note: for the histograms of a sweep, pick its points with --order and --p",
                    );
                }
                // Picking a few histograms must not cut the sweep's own figures down to those points.
                let whole = Plots::new(&studies, request.along_the_whole_sweep())?;
                let sweeps =
                    whole.names().filter(|name| whole.is_sweep(name)).map(|name| (&whole, name));
                let others =
                    plots.names().filter(|name| !plots.is_sweep(name)).map(|name| (&plots, name));
                let draw = |(plots, name): (&Plots, &str)| match plots.draw(name) {
                    Ok(figure) => Ok((plots.file_stem(name), figure)),
                    Err(error) if error.is_bad_input() => {
                        Err(bad_input(format!("in {name}, {error}")))
                    }
                    Err(error) => Err(error.into()),
                };
                sweeps.chain(others).map(draw).collect::<Result<_>>()?
            }
        };
        if let Some(warning) = plots.unmatched() {
            note(format!("warning: {warning}"));
        }
        if walks.iter().any(|tails| !tails.convergence().converged) {
            note("warning: the walk has not converged, and the figure says so");
        }
        Ok(figures)
    }

    /// The curves of walks say what they are, and need no folder's name.
    pub(super) fn request(&self, needs_names: bool) -> Result<Request, BadSetting> {
        let mut labels: Vec<_> = self.labels.iter().map(|label| label.trim().to_owned()).collect();
        if labels.is_empty() && self.folders.len() > 1 && needs_names {
            labels.extend(
                self.folders
                    .iter()
                    .map(|folder| folder.display().to_string().trim_end_matches('/').into()),
            );
        }
        Ok(Request {
            labels,
            ..settings!(self: title width x_scale y_scale x_range y_range x_label y_label dpi order p flips flips_per_cell slope)
                .collect::<Settings>()
                .request()?
        })
    }

    /// Gives the files' paths.
    fn save(&self, figures: &[Drawn]) -> Result<Vec<String>> {
        if let (Some(file), [(_, figure)]) = (&self.out, figures) {
            plot::save(figure, file)?;
            return Ok(vec![file.display().to_string()]);
        }
        if figures.iter().any(|(stem, _)| stem.len() > MAX_STEM_BYTES) {
            return Err(bad_input(
                "these points are too many to list in the figure's name; name its file with --out",
            ));
        }
        let (folder, mut files) = (self.folders[0].join("figures"), Vec::new());
        fs::create_dir_all(&folder).map_err(|cause| {
            bad_input(format!(
                "cannot write to {}: {cause}; name a file with --out",
                folder.display()
            ))
        })?;
        for (stem, figure) in figures {
            files.extend(
                plot::save_both(figure, &folder, stem)?.map(|path| path.display().to_string()),
            );
        }
        Ok(files)
    }
}
