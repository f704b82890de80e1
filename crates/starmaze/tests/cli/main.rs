//! The `starmaze` binary, run as users run it. One test program keeps the linking short.

mod adapters;
mod census;
mod compare;
mod conditions;
mod draw;
mod endings;
mod engines;
mod export;
mod families;
mod format_3;
mod help;
mod keys;
mod long_runs;
mod manual;
mod mazes;
mod merge;
mod mock_card;
#[cfg(unix)]
mod paths;
mod plot;
mod plot_axes;
mod plotted;
mod refusals;
mod reports;
mod reproduce;
mod results;
mod running;
mod sample;
mod support;
mod tails;
