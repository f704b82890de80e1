//! Pictures of one key, and maps of the starmaze of order 5: a file for each kind, and the parts
//! that they share.

mod chart;
mod chess;
mod circles;
mod colour_maze;
mod cube;
mod floorplan;
mod grid;
mod icons;
mod marks;
mod page;
mod path;
