//! Everything that a sampled key depends on, besides its index.

use crate::{Block, Coins, Family, InputError, Key, Order, Probability};

/// A numbered supply of random keys, the same on every machine.
#[derive(Clone, Debug, PartialEq)]
pub struct Dice {
    family: Family,
    seed: u64,
}

impl Dice {
    /// Dice that make each digit 1 with probability `p`.
    pub fn new(order: Order, p: Probability, seed: u64) -> Self {
        Self::of(Family::Coins(Coins::new(order, p)), seed)
    }

    /// The dice that draw from a family.
    #[doc(hidden)]
    pub fn of(family: Family, seed: u64) -> Self {
        Self { family, seed }
    }

    /// These dice, with each coin that is 1 flipping the digits of `base`.
    pub fn with_base(self, base: Key) -> Result<Self, InputError> {
        Ok(Self::of(Family::Coins(self.coins().clone().with_base(base)?), self.seed))
    }

    /// These dice, with one coin for each `block` of digits.
    #[must_use]
    pub fn with_block(self, block: Block) -> Self {
        Self::of(Family::Coins(Coins { block, ..self.coins().clone() }), self.seed)
    }

    /// These dice, with another seed.
    #[must_use]
    #[doc(hidden)]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The key with this index.
    pub fn key(&self, index: u64) -> Key {
        self.family.key(self.seed, index)
    }

    /// The law of the keys. Engines and formats read this, and not the accessors below.
    #[doc(hidden)]
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// The order of the keys.
    pub fn order(&self) -> Order {
        self.family.order()
    }

    /// The chance that a coin is 1.
    pub fn p(&self) -> Probability {
        self.coins().p
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The key that the coins flip.
    pub fn base(&self) -> &Key {
        &self.coins().base
    }

    /// How many digits share a coin.
    pub fn block(&self) -> Block {
        self.coins().block
    }

    fn coins(&self) -> &Coins {
        let Family::Coins(coins) = &self.family;
        coins
    }
}
