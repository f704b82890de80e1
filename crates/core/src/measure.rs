//! What can be measured on a key, and one key's values.

use std::cell::LazyCell;
use std::fmt;
use std::ops::{Index, IndexMut};
use std::str::FromStr;

use crate::graph::Components;
use crate::{InputError, Key, Order, cube};

/// Makes [`Measure`] from one list, with its names and its [`Method`].
///
/// `Measure` may grow, so a match on it in another crate needs a wildcard. Engines therefore match
/// on `Count` and `Search`, which are closed, and do not compile until they have a new measure.
macro_rules! measures {
    ($($(#[doc = $doc:literal])+ $measure:ident = $name:literal by $method:ident,)+) => {
        /// A whole number that describes a key.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Measure {
            $($(#[doc = $doc])+ $measure,)+
        }

        const ALL: [Measure; [$($name),+].len()] = [$(Measure::$measure),+];

        impl Measure {
            /// The name used in flags, columns and file names.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$measure => $name,)+
                }
            }

            /// How an engine finds the measure.
            #[inline]
            pub fn method(self) -> Method {
                match self {
                    $(Self::$measure => Method::$method($method::$measure),)+
                }
            }
        }
    };
}

// This is the order of the columns in every table, so a new measure goes last.
measures! {
    /// Distinct patterns.
    Coverage = "coverage" by Count,
    /// Square faces whose edges run round in one direction.
    Cycles = "cycles" by Count,
    /// Digits that are 1.
    Ones = "ones" by Count,
    /// Corners that no edge leaves.
    Sinks = "sinks" by Count,
    /// Corners that no edge enters.
    Sources = "sources" by Count,
    /// Strong components.
    Components = "components" by Search,
    /// Strong components of more than one corner that no edge leaves.
    Traps = "traps" by Search,
    /// 1 if no path of any length returns to its start, else 0.
    Acyclic = "acyclic" by Search,
    /// 1 if every subcube has exactly one sink, else 0.
    Uso = "uso" by Search,
    /// Patterns that exactly one corner shows.
    Unique = "unique" by Search,
    /// The most corners that share one pattern.
    Multiplicity = "multiplicity" by Search,
}

/// The two ways in which engines find a measure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// By a kernel, for many keys at once.
    Count(Count),
    /// From the patterns of one key at a time, on the CPU.
    Search(Search),
}

/// The measures that every kernel has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Count {
    Coverage,
    Cycles,
    Ones,
    Sinks,
    Sources,
}

/// The measures that take a search through a key's patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Search {
    Components,
    Traps,
    Acyclic,
    Uso,
    Unique,
    Multiplicity,
}

impl Measure {
    /// Whether the measure answers a question with 1 or 0.
    pub fn is_yes_or_no(self) -> bool {
        matches!(self, Self::Acyclic | Self::Uso)
    }

    /// Whether the measure takes a search through the key's patterns.
    pub fn is_search(self) -> bool {
        matches!(self.method(), Method::Search(_))
    }

    /// A value that no key of this order exceeds.
    pub fn ceiling(self, order: Order) -> u32 {
        match self {
            Self::Coverage | Self::Components | Self::Unique => order.corners(),
            Self::Cycles => order.max_cycles(),
            Self::Ones => order.digits() as u32,
            // Neighbours never show the same pattern.
            Self::Sinks | Self::Sources | Self::Multiplicity => order.corners() / 2,
            Self::Traps => order.corners() / 4,
            Self::Acyclic | Self::Uso => 1,
        }
    }

    /// Whether it is known that no key of this order has this value.
    pub fn is_impossible(self, order: Order, value: u32) -> bool {
        value > self.ceiling(order)
            || match self {
                Self::Coverage => [0, 1, 3, order.corners() - 1].contains(&value),
                Self::Components | Self::Multiplicity => value == 0,
                _ => false,
            }
    }
}

impl fmt::Display for Measure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Measure {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let named = |measure: &Measure| measure.name().eq_ignore_ascii_case(text.trim());
        ALL.into_iter().find(named).ok_or_else(|| {
            let [others @ .., last] = ALL.map(Self::name);
            InputError::Measure {
                name: text.trim().into(),
                known: format!("{} or {last}", others.join(", ")),
            }
        })
    }
}

/// A set of measures. It always holds coverage and cycles.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Measures(u16);

impl Measures {
    /// Coverage and cycles alone.
    pub const PLAIN: Self = Self(1 << Measure::Coverage as u16 | 1 << Measure::Cycles as u16);
    /// Every measure.
    pub const ALL: Self = Self((1 << ALL.len()) - 1);

    /// This set and `measure`.
    #[must_use]
    pub fn with(self, measure: Measure) -> Self {
        Self(self.0 | 1 << measure as u16)
    }

    /// The measures of both sets.
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether the set holds `measure`.
    pub fn contains(self, measure: Measure) -> bool {
        self.0 >> measure as u16 & 1 == 1
    }

    /// The measures, in the order of their columns.
    pub fn iter(self) -> impl Iterator<Item = Measure> + Clone {
        ALL.into_iter().filter(move |&measure| self.contains(measure))
    }

    /// The measures beside coverage and cycles.
    pub fn extras(self) -> impl Iterator<Item = Measure> + Clone {
        self.iter().filter(|&measure| !Self::PLAIN.contains(measure))
    }
}

impl FromIterator<Measure> for Measures {
    fn from_iter<I: IntoIterator<Item = Measure>>(measures: I) -> Self {
        measures.into_iter().fold(Self::PLAIN, Self::with)
    }
}

/// One key's values, indexed by [`Measure`]. A measure that was not asked for is 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Score([u32; ALL.len()]);

impl Score {
    /// Measures a key by the definitions.
    pub fn of(key: &Key, measures: Measures) -> Self {
        let patterns = key.patterns();
        let corners = key.order().corners();
        let components = LazyCell::new(|| Components::of(&patterns));
        Self::from_fn(measures, |measure| match measure {
            Measure::Coverage => cube::coverage(&patterns),
            Measure::Cycles => cube::cycles(&patterns),
            Measure::Ones => key.digits().map(u32::from).sum(),
            Measure::Sinks => cube::corners_showing(&patterns, 0),
            Measure::Sources => cube::corners_showing(&patterns, corners - 1),
            Measure::Components => components.count(),
            Measure::Traps => components.traps(&patterns),
            Measure::Acyclic => u32::from(components.count() == corners),
            Measure::Uso => u32::from(cube::is_unique_sink_orientation(&patterns)),
            Measure::Unique => cube::showings(&patterns).map(|times| u32::from(times == 1)).sum(),
            Measure::Multiplicity => cube::showings(&patterns).max().unwrap_or(0),
        })
    }

    /// The score that has `value(measure)` for each of the measures.
    #[inline]
    pub fn from_fn(measures: Measures, mut value: impl FnMut(Measure) -> u32) -> Self {
        Self(ALL.map(|measure| if measures.contains(measure) { value(measure) } else { 0 }))
    }
}

impl Index<Measure> for Score {
    type Output = u32;

    #[inline]
    fn index(&self, measure: Measure) -> &u32 {
        &self.0[measure as usize]
    }
}

impl IndexMut<Measure> for Score {
    #[inline]
    fn index_mut(&mut self, measure: Measure) -> &mut u32 {
        &mut self.0[measure as usize]
    }
}
