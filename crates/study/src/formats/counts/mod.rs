//! The folder of `sample`, `census` and `merge`.

mod checkpoint;
mod earlier;
mod load;
mod publish;
mod record;
pub(crate) mod rows;
mod segment;
mod shape;
mod staging;
mod stored;
mod tables;

pub(crate) use load::{lost_counts, lost_files};
pub(crate) use publish::{accept, must_recount, publish};
pub(crate) use segment::Segment;
pub(crate) use shape::moment_cells;
pub(crate) use tables::{Table, compare_counts, compare_tables, point_cells};
