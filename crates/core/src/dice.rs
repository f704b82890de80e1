//! Everything that a sampled key depends on, besides its index.

use crate::{Block, Coins, Family, Flips, InputError, Key, Order, Probability};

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
    pub fn of(family: Family, seed: u64) -> Self {
        Self { family, seed }
    }

    /// These dice, flipping the digits of `base`. A landscape takes none.
    pub fn with_base(self, base: Key) -> Result<Self, InputError> {
        base.check_as_base(self.order())?;
        let family = match self.family {
            Family::Coins(coins) => Family::Coins(Coins { base: base.into(), ..coins }),
            Family::Flips(old) => Family::Flips(Flips::new(old.scope(), old.count(), base.into())?),
            Family::Landscape(_) => return Err(InputError::BaseOfLandscape),
        };
        Ok(Self { family, ..self })
    }

    /// These dice, with one coin for each `block` of digits. Dice with no coins stay as they are.
    #[must_use]
    pub fn with_block(mut self, block: Block) -> Self {
        if let Family::Coins(coins) = &mut self.family {
            coins.block = block;
        }
        self
    }

    /// These dice, with another seed.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The key with this index.
    pub fn key(&self, index: u64) -> Key {
        self.family.key(self.seed, index)
    }

    /// The law of the keys. Engines and formats read this, and not the accessors below.
    pub fn family(&self) -> &Family {
        &self.family
    }

    /// The order of the keys.
    pub fn order(&self) -> Order {
        self.family.order()
    }

    /// The chance that a coin is 1. For dice with no coins, the chance that any one digit differs
    /// from the base's.
    pub fn p(&self) -> Probability {
        match &self.family {
            Family::Coins(coins) => coins.p,
            Family::Flips(flips) => {
                Probability::nearest(f64::from(flips.count()) / f64::from(flips.span_digits()))
            }
            Family::Landscape(landscape) => Probability::nearest(landscape.share_of_ones()),
        }
    }

    /// The seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// The key whose digits are flipped. A landscape's is all zeros.
    pub fn base(&self) -> &Key {
        self.family.given_base().unwrap_or(Key::shared_zeros(self.order()))
    }

    /// How many digits share a coin, or 1 if there are no coins.
    pub fn block(&self) -> Block {
        self.family.block().unwrap_or(Block::ONE)
    }
}
