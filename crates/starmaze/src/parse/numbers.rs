//! Counts, orders, probabilities and slopes. They are read as exact fractions, never through a float.

use num_rational::BigRational;
use num_traits::{One, Signed, ToPrimitive, Zero};
use starmaze_core::text::quoted;
use starmaze_core::{InputError, Order, Probability};

/// With these limits, no number is slow to read or too small for a float.
const MAX_LENGTH: usize = 100;
const MAX_EXPONENT: i32 = 100;

/// A whole number such as `1000000`, `1_000_000`, `1,000,000`, `1e6`, `2.5M` or `2^32`.
pub fn count(text: &str) -> Result<u64, String> {
    let malformed = || {
        format!(
            "{} is not a whole number from 0; write it as 1000000, 1e6, 2.5M or 2^32",
            quoted(text)
        )
    };
    let value = exact_count(text.trim()).filter(BigRational::is_integer).ok_or_else(malformed)?;
    value.to_u64().ok_or_else(|| {
        format!("{} is too large; use at most 2^64 - 1, which is {}", quoted(text), u64::MAX)
    })
}

/// A [`count`] that picks something out, as a seed or an index does. People list those, so
/// `100,200,300` is refused. `1,000,000` can be no list.
pub fn identifier(text: &str) -> Result<u64, String> {
    refuse_list(text)?;
    count(text)
}

fn refuse_list(text: &str) -> Result<(), String> {
    let is_padded = |group: &str| group.len() == 3 && group.starts_with('0');
    if text.contains(',') && !text.trim().split(',').any(is_padded) {
        let hint = "but this takes one number; write it without commas";
        return Err(format!("{} reads as a list, {hint}", quoted(text)));
    }
    Ok(())
}

fn exact_count(text: &str) -> Option<BigRational> {
    if let Some((base, exponent)) = text.split_once('^') {
        let exponent =
            exponent.parse().ok().filter(|exponent| (0..=MAX_EXPONENT).contains(exponent))?;
        return Some(whole(base)?.pow(exponent));
    }
    let suffixes = [('k', 3), ('m', 6), ('g', 9), ('b', 9), ('t', 12)];
    let text = text.to_ascii_lowercase();
    let suffixed =
        suffixes.into_iter().find_map(|(suffix, zeros)| Some((text.strip_suffix(suffix)?, zeros)));
    match suffixed {
        Some((number, zeros)) => Some(decimal(number.trim_end())? * power_of_ten(zeros)),
        None if text.contains('e') => decimal(&text),
        // `1.000` is one to some and a thousand to others, so a bare count has no point.
        None => {
            let mut groups = text.split(',');
            let is_grouped = groups.next()?.len() <= 3 && groups.all(|group| group.len() == 3);
            let ungrouped = if is_grouped && !text.starts_with(['0', ',']) {
                text.replace(',', "")
            } else {
                text
            };
            whole(&ungrouped.replace('_', ""))
        }
    }
}

/// One order.
pub fn order(text: &str) -> Result<Order, String> {
    let malformed =
        |_| format!("{} is no order; use a whole number from 1 to {}", quoted(text), Order::MAX);
    Order::new(text.trim().parse().map_err(malformed)?).map_err(|error| error.to_string())
}

/// A probability such as `0.9`, `.9`, `90%` or `9/10`.
pub fn probability(text: &str) -> Result<Probability, String> {
    rounded_probability(&exact_probability(text)?)
}

/// How many digits to flip.
pub fn flip_count(text: &str) -> Result<u32, String> {
    refuse_list(text)?;
    count(text).ok().and_then(|count| count.try_into().ok()).ok_or_else(|| {
        format!("{} is no number of flips; use a whole number from 0 to the digits, or a share such as 50%", quoted(text))
    })
}

/// A landscape's slope, such as `0.25` or `1/4`.
pub fn slope(text: &str) -> Result<f64, String> {
    Ok(nearest_float(&exact_slope(text)?))
}

/// A standard error to reach, such as `0.001`.
pub fn standard_error(text: &str) -> Result<f64, String> {
    let exact = decimal(&text.trim().to_ascii_lowercase()).filter(BigRational::is_positive);
    exact.as_ref().map(nearest_float).ok_or_else(|| {
        format!("{} is no standard error; use a number above 0, such as 0.001", quoted(text))
    })
}

pub(super) fn exact_slope(text: &str) -> Result<BigRational, String> {
    fraction(text)
        .ok_or_else(|| format!("{} is no slope; use a number from 0, such as 0.25", quoted(text)))
}

pub(super) fn nearest_float(exact: &BigRational) -> f64 {
    exact.to_f64().unwrap_or(f64::NAN)
}

/// A decimal, a percentage or a ratio, with no sign.
fn fraction(text: &str) -> Option<BigRational> {
    let trimmed = text.trim().to_ascii_lowercase();
    match (trimmed.strip_suffix('%'), trimmed.split_once('/')) {
        (Some(percent), _) => decimal(percent.trim_end()).map(|percent| percent * power_of_ten(-2)),
        (_, Some((above, below))) => {
            let below = whole(below.trim()).filter(BigRational::is_positive);
            whole(above.trim()).zip(below).map(|(above, below)| above / below)
        }
        _ => decimal(&trimmed),
    }
}

pub(super) fn exact_probability(text: &str) -> Result<BigRational, String> {
    let refusal = || {
        format!(
            "{} is not a probability; use a value from 0 to 1, such as 0.9, 90% or 9/10",
            quoted(text)
        )
    };
    fraction(text).filter(|value| *value <= BigRational::one()).ok_or_else(refusal)
}

pub(super) fn rounded_probability(exact: &BigRational) -> Result<Probability, String> {
    let p = nearest_float(exact);
    if p == 1.0 && !exact.is_one() || p == 0.0 && !exact.is_zero() {
        return Err(InputError::ProbabilityTooFine(p.clamp(f64::MIN_POSITIVE, 1f64.next_down()))
            .to_string());
    }
    Probability::new(p).map_err(|error| error.to_string())
}

/// Digits with an optional point and exponent, and no sign.
fn decimal(text: &str) -> Option<BigRational> {
    let (number, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let exponent = exponent.parse().ok().filter(|e| (-MAX_EXPONENT..=MAX_EXPONENT).contains(e))?;
    let (units, fraction) = number.split_once('.').unwrap_or((number, ""));
    Some(whole(&format!("{units}{fraction}"))? * power_of_ten(exponent - fraction.len() as i32))
}

fn whole(digits: &str) -> Option<BigRational> {
    let is_digits = digits.len() <= MAX_LENGTH && digits.bytes().all(|byte| byte.is_ascii_digit());
    is_digits.then(|| digits.parse().ok())?
}

fn power_of_ten(exponent: i32) -> BigRational {
    BigRational::from_integer(10.into()).pow(exponent)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_read_exactly_in_every_form() {
        for text in [
            "1000000",
            "1_000_000",
            "1,000,000",
            "1e6",
            "1E+6",
            "1M",
            "1000k",
            "0.001G",
            "10^6",
            " 1 m ",
        ] {
            assert_eq!(count(text), Ok(1_000_000), "{text}");
        }
        let cases = [
            ("2.5M", 2_500_000),
            ("1B", 1_000_000_000),
            ("1T", 10u64.pow(12)),
            ("2^32", 1 << 32),
            ("0", 0),
        ];
        for (text, expected) in cases {
            assert_eq!(count(text), Ok(expected), "{text}");
        }
        assert_eq!(count("18446744073709551615"), Ok(u64::MAX));
        assert_eq!(count("9.007199254740993e15"), Ok((1 << 53) + 1));
    }

    #[test]
    fn doubtful_counts_are_refused() {
        for text in [
            "", "-1", "1.5", "1.000", "1,5M", "1,00", "0,500", ",100", "1e-1", "1.0005k", "k",
            "nan", "2^-1", "1e999", "１",
        ] {
            assert!(count(text).unwrap_err().contains("not a whole number"), "{text}");
        }
        for text in ["2^64", "18446744073709551616", "1e30"] {
            assert!(count(text).unwrap_err().contains("too large"), "{text}");
        }
    }

    #[test]
    fn a_list_is_not_taken_for_one_seed() {
        for text in ["100,200,300", "1,2", "7, 8", "0,100"] {
            assert!(identifier(text).unwrap_err().contains("reads as a list"), "{text}");
        }
        assert_eq!(["1,000,000", "1,048,576"].map(identifier), [Ok(1_000_000), Ok(1 << 20)]);
    }

    #[test]
    fn probabilities_are_rounded_once() {
        for text in ["0.9", ".9", "90%", "90 %", "9/10", "9e-1", "0.90"] {
            assert_eq!(probability(text).unwrap().get(), 0.9, "{text}");
        }
        // Dividing the float 0.7 by 100 would give 0.006999999999999999.
        assert_eq!(probability("0.7%").unwrap().get(), 0.007);
        assert_eq!(probability("1/3").unwrap().get(), 1.0 / 3.0);
    }

    #[test]
    fn non_probabilities_are_refused() {
        for text in
            ["1.5", "nan", "inf", "-0.1", "", ".", "1/0", "101%", "90", "1.00000000000000000001"]
        {
            assert!(probability(text).unwrap_err().contains("not a probability"), "{text}");
        }
        for text in ["1e-11", "0.99999999999999999999"] {
            assert!(probability(text).unwrap_err().contains("finer than the dice"), "{text}");
        }
    }
}
