//! The `starmaze` command.

fn main() {
    starmaze::cli::main(std::env::args_os().collect())
}
