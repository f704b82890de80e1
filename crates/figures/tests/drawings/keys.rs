//! The grid, the circles and the cube.

use std::f64::consts::TAU;

use starmaze_core::{Dice, Key, Order, Probability};
use starmaze_figures::{Figure, FigureError};
use starmaze_puzzle::parse_key;

use crate::picture::{
    GREEN, darkness, distance, legal_moves, nearest, numbers, outlines, sorted, words,
};

/// Random, because a symmetric key looks right in several wrong layouts.
fn random_key(order: u32, index: u64) -> Key {
    Dice::new(Order::new(order).unwrap(), Probability::FAIR, 7).key(index)
}

#[test]
fn the_grid_reads_back_as_the_digits() {
    for (order, rows, columns) in [(1, 1, 1), (3, 1, 4), (9, 4, 64)] {
        let key = random_key(order, 0);
        let figure = Figure::grid("", &key).unwrap();
        let is_dark = darkness(&figure);
        let mut digits = Vec::new();
        for band in outlines(&figure, "band") {
            let [(left, top), (right, bottom)] = band.points[..] else { panic!("not a rectangle") };
            for (row, column) in (0..rows * columns).map(|j| (j / columns, j % columns)) {
                let x = left + (right - left) * (f64::from(column) + 0.5) / f64::from(columns);
                let y = top + (bottom - top) * (f64::from(row) + 0.5) / f64::from(rows);
                digits.push(is_dark((x, y)));
            }
        }
        assert_eq!(digits, Vec::from_iter(key.digits()), "order {order}");
    }
}

#[test]
fn the_circles_read_back_clockwise_from_the_top_and_inside_out() {
    // In the second key, one run of ones fills a whole ring.
    let whole_rings = parse_key("neutral:4:5").unwrap();
    for (key, rings, segments) in [(random_key(9, 0), 8, 32), (whole_rings, 1, 8)] {
        let figure = Figure::circles("", &key).unwrap();
        let is_dark = darkness(&figure);
        let [hub, rim] = ["hub", "rim"].map(|class| {
            let across = &outlines(&figure, class)[0].points;
            distance(across[0], across[1]) / 2.0
        });
        let mut discs = numbers(&figure, "cell");
        discs.sort_by_key(|&(cell, _)| cell);
        let mut digits = Vec::new();
        for (_, (x, y)) in discs {
            for (ring, segment) in (0..rings * segments).map(|j| (j / segments, j % segments)) {
                let radius = hub + (rim - hub) * (f64::from(ring) + 0.5) / f64::from(rings);
                let angle = TAU * (f64::from(segment) + 0.5) / f64::from(segments);
                digits.push(is_dark((x + radius * angle.sin(), y - radius * angle.cos())));
            }
        }
        assert_eq!(digits, Vec::from_iter(key.digits()));
    }
}

#[test]
fn the_cube_shows_each_edge_address_and_pattern() {
    for key in (0..20).map(|index| random_key(3, index)) {
        let (figure, patterns) = (Figure::cube("", &key, false).unwrap(), key.patterns());
        let corners = numbers(&figure, "corner");
        let at = |point| nearest(&corners, point).0;
        let arrows = outlines(&figure, "move").into_iter().map(|arrow| arrow.ends());
        assert_eq!(sorted(arrows.map(|(tail, tip)| (at(tail), at(tip)))), legal_moves(&patterns));

        let cells = outlines(&figure, "cell");
        assert_eq!(cells.len(), 24);
        for cell in cells {
            let (corner, (middle, _)) = nearest(&corners, cell.centre());
            let d = ((cell.centre().0 - middle).round().clamp(-1.0, 1.0) + 1.0) as u32;
            assert_eq!(cell.is_round, corner >> d & 1 == 0);
            assert_eq!(cell.colour == "#ffffff", patterns[corner as usize] >> d & 1 == 0);
        }
        for (pattern, point) in numbers(&figure, "pattern") {
            assert_eq!(pattern, patterns[at(point) as usize]);
        }
    }
}

#[test]
fn only_the_starmaze_cube_has_a_solution() {
    let figure = Figure::cube("", &parse_key("3:1619").unwrap(), true).unwrap();
    let corners = numbers(&figure, "corner");
    let marked = outlines(&figure, "move").into_iter().filter(|arrow| arrow.colour == GREEN);
    let moves =
        marked.map(|arrow| <[_; 2]>::from(arrow.ends()).map(|end| nearest(&corners, end).0));
    assert_eq!(sorted(moves), sorted([[3, 7], [7, 6], [6, 4], [4, 5], [5, 1]]));

    let other = Figure::cube("", &parse_key("3:1638").unwrap(), true);
    assert!(matches!(other, Err(FigureError::NoSolution)));
}

#[test]
fn each_kind_takes_exactly_its_stated_orders() {
    for order in Order::all().take(17) {
        let (key, order) = (Key::zeros(order), order.get());
        assert_eq!(Figure::grid("", &key).is_ok(), order <= 16);
        assert_eq!(Figure::circles("", &key).is_ok(), order <= 14);
        assert_eq!(Figure::cube("", &key, false).is_ok(), order == 3);
    }
}

#[test]
fn a_title_stays_text_and_may_be_left_out() {
    let key = random_key(2, 0);
    let figure = Figure::grid("<b>&amp;\0</text>", &key).unwrap();
    assert_eq!(words(&figure, "title")[0].0, "<b>&amp; </text>");
    let bare = Figure::grid("", &key).unwrap();
    assert!(words(&bare, "title").is_empty() && words(&bare, "subtitle").is_empty());
}
