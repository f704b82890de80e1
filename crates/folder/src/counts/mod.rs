//! The folder of `sample`, `census` and `merge`.

mod checkpoint;
mod load;
pub(crate) mod loose_rows;
pub(crate) mod record;
pub(crate) mod rows;
mod stored;
mod tables;
pub(crate) mod tally;
