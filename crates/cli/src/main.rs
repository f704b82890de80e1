//! The `starmaze` command.
fn main() {}
