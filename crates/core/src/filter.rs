//! Conditions that pick keys by their scores.

use std::fmt;
use std::ops::Range;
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

/// The values of one measure that a filter lets through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowed {
    /// The measure.
    pub measure: Measure,
    /// From the least value that passes to the greatest. It is `0..0` if none does.
    pub range: Range<u32>,
    /// The values within the range that do not pass, rising.
    pub gaps: Vec<u32>,
}

impl Allowed {
    fn everything(measure: Measure) -> Self {
        let end = if measure.is_yes_or_no() { 2 } else { u32::MAX };
        Self { measure, range: 0..end, gaps: Vec::new() }
    }

    /// Whether the value passes.
    pub fn contains(&self, value: u32) -> bool {
        self.range.contains(&value) && !self.gaps.contains(&value)
    }

    fn comparisons(self) -> Vec<Comparison> {
        let Self { measure, range: Range { start, end }, gaps } = self;
        let mut terms = match end - start {
            0 => vec![(Relation::Less, 0)],
            1 => vec![(Relation::Equal, start)],
            _ => {
                let has_top = end < Self::everything(measure).range.end;
                let ends = [
                    (start > 0).then_some((Relation::AtLeast, start)),
                    has_top.then_some((Relation::AtMost, end - 1)),
                ];
                ends.into_iter().flatten().collect()
            }
        };
        terms.extend(gaps.into_iter().map(|gap| (Relation::NotEqual, gap)));
        terms.into_iter().map(|(relation, bound)| Comparison { measure, relation, bound }).collect()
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

    /// The most values that a study's condition may rule out one by one. A shader has room for these.
    pub const MAX_GAPS: usize = 128;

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

    /// The values of a measure that pass.
    pub fn allowed(&self, measure: Measure) -> Allowed {
        let Allowed { range: Range { mut start, mut end }, mut gaps, .. } =
            Allowed::everything(measure);
        for &Comparison { relation, bound, .. } in self.0.iter().filter(|c| c.measure == measure) {
            let next = bound.saturating_add(1);
            match relation {
                Relation::Less => end = end.min(bound),
                Relation::AtMost => end = end.min(next),
                Relation::Equal => (start, end) = (start.max(bound), end.min(next)),
                Relation::NotEqual => gaps.push(bound),
                Relation::AtLeast => start = start.max(bound),
                Relation::Greater => start = start.max(next),
            }
        }
        let mut passing = (start..end).filter(|value| gaps.binary_search(value).is_err());
        let least = passing.next();
        let range = least.map_or(0..0, |least| least..passing.next_back().unwrap_or(least) + 1);
        gaps.retain(|gap| range.contains(gap));
        Allowed { measure, range, gaps }
    }

    /// What passes, for each measure of which some value does not.
    pub fn limits(&self) -> impl Iterator<Item = Allowed> {
        let allowed = self.measures().iter().map(|measure| self.allowed(measure));
        allowed.filter(|allowed| *allowed != Allowed::everything(allowed.measure))
    }

    /// The same filter in a standard spelling, which `sinks<1` and `sinks=0` share.
    #[must_use]
    pub fn standard(&self) -> Self {
        Self::of(self.limits().flat_map(Allowed::comparisons).collect())
    }

    /// The filter that keeps what both keep.
    #[must_use]
    pub fn and(&self, other: &Self) -> Self {
        Self::of([&self.0[..], &other.0].concat())
    }

    fn of(mut comparisons: Vec<Comparison>) -> Self {
        comparisons.sort();
        comparisons.dedup();
        Self(comparisons)
    }
}

impl FromStr for Filter {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let words: Vec<_> = text.split_whitespace().collect();
        let comparisons = words
            .split(|word| word.eq_ignore_ascii_case("and"))
            .map(|words| Comparison::parse(&words.join(" ")));
        comparisons.collect::<Result<_, _>>().map(Self::of)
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
    fn filters_have_one_standard_spelling_just_if_they_keep_the_same_values() {
        let terms = ["<", "<=", "=", "!=", ">=", ">"]
            .map(|symbol| (0..4).map(move |bound| format!("sinks{symbol}{bound}")));
        let terms: Vec<_> = terms.into_iter().flatten().collect();
        let kept = |filter: &Filter| {
            [0, 1, 2, 3, 4].map(|value| filter.keeps(&Score::from_fn(Measures::ALL, |_| value)))
        };
        let mut spellings = std::collections::HashMap::new();
        for (a, b) in terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b))) {
            let filter: Filter = format!("{a} and {b}").parse().unwrap();
            let (standard, allowed) = (filter.standard(), filter.allowed(Measure::Sinks));
            assert_eq!(kept(&standard), kept(&filter), "{filter}");
            assert_eq!([0, 1, 2, 3, 4].map(|value| allowed.contains(value)), kept(&filter));
            assert_eq!(*spellings.entry(kept(&filter)).or_insert(standard.clone()), standard);
        }
        let filter: Filter = "uso!=0 and acyclic<=1 and ones<=4294967295".parse().unwrap();
        assert_eq!(filter.standard().to_string(), "uso=1");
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
