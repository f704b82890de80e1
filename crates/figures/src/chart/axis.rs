//! The range of an axis, and its ticks.

use super::number::{self, decade, power_of_ten};
use crate::font::superscript;

/// Values beyond this size, or its inverse on a log axis, are drawn at the end of the axis.
const LIMIT: f64 = 1e100;
const MAX_STEPS: f64 = 9.0;

/// How values are spaced along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scale {
    /// Equal differences take equal room.
    Linear,
    /// Equal ratios take equal room.
    Log,
}

impl Scale {
    pub(super) fn can_show(self, value: f64) -> bool {
        value.is_finite() && (self == Self::Linear || value > 0.0)
    }
}

pub(super) struct Tick {
    pub(super) value: f64,
    /// A minor tick has no label.
    pub(super) label: Option<String>,
}

pub(super) struct Axis {
    pub(super) title: String,
    pub(super) ticks: Vec<Tick>,
    scale: Scale,
    low: f64,
    high: f64,
}

impl Axis {
    /// An axis that holds every value that its scale can show, with a margin.
    pub(super) fn holding(title: &str, scale: Scale, values: impl Iterator<Item = f64>) -> Self {
        let values = values.filter(|&value| scale.can_show(value));
        let ends = values.map(|value| (value, value)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        match scale {
            Scale::Linear => {
                let (low, high) = ends.unwrap_or((0.0, 1.0));
                let (low, high) = (low.clamp(-LIMIT, LIMIT), high.clamp(-LIMIT, LIMIT));
                let is_flat = high - low <= (high.abs() * 1e-9).max(1.0 / LIMIT);
                let flat_margin = if high.abs() > 1.0 / LIMIT { high.abs() / 10.0 } else { 1.0 };
                let margin = if is_flat { flat_margin } else { (high - low) / 25.0 };
                let mut axis = Self::linear(title, low - margin, high + margin, 0.0);
                axis.ticks.retain(|tick| low < 0.0 || tick.value >= 0.0);
                axis
            }
            Scale::Log => {
                let (low, high) = ends.unwrap_or((1.0, 1.0));
                let [low, high] = [low, high].map(|x| libm::log10(x.clamp(1.0 / LIMIT, LIMIT)));
                // At least one decade, so that there are ticks to read.
                let margin = ((high - low) / 25.0).max((1.0 - (high - low)) / 2.0);
                Self::log(title, libm::exp10(low - margin), libm::exp10(high + margin))
            }
        }
    }

    /// An axis of whole numbers, none negative, with a margin round `low` to `high`.
    pub(super) fn whole(title: &str, low: f64, high: f64) -> Self {
        let margin = ((high - low) / 40.0).max(0.2);
        // Padding keeps a lone bar or cell from filling the plot. None goes below zero.
        let padding = ((5.0 - (high - low)) / 2.0).max(0.0);
        let start = low - padding.min(low).max(margin);
        let mut axis = Self::linear(title, start, high + padding.max(margin), 1.0);
        axis.ticks.retain(|tick| tick.value >= 0.0);
        axis
    }

    /// An axis with a place for each name, at 0, 1, 2 and so on.
    pub(super) fn named(title: &str, names: Vec<String>) -> Self {
        let high = names.len().max(1) as f64 - 0.4;
        let tick = |(i, name)| Tick { value: i as f64, label: Some(name) };
        let ticks = names.into_iter().enumerate().map(tick).collect();
        Self { title: title.into(), ticks, scale: Scale::Linear, low: -0.6, high }
    }

    /// A linear axis from `low` up to `high`, with round ticks at least `least_step` apart.
    pub(super) fn linear(title: &str, low: f64, high: f64, least_step: f64) -> Self {
        let rough = ((high - low) / MAX_STEPS).max(least_step);
        let steps = [1.0, 2.0, 5.0].map(|digit| (digit, decade(rough)));
        let (digit, exponent) = steps
            .into_iter()
            .find(|&(digit, exponent)| digit * power_of_ten(exponent) >= rough)
            .unwrap_or((1.0, decade(rough) + 1));
        let step = digit * power_of_ten(exponent);
        let is_plain = (1e-4..1e10).contains(&high.abs().max(low.abs()));
        let tick = |multiple: i64| {
            let value = multiple as f64 * step;
            let label =
                if is_plain { number::fixed(value, -exponent) } else { number::scientific(value) };
            Tick { value, label: Some(label) }
        };
        let ticks = ((low / step).ceil() as i64..=(high / step).floor() as i64).map(tick).collect();
        Self { title: title.into(), ticks, scale: Scale::Linear, low, high }
    }

    /// A log axis from a positive `low` up to `high`.
    pub(super) fn log(title: &str, low: f64, high: f64) -> Self {
        let decades = libm::log10(high / low);
        let stride = (decades / MAX_STEPS).ceil().max(1.0) as i32;
        let is_plain = low > 1e-4 && high < 1e6;
        let mut ticks = Vec::new();
        for exponent in decade(low)..=decade(high) {
            for digit in 1..=if stride == 1 { 9 } else { 1 } {
                let value = f64::from(digit) * power_of_ten(exponent);
                let is_major = match digit {
                    1 => exponent % stride == 0,
                    2 | 5 => decades < 2.5,
                    _ => false,
                };
                let label = is_major.then(|| {
                    if is_plain {
                        number::fixed(value, -exponent)
                    } else {
                        number::scientific(value)
                    }
                });
                if (low..=high).contains(&value) {
                    ticks.push(Tick { value, label });
                }
            }
        }
        Self { title: title.into(), ticks, scale: Scale::Log, low, high }
    }

    /// An axis of powers of ten, placed by their exponents, which may be too small for a float.
    pub(super) fn of_exponents(title: &str, low: f64, high: f64) -> Self {
        let mut axis = Self::linear(title, low, high, 1.0);
        for tick in &mut axis.ticks {
            let power = format!("10{}", superscript(tick.value as i32));
            tick.label = Some(if tick.value == 0.0 { "1".into() } else { power });
        }
        axis
    }

    /// How far along the axis a value lies, from 0 to 1. What is off the axis lies at an end.
    pub(super) fn position(&self, value: f64) -> f64 {
        let value = value.max(self.low).min(self.high);
        match self.scale {
            Scale::Linear => (value - self.low) / (self.high - self.low),
            Scale::Log => libm::log10(value / self.low) / libm::log10(self.high / self.low),
        }
    }

    /// The value and label of each major tick.
    pub(super) fn labels(&self) -> impl Iterator<Item = (f64, &str)> {
        self.ticks.iter().filter_map(|tick| Some((tick.value, tick.label.as_deref()?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        axis.labels().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    fn holding(scale: Scale, values: &[f64]) -> Axis {
        Axis::holding("", scale, values.iter().copied())
    }

    #[test]
    fn linear_ticks_are_round() {
        assert_eq!(labels(&holding(Scale::Linear, &[0.0, 1.0])), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(labels(&Axis::whole("", 322.5, 323.5)), "321 322 323 324 325");
        assert_eq!(labels(&Axis::whole("", -0.5, 0.5)), "0 1 2");
    }

    #[test]
    fn log_ticks_thin_out_as_the_range_grows() {
        assert_eq!(labels(&holding(Scale::Log, &[8.0, 200.0])), "10 20 50 100 200");
        assert_eq!(labels(&holding(Scale::Log, &[0.0, 1e5, 1e8])), "10⁵ 10⁶ 10⁷ 10⁸");
        assert_eq!(labels(&holding(Scale::Log, &[1e-11, 0.1])), "10⁻¹⁰ 10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻²");
    }

    #[test]
    fn any_two_values_give_an_axis_that_can_be_read() {
        let odd = [f64::NAN, f64::INFINITY, f64::MIN, -1.0, 0.0, 5e-324, 1e-99, 1.0, f64::MAX];
        for scale in [Scale::Linear, Scale::Log] {
            for (a, b) in odd.iter().flat_map(|&a| odd.map(|b| (a, b))) {
                let axis = holding(scale, &[a, b, b.next_up()]);
                assert!((2..=10).contains(&axis.labels().count()), "{scale:?} {a:e} {b:e}");
                assert!((0.0..=1.0).contains(&axis.position(a)), "{scale:?} {a:e} {b:e}");
            }
        }
    }
}
