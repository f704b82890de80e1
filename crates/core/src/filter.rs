//! Conditions that pick keys by their scores.

use std::fmt;
use std::str::FromStr;

use crate::{InputError, Measure, Measures, Score};

/// How a measure must compare with a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    NotEqual,
    AtLeast,
    Greater,
}

impl Relation {
    fn symbol(self) -> &'static str {
        match self {
            Self::Less => "<",
            Self::AtMost => "<=",
            Self::Equal => "=",
            Self::NotEqual => "!=",
            Self::AtLeast => ">=",
            Self::Greater => ">",
        }
    }

    fn from_symbol(symbol: &str) -> Option<Self> {
        Some(match symbol {
            "<" => Self::Less,
            "<=" | "≤" => Self::AtMost,
            "=" | "==" => Self::Equal,
            "!=" | "≠" => Self::NotEqual,
            ">=" | "≥" => Self::AtLeast,
            ">" => Self::Greater,
            _ => return None,
        })
    }
}

/// A condition on one measure, such as `coverage>=355`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Comparison {
    pub measure: Measure,
    pub relation: Relation,
    pub bound: u32,
}

impl Comparison {
    /// Whether the condition holds when the measure has this value.
    #[inline]
    pub fn holds(self, value: u32) -> bool {
        match self.relation {
            Relation::Less => value < self.bound,
            Relation::AtMost => value <= self.bound,
            Relation::Equal => value == self.bound,
            Relation::NotEqual => value != self.bound,
            Relation::AtLeast => value >= self.bound,
            Relation::Greater => value > self.bound,
        }
    }

    fn parse(text: &str) -> Result<Self, InputError> {
        let malformed = || InputError::Comparison(text.trim().into());
        let is_symbol = |c| "<>=!≤≥≠".contains(c);
        let (name, rest) = text.split_at(text.find(is_symbol).ok_or_else(malformed)?);
        let (symbol, bound) = rest.split_at(rest.find(|c| !is_symbol(c)).ok_or_else(malformed)?);
        let relation = Relation::from_symbol(symbol).ok_or_else(malformed)?;
        let bound = bound.trim().parse().map_err(|_| malformed())?;
        Ok(Self { measure: name.parse()?, relation, bound })
    }
}

/// Comparisons that must all hold, written as `coverage>=355 and sinks=0`.
///
/// The comparisons are kept sorted, so spacing and order make no difference to equality or display.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filter(Vec<Comparison>);

impl Filter {
    /// The filter with no conditions.
    pub const EVERY_KEY: Self = Self(Vec::new());

    /// The conditions.
    pub fn comparisons(&self) -> &[Comparison] {
        &self.0
    }

    /// The measures that the conditions need.
    pub fn measures(&self) -> Measures {
        self.0.iter().map(|comparison| comparison.measure).collect()
    }

    /// Whether every condition holds.
    pub fn keeps(&self, score: &Score) -> bool {
        self.0.iter().all(|comparison| comparison.holds(score[comparison.measure]))
    }
}

impl FromStr for Filter {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let words: Vec<_> = text.split_whitespace().collect();
        let mut comparisons = words
            .split(|word| word.eq_ignore_ascii_case("and"))
            .map(|words| Comparison::parse(&words.join(" ")))
            .collect::<Result<Vec<_>, _>>()?;
        comparisons.sort();
        comparisons.dedup();
        Ok(Self(comparisons))
    }
}

impl fmt::Display for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (i, Comparison { measure, relation, bound }) in self.0.iter().enumerate() {
            let joint = if i == 0 { "" } else { " and " };
            write!(f, "{joint}{measure}{}{bound}", relation.symbol())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_case_and_order_do_not_matter() {
        let filter: Filter = " Sinks == 0 AND coverage ≥ 355".parse().unwrap();
        assert_eq!(filter.to_string(), "coverage>=355 and sinks=0");
        assert_eq!(filter.measures(), Measures::PLAIN.with(Measure::Sinks));
    }

    #[test]
    fn each_relation_keeps_the_right_values() {
        let cases: [(&str, &[u32]); 6] = [
            ("<", &[4]),
            ("<=", &[4, 5]),
            ("=", &[5]),
            ("!=", &[4, 6]),
            (">=", &[5, 6]),
            (">", &[6]),
        ];
        for (symbol, expected) in cases {
            let filter: Filter = format!("cycles{symbol}5").parse().unwrap();
            let keeps = |&value: &u32| filter.keeps(&Score::from_fn(Measures::PLAIN, |_| value));
            assert_eq!((4..=6).filter(keeps).collect::<Vec<_>>(), expected, "{symbol}");
        }
    }

    #[test]
    fn malformed_filters_are_refused() {
        let texts = ["", "uso", "cycles>", "cycles=>3", "cycles>-1", "cycles>1.5", "uso=1 and"];
        for text in texts.into_iter().chain(["uso=1 or sinks=0", "1<cycles<3"]) {
            assert!(matches!(text.parse::<Filter>(), Err(InputError::Comparison(_))), "{text}");
        }
        assert!(
            matches!("size>3".parse::<Filter>(), Err(InputError::Measure { name, .. }) if name == "size")
        );
    }
}
