//! How a derived number is written in a study file.

const SIGNIFICANT_DIGITS: usize = 12;

/// `x` to 12 significant digits, without trailing zeros; empty if it is not finite.
///
/// There is always a decimal point or an exponent, so that readers type the column as float.
pub(crate) fn format_float(x: f64) -> String {
    if !x.is_finite() {
        return String::new();
    }
    // The shortest text that reads back as the rounded number is its digits less trailing zeros.
    let rounded: f64 = format!("{x:.*e}", SIGNIFICANT_DIGITS - 1).parse().unwrap_or(x);
    if rounded == 0.0 {
        "0.0".into()
    } else if !(1e-4..1e15).contains(&rounded.abs()) {
        format!("{rounded:e}")
    } else if rounded.fract() == 0.0 {
        format!("{rounded:.1}")
    } else {
        rounded.to_string()
    }
}

/// What is unknown is an empty cell.
pub(crate) fn format_known(x: Option<f64>) -> String {
    x.map(format_float).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_digits_are_kept_and_trailing_zeros_dropped() {
        assert_eq!(format_float(2.0 / 3.0), "0.666666666667");
        assert_eq!(format_float(-1000.0 / 3.0), "-333.333333333");
        assert_eq!(format_float(0.1 + 0.2), "0.3");
        assert_eq!(format_float(1_234_567_890_123.0), "1234567890120.0");
    }

    #[test]
    fn whole_numbers_look_like_floats() {
        assert_eq!(format_float(576.0), "576.0");
        assert_eq!(format_float(1.0 - 1e-13), "1.0");
        assert_eq!(format_float(-0.0), "0.0");
    }

    #[test]
    fn tiny_and_huge_numbers_are_scientific() {
        assert_eq!(format_float(0.000_099_999_999_999_99), "0.0001");
        assert_eq!(format_float(0.000_099), "9.9e-5");
        assert_eq!(format_float(-1e-13 / 3.0), "-3.33333333333e-14");
        assert_eq!(format_float(f64::MAX), "1.79769313486e308");
    }

    #[test]
    fn what_is_not_a_number_is_empty() {
        assert_eq!([f64::NAN, f64::INFINITY].map(format_float), ["", ""]);
    }
}
