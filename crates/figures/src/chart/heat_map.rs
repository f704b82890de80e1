//! The number of keys at each pair of coverage and cycles.

use std::collections::BTreeMap;

use starmaze_core::Measure;

use super::axis::{Axis, Kind};
use super::design::{AxisOptions, Design, Scale};
use super::frame::{self, Frame, Layout, Side};
use super::hidden::Hidden;
use super::histogram::measure_axis;
use super::lattice::Lattice;
use super::number::{self, decade, power_of_ten};
use crate::canvas::Paint;
use crate::data::{Cell, Data};
use crate::error::FigureError;
use crate::figure::Figure;
use crate::palette;
use crate::shape::{Rect, Shape};

// These limits bound the size of the file, whatever the size of the data.
const MAX_COLUMNS: u64 = 128;
const MAX_ROWS: u64 = 100;
const SHADES: usize = 64;

const BAR_GAP: f64 = 10.0;
const BAR_WIDTH: f64 = 10.0;

impl Figure {
    /// A heat map of `(coverage, cycles, keys)` triples, in any order, on a log colour scale.
    ///
    /// Where values are too many to print apart, a cell adds up its neighbours, and the colour bar
    /// says how large cells are.
    pub fn heat_map(
        design: &Design,
        joint: impl IntoIterator<Item = (u32, u32, u64)>,
    ) -> Result<Self, FigureError> {
        let mut x_axis = measure_axis(Measure::Coverage).with('x', &design.x)?;
        let mut y_axis = measure_axis(Measure::Cycles).with('y', &design.y)?;
        let mut joint: Vec<_> = joint.into_iter().filter(|&(_, _, keys)| keys > 0).collect();
        let (all, mut hidden) =
            (joint.iter().map(|it| it.2 as f64).sum::<f64>(), Hidden::default());
        let within =
            joint.iter().filter(|it| x_axis.holds(it.0.into()) && y_axis.holds(it.1.into()));
        let columns = Cells::over(within.clone().map(|triple| triple.0), MAX_COLUMNS);
        let rows = Cells::over(within.map(|triple| triple.1), MAX_ROWS);
        // A cell shows whole or not at all, or one at the end of a range would look emptier than it is.
        joint.retain(|&(x, y, keys)| {
            let (x, y) = (columns.centre(x) as f64 / 2.0, rows.centre(y) as f64 / 2.0);
            hidden.count(&[(&x_axis, x), (&y_axis, y)], keys as f64 / all)
        });
        let mut counts = BTreeMap::<_, u64>::new();
        for (coverage, cycles, keys) in joint {
            let count = counts.entry((columns.centre(coverage), rows.centre(cycles))).or_default();
            *count = count.saturating_add(keys);
        }
        let cell =
            |((x, y), count): ((u64, u64), _)| Cell { x: x as f64 / 2.0, y: y as f64 / 2.0, count };
        let cells: Vec<_> = counts.into_iter().map(cell).collect();
        x_axis.fit(cells.iter().flat_map(|cell| columns.edges(cell.x)));
        y_axis.fit(cells.iter().flat_map(|cell| rows.edges(cell.y)));

        let colour_axis = colour_axis(&cells, &columns, &rows)?;
        let height = frame::plot_height(design, 260.0);
        let right = BAR_GAP + BAR_WIDTH + frame::breadth(&colour_axis, height);
        let layout = Layout { plot_height: Some(height), right, ..Layout::default() };
        let mut frame = Frame::new(design, x_axis, y_axis, layout);
        frame.head(hidden.warnings(), None, &[]);
        frame.rule_across();
        frame.rule_down();
        if cells.is_empty() {
            frame.note_no_data();
        }
        let mut shapes = vec![Shape::new(); SHADES];
        for cell in &cells {
            let shade = (colour_axis.position(cell.count as f64) * SHADES as f64 + 1e-9) as usize;
            let [left, right] = columns.edges(cell.x).map(|x| frame.x(x));
            let [bottom, top] = rows.edges(cell.y).map(|y| frame.y(y));
            shapes[shade.min(SHADES - 1)].rect(Rect { left, top, right, bottom });
        }
        for (shade, shape) in shapes.iter().enumerate() {
            frame.canvas.draw("cells", shape, paint(shade));
        }
        draw_colour_bar(&mut frame, &colour_axis);
        Ok(frame.finish(Data::Cells(cells)))
    }
}

/// Equal ranges of values along one axis. Each holds the same number of the lattice's places.
struct Cells {
    lattice: Lattice,
    width: u64,
}

impl Cells {
    fn over(values: impl Iterator<Item = u32> + Clone, max_count: u64) -> Self {
        let lattice = Lattice::of(values).unwrap_or(Lattice { first: 0, last: 0, step: 1 });
        let places = u64::from((lattice.last - lattice.first) / lattice.step) + 1;
        let group = places.div_ceil(max_count);
        Self { lattice, width: group * u64::from(lattice.step) }
    }

    /// Twice the middle of a value's cell, which is a whole number. Off the lattice, it is its own middle.
    fn centre(&self, value: u32) -> u64 {
        let beyond = value.checked_sub(self.lattice.first).filter(|it| it % self.lattice.step == 0);
        let Some(beyond) = beyond else { return 2 * u64::from(value) };
        let start = u64::from(value) - u64::from(beyond) % self.width;
        2 * start + self.width - u64::from(self.lattice.step)
    }

    fn edges(&self, centre: f64) -> [f64; 2] {
        [-0.5, 0.5].map(|side| centre + side * self.width as f64)
    }
}

fn colour_axis(cells: &[Cell], columns: &Cells, rows: &Cells) -> Result<Axis, FigureError> {
    let title = match [columns.width, rows.width].map(|width| width as f64) {
        [1.0, 1.0] => "Keys".into(),
        [x, y] => format!("Keys in each {} × {} cell", number::fixed(x, 0), number::fixed(y, 0)),
    };
    let counts = cells.iter().map(|cell| cell.count);
    let low = power_of_ten(decade(counts.clone().min().unwrap_or(1) as f64));
    let range = Some((low, (counts.max().unwrap_or(1) as f64).max(10.0 * low)));
    let options = AxisOptions { range, ..AxisOptions::default() };
    let mut axis = Axis::new(&title, Kind::Numbers, Scale::Log).with('z', &options)?;
    axis.fit([].into_iter());
    Ok(axis)
}

fn paint(shade: usize) -> Paint {
    Paint::fill(palette::ramp(shade as f64 / (SHADES - 1) as f64)).crisp()
}

fn draw_colour_bar(frame: &mut Frame, colour_axis: &Axis) {
    let left = frame.plot.right + BAR_GAP;
    let bar = Rect { left, right: left + BAR_WIDTH, ..frame.plot };
    for shade in 0..SHADES {
        // Each shade runs to the top and is covered by the next, which leaves no seams.
        let bottom = bar.bottom - bar.height() * shade as f64 / SHADES as f64;
        frame.canvas.draw("colour-bar", Shape::new().rect(Rect { bottom, ..bar }), paint(shade));
    }
    frame::draw_upright_axis(&mut frame.canvas, colour_axis, bar, Side::Right);
}
