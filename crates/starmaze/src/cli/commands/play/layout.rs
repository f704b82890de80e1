//! Where the cells of the console go, as large as the space allows.

use std::f64::consts::TAU;

use ratatui::layout::{Rect, Size};
use starmaze_core::Key;
use starmaze_puzzle::{Starmaze, cell_layout};

/// A character is about twice as high as wide. The last size holds a symbol and a number.
const SIZES: [Size; 4] = [Size::new(14, 7), Size::new(10, 5), Size::new(6, 3), Size::new(4, 1)];

/// How the cells stand.
pub(super) enum Arrangement {
    Rows(Vec<Vec<u32>>),
    /// Clockwise from the top.
    Ring {
        ring: Vec<u32>,
        centre: Option<u32>,
    },
}

impl Arrangement {
    /// The Lo Shu at order 9 and a ring otherwise. Only a starmaze has a cell in its middle.
    pub(super) fn of(key: &Key) -> Self {
        match (key.order().get(), Starmaze::of(key)) {
            (9, _) => Self::Rows(cell_layout(key.order())),
            (_, Some(maze)) => Self::Ring { ring: maze.ring(), centre: Some(maze.centre()) },
            (order, None) => Self::Ring { ring: (1..=order).collect(), centre: None },
        }
    }

    /// Each cell with its part of `area`, or nothing if they cannot fit.
    pub(super) fn place(&self, area: Rect) -> Option<Vec<(u32, Rect)>> {
        let cells = match self {
            Self::Rows(rows) => {
                SIZES.into_iter().find_map(|size| fit(in_rows(rows, size), size, area))
            }
            Self::Ring { ring, centre } => SIZES.into_iter().find_map(|size| {
                let radii = 1..=area.width.max(area.height).min(100);
                radii
                    .into_iter()
                    .find_map(|r| fit(in_ring(ring, *centre, r, size, area), size, area))
            }),
        };
        cells.or_else(|| self.place_in_lines(area))
    }

    /// The last resort: the cells by number, as many to a line as there is room for.
    fn place_in_lines(&self, area: Rect) -> Option<Vec<(u32, Rect)>> {
        let count = match self {
            Self::Rows(rows) => rows.iter().map(Vec::len).sum(),
            Self::Ring { ring, centre } => ring.len() + centre.iter().len(),
        };
        let [.., size] = SIZES;
        let cells: Vec<u32> = (1..=count as u32).collect();
        let per_line = usize::from(area.width / (size.width + 1)).max(1);
        let lines: Vec<_> = cells.chunks(per_line).map(<[u32]>::to_vec).collect();
        fit(in_rows(&lines, size), size, area)
    }
}

/// A cell and its top left corner, measured from anywhere.
type Placed = (u32, i32, i32);

/// The distance from one cell to the next, with the gap between them.
fn pitch(size: Size) -> (i32, i32) {
    let (across, down) = if size.height > 1 { (2, 1) } else { (1, 0) };
    (i32::from(size.width) + across, i32::from(size.height) + down)
}

fn in_rows(rows: &[Vec<u32>], size: Size) -> Vec<Placed> {
    let (across, down) = pitch(size);
    let rows = (0..).zip(rows);
    rows.flat_map(|(y, row)| (0..).zip(row).map(move |(x, &cell)| (cell, x * across, y * down)))
        .collect()
}

/// A circle of `radius` rows, squashed where the area is too small for it.
fn in_ring(ring: &[u32], centre: Option<u32>, radius: u16, size: Size, area: Rect) -> Vec<Placed> {
    let across = f64::from((2 * radius).min(area.width.saturating_sub(size.width) / 2));
    let down = f64::from(radius.min(area.height.saturating_sub(size.height) / 2));
    // The nudge rounds a near half the same way on both sides, which keeps the ring symmetric.
    let nearest = |offset: f64| (offset * (1.0 + 1e-9)).round() as i32;
    let round = ring.iter().enumerate().map(|(place, &cell)| {
        let (sin, cos) = (TAU * place as f64 / ring.len() as f64).sin_cos();
        (cell, nearest(across * sin), nearest(-down * cos))
    });
    round.chain(centre.map(|cell| (cell, 0, 0))).collect()
}

/// Centres the cells in the area, unless they are too close together or too far apart.
fn fit(cells: Vec<Placed>, size: Size, area: Rect) -> Option<Vec<(u32, Rect)>> {
    let (across, down) = pitch(size);
    let touch = |a: &Placed, b: &Placed| (a.1 - b.1).abs() < across && (a.2 - b.2).abs() < down;
    if cells.iter().enumerate().any(|(i, a)| cells[..i].iter().any(|b| touch(a, b))) {
        return None;
    }
    let shift = |along: fn(&Placed) -> i32, length: u16, start: u16, room: u16| {
        let (low, high) = (cells.iter().map(along).min()?, cells.iter().map(along).max()?);
        let spare = i32::from(room) - (high - low + i32::from(length));
        (spare >= 0).then_some(i32::from(start) + spare / 2 - low)
    };
    let right = shift(|cell| cell.1, size.width, area.x, area.width)?;
    let lower = shift(|cell| cell.2, size.height, area.y, area.height)?;
    let placed = |&(cell, x, y): &Placed| {
        (cell, Rect::new((x + right) as u16, (y + lower) as u16, size.width, size.height))
    };
    Some(cells.iter().map(placed).collect())
}
