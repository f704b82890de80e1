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
    /// The value of the coins that the first draw decides, in all 32 bits.
    first: u32,
    /// The most draws that a word can take.
    draws: usize,
    /// All ones after each draw whose value differs from the next one's.
    changes: [u32; 32],
}

impl Load {
    pub(crate) fn new(threshold: u64) -> Self {
        let bits = threshold as u32;
        let changes = bits ^ bits << 1;
        Self {
            first: u32::from(threshold >> 31 != 0).wrapping_neg(),
            draws: 32 - bits.trailing_zeros() as usize,
            changes: std::array::from_fn(|draw| (changes << draw >> 31).wrapping_neg()),
        }
    }

    #[inline(always)]
    fn toss_alone<V: Vector>(&self, generator: &mut Generator<V>) -> V {
        let (mut word, mut undecided) = (V::splat(self.first), V::filled(true));
        for &change in &self.changes[..self.draws] {
            undecided = undecided.and_not(generator.draw());
            word = word ^ undecided & V::splat(change);
            if undecided.is_zero() {
                break;
            }
        }
        word
    }

    /// The next word of each generator.
    #[inline(always)]
    pub(crate) fn toss<V: Vector, const TEAM: usize>(
        &self,
        team: &mut [Generator<V>; TEAM],
    ) -> [V; TEAM] {
        if const { TEAM * V::LANES == 1 } {
            return [self.toss_alone(&mut team[0]); TEAM];
        }
        // Each draw halves the undecided coins. Up to this one, a wrong guess at the branch would
        // cost more than an early end saves.
        let first_look = (32 * TEAM * V::LANES).ilog2() as usize + usize::from(TEAM > 1);
        let mut words = [V::splat(self.first); TEAM];
        let mut undecided = [V::filled(true); TEAM];
        let mut running = *team;
        for (k, &change) in self.changes[..self.draws].iter().enumerate() {
            let mut any = V::zeroed();
            for (i, generator) in team.iter_mut().enumerate() {
                // A lone vector has nothing to do while it waits to learn which lanes are done,
                // so its copy runs on in all of them.
                if TEAM > 1 {
                    running[i] = *generator;
                }
                let draw = running[i].draw();
                for (kept, advanced) in generator.0.iter_mut().zip(running[i].0) {
                    *kept = undecided[i].if_zero(*kept, advanced);
                }
                undecided[i] = undecided[i].and_not(draw);
                words[i] = words[i] ^ undecided[i] & V::splat(change);
                any = any | undecided[i];
            }
            if k >= first_look && any.is_zero() {
                break;
            }
        }
        words
    }
}
