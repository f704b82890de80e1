//! The folders of starmaze's studies. `docs/files.md` describes their files.
//!
//! Samples, censuses and walks all have one life. A [`Run`] opens a folder for any
//! [`Job`](starmaze_core::job::Job), saves as it goes, and publishes the tables at the end; [`read`],
//! [`verify`] and [`recompute`] take it from there. A kind of work joins in by implementing
//! [`Stored`]. This crate knows no engine, and only the crate `starmaze` has a promise.

mod compare;
mod counts;
mod coverage_census;
mod earlier;
mod error;
mod finished;
mod float;
mod forecast;
mod law_tables;
mod merge;
mod packed;
mod publish;
mod run;
mod saving;
mod store;
mod verify;
mod walk;

pub use counts::loose_rows::{has_rows_in_memory, load_rows, rows_file};
pub use counts::record::settings_json;
pub use finished::{Finished, command_of, is_part_of_a_study};
pub use forecast::Forecast;
pub use merge::merge;
pub use run::Run;
pub use saving::save;
pub use store::disk::sync;
pub use store::draft::Draft;
pub use store::record::FORMAT_VERSION;
pub use store::stored::{Held, Stored};
pub use verify::{read, recompute, verify};
