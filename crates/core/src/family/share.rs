//! A count of flips that grows with the order.

use std::fmt;
use std::str::FromStr;

use crate::InputError;
use crate::text::quoted;

/// The decimals of a percentage that are kept. With no more, a share of any key fits in 128 bits.
const DECIMALS: usize = 28;
const PERCENT: u128 = 10u128.pow(DECIMALS as u32);

/// An exact share of the digits, from `0%` to `100%`. It is read from text, as in `"12.5%".parse()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct FlipShare(u128);

impl FlipShare {
    /// How many parts make 100%.
    pub const PARTS: u128 = 100 * PERCENT;

    /// So many of [`FlipShare::PARTS`].
    pub fn from_parts(parts: u128) -> Option<Self> {
        (parts <= Self::PARTS).then_some(Self(parts))
    }

    /// The inverse of [`FlipShare::from_parts`].
    pub fn parts(self) -> u128 {
        self.0
    }

    /// This share of a key's digits, or of a cell's, to the nearest whole number. Halves go up.
    pub(super) fn of(self, digits: u32) -> u32 {
        ((self.0 * u128::from(digits) + Self::PARTS / 2) / Self::PARTS) as u32
    }
}

impl FromStr for FlipShare {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let read = || {
            let number = text.trim().strip_suffix('%')?.trim_end();
            let (units, decimals) = number.split_once('.').unwrap_or((number, ""));
            let digits = format!("{units}{decimals}");
            digits.bytes().all(|byte| byte.is_ascii_digit()).then_some(())?;
            let scale = 10u128.pow(DECIMALS.checked_sub(decimals.len())? as u32);
            Self::from_parts(digits.parse::<u128>().ok()?.checked_mul(scale)?)
        };
        read().ok_or_else(|| InputError::FlipShare(quoted(text)))
    }
}

impl fmt::Display for FlipShare {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = format!("{}.{:0DECIMALS$}", self.0 / PERCENT, self.0 % PERCENT);
        write!(f, "{}%", number.trim_end_matches('0').trim_end_matches('.'))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_exact_and_halves_go_up() {
        // As floats, 0.35 * 90 and 0.145 * 100 fall just short of their halves.
        let cases = [("50%", 1, 1), ("12.5%", 4, 1), ("12.5%", 12, 2), ("35%", 90, 32)];
        let more = [("14.5%", 100, 15), ("12.4999999999999999999999%", 4, 0), ("0%", 12, 0)];
        for (text, digits, flips) in cases.into_iter().chain(more) {
            let share: FlipShare = text.parse().unwrap();
            assert_eq!((share.of(digits), share.to_string()), (flips, text.into()));
        }
        assert_eq!(" 100.0 %".parse::<FlipShare>().unwrap().of(20 << 19), 20 << 19);
    }

    #[test]
    fn other_text_is_no_share() {
        for text in ["50", "%", ".%", "-1%", "+1%", "100.1%", "1.2.3%", "5%%", &"9".repeat(50)] {
            assert!(matches!(text.parse::<FlipShare>(), Err(InputError::FlipShare(_))), "{text}");
        }
    }
}
