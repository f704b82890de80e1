//! The families of random keys.

use std::sync::Arc;

use crate::{Block, InputError, Key, Order, Probability, stream};

/// A law on the keys of one order. With a seed it makes [`Dice`](crate::Dice).
///
/// It travels whole from a plan to an engine. Whatever depends on the kind of family matches on
/// this type with no wildcard, so the compiler finds each place that a new kind must reach.
#[derive(Clone, Debug, PartialEq)]
pub enum Family {
    /// Independent coins flip the digits of a base.
    Coins(Coins),
}

/// The settings of [`Family::Coins`].
#[derive(Clone, Debug, PartialEq)]
pub struct Coins {
    /// The chance that a coin is 1.
    pub p: Probability,
    /// The key that the coins flip. The points of a sweep share it, since it can take megabytes.
    pub base: Arc<Key>,
    /// How many digits in a row share a coin.
    pub block: Block,
}

impl Coins {
    /// A coin for each digit, on a base of zeros.
    pub fn new(order: Order, p: Probability) -> Self {
        Self { p, base: Arc::new(Key::zeros(order)), block: Block::ONE }
    }

    /// These coins on another base of the same order.
    pub fn with_base(self, base: Key) -> Result<Self, InputError> {
        if base.order() == self.base.order() {
            Ok(Self { base: Arc::new(base), ..self })
        } else {
            Err(InputError::BaseOrder { base: base.order(), order: self.base.order() })
        }
    }

    /// The base, unless it is all zeros.
    pub fn given_base(&self) -> Option<&Key> {
        self.base.words().iter().any(|&word| word != 0).then_some(&self.base)
    }

    /// Whether the digits are the coins themselves: a base of zeros, and block 1.
    pub fn are_the_digits(&self) -> bool {
        self.block == Block::ONE && self.given_base().is_none()
    }

    fn key(&self, seed: u64, index: u64) -> Key {
        let order = self.base.order();
        let coins = stream::coins(order, self.p.threshold(), seed, index);
        let block = self.block.get() as usize;
        let flips = match block {
            1 => coins,
            _ => Key::from_fn(order, |j| coins.digit(j - j % block)),
        };
        let words = self.base.words().iter().zip(flips.words()).map(|(base, flip)| base ^ flip);
        Key::from_words(order, words.collect())
    }
}

impl Family {
    /// The order of the keys.
    pub fn order(&self) -> Order {
        match self {
            Self::Coins(coins) => coins.base.order(),
        }
    }

    /// The name of the setting that a sweep varies, and its value here. They make the second
    /// column of every table.
    pub fn axis(&self) -> (&'static str, String) {
        match self {
            Self::Coins(coins) => ("p", coins.p.to_string()),
        }
    }

    /// What a sweep is sorted by. Two of its families with one place draw the same keys.
    pub fn place(&self) -> (Order, u64) {
        match self {
            Self::Coins(coins) => (self.order(), coins.p.threshold()),
        }
    }

    /// The settings that a sweep keeps fixed, each in words.
    pub fn fixed_settings(&self) -> Vec<String> {
        match self {
            Self::Coins(coins) => vec![
                coins.given_base().map_or("a base of zeros".into(), |base| format!("base {base}")),
                format!("block {}", coins.block.get()),
            ],
        }
    }

    /// The key that a seed and an index give, by the definition that every engine must equal.
    pub fn key(&self, seed: u64, index: u64) -> Key {
        match self {
            Self::Coins(coins) => coins.key(seed, index),
        }
    }
}

/// As in `order 9, p = 0.5`.
impl std::fmt::Display for Family {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (name, value) = self.axis();
        write!(f, "order {}, {name} = {value}", self.order())
    }
}
