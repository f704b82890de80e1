//! What a sweep's figures show of each point, and what theory says of it.

use starmaze_core::{Family, Measure};
use starmaze_figures::Value;
use starmaze_sampler::{Counts, Law, correlation, exact_mean, exact_sd};

/// The share of patterns that fair dice tend to as the order grows: 1 - 1/e.
pub(super) const LIMIT: f64 = 1.0 - 1.0 / std::f64::consts::E;
/// The standard errors on each side of a 95% interval.
const Z_95: f64 = 1.96;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quantity {
    Mean(Measure),
    Sd(Measure),
    /// Of coverage and cycles.
    Correlation,
    /// The share of keys with full coverage.
    Full,
    /// From the mean share of patterns to its limit.
    Distance,
}

impl Quantity {
    /// Reversal swaps sinks with sources. On a base of zeros it is also a reflection, so their laws agree.
    pub(super) fn is_kept_by_reversal(self, family: &Family) -> bool {
        match self {
            Self::Mean(Measure::Ones) => false,
            Self::Mean(Measure::Sinks | Measure::Sources | Measure::Traps) => {
                family.given_base().is_none()
            }
            _ => true,
        }
    }

    /// The spread of a yes-or-no measure would only repeat its mean.
    pub(super) fn has_spread(self) -> bool {
        matches!(self, Self::Mean(measure) if !measure.is_yes_or_no())
    }

    /// What a title calls it, and what its axis does.
    pub(super) fn words(self) -> (String, String) {
        match self {
            Self::Mean(measure) if measure.is_yes_or_no() => {
                (title(measure), "Share of keys".into())
            }
            Self::Mean(measure) => {
                let mean = format!("Mean {}", title(measure).to_lowercase());
                (mean.clone(), mean)
            }
            Self::Sd(measure) => {
                (format!("The spread of {measure}"), format!("Standard deviation of {measure}"))
            }
            Self::Correlation => {
                ("The correlation of coverage and cycles".into(), "Correlation".into())
            }
            Self::Full => ("Full coverage".into(), "Share of keys with full coverage".into()),
            Self::Distance => (
                "Mean coverage's distance from its limit".into(),
                "Distance of the share from 1 − 1/e".into(),
            ),
        }
    }

    pub(super) fn share_title(self) -> Option<&'static str> {
        match self {
            Self::Mean(Measure::Coverage) => Some("Coverage, % of patterns"),
            Self::Mean(Measure::Cycles) => Some("Cycles, % of the most possible"),
            Self::Mean(Measure::Ones) => Some("Ones, % of digits"),
            Self::Mean(Measure::Components) => Some("Components, % of corners"),
            Self::Mean(Measure::Unique) => Some("Unique patterns, % of all"),
            _ => None,
        }
    }

    /// The value's x is left at 0.
    pub(super) fn value(self, law: &Law) -> Option<Value> {
        let within = |y: f64, se: Option<f64>, least: f64, most: f64| {
            let se = if law.is_sample() { se } else { Some(0.0) };
            let band = se.map(|se| ((y - Z_95 * se).max(least), (y + Z_95 * se).min(most)));
            Value { x: 0.0, y, band }
        };
        match self {
            Self::Mean(measure) if measure.is_yes_or_no() => Some(share_with(law, measure, 1)),
            Self::Mean(measure) => {
                // The band is cut off where no key lies.
                let (Value { x, y, band }, sd) = (self.extremes(law)?, law.moments(measure)?.sd);
                let cut = |((least, most), sd): ((f64, f64), f64)| {
                    ((y - sd).max(least), (y + sd).min(most))
                };
                Some(Value { x, y, band: band.zip(sd.map(|sd| sd.value)).map(cut) })
            }
            Self::Sd(measure) => {
                let sd = law.moments(measure)?.sd?;
                Some(within(sd.value, sd.sound_se(), 0.0, f64::MAX))
            }
            Self::Correlation => {
                let Counts::Tally { tally, .. } = &law.counts else { return None };
                let found = correlation(&tally.joint().collect::<Vec<_>>(), law.is_sample())?;
                Some(within(found.value, found.sound_se(), -1.0, 1.0))
            }
            Self::Full => Some(full(law)),
            Self::Distance => {
                let ((mean, se), corners) =
                    (law.mean(Measure::Coverage)?, f64::from(law.family.order().corners()));
                Some(within((mean / corners - LIMIT).abs(), se.map(|se| se / corners), 0.0, 1.0))
            }
        }
    }

    /// A mean, between the least and the greatest of the keys.
    pub(super) fn extremes(self, law: &Law) -> Option<Value> {
        let Self::Mean(measure) = self else { return None };
        let histogram = Some(law.histogram(measure)).filter(|_| self.has_spread())?;
        let band = Some((histogram.first()?.0.into(), histogram.last()?.0.into()));
        Some(Value { x: 0.0, y: law.moments(measure)?.mean, band })
    }

    pub(super) fn theory(self, family: &Family) -> Option<f64> {
        match self {
            Self::Mean(measure) => exact_mean(measure, family),
            Self::Sd(measure) => exact_sd(measure, family),
            Self::Distance => Some(
                (exact_mean(Measure::Coverage, family)? / f64::from(family.order().corners())
                    - LIMIT)
                    .abs(),
            ),
            Self::Correlation | Self::Full => None,
        }
    }
}

pub(super) fn full(law: &Law) -> Value {
    share_with(law, Measure::Coverage, law.family.order().corners())
}

fn share_with(law: &Law, measure: Measure, value: u32) -> Value {
    let count =
        law.histogram(measure).into_iter().find(|bin| bin.0 == value).map_or(0, |bin| bin.1);
    frequency(law, value, count, law.keys())
}

/// The share of keys at a value, with its 95% interval.
pub(super) fn frequency(law: &Law, value: u32, count: u128, keys: u128) -> Value {
    let [y, low, high] = law.share(count, keys);
    Value { x: value.into(), y, band: Some((low, high)) }
}

/// A measure's name in a heading.
pub(super) fn title(measure: Measure) -> String {
    match measure {
        Measure::Uso => "Unique-sink orientations".into(),
        Measure::Unique => "Unique patterns".into(),
        Measure::Acyclic => "Acyclic keys".into(),
        _ => measure.name()[..1].to_uppercase() + &measure.name()[1..],
    }
}
