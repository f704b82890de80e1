//! The number of dimensions of a cube, and the sizes that follow from it.

use std::fmt;

use crate::error::{InputError, MAX_ORDER};

/// The number of dimensions of a cube, from 1 to [`Order::MAX`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Order(u32);

impl Order {
    /// The largest order. Its keys have ten million digits.
    pub const MAX: u32 = MAX_ORDER;

    /// Checks that `dimensions` is from 1 to [`Order::MAX`].
    pub fn new(dimensions: u32) -> Result<Self, InputError> {
        if (1..=Self::MAX).contains(&dimensions) {
            Ok(Self(dimensions))
        } else {
            Err(InputError::Order(dimensions))
        }
    }

    /// Every order, from 1 up.
    pub fn all() -> impl Iterator<Item = Self> {
        (1..=Self::MAX).map(Self)
    }

    /// The number of dimensions.
    pub fn get(self) -> u32 {
        self.0
    }

    /// The number of corners, which is also the number of possible patterns.
    pub fn corners(self) -> u32 {
        1 << self.0
    }

    /// The number of edges along one dimension.
    pub fn edges_per_dimension(self) -> usize {
        1 << (self.0 - 1)
    }

    /// The number of digits in a key: one for each edge.
    pub fn digits(self) -> usize {
        self.0 as usize * self.edges_per_dimension()
    }

    /// A number roughly proportional to the time that an engine takes for one key.
    pub fn effort(self) -> u64 {
        self.digits() as u64 + 256
    }

    /// The number of 32-bit words that hold a key.
    pub fn words(self) -> usize {
        self.digits().div_ceil(32)
    }

    /// The number of square faces.
    pub fn faces(self) -> u32 {
        self.0 * (self.0 - 1) / 2 * self.corners() / 4
    }

    /// The most cycles that a key can have.
    pub fn max_cycles(self) -> u32 {
        self.0 * self.0 / 4 * self.corners() / 4
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_follow_the_order() {
        let sizes = |n| {
            let order = Order::new(n).unwrap();
            (order.digits(), order.words(), order.faces(), order.max_cycles())
        };
        assert_eq!(sizes(1), (1, 1, 0, 0));
        assert_eq!(sizes(3), (12, 1, 6, 4));
        assert_eq!(sizes(9), (2304, 72, 4608, 2560));
        assert_eq!(sizes(20), (10_485_760, 327_680, 49_807_360, 26_214_400));
    }

    #[test]
    fn orders_outside_the_limits_are_refused() {
        assert_eq!(Order::new(0), Err(InputError::Order(0)));
        assert_eq!(Order::new(21), Err(InputError::Order(21)));
    }
}
