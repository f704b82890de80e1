//! The folder of `tails`.

mod files;
mod json;
mod record;
mod stored;
mod tables;

pub(crate) use files::{must_retrace, publish, read_to_go_on, recorded_extent};
