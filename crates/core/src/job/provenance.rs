//! What a record says of when, by what and from which seed some work was made.

/// The version of starmaze.
pub const PROGRAM_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The present time in UTC, to the second.
pub fn now() -> String {
    format!("{:.0}", jiff::Timestamp::now())
}

/// A seed from the operating system. Its 15 digits survive a spreadsheet.
pub fn new_seed() -> u64 {
    rand::random_range(0..10u64.pow(15))
}
