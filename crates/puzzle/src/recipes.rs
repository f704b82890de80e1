//! Families of keys that can be built at any order.

use starmaze_core::{Key, Order};

use crate::rules::key_from_rules;

/// Each cell flips only itself, so each dimension is all 0s or all 1s.
pub(crate) fn neutral(order: Order, origin: u32) -> Key {
    key_from_rules(order, origin, |d| 1 << d)
}

/// Each cell flips every cell, so each dimension is the Thue-Morse word or its inverse.
pub(crate) fn minimum(order: Order, origin: u32) -> Key {
    key_from_rules(order, origin, |_| order.corners() - 1)
}

/// `unit`, which is not empty, over and over until the key ends.
pub(crate) fn repeat(order: Order, unit: &[bool]) -> Key {
    Key::from_fn(order, |j| unit[j % unit.len()])
}
