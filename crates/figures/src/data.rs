//! The numbers that a chart draws.

use serde::{Deserialize, Serialize};

/// A chart's table. It leaves out what the axes hide.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Data {
    /// The values of each series in turn.
    Series(Vec<Row>),
    /// The cells of a heat map that have keys.
    Cells(Vec<Cell>),
}

/// One value of a series.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The name of the series.
    pub series: String,
    /// The place along the x axis.
    pub x: f64,
    /// The edge of an upright band has none.
    pub y: Option<f64>,
    /// The low end of the interval or band that is drawn round `y`, if one is.
    pub low: Option<f64>,
    /// Its high end.
    pub high: Option<f64>,
}

/// One cell of a heat map.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// The coverage at its centre.
    pub x: f64,
    /// The cycles at its centre.
    pub y: f64,
    /// Its keys.
    pub count: u64,
}
