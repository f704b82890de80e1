//! The `starmaze` binary, run as users run it. One test program keeps the linking short.

mod refusals;
mod sample;
mod support;
