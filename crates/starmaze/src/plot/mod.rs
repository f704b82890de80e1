//! Figures of one or more studies. `docs/figures.md` lists them by name.
//!
//! ```
//! use starmaze::plot::{Plots, Request};
//! use starmaze::{Finished, Measures, Order};
//!
//! let census = Finished::Counts(starmaze::census(&[Order::new(3)?], Measures::PLAIN)?);
//! let plots = Plots::new(&[&census], Request::default())?;
//! assert_eq!(plots.names().next(), Some("coverage"));
//! assert!(plots.draw("coverage-log")?.svg().contains("exact census"));
//! # Ok::<(), starmaze::Error>(())
//! ```

mod files;
mod histograms;
mod names;
mod quantity;
mod request;
mod sweeps;
mod tails;
mod theory;

use starmaze_core::Measure;
use starmaze_core::job::RefusalKind;
use starmaze_core::text::{abridged, quoted};
pub use starmaze_figures::{Figure, FigureError};
use starmaze_figures::{Heading, Scale};
use starmaze_tails::Tails;

pub use self::files::save;
pub use self::files::{FileType, save_both};
use self::quantity::Quantity;
pub use self::request::Request;
use self::sweeps::Axis;
use starmaze_core::job::{Error, Result};
use starmaze_folder::Finished;
use starmaze_sampler::Law;

/// The names that a refusal lists.
const MOST_NAMES_SHOWN: usize = 24;

/// The figures that some finished work can give. None is drawn until it is asked for.
pub struct Plots<'a> {
    request: Request,
    /// Those that the request picks, each with the number of its study.
    laws: Vec<(usize, Law<'a>)>,
    walks: Vec<(usize, &'a Tails)>,
    studies: Vec<&'a Finished>,
    charts: Vec<Named>,
}

struct Named {
    name: String,
    chart: Chart,
    /// Whether it is drawn without being asked for by name.
    is_usual: bool,
}

#[derive(Clone, Copy)]
enum Chart {
    /// Of one law, or else of them all.
    Histogram(Option<usize>, Measure, Scale),
    HeatMap(usize),
    Sweep(Quantity, Axis),
    Tails {
        is_close: bool,
    },
}

impl<'a> Plots<'a> {
    /// Several studies are laid over each other. If any is a walk, the others are laid over its curve.
    pub fn new(studies: &[&'a Finished], request: Request) -> Result<Self> {
        request.check(studies.len())?;
        let (mut laws, mut walks) = (Vec::new(), Vec::new());
        for (number, &study) in studies.iter().enumerate() {
            let before = laws.len();
            laws.extend(
                study
                    .laws()
                    .into_iter()
                    .filter(|law| request.picks(&law.family))
                    .map(|law| (number, law)),
            );
            match study {
                Finished::Walk(tails) if request.picks(tails.dice().family()) => {
                    walks.push((number, tails))
                }
                _ if laws.len() > before => {}
                _ => {
                    let name =
                        if studies.len() > 1 { request.label(number) } else { "the study".into() };
                    let axis = study.laws().first().map_or("p", |law| law.family.parameter().0);
                    let message = format!(
                        "{name} has no such point; its tables list its orders and values of {axis}"
                    );
                    return Err(Error::refused(RefusalKind::BadPlan, message));
                }
            }
        }
        let mut plots = Self { request, laws, walks, studies: studies.into(), charts: Vec::new() };
        plots.charts = if plots.walks.is_empty() {
            plots.sweep_charts().into_iter().chain(plots.histogram_charts()).collect()
        } else {
            plots.tails_charts()?
        };
        Ok(plots)
    }

    /// The names of the usual figures, the main one first.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.charts.iter().filter(|chart| chart.is_usual).map(|chart| &*chart.name)
    }

    /// Whether the figure of this name runs along a sweep.
    pub fn is_sweep(&self, name: &str) -> bool {
        self.charts
            .iter()
            .any(|named| matches!(named.chart, Chart::Sweep(..)) && named.name == name)
    }

    /// A warning, if the request names orders or parameters that no study has.
    pub fn unmatched(&self) -> Option<String> {
        let walked = self.walks.iter().map(|(_, tails)| tails.dice().family().clone());
        let picked = self.laws.iter().map(|(_, law)| law.family.clone()).chain(walked);
        let absent = self.request.unmatched(picked).join(", ");
        (!absent.is_empty()).then(|| format!("no point was drawn at {}", abridged(&absent, 80)))
    }

    /// Whether some points' histograms are not among the usual figures.
    pub fn leaves_out_points(&self) -> bool {
        let is_of_a_point = |named: &&Named| matches!(named.chart, Chart::Histogram(..));
        self.walks.is_empty()
            && !self.charts.iter().filter(is_of_a_point).any(|named| named.is_usual)
    }

    /// The figure of this name.
    pub fn draw(&self, name: &str) -> Result<Figure> {
        let Some(named) = self.charts.iter().find(|chart| chart.name == name) else {
            let mut names: Vec<_> =
                self.charts.iter().map(|chart| &*chart.name).take(MOST_NAMES_SHOWN).collect();
            names.extend((self.charts.len() > names.len()).then_some("..."));
            let choice = if names.is_empty() {
                "pick fewer points".into()
            } else {
                format!("use one of {}", names.join(", "))
            };
            return Err(Error::refused(
                RefusalKind::BadPlan,
                format!("there is no figure {} here; {choice}", quoted(name)),
            ));
        };
        match named.chart {
            Chart::Histogram(Some(law), measure, scale) => Ok(self.histogram(law, measure, scale)),
            Chart::Histogram(None, measure, scale) => Ok(self.overlaid_histograms(measure, scale)),
            Chart::HeatMap(law) => Ok(self.heat_map(law)),
            Chart::Sweep(quantity, axis) => Ok(self.sweep(quantity, axis)),
            Chart::Tails { is_close } => self.tails(is_close),
        }
    }

    /// A title of the caller's own stands alone.
    fn heading(&self, title: String, subtitle: String) -> Heading {
        let given = self.request.title.as_ref().map(|title| Heading::new(title, ""));
        given.unwrap_or_else(|| Heading::new(title, subtitle)).at_width(self.request.points_wide())
    }

    /// The measures that every study has.
    fn measures(&self) -> Vec<Measure> {
        let mut measures = self.laws[0].1.measures();
        for of_a_study in self.laws.chunk_by(|a, b| a.0 == b.0) {
            measures.retain(|measure| of_a_study[0].1.measures().contains(measure));
        }
        measures
    }

    /// What a legend calls a series: its study, where there is a label to give, and then `detail`.
    fn series_label(&self, study: usize, detail: Option<String>) -> String {
        let is_named = self.studies.len() > 1 || !self.request.labels.is_empty();
        let parts: Vec<_> =
            is_named.then(|| self.request.label(study)).into_iter().chain(detail).collect();
        parts.join(", ")
    }
}
