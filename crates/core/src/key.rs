//! Keys: one digit for each edge of a cube.

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, OnceLock};

use crate::{InputError, Order};

/// A direction for every edge of a cube.
///
/// A key displays as `ORDER:0xHEX`, the key's number padded with zeros.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    order: Order,
    words: Vec<u32>,
}

impl Key {
    /// The key whose digits are all 0.
    pub fn zeros(order: Order) -> Self {
        Self { order, words: vec![0; order.words()] }
    }

    /// One copy of [`Key::zeros`] for all who need it, since it can take megabytes.
    pub fn shared_zeros(order: Order) -> &'static Arc<Self> {
        static ZEROS: [OnceLock<Arc<Key>>; Order::MAX as usize] = [const { OnceLock::new() }; _];
        ZEROS[order.get() as usize - 1].get_or_init(|| Self::zeros(order).into())
    }

    /// The key whose digit number `j`, counted from the left from 0, is `digit(j)`.
    pub fn from_fn(order: Order, mut digit: impl FnMut(usize) -> bool) -> Self {
        let mut key = Self::zeros(order);
        for j in 0..order.digits() {
            key.words[j / 32] |= u32::from(digit(j)) << (j % 32);
        }
        key
    }

    /// The key packed as in [`Key::words`]. Missing words are zero and spare bits are dropped.
    pub fn from_words(order: Order, mut words: Vec<u32>) -> Self {
        words.resize(order.words(), 0);
        words[order.words() - 1] &= u32::MAX >> (32 * order.words() - order.digits());
        Self { order, words }
    }

    /// The number of dimensions.
    pub fn order(&self) -> Order {
        self.order
    }

    /// The digits, packed: digit `j` is bit `j % 32` of word `j / 32`. Spare bits are zero.
    pub fn words(&self) -> &[u32] {
        &self.words
    }

    /// The digits, from the left.
    pub fn digits(&self) -> impl DoubleEndedIterator<Item = bool> + ExactSizeIterator {
        (0..self.order.digits()).map(|j| self.digit(j))
    }

    /// The pattern of each corner. Bit `d` is set when the edge along dimension `d` leaves it.
    pub fn patterns(&self) -> Vec<u32> {
        (0..self.order.corners()).map(|corner| self.pattern(corner)).collect()
    }

    /// Checks that keys of this order can have this one for their base.
    pub fn check_as_base(&self, order: Order) -> Result<(), InputError> {
        (self.order == order)
            .then_some(())
            .ok_or(InputError::BaseOrder { base: self.order.get(), order: order.get() })
    }

    pub(crate) fn unless_zeros(&self) -> Option<&Self> {
        let is_shared_zeros = std::ptr::eq(self, &**Self::shared_zeros(self.order));
        (!is_shared_zeros && self.words.iter().any(|&word| word != 0)).then_some(self)
    }

    pub(crate) fn digit(&self, j: usize) -> bool {
        self.words[j / 32] >> (j % 32) & 1 == 1
    }

    fn pattern(&self, corner: u32) -> u32 {
        let mut digits = 0;
        for d in 0..self.order.get() {
            let edge = corner & ((1 << d) - 1) | corner >> (d + 1) << d;
            let j = d as usize * self.order.edges_per_dimension() + edge as usize;
            digits |= u32::from(self.digit(j)) << d;
        }
        digits ^ corner
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Only order 1 has fewer digits than a numeral holds.
        if self.order.digits() == 1 {
            return write!(f, "1:0x{}", self.words[0]);
        }
        let numeral = |value: u8| value + if value < 10 { b'0' } else { b'a' - 10 };
        let bytes: Vec<_> =
            self.words.iter().map(|word| word.reverse_bits().to_be_bytes()).collect();
        let pairs: Vec<_> =
            bytes.as_flattened().iter().map(|byte| [byte >> 4, byte & 15].map(numeral)).collect();
        let numerals = str::from_utf8(&pairs.as_flattened()[..self.order.digits() / 4]);
        write!(f, "{}:0x{}", self.order, numerals.map_err(|_| fmt::Error)?)
    }
}

/// Reads the form that [`Display`](fmt::Display) writes. `starmaze-puzzle` reads every other form.
impl FromStr for Key {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let (order, hex) = text.split_once(":0x").ok_or(InputError::KeyText)?;
        let order = Order::new(order.parse().map_err(|_| InputError::KeyText)?)?;
        let nibbles: Option<Vec<u32>> = hex.chars().map(|c| c.to_digit(16)).collect();
        let nibbles = nibbles.filter(|nibbles| nibbles.len() == order.digits().div_ceil(4));
        let nibbles = nibbles.ok_or(InputError::KeyText)?;
        let padding = 4 * nibbles.len() - order.digits();
        let bit = |place: usize| nibbles[place / 4] >> (3 - place % 4) & 1 == 1;
        if (0..padding).any(bit) {
            return Err(InputError::KeyText);
        }
        Ok(Self::from_fn(order, |j| bit(padding + j)))
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(order: u32, digits: &str) -> Key {
        Key::from_fn(Order::new(order).unwrap(), |j| digits.as_bytes()[j] == b'1')
    }

    #[test]
    fn cube_1619_has_cartans_patterns() {
        assert_eq!(key(3, "011001010011").patterns(), [0, 3, 7, 4, 5, 6, 2, 1]);
    }

    #[test]
    fn a_key_displays_as_its_padded_number() {
        assert_eq!(key(3, "011001010011").to_string(), "3:0x653");
        assert_eq!(key(3, "000000000001").to_string(), "3:0x001");
        assert_eq!(key(1, "1").to_string(), "1:0x1");
    }

    #[test]
    fn only_the_displayed_form_reads_back() {
        assert_eq!("3:0x653".parse(), Ok(key(3, "011001010011")));
        assert_eq!("1:0x1".parse(), Ok(key(1, "1")));
        for text in ["3:1619", "3:0x53", "3:0x65g", "x:0x653", "1:0x2", "1:0xf"] {
            assert_eq!(text.parse::<Key>(), Err(InputError::KeyText), "{text}");
        }
    }

    #[test]
    fn spare_bits_are_dropped() {
        let order = Order::new(5).unwrap();
        assert_eq!(Key::from_words(order, vec![!0; 9]), Key::from_fn(order, |_| true));
    }
}
