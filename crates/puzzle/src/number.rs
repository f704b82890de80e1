//! A key's number: its digits read in binary, the first digit most significant.

use std::cmp::Ordering;

use num_bigint::BigUint;
use starmaze_core::{Key, Order};

use crate::error::{KeyError, Problem};
use crate::text::is_blank;

/// Changing base takes quadratic time: a blink at this order, but many seconds at order 20.
pub(crate) const MAX_DECIMAL_ORDER: u32 = 16;
/// Any number of that order fits this length. A higher order may still have one this short.
const MAX_DECIMAL_LENGTH: usize = 160_000;

/// Longer hex is pasted, not typed, so numerals that are missing from it were probably lost.
pub(crate) const MAX_UNPADDED_HEX: usize = 16;

const NOT_HEX: u8 = 0xff;
const HEX_VALUES: [u8; 256] = {
    let mut values = [NOT_HEX; 256];
    let mut byte = 0;
    while byte < 256 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value as u8;
        }
        byte += 1;
    }
    values
};

/// What follows `0x`, if `text` starts with it.
pub(crate) fn strip_hex_prefix(text: &str) -> Option<&str> {
    text.strip_prefix("0x").or_else(|| text.strip_prefix("0X"))
}

/// The key with this number, which is decimal unless it starts with `0x`.
pub(crate) fn parse_number(order: Order, text: &str) -> Result<Key, KeyError> {
    match strip_hex_prefix(text) {
        Some(hex) => parse_hex(order, hex).map_err(|error| error.within(text, hex)),
        None => parse_decimal(order, text),
    }
}

/// How many hex numerals a key has been given, beside how many its order takes.
#[derive(Clone, Copy)]
pub(crate) struct HexLength {
    order: Order,
    pub(crate) found: usize,
}

impl HexLength {
    pub(crate) fn of(order: Order, hex: &str) -> Self {
        Self { order, found: 0 }.and(hex)
    }

    pub(crate) fn and(self, more: &str) -> Self {
        Self { found: self.found + more.bytes().filter(u8::is_ascii_hexdigit).count(), ..self }
    }

    pub(crate) fn is_full(self) -> bool {
        self.found == self.needed()
    }

    pub(crate) fn check(self) -> Result<(), Problem> {
        let (Self { order, found }, needed) = (self, self.needed());
        let fix = match found.cmp(&needed) {
            Ordering::Equal => return Ok(()),
            Ordering::Less => "copy the whole key, or if none is lost, pad with zeros after 0x",
            Ordering::Greater => "check the order, and that nothing else was copied with the key",
        };
        Err(Problem::HexLength { found, order, needed, fix })
    }

    fn needed(self) -> usize {
        self.order.digits().div_ceil(4)
    }
}

/// The key's number.
pub(crate) fn number_of(key: &Key) -> BigUint {
    let words = key.words().iter().rev().map(|word| word.reverse_bits());
    BigUint::new(words.collect()) >> spare_bits(key.order())
}

fn spare_bits(order: Order) -> usize {
    32 * order.words() - order.digits()
}

fn parse_hex(order: Order, hex: &str) -> Result<Key, KeyError> {
    if let Some(key) = pack_padded_hex(order, hex.as_bytes()) {
        return Ok(key);
    }
    let length = HexLength::of(order, hex);
    let is_long = length.found > MAX_UNPADDED_HEX;
    // Only a key of full length may be in groups; a short one could be two numbers.
    let may_have_groups = is_long || length.is_full();
    let is_allowed = |c: char| c.is_ascii_hexdigit() || c == '_' || may_have_groups && is_blank(c);
    check_characters(hex, is_allowed, "0 to 9 and a to f after 0x")?;
    if is_long {
        length.check()?;
    }
    from_numerals(order, hex, 16)
}

/// The usual case, quickly: exactly the hex digits that the order needs, and nothing between them.
fn pack_padded_hex(order: Order, hex: &[u8]) -> Option<Key> {
    if hex.len() * 4 != order.digits() {
        return None;
    }
    let mut all_values = 0;
    let mut pack = |eight: &[u8; 8]| {
        let values = eight.map(|byte| HEX_VALUES[usize::from(byte)]);
        all_values |= values.iter().fold(0, |all, value| all | value);
        values.iter().fold(0, |word, &value| word << 4 | u32::from(value)).reverse_bits()
    };
    let (whole, rest) = hex.as_chunks::<8>();
    let mut words: Vec<u32> = whole.iter().map(&mut pack).collect();
    if !rest.is_empty() {
        words.push(pack(&std::array::from_fn(|i| rest.get(i).copied().unwrap_or(b'0'))));
    }
    (all_values != NOT_HEX).then(|| Key::from_words(order, words))
}

fn parse_decimal(order: Order, text: &str) -> Result<Key, KeyError> {
    check_characters(text, |c| c.is_ascii_digit() || c == '_', "0 to 9, or 0x and then hex")?;
    if text.len() > 1 && text.starts_with('0') {
        return Err(Problem::LeadingZero(text.into()).into());
    }
    if order.get() > MAX_DECIMAL_ORDER && text.len() > MAX_DECIMAL_LENGTH {
        return Err(Problem::DecimalOrder(MAX_DECIMAL_ORDER).into());
    }
    from_numerals(order, text, 10)
}

fn check_characters(
    text: &str,
    is_allowed: impl Fn(char) -> bool,
    allowed: &'static str,
) -> Result<(), KeyError> {
    match text.char_indices().find(|&(_, c)| !is_allowed(c)) {
        Some((at, found)) => {
            Err(KeyError::from(Problem::Character { found, allowed }).at(text, &text[at..]))
        }
        None => Ok(()),
    }
}

/// The key whose number has the numerals in `text`. Other characters are passed over.
fn from_numerals(order: Order, text: &str, radix: u32) -> Result<Key, KeyError> {
    let mut numerals = text.chars().filter_map(|c| c.to_digit(radix)).peekable();
    if numerals.peek().is_none() {
        let (form, example) = ("ORDER:NUMBER", "3:1619 or 3:0x653");
        return Err(Problem::Form { found: text.into(), form, example }.into());
    }
    // Each numeral adds over three bits, so this many are already too large a number.
    let enough = order.digits() / 3 + 2;
    let numerals: Vec<u8> =
        numerals.skip_while(|&value| value == 0).take(enough).map(|value| value as u8).collect();
    let number = BigUint::from_radix_be(&numerals, radix)
        .filter(|number| number.bits() <= order.digits() as u64)
        .ok_or(Problem::NumberTooLarge(order))?;

    let mut words = (number << spare_bits(order)).to_u32_digits();
    words.resize(order.words(), 0);
    Ok(Key::from_words(order, words.into_iter().rev().map(u32::reverse_bits).collect()))
}
