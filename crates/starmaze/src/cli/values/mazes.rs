//! The order of a starmaze, and a place in a puzzle.

use starmaze_puzzle::{Spot, Starmaze};

use super::{identifier, quoted};

/// The value of `--order`.
pub(crate) fn starmaze(text: &str) -> Result<Starmaze, String> {
    let order = identifier(text).ok().and_then(|order| u32::try_from(order).ok());
    let order = order
        .ok_or_else(|| format!("{} is no order; use an odd number such as 9", quoted(text)))?;
    Starmaze::new(order).map_err(|error| error.to_string())
}

/// The value of `--from` or `--to`: `16`, `0b10000`, `0x10`, `cells:5` or `corner:341`.
pub(crate) fn spot(text: &str) -> Result<Spot, String> {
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
            "{} is no pattern or corner; write it as 21, 0b10101, cells:1,3,5 or corner:4",
            quoted(text)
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
