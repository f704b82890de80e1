//! The plots of starmaze, as SVG and PNG.
