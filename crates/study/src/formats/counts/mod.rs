//! The folder of `sample`, `census` and `merge`.

mod checkpoint;
mod load;
mod publish;
mod record;
pub(crate) mod rows;
mod stored;
mod tables;

pub(crate) use load::with_counts;
pub(crate) use publish::publish;
pub(crate) use tables::{Table, compare_tables};
