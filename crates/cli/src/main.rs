//! The `starmaze` command: arguments in, reports out.

mod backend;
mod commands;
mod exit;
mod job;
mod output;
mod race;
mod report;
mod roster;
mod values;

use std::process::ExitCode;

use clap::Parser;

/// A research engine for John Cartan's hypercube puzzles.
///
/// A key directs every edge of an n-cube. Its coverage is the number of distinct patterns of
/// outgoing edges, and its cycles are the squares that run in a circle.
#[derive(Parser)]
#[command(name = "starmaze", version, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

fn main() -> ExitCode {
    backend::quiet_drivers();
    match Cli::try_parse() {
        Ok(cli) => {
            cli.command.run().map_or_else(|error| exit::report(&error), |()| ExitCode::SUCCESS)
        }
        Err(error) => exit::report_usage(&error),
    }
}
