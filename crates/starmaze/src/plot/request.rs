//! What to draw of some studies, and how.

use std::collections::{BTreeSet, HashSet};
use std::ops::RangeInclusive;

use starmaze_core::job::{Error, RefusalKind, Result};
use starmaze_core::{Family, FlipShare, Order, Probability, Scope};
use starmaze_figures::{AxisOptions, Design, Figure, Scale};

/// In millimetres. Below that, the axes' words leave no room for the plot.
const WIDTHS: RangeInclusive<f64> = 60.0..=500.0;

/// Start from [`Request::default`], and set the fields. A list that is left empty picks every point.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Request {
    /// What the legend calls each study.
    pub labels: Vec<String>,
    /// In place of the usual heading. An empty one leaves no heading.
    pub title: Option<String>,
    /// In millimetres, from 60 to 500. By default, 165.
    pub width: Option<f64>,
    /// In place of the figure's usual scale along x.
    pub x_scale: Option<Scale>,
    /// The same along y.
    pub y_scale: Option<Scale>,
    /// The ends of the x axis.
    pub x_range: Option<(f64, f64)>,
    /// The ends of the y axis. Those of a walk's probabilities may be given as their exponents.
    pub y_range: Option<(f64, f64)>,
    /// In place of the x axis's usual words. An empty label leaves none.
    pub x_label: Option<String>,
    /// The same for the y axis.
    pub y_label: Option<String>,
    /// The dots an inch of a PNG, from 10 to 2400. By default, 300.
    pub dpi: Option<u32>,
    /// Draw only the points with these orders.
    pub orders: Vec<Order>,
    /// And with these values of p.
    pub probabilities: Vec<Probability>,
    /// Or these counts of flips.
    pub flips: Vec<u32>,
    /// Or these counts of flips in each dimension.
    pub flips_per_cell: Vec<u32>,
    /// Beside `flips`: the counts that are these shares of the digits at each order.
    pub flip_shares: Vec<FlipShare>,
    /// The same for `flips_per_cell`.
    pub flip_shares_per_cell: Vec<FlipShare>,
    /// Or these slopes.
    pub slopes: Vec<f64>,
}

impl Request {
    pub(super) fn check(&self, studies: usize) -> Result<()> {
        let problem = if studies == 0 {
            "there is nothing to plot; name a study".into()
        } else if ![0, studies].contains(&self.labels.len()) {
            format!(
                "there are {} labels for {studies} studies; give one for each",
                self.labels.len()
            )
        } else if let Some(width) = self.width.filter(|width| !WIDTHS.contains(width)) {
            format!("a figure is {} to {} mm wide, not {width:.1}", WIDTHS.start(), WIDTHS.end())
        } else {
            return Ok(());
        };
        Err(Error::refused(RefusalKind::BadPlan, problem))
    }

    /// A title of the caller's own stands alone.
    pub(super) fn design(&self, title: String, caption: String) -> Design {
        Design {
            title: self.title.clone().unwrap_or(title),
            caption: self.title.is_none().then_some(caption),
            width: self.width.map(|millimetres| millimetres / 25.4 * 72.0),
            x: AxisOptions {
                scale: self.x_scale,
                range: self.x_range,
                label: self.x_label.clone(),
            },
            y: AxisOptions {
                scale: self.y_scale,
                range: self.y_range,
                label: self.y_label.clone(),
            },
        }
    }

    pub(super) fn at_its_dpi(&self, figure: Figure) -> Result<Figure> {
        Ok(self.dpi.into_iter().try_fold(figure, Figure::with_dpi)?)
    }

    pub(super) fn label(&self, study: usize) -> String {
        self.labels.get(study).cloned().unwrap_or_else(|| format!("study {}", study + 1))
    }

    pub(super) fn picks_a_parameter(&self) -> bool {
        self.probabilities.len()
            + self.flips.len()
            + self.flips_per_cell.len()
            + self.slopes.len()
            + self.flip_shares.len()
            + self.flip_shares_per_cell.len()
            > 0
    }

    pub(super) fn narrows(&self) -> bool {
        !self.orders.is_empty() || self.picks_a_parameter()
    }

    /// The same, but with every value of the parameter.
    pub fn along_the_whole_sweep(&self) -> Self {
        let (probabilities, flips, flips_per_cell, slopes) = Default::default();
        let (flip_shares, flip_shares_per_cell) = Default::default();
        Self {
            probabilities,
            flips,
            flips_per_cell,
            flip_shares,
            flip_shares_per_cell,
            slopes,
            ..self.clone()
        }
    }

    /// The shares of flips that pick this point.
    pub(super) fn shares_picking(&self, family: &Family) -> Vec<FlipShare> {
        let Family::Flips(flips) = family else { return Vec::new() };
        let is_of_key = flips.scope() == Scope::Key;
        let shares = if is_of_key { &self.flip_shares } else { &self.flip_shares_per_cell };
        let gives_it = |&share: &_| flips.scope().flips_in(share, family.order()) == flips.count();
        shares.iter().copied().filter(gives_it).collect()
    }

    pub(super) fn unmatched(&self, picked: impl Iterator<Item = Family> + Clone) -> Vec<String> {
        let met: BTreeSet<_> = picked.clone().flat_map(|it| self.shares_picking(&it)).collect();
        let shares = self.flip_shares.iter().chain(&self.flip_shares_per_cell);
        let (orders, values): (HashSet<_>, HashSet<_>) =
            picked.map(|family| (family.order(), format!("{:.9}", family.parameter().1))).unzip();
        let counts = self.flips.iter().chain(&self.flips_per_cell).map(|&count| f64::from(count));
        let asked = self
            .probabilities
            .iter()
            .map(|p| p.get())
            .chain(counts)
            .chain(self.slopes.iter().copied());
        let absent = self
            .orders
            .iter()
            .filter(|order| !orders.contains(order))
            .map(|order| format!("order {order}"));
        absent
            .chain(
                asked
                    .filter(|value| !values.contains(&format!("{value:.9}")))
                    .map(|value| value.to_string()),
            )
            .chain(shares.filter(|share| !met.contains(share)).map(FlipShare::to_string))
            .collect()
    }

    pub(super) fn picks(&self, family: &Family) -> bool {
        let has_parameter = match family {
            Family::Coins(coins) => {
                self.probabilities.iter().any(|p| p.threshold() == coins.p.threshold())
            }
            Family::Flips(flips) if flips.scope() == Scope::Key => {
                self.flips.contains(&flips.count())
            }
            Family::Flips(flips) => self.flips_per_cell.contains(&flips.count()),
            Family::Landscape(landscape) => self.slopes.contains(&landscape.slope()),
        };
        (self.orders.is_empty() || self.orders.contains(&family.order()))
            && (has_parameter
                || !self.shares_picking(family).is_empty()
                || !self.picks_a_parameter())
    }
}
