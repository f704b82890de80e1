//! Lines and areas, cut to the square from 0 to 1. So a file holds nothing that it does not show.

use crate::shape::Xy;

/// The same path, with a point wherever it crosses the line of one of the square's sides.
fn with_crossings(path: &[Xy]) -> Vec<Xy> {
    let mut points = Vec::from(&path[..path.len().min(1)]);
    for pair in path.windows(2) {
        let ((x, y), (dx, dy)) = (pair[0], (pair[1].0 - pair[0].0, pair[1].1 - pair[0].1));
        let mut shares = [-x / dx, (1.0 - x) / dx, -y / dy, (1.0 - y) / dy];
        shares.sort_by(f64::total_cmp);
        let between = shares.into_iter().filter(|&share| share > 0.0 && share < 1.0);
        points.extend(between.map(|share| (x + share * dx, y + share * dy)).chain([pair[1]]));
    }
    points
}

/// The parts of a line that lie in the square.
pub(super) fn line(path: &[Xy]) -> Vec<Vec<Xy>> {
    let is_outside = |&(x, y): &Xy| [x, y].iter().any(|at| !(-1e-6..=1.0 + 1e-6).contains(at));
    with_crossings(path).split(is_outside).filter(|part| part.len() > 1).map(Vec::from).collect()
}

/// The outline of the part of an area that lies in the square. It is empty if there is none.
pub(super) fn area(outline: &[Xy]) -> Vec<Xy> {
    let closed = [outline, &outline[..outline.len().min(1)]].concat();
    let pressed = |(x, y): Xy| (x.clamp(0.0, 1.0), y.clamp(0.0, 1.0));
    let points: Vec<_> = with_crossings(&closed).into_iter().map(pressed).collect();
    let is_on_one_side = |of: fn(&Xy) -> f64| {
        [0.0, 1.0].iter().any(|side| points.iter().all(|point| (of(point) - side).abs() < 1e-9))
    };
    if is_on_one_side(|at| at.0) || is_on_one_side(|at| at.1) { Vec::new() } else { points }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_its_slope_and_breaks_where_it_leaves() {
        let parts = line(&[(0.0, 0.0), (0.5, 2.0), (1.0, 0.0), (3.0, 0.0)]);
        assert_eq!(parts, [[(0.0, 0.0), (0.25, 1.0)], [(0.75, 1.0), (1.0, 0.0)]]);
    }

    #[test]
    fn an_area_keeps_what_is_inside() {
        let size = |it: &[Xy]| it.windows(2).map(|at| at[0].0 * at[1].1 - at[1].0 * at[0].1).sum();
        let twice: f64 = size(&area(&[(0.0, 0.0), (1.0, 0.0), (0.5, 2.0)]));
        assert_eq!(twice, 1.5);
        assert!(area(&[(0.0, 2.0), (1.0, 2.0), (0.5, 3.0)]).is_empty());
    }
}
