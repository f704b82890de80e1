//! The families of random keys. `docs/key-stream.md` defines the stream of each.

mod coins;
mod flips;
mod landscape;
mod share;

pub use self::coins::Coins;
pub use self::flips::{Flips, Scope};
pub use self::landscape::Landscape;
pub use self::share::FlipShare;
use crate::stream::Address;
use crate::{Block, Key, Order};

/// A law on the keys of one order. With a seed it makes [`Dice`](crate::Dice).
///
/// A family travels whole from a plan to an engine. Whatever depends on the kind of family matches on
/// this type with no wildcard, so the compiler finds each place that a new kind must reach.
#[derive(Clone, Debug, PartialEq)]
pub enum Family {
    /// Independent coins flip the digits of a base.
    Coins(Coins),
    /// A fixed number of a base's digits are flipped.
    Flips(Flips),
    /// Edges run uphill among corners of random heights.
    Landscape(Landscape),
}

impl Family {
    /// The order of the keys.
    pub fn order(&self) -> Order {
        match self {
            Self::Coins(coins) => coins.base.order(),
            Self::Flips(flips) => flips.base().order(),
            Self::Landscape(landscape) => landscape.order(),
        }
    }

    /// The name of the setting that a sweep varies, and its value here.
    pub fn parameter(&self) -> (&'static str, f64) {
        match self {
            Self::Coins(coins) => ("p", coins.p.get()),
            Self::Flips(flips) => (flips.scope().name(), flips.count().into()),
            Self::Landscape(landscape) => ("slope", landscape.slope()),
        }
    }

    /// The parameter's name and cell, which make the second column of every table. A fraction
    /// always has a decimal point, since readers type a column by its first rows.
    pub fn axis(&self) -> (&'static str, String) {
        let (name, value) = self.parameter();
        let needs_point = value.fract() == 0.0 && !matches!(self, Self::Flips(_));
        (name, format!("{value}{}", if needs_point { ".0" } else { "" }))
    }

    /// What a sweep is sorted by. Two of its families with one place draw the same keys.
    pub fn place(&self) -> (Order, u64) {
        let along = match self {
            Self::Coins(coins) => coins.p.threshold(),
            Self::Flips(flips) => flips.count().into(),
            // Steep slopes share a threshold, but a range may well run through several.
            Self::Landscape(steep) if steep.slope() >= 1.0 => steep.slope().to_bits(),
            Self::Landscape(landscape) => landscape.threshold().into(),
        };
        (self.order(), along)
    }

    /// The key whose digits are flipped, if there is one and it is not all zeros.
    pub fn given_base(&self) -> Option<&Key> {
        match self {
            Self::Coins(coins) => coins.given_base(),
            Self::Flips(flips) => flips.base().unless_zeros(),
            Self::Landscape(_) => None,
        }
    }

    /// How many digits in a row share a coin, if there are coins.
    pub fn block(&self) -> Option<Block> {
        match self {
            Self::Coins(coins) => Some(coins.block),
            Self::Flips(_) | Self::Landscape(_) => None,
        }
    }

    /// The settings that a sweep keeps fixed, each in words.
    pub fn fixed_settings(&self) -> Vec<String> {
        let family = format!("keys drawn by {}", self.parameter().0);
        let base = self.given_base().map_or("a base of zeros".into(), |key| format!("base {key}"));
        let block = self.block().map(|block| format!("block {}", block.get()));
        [family, base].into_iter().chain(block).collect()
    }

    /// The two words that set this family's generators apart: its tag, and its parameter.
    pub fn stream_words(&self) -> (u32, u32) {
        match self {
            Self::Coins(coins) => (0, coins.p.threshold() as u32),
            Self::Flips(flips) if flips.scope() == Scope::Key => (1, flips.count()),
            Self::Flips(flips) => (2, flips.count()),
            Self::Landscape(landscape) => (3, landscape.threshold()),
        }
    }

    /// The key that a seed and an index give, by the definition that every engine must equal.
    pub fn key(&self, seed: u64, index: u64) -> Key {
        let (tag, parameter) = self.stream_words();
        let address = Address { order: self.order(), tag, parameter, seed, index };
        match self {
            Self::Coins(coins) => coins.key(address),
            Self::Flips(flips) => flips.key(address),
            Self::Landscape(landscape) => landscape.key(address),
        }
    }
}

/// As in `order 9, p = 0.5`.
impl std::fmt::Display for Family {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (name, value) = self.parameter();
        write!(f, "order {}, {name} = {value}", self.order())
    }
}
