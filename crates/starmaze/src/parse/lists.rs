//! Lists `a,b,c` and ranges `a:b:step`, which include both ends.

use num_rational::BigRational;
use num_traits::{ToPrimitive, Zero};
use starmaze_core::text::quoted;
use starmaze_core::{FlipShare, Order, Probability};
use starmaze_sampler::Plan;

use super::numbers::{
    exact_probability, exact_slope, flip_count, nearest_float, order, rounded_probability,
};

/// The values in one list. Clap would read a plain `Vec` as a flag that may be repeated.
#[derive(Clone, Debug)]
pub struct List<T>(pub Vec<T>);

/// Orders, such as `3,5:7` or `10:20:5`.
pub fn orders(text: &str) -> Result<List<Order>, String> {
    list(text, |parts| {
        let (first, last, step) = match *parts {
            [only] => (only, only, "1"),
            [first, last] => (first, last, "1"),
            [first, last, step] => (first, last, step),
            _ => return Err(malformed_range(text)),
        };
        let (first, last) = (order(first)?, order(last)?);
        let span = last.get().checked_sub(first.get()).ok_or_else(|| backwards(text))?;
        let whole = step.trim().parse().ok().filter(|&step| step > 0);
        let step = whole.ok_or_else(|| no_step(step, "a whole number from 1, as in 10:20:5"))?;
        span.is_multiple_of(step).then_some(()).ok_or_else(|| misses_end(text))?;
        Ok(Order::all()
            .filter(|order| (first..=last).contains(order))
            .step_by(step as usize)
            .collect())
    })
}

/// Counts of flips, such as `29`, `1,2,4` or `0:256:16`.
fn flip_counts(text: &str) -> Result<List<u32>, String> {
    if text.split(',').skip(1).any(|item| item.len() == 3 && item.starts_with('0')) {
        let hint = "but a comma separates values; write 1000 for a thousand";
        return Err(format!("{} may have a comma after its thousands, {hint}", quoted(text)));
    }
    let exact = |text: &str| Ok(BigRational::from_integer(flip_count(text)?.into()));
    let rounded = |count: &BigRational| count.to_u32().ok_or_else(too_many);
    list(text, |parts| match *parts {
        [first, last] => range(text, &[first, last, "1"], exact, rounded),
        _ => range(text, parts, exact, rounded),
    })
}

/// Counts of flips and shares of the digits, such as `50%,29` or `0:100%:10%`.
pub fn flips(text: &str) -> Result<(Vec<u32>, Vec<FlipShare>), String> {
    let (shares, counts): (Vec<_>, Vec<_>) = text.split(',').partition(|item| item.contains('%'));
    let is_bare = |item: &str| {
        item.rsplit(':').next().is_some_and(|end| !end.contains('%') && end.trim() != "0")
    };
    let items: Vec<_> = text.split(',').collect();
    if items.windows(2).any(|pair| is_bare(pair[0]) && pair[1].contains('%')) {
        let hint =
            "write 12.5% with a point, give each share its %, and put any counts after the shares";
        return Err(format!("{} may have a decimal comma or lack a %; {hint}", quoted(text)));
    }
    let exact = |text: &str| match text.trim() {
        "0" => Ok(BigRational::zero()),
        share => share
            .parse::<FlipShare>()
            .map(|share| BigRational::from_integer(share.parts().into()))
            .map_err(|error| error.to_string()),
    };
    let rounded = |parts: &BigRational| {
        parts.to_integer().to_u128().and_then(FlipShare::from_parts).ok_or_else(too_many)
    };
    let expand = |parts: &[&str]| match parts {
        [_, _] => {
            Err(format!("the range in {} needs a step; write it as 0%:100%:10%", quoted(text)))
        }
        _ => range(text, parts, exact, rounded),
    };
    let counts = if counts.is_empty() { Vec::new() } else { flip_counts(&counts.join(","))?.0 };
    let shares = if shares.is_empty() { Vec::new() } else { list(&shares.join(","), expand)?.0 };
    Ok((counts, shares))
}

/// Probabilities, such as `0.5,90%` or `0:1:0.1`.
pub fn probabilities(text: &str) -> Result<List<Probability>, String> {
    refuse_decimal_comma(text)?;
    list(text, |parts| range(text, parts, exact_probability, rounded_probability))
}

/// Slopes, such as `0,0.25` or `0:1:1/8`.
pub fn slopes(text: &str) -> Result<List<f64>, String> {
    refuse_decimal_comma(text)?;
    list(text, |parts| range(text, parts, exact_slope, |exact| Ok(nearest_float(exact))))
}

/// One value, or a range with a step. Each value is exact until it is rounded, so none drifts.
fn range<T>(
    text: &str,
    parts: &[&str],
    exact: impl Fn(&str) -> Result<BigRational, String>,
    rounded: impl Fn(&BigRational) -> Result<T, String>,
) -> Result<Vec<T>, String> {
    let (first, last, step) = match *parts {
        [only] => return Ok(vec![rounded(&exact(only)?)?]),
        [first, last, step] => (exact(first)?, exact(last)?, step),
        [_, _] => {
            return Err(format!("the range in {} needs a step; write it as 0:1:0.1", quoted(text)));
        }
        _ => return Err(malformed_range(text)),
    };
    if last < first {
        return Err(backwards(text));
    }
    let positive = exact(step).ok().filter(|step| !step.is_zero());
    let step = positive.ok_or_else(|| no_step(step, "a value above 0, written like the ends"))?;
    let steps = Some((last - &first) / &step).filter(BigRational::is_integer);
    let steps = steps.ok_or_else(|| misses_end(text))?;
    let steps = steps.to_usize().filter(|&steps| steps < Plan::MAX_POINTS).ok_or_else(too_many)?;
    (0..=steps).map(|i| rounded(&(&first + &step * BigRational::from_integer(i.into())))).collect()
}

fn refuse_decimal_comma(text: &str) -> Result<(), String> {
    if looks_like_decimal_comma(text) {
        let hint = "write a point, as in 0.9; for a list of 0 and 1, write 0.0,1.0";
        return Err(format!(
            "{} may have a decimal comma, but a comma separates values; {hint}",
            quoted(text)
        ));
    }
    Ok(())
}

/// Whether there is no decimal point, and a comma between a bare whole number and more digits.
fn looks_like_decimal_comma(text: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let items: Vec<_> = text.split(',').collect();
    let could_be_one_number = |pair: &[&str]| {
        pair[0].rsplit(':').next().is_some_and(is_digits)
            && pair[1].split(':').next().is_some_and(|after| is_digits(after.trim_end_matches('%')))
    };
    !text.contains('.') && items.windows(2).any(could_be_one_number)
}

fn list<T>(
    text: &str,
    expand: impl Fn(&[&str]) -> Result<Vec<T>, String>,
) -> Result<List<T>, String> {
    let mut values = Vec::new();
    for item in text.split(',') {
        values.extend(expand(&item.split(':').collect::<Vec<_>>())?);
        if values.len() > Plan::MAX_POINTS {
            return Err(too_many());
        }
    }
    Ok(List(values))
}

fn too_many() -> String {
    format!("that is more than {} values; use a larger step", Plan::MAX_POINTS)
}

fn malformed_range(text: &str) -> String {
    format!("{} has too many colons; write a range as FIRST:LAST:STEP", quoted(text))
}

fn backwards(text: &str) -> String {
    format!("the range in {} runs backwards; put the lower end first", quoted(text))
}

fn no_step(step: &str, wanted: &str) -> String {
    format!("{} is no step; use {wanted}, or list the values", quoted(step))
}

fn misses_end(text: &str) -> String {
    format!("the range in {} does not land on its end; use a step that divides it", quoted(text))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ps(text: &str) -> Vec<f64> {
        probabilities(text).unwrap().0.into_iter().map(Probability::get).collect()
    }

    #[test]
    fn ranges_include_both_ends_without_drift() {
        let orders: Vec<_> =
            orders("3,5:7,10:20:5").unwrap().0.into_iter().map(Order::get).collect();
        assert_eq!(orders, [3, 5, 6, 7, 10, 15, 20]);
        assert_eq!(ps("0:0.4:0.1"), [0.0, 0.1, 0.2, 0.3, 0.4]);
        assert_eq!(ps("0:1:1/3"), [0.0, 1.0 / 3.0, 2.0 / 3.0, 1.0]);
        assert_eq!(ps("0:1:0.02").len(), 51);
        assert_eq!(ps("0:1:0.0001").len(), 10_001);
    }

    #[test]
    fn flips_and_slopes_have_lists_and_ranges() {
        assert_eq!(flip_counts("29,1:3,1k:2k:500").unwrap().0, [29, 1, 2, 3, 1000, 1500, 2000]);
        assert_eq!(slopes("0:0.3:0.1,3/2").unwrap().0, [0.0, 0.1, 0.2, 0.3, 1.5]);
        for (text, expected) in
            [("1,024", "thousands"), ("-1", "no number of flips"), ("0:9:2", "does not land")]
        {
            assert!(flip_counts(text).unwrap_err().contains(expected), "{text}");
        }
        for (text, expected) in [("0,5", "decimal comma"), ("-0.5", "no slope"), ("0:2", "a step")]
        {
            assert!(slopes(text).unwrap_err().contains(expected), "{text}");
        }
    }

    #[test]
    fn shares_of_flips_have_lists_and_ranges() {
        let read = |text| {
            flips(text).map(|(counts, shares)| {
                let shares: Vec<_> = shares.iter().map(FlipShare::to_string).collect();
                format!("{counts:?} {}", shares.join(" "))
            })
        };
        assert_eq!(read("0:0.3%:0.1%, 50 %,1:2").unwrap(), "[1, 2] 0% 0.1% 0.2% 0.3% 50%");
        assert_eq!(read("0,25%:75%:25%").unwrap(), "[0] 25% 50% 75%");
        for (text, expected) in [
            ("12,5%", "decimal comma"),
            ("10,20,30%", "lack a %"),
            ("10:50%:10%", "'10' is no share"),
            ("10%:50%", "0%:100%:10%"),
            ("10%:50%:10", "'10' is no step"),
            ("0%:100%:30%", "does not land"),
            ("101%", "0% to 100%"),
            ("0.5", "a share such as 50%"),
            ("50%,", "no number of flips"),
        ] {
            assert!(read(text).unwrap_err().contains(expected), "{text}");
        }
    }

    #[test]
    fn a_decimal_comma_is_refused_and_a_plain_list_is_not() {
        for text in ["0,9", "0,1", "0,25,0,5", "0:1:0,1", "12,5%"] {
            assert!(probabilities(text).unwrap_err().contains("decimal comma"), "{text}");
        }
        assert_eq!(ps("0.0,1.0"), [0.0, 1.0]);
        assert_eq!(ps("0,0.5,1"), [0.0, 0.5, 1.0]);
        assert_eq!(ps("0,1/2,1"), [0.0, 0.5, 1.0]);
        assert_eq!(ps("10%,90%"), [0.1, 0.9]);
    }

    #[test]
    fn bad_ranges_are_refused() {
        let cases = [
            ("0:1", "needs a step"),
            ("0:1:0.3", "does not land"),
            ("0:1:0", "'0' is no step"),
            ("1e-4:1e-1:log", "'log' is no step"),
            ("1:0:0.5", "backwards"),
            ("0:1:1e-9", "larger step"),
        ];
        for (text, expected) in cases {
            assert!(probabilities(text).unwrap_err().contains(expected), "{text}");
        }
        for (text, expected) in [
            ("9:5", "backwards"),
            ("5:10:2", "does not land"),
            ("5:10:log", "'log' is no step"),
            ("5:40", "1 to 20"),
            ("9,", "no order"),
        ] {
            assert!(orders(text).unwrap_err().contains(expected), "{text}");
        }
    }
}
