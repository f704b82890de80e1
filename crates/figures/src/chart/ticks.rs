//! Round numbers between the ends of an axis.

use super::number::{self, decade, power_of_ten};

const MAX_STEPS: f64 = 9.0;

pub(super) struct Tick {
    /// On a log axis, this is the logarithm.
    pub(super) coordinate: f64,
    /// A minor tick has no label.
    pub(super) label: Option<String>,
}

/// The multiples of a round step of at least `least_step`, and the decimals that they need.
fn multiples(low: f64, high: f64, least_step: f64) -> (impl Iterator<Item = f64>, i32) {
    let rough = ((high - low) / MAX_STEPS).max(least_step);
    let steps = [1.0, 2.0, 5.0].map(|digit| (digit, decade(rough)));
    let (digit, exponent) = steps
        .into_iter()
        .find(|&(digit, exponent)| digit * power_of_ten(exponent) >= rough)
        .unwrap_or((1.0, decade(rough) + 1));
    let step = digit * power_of_ten(exponent);
    // An end such as 0.3 may fall a hair short of three steps of 0.1.
    let counts = (low / step - 1e-9).ceil() as i64..=(high / step + 1e-9).floor() as i64;
    (counts.map(move |count| count as f64 * step), -exponent)
}

pub(super) fn linear(low: f64, high: f64, least_step: f64) -> Vec<Tick> {
    let is_plain = (1e-4..1e10).contains(&high.abs().max(low.abs()));
    let (values, decimals) = multiples(low, high, least_step);
    let label = |x| if is_plain { number::fixed(x, decimals) } else { number::scientific(x, 0) };
    values.map(|value| Tick { coordinate: value, label: Some(label(value)) }).collect()
}

/// The ends are logarithms, since the numbers may be too small for a float.
pub(super) fn log(low: f64, high: f64, least_step: f64) -> Vec<Tick> {
    let is_plain = low > -4.0 && high < 6.0;
    let tick = |digits: f64, decimals: i32, exponent: i32, is_major: bool| Tick {
        coordinate: libm::log10(digits) + f64::from(exponent),
        label: is_major.then(|| match is_plain {
            true => number::fixed(digits * power_of_ten(exponent), decimals - exponent),
            false => number::scientific(digits, exponent),
        }),
    };
    let (first, decades) = (low.floor() as i32, high - low);
    let mut ticks: Vec<_> = if decades < 0.99 {
        let [from, to] = [low, high].map(|end| libm::exp10(end - f64::from(first)));
        let least_step = if is_plain { least_step / power_of_ten(first) } else { 0.0 };
        let (values, decimals) = multiples(from, to, least_step);
        values.map(|digits| tick(digits, decimals, first, true)).collect()
    } else if decades <= MAX_STEPS {
        let is_major = |digit| digit == 1 || (decades < 2.5 && [2, 5].contains(&digit));
        let of_decade = |exponent| {
            (1..=9).map(move |digit| tick(f64::from(digit), 0, exponent, is_major(digit)))
        };
        (first..=high.ceil() as i32).flat_map(of_decade).collect()
    } else {
        let power = |exponent: f64| tick(1.0, 0, exponent.round() as i32, true);
        multiples(low, high, 1.0).0.map(power).collect()
    };
    ticks.retain(|tick| (low - 1e-12..=high + 1e-12).contains(&tick.coordinate));
    ticks
}
