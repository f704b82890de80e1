//! Studies through the library, with faults injected through the engine trait.

mod census;
mod checkpoints;
mod conditions;
mod faults;
mod fixtures;
mod folders;
mod lost_files;
mod moments;
mod saving;
mod sharing;
mod stopping;
mod support;
mod tails_accuracy;
mod tails_folders;
mod tails_kept;
