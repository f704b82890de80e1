//! Loaded coins, 32 in each lane. For one lane, the plain form is:
//!
//! ```text
//! for bit in the threshold's bits, from the top down to its last 1:
//!     draw = generator.draw()
//!     if bit: word |= undecided & draw
//!     undecided &= !draw
//!     if undecided == 0: break
//! ```
//!
//! Lanes cannot break one by one. They all go on until the last is done, and a lane that is done
//! keeps its generator as it was.

use crate::simd::Vector;
use crate::stream::Generator;

/// A threshold, taken apart. An undecided coin always holds the value that the next draw would
/// give it, so deciding it takes no work.
pub(crate) struct Load {
    /// The value of the coins that the first draw decides.
    pub(crate) first: bool,
    /// The most draws that a word can take.
    pub(crate) draws: usize,
    /// For each draw, whether the next gives the other value.
    pub(crate) changes: [bool; 32],
}

impl Load {
    pub(crate) fn new(threshold: u64) -> Self {
        let bits = threshold as u32;
        let changes = bits ^ bits << 1;
        Self {
            first: threshold >> 31 != 0,
            draws: 32 - bits.trailing_zeros() as usize,
            changes: std::array::from_fn(|draw| changes << draw >> 31 == 1),
        }
    }

    /// The next word of each generator.
    #[inline(always)]
    pub(crate) fn toss<V: Vector, const TEAM: usize>(
        &self,
        team: &mut [Generator<V>; TEAM],
    ) -> [V; TEAM] {
        let mut toss = Toss {
            kept: *team,
            running: *team,
            words: [V::filled(self.first); TEAM],
            undecided: [V::filled(true); TEAM],
        };
        // Each draw halves the undecided coins. Until few can be left, a wrong guess at the branch
        // would cost more than an early end saves. A single lane has to stop on time.
        let blind = match TEAM * V::LANES {
            1 => 0,
            lanes => (32 * lanes).ilog2() as usize + usize::from(TEAM > 1),
        };
        let (early, late) = self.changes[..self.draws].split_at(blind.min(self.draws));
        for &change in early {
            toss.draw(change);
        }
        for &change in late {
            toss.draw(change);
            if toss.is_done() {
                break;
            }
        }
        *team = toss.kept;
        toss.words
    }
}

/// A word of each generator, part of the way through.
struct Toss<V, const TEAM: usize> {
    /// Each lane's generator after the last draw that it needed.
    kept: [Generator<V>; TEAM],
    running: [Generator<V>; TEAM],
    words: [V; TEAM],
    undecided: [V; TEAM],
}

impl<V: Vector, const TEAM: usize> Toss<V, TEAM> {
    #[inline(always)]
    fn draw(&mut self, change: bool) {
        for i in 0..TEAM {
            // A lone vector has nothing to do while it waits to learn which lanes are done, so its
            // copy runs on in all of them. A team has no registers to spare for copies.
            if TEAM > 1 {
                self.running[i] = self.kept[i];
            }
            let (draw, undecided) = (self.running[i].draw(), self.undecided[i]);
            for (kept, advanced) in self.kept[i].0.iter_mut().zip(self.running[i].0) {
                *kept = if TEAM * V::LANES == 1 {
                    advanced
                } else {
                    undecided.if_zero(*kept, advanced)
                };
            }
            self.undecided[i] = undecided.and_not(draw);
        }
        if change {
            for (word, undecided) in self.words.iter_mut().zip(self.undecided) {
                *word = *word ^ undecided;
            }
        }
    }

    #[inline(always)]
    fn is_done(&self) -> bool {
        let mut any = V::zeroed();
        for undecided in self.undecided {
            any = any | undecided;
        }
        any.is_zero()
    }
}
