//! The `starmaze` command: arguments in, reports out.

mod backend;
mod command_line;
mod commands;
mod drivers;
mod exit;
mod hardware;
mod monitor;
mod out_folder;
mod output;
mod program;
mod report;
mod resumable;
mod signals;
#[cfg(test)]
mod usage_tests;
mod values;

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::sync::LazyLock;

use clap::Parser;
use starmaze_core::STREAM_VERSION;
use starmaze_folder::FORMAT_VERSION;

use self::command_line::ARGUMENTS;

static VERSION: LazyLock<String> = LazyLock::new(|| {
    let program = env!("CARGO_PKG_VERSION");
    format!("{program} (key stream {STREAM_VERSION}, study format {FORMAT_VERSION})")
});

/// A research engine for directed hypercubes, after John Cartan's puzzles.
///
/// A key directs every edge of an n-cube. Its coverage is the number of distinct patterns of
/// outgoing edges, and its cycles are the squares that run in a circle.
#[derive(Parser)]
#[command(
    name = "starmaze",
    version = VERSION.as_str(),
    max_term_width = 100,
    mut_subcommands = values::with_home_in_paths,
    after_help = "\
Examples:
  starmaze sample            # ten million random keys of order 9
  starmaze inspect starmaze  # all about one key
  starmaze play              # the puzzle itself
  starmaze reproduce         # Cartan's numbers beside ours"
)]
struct Cli {
    #[command(subcommand)]
    command: commands::Command,
}

/// [`main`] for the Python package, whose commands start each other through this interpreter.
pub fn main_in_python(interpreter: PathBuf, arguments: Vec<OsString>) -> ! {
    program::PYTHON.get_or_init(|| interpreter);
    main(arguments)
}

/// Runs a command line, whose first word is the program, and ends the process.
pub fn main(arguments: Vec<OsString>) -> ! {
    let code = match Cli::try_parse_from(ARGUMENTS.get_or_init(|| arguments)) {
        Ok(Cli { command }) => {
            if command.may_load_drivers() {
                drivers::quieten();
            }
            command.run().map_or_else(|error| exit::report(&error), |()| exit::SUCCESS)
        }
        Err(error) => exit::report_usage(&error),
    };
    let _ = std::io::stdout().flush(); // commands report their own failures to print
    exit::now(code)
}
