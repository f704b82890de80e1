//! Numbers as labels.

use starmaze_core::text;

use crate::font::superscript;

pub(super) fn power_of_ten(exponent: i32) -> f64 {
    libm::exp10(exponent.into())
}

/// The exponent of the leading digit of a positive number.
pub(super) fn decade(x: f64) -> i32 {
    libm::log10(x).floor() as i32
}

/// A number with this many decimals, and with commas from 10,000 up.
pub(super) fn fixed(x: f64, decimals: i32) -> String {
    let mut text = format!("{:.*}", decimals.max(0) as usize, x.abs());
    let whole_digits = text.find('.').unwrap_or(text.len());
    if whole_digits > 4 {
        text.replace_range(..whole_digits, &text::grouped_digits(&text[..whole_digits]));
    }
    if x < 0.0 { format!("−{text}") } else { text }
}

/// `x` times 10 to the `power`, as a multiple of a power of ten.
pub(super) fn scientific(x: f64, power: i32) -> String {
    let text = format!("{x:.10e}");
    let (digits, exponent) = text.split_once('e').unwrap_or_default();
    let exponent = power + exponent.parse::<i32>().unwrap_or_default();
    match &*digits.trim_end_matches('0').trim_end_matches('.').replace('-', "−") {
        "0" | "−0" => "0".into(),
        digits if exponent == 0 => digits.into(),
        "1" if exponent == 1 => "10".into(),
        "1" => format!("10{}", superscript(exponent)),
        digits => format!("{digits}×10{}", superscript(exponent)),
    }
}

/// A share to two digits, or to as many as tell it from the whole.
pub(super) fn percentage(share: f64) -> String {
    match 100.0 * share {
        ..1e-4 => "under 0.0001%".into(),
        percent @ ..99.0 => fixed(percent, 1 - decade(percent)) + "%",
        percent @ ..99.99 => fixed(percent, 2) + "%",
        _ => "over 99.99%".into(),
    }
}

/// A positive number to three digits, with k, M, G or T for its thousands.
pub(super) fn abbreviated(x: f64) -> String {
    let rounded: f64 = format!("{x:.2e}").parse().unwrap_or(x);
    if !(1.0..1e15).contains(&rounded) {
        return scientific(rounded, 0);
    }
    text::abbreviated(rounded, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_numbers_get_commas() {
        let labels = [9999.0, 10_000.0, 123_456.0, -26_214_400.0].map(|x| fixed(x, 0));
        assert_eq!(labels, ["9999", "10,000", "123,456", "−26,214,400"]);
        assert_eq!(fixed(0.1 + 0.2, 2), "0.30");
    }

    #[test]
    fn powers_of_ten_are_raised() {
        assert_eq!([1e-13, 2.5e6, 0.0].map(|x| scientific(x, 0)), ["10⁻¹³", "2.5×10⁶", "0"]);
    }

    #[test]
    fn rounding_can_carry_into_the_next_suffix() {
        let labels = [12.0, 45_678.0, 999_600.0, 2.5e9, 1e15].map(abbreviated);
        assert_eq!(labels, ["12.0", "45.7 k", "1.00 M", "2.50 G", "10¹⁵"]);
    }
}
