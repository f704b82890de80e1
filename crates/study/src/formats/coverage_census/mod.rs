//! The folder of a census that counts coverage alone.

mod files;
mod record;
mod tables;

pub(crate) use files::{accept, compare_tables, must_recount, publish};
