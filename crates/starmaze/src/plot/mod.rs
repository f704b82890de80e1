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

mod bench;
mod files;
mod histograms;
mod names;
mod plots;
mod quantity;
mod request;
mod sweeps;
mod tails;
mod theory;

use starmaze_core::job::{Error, RefusalKind, Result};
use starmaze_core::text::{abridged, quoted};
pub use starmaze_figures::{Cell, Data, Figure, FigureError, Row, Scale};
use starmaze_folder::Finished;

pub use self::bench::{BENCH_CSV, bench};
pub use self::files::{FileType, save, save_both};
#[cfg(feature = "cli")]
pub(crate) use self::histograms::CARTANS_BAND;
pub use self::plots::Plots;
use self::plots::{Chart, Named};
pub use self::request::Request;

/// The names that a refusal lists.
const MOST_NAMES_SHOWN: usize = 24;

impl<'a> Plots<'a> {
    /// Several studies are laid over each other. If any is a walk, the others are laid over its curve.
    pub fn new(studies: &[&'a Finished], request: Request) -> Result<Self> {
        request.check(studies.len())?;
        let (mut laws, mut empty, mut walks) = (Vec::new(), Vec::new(), Vec::new());
        for (number, &study) in studies.iter().enumerate() {
            let before = laws.len();
            let picked = study.laws().into_iter().filter(|law| request.picks(&law.family));
            let (with_keys, without): (Vec<_>, Vec<_>) = picked.partition(|law| law.keys() > 0);
            laws.extend(with_keys.into_iter().map(|law| (number, law)));
            empty.extend(without.iter().map(|law| law.family.clone()));
            match study {
                Finished::Walk(tails) if request.picks(tails.dice().family()) => {
                    walks.push((number, tails))
                }
                _ if laws.len() > before => {}
                _ => {
                    let name =
                        if studies.len() > 1 { request.label(number) } else { "the study".into() };
                    let axis = study.laws().first().map_or("p", |law| law.family.parameter().0);
                    let message = match without.first().and_then(|law| law.condition()) {
                        Some(condition) => format!(
                            "no key passed '{condition}' at these points of {name}, so there is nothing to draw"
                        ),
                        None => format!(
                            "{name} has no such point; its tables list its orders and values of {axis}"
                        ),
                    };
                    return Err(Error::refused(RefusalKind::BadPlan, message));
                }
            }
        }
        let mut plots =
            Self { request, laws, empty, walks, studies: studies.into(), charts: Vec::new() };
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

    /// A warning, if the request names orders or parameters that no study has, or points at which
    /// no key passed.
    pub fn unmatched(&self) -> Option<String> {
        let walked = self.walks.iter().map(|(_, tails)| tails.dice().family().clone());
        let picked = self.laws.iter().map(|(_, law)| law.family.clone()).chain(walked);
        let absent = self.request.unmatched(picked.chain(self.empty.iter().cloned())).join(", ");
        let empty = self.empty.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ");
        let warnings = [
            ("no point was drawn at", absent),
            ("nothing is drawn where no key passed, at", empty),
        ];
        let due = warnings.iter().filter(|(_, points)| !points.is_empty());
        let due: Vec<_> =
            due.map(|(words, points)| format!("{words} {}", abridged(points, 80))).collect();
        (!due.is_empty()).then(|| due.join("; "))
    }

    /// Whether some points' histograms are not among the usual figures.
    pub fn leaves_out_points(&self) -> bool {
        let is_of_a_point = |named: &&Named| matches!(named.chart, Chart::Histogram(..));
        self.walks.is_empty()
            && !self.charts.iter().filter(is_of_a_point).any(|named| named.is_usual)
    }

    /// The figure of this name. Its [`warnings`](Figure::warnings) say what its axes hide.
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
        self.request.at_its_dpi(match named.chart {
            Chart::Histogram(Some(law), measure, scale) => self.histogram(law, measure, scale)?,
            Chart::Histogram(None, measure, scale) => self.overlaid_histograms(measure, scale)?,
            Chart::HeatMap(law) => self.heat_map(law)?,
            Chart::Sweep(quantity, axis) => self.sweep(quantity, axis)?,
            Chart::Tails { is_close } => self.tails(is_close)?,
        })
    }
}
