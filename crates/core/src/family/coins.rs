//! Keys whose digits are flipped by independent coins.

use std::sync::Arc;

use crate::stream::{Address, Generator};
use crate::{Block, Key, Order, Probability};

/// The settings of [`Family::Coins`](super::Family::Coins).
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
        Self { p, base: Key::shared_zeros(order).clone(), block: Block::ONE }
    }

    /// The base, unless it is all zeros.
    pub fn given_base(&self) -> Option<&Key> {
        self.base.unless_zeros()
    }

    /// Whether the digits are the coins themselves: a base of zeros, and block 1.
    pub fn are_the_digits(&self) -> bool {
        self.block == Block::ONE && self.given_base().is_none()
    }

    pub(super) fn key(&self, address: Address) -> Key {
        let (order, mut generator) = (address.order, address.generator(0));
        let words = (0..order.words()).map(|_| toss_32_coins(&mut generator, self.p.threshold()));
        let coins = Key::from_words(order, words.collect());
        let block = self.block.get() as usize;
        let flips = match block {
            1 => coins,
            _ => Key::from_fn(order, |j| coins.digit(j - j % block)),
        };
        let words = self.base.words().iter().zip(flips.words()).map(|(base, flip)| base ^ flip);
        Key::from_words(order, words.collect())
    }
}

/// Each coin is decided by the first draw that has its bit set, and takes that draw's bit of the
/// threshold. Draw k decides it with chance 2^-k, so the chances add up to the threshold.
fn toss_32_coins(generator: &mut Generator, threshold: u64) -> u32 {
    let mut word = if threshold == Probability::CERTAIN_THRESHOLD { u32::MAX } else { 0 };
    let mut undecided = u32::MAX;
    let mut rest = threshold as u32;
    while rest != 0 && undecided != 0 {
        let draw = generator.draw();
        if rest >> 31 == 1 {
            word |= undecided & draw;
        }
        undecided &= !draw;
        rest <<= 1;
    }
    word
}
