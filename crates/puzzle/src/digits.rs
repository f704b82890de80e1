//! Keys written as binary digits.

use starmaze_core::{Key, Order};

use crate::error::{KeyError, Problem};
use crate::text::{is_blank, is_quote, trim};

const MAX_DIGITS: usize = (Order::MAX as usize) << (Order::MAX - 1);

/// The order whose keys have this many digits.
pub(crate) fn order_with_digits(count: usize) -> Option<Order> {
    Order::all().find(|order| order.digits() == count)
}

/// Whether a character may stand between digits, as in a list printed by another program.
pub(crate) fn is_separator(c: char) -> bool {
    is_blank(c) || is_quote(c) || matches!(c, ',' | ';' | '_' | '[' | ']' | '(' | ')' | '{' | '}')
}

/// A line without the words that numpy prints round an array, as in `array([0, 1], dtype=uint8)`.
pub(crate) fn without_array(text: &str) -> &str {
    let text = trim(text);
    let starts = ["array(", "np.array(", "numpy.array(", "tensor("];
    let text = starts.iter().find_map(|start| text.strip_prefix(start)).unwrap_or(text);
    if !text.ends_with(')') {
        return text;
    }
    let end = text.rsplit_once(']').map_or(text, |(_, end)| end);
    let suffix = end.trim_start_matches(is_separator);
    let is_attribute = suffix.starts_with("dtype=") || suffix.starts_with("shape=");
    if is_attribute { &text[..text.len() - end.len()] } else { text }
}

/// Digits gathered so far, packed as in [`Key::words`].
#[derive(Default)]
pub(crate) struct Digits {
    words: Vec<u32>,
    /// The digits after the last whole word.
    spare: u64,
    count: usize,
}

impl Digits {
    pub(crate) fn of(text: &str) -> Result<Self, KeyError> {
        let mut digits = Self::default();
        digits.words.reserve(text.len() / 32 + 1);
        digits.extend(text)?;
        Ok(digits)
    }

    /// Appends the digits in `text`.
    pub(crate) fn extend(&mut self, text: &str) -> Result<(), KeyError> {
        let mut rest = without_array(text);
        loop {
            rest = &rest[self.push_run(rest.as_bytes())..];
            if self.count > MAX_DIGITS {
                return Err(Problem::TooManyDigits.into());
            }
            match rest.chars().next() {
                None => return Ok(()),
                Some(c) if is_separator(c) => rest = &rest[c.len_utf8()..],
                Some(_) if rest.starts_with("...") => return Err(Problem::Elided.into()),
                Some(found) => {
                    let problem = Problem::Character { found, allowed: "the digits 0 and 1" };
                    return Err(KeyError::from(problem).at(text, rest));
                }
            }
        }
    }

    pub(crate) fn count(&self) -> usize {
        self.count
    }

    /// The digits as bits, from the left.
    pub(crate) fn to_bits(&self) -> Vec<bool> {
        let word = |j: usize| self.words.get(j / 32).map_or(self.spare, |&word| word.into());
        (0..self.count).map(|j| word(j) >> (j % 32) & 1 == 1).collect()
    }

    /// The key of the order that has this many digits.
    pub(crate) fn into_key(mut self) -> Result<Key, KeyError> {
        let found = self.count;
        if let Some(order) = order_with_digits(found) {
            if !found.is_multiple_of(32) {
                self.words.push(self.spare as u32);
            }
            return Ok(Key::from_words(order, self.words));
        }
        let nearest = Order::all().min_by_key(|order| order.digits().abs_diff(found));
        let Some(nearest) = nearest.filter(|_| found > 0) else {
            return Err(Problem::Empty.into());
        };
        let starts_with_one = self.words.first().map_or(self.spare, |&word| word.into()) & 1 == 1;
        let fix = if found < nearest.digits() && starts_with_one {
            "a spreadsheet may have dropped a leading zero, so restore it or write ORDER:0xHEX"
        } else {
            "check that the whole key was copied, and nothing else"
        };
        Err(Problem::Length { found, nearest, fix }.into())
    }

    /// Appends the unbroken digits that `bytes` starts with, and returns how many there were.
    fn push_run(&mut self, bytes: &[u8]) -> usize {
        const LOW_BITS: u64 = 0x0101_0101_0101_0101;
        let mut taken = 0;
        // This loop does what the plain one below does, eight digits at a time: the product moves
        // the low bit of byte i to bit 56 + i.
        for &eight in bytes.as_chunks::<8>().0 {
            let eight = u64::from_le_bytes(eight);
            if eight & !LOW_BITS != u64::from(b'0') * LOW_BITS {
                break;
            }
            self.push((eight & LOW_BITS).wrapping_mul(0x0102_0408_1020_4080) >> 56, 8);
            taken += 8;
        }
        while let Some(&byte @ (b'0' | b'1')) = bytes.get(taken) {
            self.push(u64::from(byte & 1), 1);
            taken += 1;
        }
        taken
    }

    fn push(&mut self, bits: u64, count: usize) {
        let used = self.count % 32;
        self.spare |= bits << used;
        self.count += count;
        if used + count >= 32 {
            self.words.push(self.spare as u32);
            self.spare >>= 32;
        }
    }
}
