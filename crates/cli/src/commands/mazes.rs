//! What `solve`, `walk` and `play` share: their flags' values, and ways to name cells.

use starmaze_puzzle::{MazeError, Spot, Starmaze};

use crate::exit::bad_input;
use crate::values::count;

/// The value of `--order`.
pub(super) fn starmaze(text: &str) -> Result<Starmaze, String> {
    let order = count(text).ok().and_then(|order| u32::try_from(order).ok());
    let order =
        order.ok_or_else(|| format!("'{text:.40}' is no order; use an odd number such as 9"))?;
    Starmaze::new(order).map_err(|error| error.to_string())
}

/// The value of `--from` or `--to`: `16`, `0b10000`, `0x10`, `cells:5` or `corner:341`.
pub(super) fn spot(text: &str) -> Result<Spot, String> {
    let spot = match text.trim().split_once(':') {
        None => number(text).map(Spot::Pattern),
        Some(("corner", address)) => number(address).map(Spot::Corner),
        Some(("cells", cells)) => {
            let bit = |cell| 1_u32.checked_shl(number(cell)?.checked_sub(1)?);
            cells.split(',').try_fold(0, |bits, cell| Some(bits | bit(cell)?)).map(Spot::Pattern)
        }
        Some(_) => None,
    };
    spot.ok_or_else(|| {
        format!(
            "'{text:.40}' is no pattern or corner; write it as 21, 0b10101, cells:1,3,5 or corner:4"
        )
    })
}

fn number(text: &str) -> Option<u32> {
    let text = text.trim();
    match text.split_at_checked(2) {
        Some(("0b", digits)) => u32::from_str_radix(digits, 2).ok(),
        Some(("0x", digits)) => u32::from_str_radix(digits, 16).ok(),
        // With a leading zero it was probably meant as binary.
        Some((start, _)) if start.starts_with('0') => None,
        _ => text.parse().ok(),
    }
}

/// Gives the error its exit code.
pub(super) fn blame(error: MazeError) -> anyhow::Error {
    match error {
        MazeError::BrokenMethod(_) | MazeError::Unsolved(_) => error.into(),
        _ => bad_input(error),
    }
}

/// Cells as `play` reads them.
pub(super) fn spaced(cells: &[u32]) -> String {
    let cells: Vec<_> = cells.iter().map(u32::to_string).collect();
    if cells.is_empty() { "none".into() } else { cells.join(" ") }
}
