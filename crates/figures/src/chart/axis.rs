//! The ends of an axis, and where a value lies between them.

use super::design::{AxisOptions, Scale};
use super::ticks::{self, Tick};
use crate::error::FigureError;

/// No end of an axis is larger than this, or on a log axis smaller than its inverse.
const LIMIT: f64 = 1e100;
/// Far below the exponent of any key's probability.
const MAX_EXPONENT: f64 = 1e6;
/// In lengths of the axis. A line to a place so far off leaves the plot as if it had no end.
const FAR: f64 = 1e6;

/// What runs along an axis.
#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Numbers,
    /// Whole numbers, none negative.
    Counts,
    /// The heights of bars, which stand on the end of the axis.
    Heights,
    /// Numbers that are given by their logarithms, since they may be too small for a float.
    Exponents,
    /// A place for each name, at 0, 1, 2 and so on.
    Names(Vec<String>),
}

pub(super) struct Axis {
    pub(super) title: String,
    pub(super) ticks: Vec<Tick>,
    pub(super) scale: Scale,
    pub(super) kind: Kind,
    /// As coordinates. There are none until the author gives them, or the axis is fitted.
    ends: Option<(f64, f64)>,
}

impl Axis {
    pub(super) fn new(title: &str, kind: Kind, scale: Scale) -> Self {
        Self { title: title.into(), ticks: Vec::new(), scale, kind, ends: None }
    }

    /// The axis as its author wants it. `name` is x or y.
    pub(super) fn with(mut self, name: char, options: &AxisOptions) -> Result<Self, FigureError> {
        self.title = options.label.clone().unwrap_or(self.title);
        if matches!(self.kind, Kind::Names(_)) {
            return Ok(self);
        }
        self.scale = options.scale.unwrap_or(self.scale);
        let Some((from, to)) = options.range else { return Ok(self) };
        let refuse = |problem| Err(FigureError::Range { axis: name, from, to, problem });
        let is_log = self.scale == Scale::Log;
        let are_exponents = self.kind == Kind::Exponents && is_log && from < 0.0 && to <= 0.0;
        let limit = if are_exponents { MAX_EXPONENT } else { LIMIT };
        let [low, high] =
            [from, to].map(|end| if is_log && !are_exponents { libm::log10(end) } else { end });
        if !(from.abs() <= limit && to.abs() <= limit) {
            refuse("has an end that is too large, or is no number")
        } else if from >= to {
            refuse("is empty; give the lower end first, and a greater one after it")
        } else if is_log && !are_exponents && from <= 0.0 {
            refuse("reaches 0, which a log scale cannot; start above 0, or use a linear scale")
        } else if self.is_flat(low, high) {
            refuse("is too narrow to label; move its ends apart")
        } else {
            Ok(Self { ends: Some((low, high)), ..self })
        }
    }

    fn is_flat(&self, low: f64, high: f64) -> bool {
        let least = if self.scale == Scale::Log { 1e-8 } else { 1.0 / LIMIT };
        high - low <= (high.abs() * 1e-9).max(least)
    }

    /// Gives the axis its ticks. If it has no ends yet, they take in these values with a margin.
    pub(super) fn fit(&mut self, values: impl Iterator<Item = f64>) {
        if let Kind::Names(names) = &self.kind {
            let tick = |(at, name): (usize, &String)| Tick {
                coordinate: at as f64,
                label: Some(name.clone()),
            };
            self.ticks = names.iter().enumerate().map(tick).collect();
            self.ends = Some((-0.6, names.len().max(1) as f64 - 0.4));
            return;
        }
        let limit = if self.scale == Scale::Log { MAX_EXPONENT } else { LIMIT };
        let places = values.map(|value| self.coordinate(value)).filter(|at| at.is_finite());
        let reach = places.map(|at| at.clamp(-limit, limit)).map(|at| (at, at));
        let (least, most) = reach.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let is_given = self.ends.is_some();
        let (low, high) = self.ends.unwrap_or_else(|| self.with_margins(least, most));
        let least_step = f64::from(self.kind == Kind::Counts && (!is_given || high - low >= 2.0));
        self.ends = Some((low, high));
        self.ticks = match self.scale {
            Scale::Linear => ticks::linear(low, high, least_step),
            Scale::Log => ticks::log(low, high, least_step),
        };
        if self.scale == Scale::Linear && !is_given && (least >= 0.0 || self.kind == Kind::Counts) {
            self.ticks.retain(|tick| tick.coordinate >= 0.0);
        }
    }

    fn with_margins(&self, low: f64, high: f64) -> (f64, f64) {
        let margin = (high - low) / 25.0;
        match (self.scale, &self.kind) {
            (Scale::Linear, Kind::Heights) => (0.0, high.max(10.0 / LIMIT) * 1.05),
            // The floor lies well under the least height, so that its bar shows.
            (Scale::Log, Kind::Heights) => ((low - 0.4).min(high - 1.1), high + margin.max(0.05)),
            (Scale::Linear, Kind::Counts) if high.abs() < 1e9 || !self.is_flat(low, high) => {
                // Padding keeps a lone bar or cell from filling the plot. None goes below zero.
                let (margin, padding) = (margin.max(0.2), ((3.0 - (high - low)) / 2.0).max(0.0));
                (low - padding.min(low).max(margin), high + padding.max(margin))
            }
            _ if !self.is_flat(low, high) => (low - margin, high + margin),
            (Scale::Log, _) => (low - 0.5, high + 0.5),
            (Scale::Linear, _) => {
                let margin = if high.abs() > 10.0 / LIMIT { high.abs() / 10.0 } else { 1.0 };
                (low - margin, high + margin)
            }
        }
    }

    /// A number that grows evenly along the axis.
    fn coordinate(&self, value: f64) -> f64 {
        match (self.scale, self.kind == Kind::Exponents) {
            (Scale::Linear, true) => libm::exp10(value),
            (Scale::Log, false) if value <= 0.0 => f64::NEG_INFINITY,
            (Scale::Log, false) => libm::log10(value),
            _ => value,
        }
    }

    /// Whether the scale has a place for the value.
    pub(super) fn can_show(&self, value: f64) -> bool {
        self.coordinate(value).is_finite()
    }

    /// Whether the value lies between the ends, if there are any yet.
    pub(super) fn holds(&self, value: f64) -> bool {
        self.can_show(value)
            && (self.ends.is_none() || (-1e-9..=1.0 + 1e-9).contains(&self.position(value)))
    }

    /// How far along the axis a value lies. The ends are 0 and 1.
    pub(super) fn position(&self, value: f64) -> f64 {
        self.position_of_coordinate(self.coordinate(value))
    }

    fn position_of_coordinate(&self, coordinate: f64) -> f64 {
        let (low, high) = self.ends.unwrap_or((0.0, 1.0));
        ((coordinate - low) / (high - low)).clamp(-FAR, FAR)
    }

    /// The position of each tick, and the label of a major one.
    pub(super) fn marks(&self) -> impl Iterator<Item = (f64, Option<&str>)> {
        let ticks = self.ticks.iter();
        ticks.map(|tick| (self.position_of_coordinate(tick.coordinate), tick.label.as_deref()))
    }

    /// The position and label of each major tick.
    pub(super) fn labels(&self) -> impl Iterator<Item = (f64, &str)> {
        self.marks().filter_map(|(position, label)| Some((position, label?)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(axis: &Axis) -> String {
        axis.labels().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    fn holding(kind: Kind, scale: Scale, values: &[f64]) -> Axis {
        let mut axis = Axis::new("", kind, scale);
        axis.fit(values.iter().copied());
        axis
    }

    fn between(kind: Kind, scale: Scale, range: (f64, f64)) -> Result<Axis, FigureError> {
        let options = AxisOptions { range: Some(range), ..AxisOptions::default() };
        let mut axis = Axis::new("", kind, scale).with('x', &options)?;
        axis.fit([].into_iter());
        Ok(axis)
    }

    #[test]
    fn linear_ticks_are_round() {
        let of = |kind, values: &[f64]| labels(&holding(kind, Scale::Linear, values));
        assert_eq!(of(Kind::Numbers, &[0.0, 1.0]), "0.0 0.2 0.4 0.6 0.8 1.0");
        assert_eq!(of(Kind::Counts, &[322.5, 323.5]), "322 323 324");
        assert_eq!(of(Kind::Counts, &[-0.5, 0.5]), "0 1");
    }

    #[test]
    fn log_ticks_thin_out_as_the_range_grows() {
        let of = |values: &[f64]| labels(&holding(Kind::Numbers, Scale::Log, values));
        assert_eq!(of(&[300.0, 350.0]), "300 310 320 330 340 350");
        assert_eq!(of(&[8.0, 200.0]), "10 20 50 100 200");
        assert_eq!(of(&[0.0, 1e5, 1e8]), "10⁵ 10⁶ 10⁷ 10⁸");
        assert_eq!(of(&[1e-11, 1.0]), "10⁻¹⁰ 10⁻⁸ 10⁻⁶ 10⁻⁴ 10⁻² 1");
    }

    #[test]
    fn a_given_range_has_ticks_at_its_round_ends() {
        let of = |kind, scale, range| labels(&between(kind, scale, range).unwrap());
        assert_eq!(of(Kind::Numbers, Scale::Linear, (0.1, 0.3)), "0.10 0.15 0.20 0.25 0.30");
        assert_eq!(of(Kind::Heights, Scale::Log, (1e-3, 1.0)), "0.001 0.01 0.1 1");
        assert_eq!(of(Kind::Exponents, Scale::Log, (1e-3, 1.0)), "0.001 0.01 0.1 1");
        assert_eq!(
            of(Kind::Exponents, Scale::Log, (-503.0, -500.0)),
            "10⁻⁵⁰³ 10⁻⁵⁰² 10⁻⁵⁰¹ 10⁻⁵⁰⁰"
        );
    }

    #[test]
    fn any_two_values_give_an_axis_that_can_be_read_or_a_refusal() {
        let odd = [f64::NAN, f64::INFINITY, f64::MIN, -1.0, 0.0, 5e-324, 1e-99, 1.0, f64::MAX];
        let kinds = [Kind::Numbers, Kind::Counts, Kind::Heights, Kind::Exponents];
        for (kind, scale) in kinds.iter().flat_map(|it| [(it, Scale::Linear), (it, Scale::Log)]) {
            for (a, b) in odd.iter().flat_map(|&a| odd.map(|b| (a, b))) {
                let fitted = holding(kind.clone(), scale, &[a, b, b.next_up()]);
                let least = usize::from(*kind != Kind::Counts);
                for axis in between(kind.clone(), scale, (a, b)).into_iter().chain([fitted]) {
                    let count = axis.labels().count();
                    assert!((least..=10).contains(&count), "{scale:?} {a:e} {b:e} {count}");
                    assert!(axis.marks().all(|(at, _)| (-0.001..1.001).contains(&at)));
                }
            }
        }
    }
}
