//! The number of keys at each pair of coverage and cycles.

use starmaze_core::Measure;

use super::axis::Axis;
use super::frame::{self, Frame, Heading, Layout, Side};
use super::histogram::axis_title;
use super::lattice::Lattice;
use super::number::{self, decade, power_of_ten};
use crate::canvas::Paint;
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
    pub fn heat_map(heading: &Heading, joint: impl IntoIterator<Item = (u32, u32, u64)>) -> Self {
        let joint: Vec<_> = joint.into_iter().filter(|&(_, _, keys)| keys > 0).collect();
        let columns = Cells::over(joint.iter().map(|triple| triple.0), MAX_COLUMNS);
        let rows = Cells::over(joint.iter().map(|triple| triple.1), MAX_ROWS);
        let mut counts = vec![vec![0u128; columns.count]; rows.count];
        for &(coverage, cycles, keys) in &joint {
            counts[rows.index(cycles)][columns.index(coverage)] += u128::from(keys);
        }

        let colour_axis = colour_axis(&counts, &columns, &rows);
        let right = BAR_GAP + BAR_WIDTH + frame::breadth(&colour_axis);
        let layout = Layout { plot_height: 260.0, right, ..Layout::default() };
        let (x_axis, y_axis) = (columns.axis(Measure::Coverage), rows.axis(Measure::Cycles));
        let mut frame = Frame::new(heading, x_axis, y_axis, layout);
        frame.rule_across();
        frame.rule_down();
        if joint.is_empty() {
            frame.note_no_data();
        }

        let origin = frame.position(columns.edge(0), rows.edge(0));
        let next = frame.position(columns.edge(1), rows.edge(1));
        let cell = (next.0 - origin.0, next.1 - origin.1);
        for (shade, shape) in shapes_by_shade(&counts, &colour_axis).iter().enumerate() {
            frame.canvas.draw_on_grid(shape, paint(shade), origin, cell);
        }
        draw_colour_bar(&mut frame, &colour_axis);
        frame.finish()
    }
}

/// Equal ranges of values along one axis. Each holds the same number of the lattice's places.
struct Cells {
    lattice: Lattice,
    width: u64,
    count: usize,
}

impl Cells {
    fn over(values: impl Iterator<Item = u32> + Clone, max_count: u64) -> Self {
        let lattice = Lattice::of(values).unwrap_or(Lattice { first: 0, last: 0, step: 1 });
        let places = u64::from((lattice.last - lattice.first) / lattice.step) + 1;
        let group = places.div_ceil(max_count);
        let count = places.div_ceil(group) as usize;
        Self { lattice, width: group * u64::from(lattice.step), count }
    }

    fn index(&self, value: u32) -> usize {
        (u64::from(value - self.lattice.first) / self.width) as usize
    }

    /// The value at which a cell starts.
    fn edge(&self, index: usize) -> f64 {
        let first = f64::from(self.lattice.first) - f64::from(self.lattice.step) / 2.0;
        first + index as f64 * self.width as f64
    }

    fn axis(&self, measure: Measure) -> Axis {
        Axis::whole(&axis_title(measure), self.edge(0), self.edge(self.count))
    }
}

fn colour_axis(counts: &[Vec<u128>], columns: &Cells, rows: &Cells) -> Axis {
    let title = match [columns.width, rows.width].map(|width| width as f64) {
        [1.0, 1.0] => "Keys".into(),
        [x, y] => format!("Keys in each {} × {} cell", number::fixed(x, 0), number::fixed(y, 0)),
    };
    let occupied = counts.iter().flatten().filter(|&&keys| keys > 0);
    let low = power_of_ten(decade(*occupied.clone().min().unwrap_or(&1) as f64));
    Axis::log(&title, low, (*occupied.max().unwrap_or(&1) as f64).max(10.0 * low))
}

/// The cells of each shade, in grid coordinates, with runs along a row joined.
fn shapes_by_shade(counts: &[Vec<u128>], colour_axis: &Axis) -> Vec<Shape> {
    let shade = |keys: u128| (colour_axis.position(keys as f64) * SHADES as f64) as usize;
    let mut shapes = vec![Shape::new(); SHADES];
    for (row, counts) in counts.iter().enumerate() {
        let shades: Vec<_> =
            counts.iter().map(|&keys| (keys > 0).then(|| shade(keys).min(SHADES - 1))).collect();
        let (mut left, top) = (0.0, row as f64);
        for run in shades.chunk_by(PartialEq::eq) {
            let right = left + run.len() as f64;
            if let Some(shade) = run[0] {
                shapes[shade].rect(Rect { left, top, right, bottom: top + 1.0 });
            }
            left = right;
        }
    }
    shapes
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
