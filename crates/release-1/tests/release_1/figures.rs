//! `starmaze-figures`.

use starmaze_core::Key;
use starmaze_figures::{Figure, FigureError};

use crate::{Outcome, cube, order};

#[test]
fn every_drawing_is_an_svg_with_its_title() -> Outcome {
    let keys = [Figure::grid("Mine", &cube())?, Figure::circles("Mine", &cube())?];
    let cubes = [Figure::cube("Mine", &cube(), false)?, Figure::cube("Mine", &cube(), true)?];
    let maps = [Figure::chart, Figure::chess, Figure::colour_maze, Figure::floorplan];
    let maps = maps.into_iter().flat_map(|draw| [draw("Mine", false), draw("Mine", true)]);
    let figures: Vec<Figure> = keys.into_iter().chain(cubes).chain(maps).collect();
    for (i, figure) in figures.iter().enumerate() {
        assert!(figure.svg().contains("<svg") && figure.svg().contains("Mine"), "figure {i}");
        assert!(!figures[..i].contains(figure), "figure {i}");
    }
    Ok(())
}

#[test]
fn a_figure_is_a_png_too() -> Outcome {
    assert!(Figure::grid("", &cube())?.png()?.starts_with(b"\x89PNG\r\n\x1a\n"));
    Ok(())
}

#[test]
fn refusals() {
    let square = Figure::cube("", &Key::zeros(order(2)), false);
    assert!(matches!(square, Err(FigureError::Order { order: 2, orders }) if orders.contains(&3)));
    assert!(matches!(Figure::cube("", &Key::zeros(order(3)), true), Err(FigureError::NoSolution)));
}

mod types {
    use std::error::Error;
    use std::fmt::Debug;
    use std::ops::RangeInclusive;

    use super::*;
    use crate::Plain;

    const _: fn(&str, bool) -> Figure = Figure::chart;
    const _: fn(&str, bool) -> Figure = Figure::chess;
    const _: fn(&str, &Key) -> Result<Figure, FigureError> = Figure::circles;
    const _: fn(&str, bool) -> Figure = Figure::colour_maze;
    const _: fn(&str, &Key, bool) -> Result<Figure, FigureError> = Figure::cube;
    const _: fn(&str, bool) -> Figure = Figure::floorplan;
    const _: fn(&str, &Key) -> Result<Figure, FigureError> = Figure::grid;
    const _: fn(&Figure) -> &str = Figure::svg;
    const _: fn(&Figure) -> Result<Vec<u8>, FigureError> = Figure::png;
    implements!(Figure: Plain + Clone + Debug + PartialEq);

    const _: FigureError = FigureError::TooLarge;
    const _: fn(String) -> FigureError = FigureError::Render;
    const _: fn(u32, RangeInclusive<u32>) -> FigureError =
        |order, orders| FigureError::Order { order, orders };
    const _: FigureError = FigureError::NoSolution;
    implements!(FigureError: Plain + Error);
}
