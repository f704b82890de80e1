//! The two settings of a coin.

use std::fmt;

use crate::InputError;

/// The chance that a coin is 1. It displays as the shortest decimal that reads back.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Probability {
    value: f64,
    threshold: u64,
}

impl Probability {
    /// One half.
    pub const FAIR: Self = Self { value: 0.5, threshold: 1 << 31 };
    /// The threshold of coins that are always 1.
    pub const CERTAIN_THRESHOLD: u64 = 1 << 32;

    /// Checks that `p` is from 0 to 1, and that rounding does not make a chance a certainty.
    pub fn new(p: f64) -> Result<Self, InputError> {
        if !(0.0..=1.0).contains(&p) {
            return Err(InputError::Probability(p));
        }
        // Scaling is exact, and `round` is floor(x + 1/2) without rounding the sum.
        let threshold = (p * Self::CERTAIN_THRESHOLD as f64).round() as u64;
        if threshold.is_multiple_of(Self::CERTAIN_THRESHOLD) && p != 0.0 && p != 1.0 {
            return Err(InputError::ProbabilityTooFine(p));
        }
        Ok(Self { value: p.abs(), threshold }) // -0 would print its sign
    }

    /// The probability that the dice have nearest to `p`, which is from 0 to 1.
    pub(crate) fn nearest(p: f64) -> Self {
        let threshold = (p * Self::CERTAIN_THRESHOLD as f64).round() as u64;
        Self::new(p).unwrap_or(Self { value: p.round(), threshold })
    }

    /// The probability as given.
    pub fn get(self) -> f64 {
        self.value
    }

    /// The `t` for which each coin is 1 with probability exactly t / 2^32.
    pub fn threshold(self) -> u64 {
        self.threshold
    }

    /// Whether the coins are exactly fair.
    pub fn is_fair(self) -> bool {
        self.threshold() == Self::FAIR.threshold()
    }
}

impl fmt::Display for Probability {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// How many digits in a row share one coin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Block(u32);

impl Block {
    /// A coin for each digit.
    pub const ONE: Self = Self(1);

    /// Checks that `digits` is 1, 2, 4, 8, 16 or 32.
    pub fn new(digits: u32) -> Result<Self, InputError> {
        if digits.is_power_of_two() && digits <= 32 {
            Ok(Self(digits))
        } else {
            Err(InputError::Block(digits))
        }
    }

    /// The number of digits.
    pub fn get(self) -> u32 {
        self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thresholds_round_half_up() {
        let threshold = |p| Probability::new(p).unwrap().threshold();
        assert_eq!(threshold(0.9), 3_865_470_566);
        assert_eq!(threshold(0.1), 429_496_730);
        assert_eq!(threshold(0.5f64.powi(33)), 1);
        assert_eq!(threshold(1.0), 1 << 32);
    }

    #[test]
    fn non_probabilities_and_false_certainties_are_refused() {
        for p in [-0.1, 1.5, f64::NAN, f64::INFINITY] {
            assert!(matches!(Probability::new(p), Err(InputError::Probability(_))), "{p}");
        }
        for p in [1e-10, 1.0 - 1e-10, 0.5f64.powi(33).next_down()] {
            assert_eq!(Probability::new(p), Err(InputError::ProbabilityTooFine(p)));
        }
        assert_eq!(Probability::new(-0.0).unwrap().to_string(), "0");
    }
}
