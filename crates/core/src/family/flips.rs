//! Keys with an exact number of digits flipped, where every set of that many is equally likely.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use super::FlipShare;
use crate::stream::{Address, Generator};
use crate::{InputError, Key, Order};

/// The digits among which flips are counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    /// The whole key.
    Key,
    /// Each dimension by itself.
    Cell,
}

impl Scope {
    /// The name of the count in tables.
    pub fn name(self) -> &'static str {
        match self {
            Self::Key => "flips",
            Self::Cell => "flips_per_cell",
        }
    }

    /// The number of digits in one span.
    pub fn digits(self, order: Order) -> u32 {
        match self {
            Self::Key => order.digits() as u32,
            Self::Cell => order.edges_per_dimension() as u32,
        }
    }

    /// The count of flips that is this share of a span's digits, to the nearest, with halves going up.
    pub fn flips_in(self, share: FlipShare, order: Order) -> u32 {
        share.of(self.digits(order))
    }
}

/// The settings of [`Family::Flips`](super::Family::Flips).
#[derive(Clone, Debug, PartialEq)]
pub struct Flips {
    scope: Scope,
    count: u32,
    base: Arc<Key>,
}

impl Flips {
    /// Checks that a span of the base has `count` digits to flip.
    pub fn new(scope: Scope, count: u32, base: Arc<Key>) -> Result<Self, InputError> {
        let (order, most) = (base.order().get(), scope.digits(base.order()));
        match scope {
            _ if count <= most => Ok(Self { scope, count, base }),
            Scope::Key => Err(InputError::Flips { count, order, most }),
            Scope::Cell => Err(InputError::FlipsPerCell { count, order, most }),
        }
    }

    /// Where the flips are counted.
    pub fn scope(&self) -> Scope {
        self.scope
    }

    /// The flips in each span.
    pub fn count(&self) -> u32 {
        self.count
    }

    /// The key whose digits are flipped.
    pub fn base(&self) -> &Key {
        &self.base
    }

    /// The number of digits in one span.
    pub fn span_digits(&self) -> u32 {
        self.scope.digits(self.base.order())
    }

    /// The runs of digits that each get `count` flips.
    pub fn spans(&self) -> impl Iterator<Item = Range<u32>> + use<> {
        let length = self.span_digits();
        (0..self.base.order().digits() as u32).step_by(length as usize).map(move |j| j..j + length)
    }

    /// How many digits of a span the stream picks: the flipped ones, or the rest if they are fewer.
    pub fn picks(&self) -> u32 {
        self.count.min(self.span_digits() - self.count)
    }

    /// Whether the picked digits are those that are not flipped.
    pub fn picks_the_rest(&self) -> bool {
        self.picks() != self.count
    }

    /// Whether the stream picks by throwing darts. Past one for each word, halving is quicker.
    pub fn throws_darts(&self) -> bool {
        self.picks() <= self.span_digits() / 32
    }

    pub(super) fn key(&self, address: Address) -> Key {
        let rest = if self.picks_the_rest() { u32::MAX } else { 0 };
        let mut words: Vec<u32> = self.base.words().iter().map(|word| word ^ rest).collect();
        let pick = if self.throws_darts() { throw_darts } else { halve };
        for (part, span) in (0..).zip(self.spans()) {
            for j in pick(&mut address.generator(part), span, self.picks() as usize) {
                words[j as usize / 32] ^= 1 << (j % 32);
            }
        }
        Key::from_words(address.order, words)
    }
}

/// Picks digits at random until enough are distinct. The test of the product's low word is
/// Lemire's, and leaves each digit the same number of draws.
fn throw_darts(generator: &mut Generator, span: Range<u32>, wanted: usize) -> Vec<u32> {
    let digits = span.len() as u64;
    let mut picked = BTreeSet::new();
    while picked.len() < wanted {
        let product = u64::from(generator.draw()) * digits;
        if product % (1 << 32) >= (1 << 32) % digits {
            picked.insert(span.start + (product >> 32) as u32);
        }
    }
    picked.into_iter().collect()
}

/// Tosses a coin for each digit that is still open. If the heads fit, they are picked and the tails
/// stay open; if not, only the heads stay open. No digit is favoured, so neither is any set.
fn halve(generator: &mut Generator, span: Range<u32>, wanted: usize) -> Vec<u32> {
    let words = span.start / 32..span.end.div_ceil(32);
    let (mut picked, mut open) = (Vec::new(), span.collect::<Vec<_>>());
    while picked.len() < wanted {
        let coins: Vec<u32> = words.clone().map(|_| generator.draw()).collect();
        let is_head = |j: &u32| coins[(j / 32 - words.start) as usize] >> (j % 32) & 1 == 1;
        let (heads, tails): (Vec<_>, _) = open.into_iter().partition(is_head);
        if picked.len() + heads.len() <= wanted {
            picked.extend(heads);
            open = tails;
        } else {
            open = heads;
        }
    }
    picked
}
