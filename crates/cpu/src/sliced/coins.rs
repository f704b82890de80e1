//! Tosses the coins of a whole sliced batch, for instruction sets without ternary logic or rotates.
//!
//! Call the words of xoshiro128++ a, b, c and d, and number its steps. Without c, it reads:
//!
//! ```text
//! draw[n] = rotate(a[n] + d[n], 7) + a[n]       a[n+1] = a[n] ^ d[n] ^ b[n]
//! d[n]    = rotate(a[n] ^ a[n-1], 11)           b[n+2] = a[n] ^ d[n] ^ b[n] << 9
//! ```

use starmaze_core::{Coins, Order};

use super::layout::place;
use crate::bits::transpose;
use crate::feed::Tosses;
use crate::loaded::Load;
use crate::simd::{Vector, reload};
use crate::stream::{Generator, Schedule};

/// Shorter keys do not repay the four transposes and the spare step of sliced generators.
const LEAST_WORDS_TO_SLICE: usize = 8;
/// The loaded draws that a straggler takes at a time.
const FURTHER_DRAWS: usize = 3;

pub(super) struct Tosser<V> {
    order: Order,
    lanes: [Lanes<V>; 32],
    steps: [Step<V>; 3],
}

/// A generator in each lane.
#[derive(Clone, Copy)]
struct Lanes<V> {
    /// `a[n]`, `d[n]`, `b[n]` and `b[n+1]`.
    state: [V; 4],
    /// The loaded coins of this word that need another draw.
    undecided: V,
}

/// All the generators at step `n`, bit by bit, with one key in each bit of a vector.
type Step<V> = [Bit<V>; 32];

#[derive(Clone, Copy)]
struct Bit<V> {
    /// Of `a[n]`.
    a: V,
    /// Of `b[n+1]`, which is made along with that.
    b: V,
    /// Of `rotate(a[n] + d[n], 7)`.
    sum: V,
}

impl<V: Vector> Tosser<V> {
    /// The loaded draws that every vector takes for a word. Each halves its undecided coins.
    const BLIND_DRAWS: usize = (32 * V::LANES).ilog2() as usize + 1;

    pub(super) fn new(order: Order) -> Self {
        let zero = V::zeroed();
        Self {
            order,
            lanes: [Lanes { state: [zero; 4], undecided: zero }; 32],
            steps: [[Bit { a: zero, b: zero, sum: zero }; 32]; 3],
        }
    }

    /// Fills `words` with the keys from index `first`, unless a feed is as fast. Says if it has.
    pub(super) fn toss(&mut self, stream: &Tosses, first: u64, words: &mut [[V; 32]]) -> bool {
        let gains = match &stream.load {
            None => self.order.words() >= LEAST_WORDS_TO_SLICE,
            Some(load) => load.draws > Self::BLIND_DRAWS && self.order.words() > 1,
        };
        if gains {
            self.seed(&stream.schedule, first);
            match &stream.load {
                None => self.toss_fair(words),
                Some(load) => self.toss_loaded(load, words),
            }
            if let Some(coins) = stream.flips {
                self.flip_base(coins, words);
            }
        }
        gains
    }

    fn seed(&mut self, schedule: &Schedule, first: u64) {
        V::compiled(
            #[inline(always)]
            || {
                for (i, two) in self.lanes.as_chunks_mut::<2>().0.iter_mut().enumerate() {
                    let first = first.wrapping_add((2 * i * V::LANES) as u64);
                    let team = Generator::<V>::team::<2>(schedule, first, 0);
                    for (lanes, Generator([a, b, c, d])) in two.iter_mut().zip(team) {
                        lanes.state = [a, d, b, a ^ b ^ c];
                    }
                }
            },
        )
    }

    /// With sliced generators, shifts and rotations are free, and draws need no transpose.
    fn toss_fair(&mut self, words: &mut [[V; 32]]) {
        V::compiled(
            #[inline(always)]
            || {
                let [mut before, mut now, mut next] = self.steps.each_mut();
                // The keys' first words lend their room to `a[-1]`, `b[0]`, `a[0]` and `b[1]`.
                let seeds = &mut words[..4];
                for (i, &Lanes { state: [a, d, b, next_b], .. }) in self.lanes.iter().enumerate() {
                    [seeds[0][i], seeds[1][i], seeds[2][i], seeds[3][i]] =
                        [d.rotate_left(32 - 11) ^ a, b, a, next_b];
                }
                seeds.iter_mut().for_each(slice);
                for i in 0..32 {
                    (before[i].a, before[i].b, now[i].a, now[i].b) =
                        (seeds[0][i], seeds[1][i], seeds[2][i], seeds[3][i]);
                }
                // Each draw comes a step late, so what the first step writes is overwritten.
                for step in 0..=self.order.words() {
                    let draw = &mut words[place::<V>(self.order, step.saturating_sub(1))];
                    advance(before, now, next, draw);
                    (before, now, next) = (now, next, before);
                }
            },
        )
    }

    /// A loop that ends when its lanes are done is often mispredicted. So every vector takes the
    /// same number of draws, and the stragglers go on a list.
    fn toss_loaded(&mut self, load: &Load, words: &mut [[V; 32]]) {
        V::compiled(
            #[inline(always)]
            || {
                let (blind, further) = load.changes[..load.draws].split_at(Self::BLIND_DRAWS);
                for w in 0..self.order.words() {
                    let row = &mut words[place::<V>(self.order, w)];
                    let (mut stragglers, mut count) = ([0u8; 32], 0);
                    for (i, (lanes, word)) in (0..).zip(self.lanes.iter_mut().zip(&mut *row)) {
                        (lanes.undecided, *word) = (V::filled(true), V::filled(load.first));
                        stragglers[count] = i;
                        count += usize::from(lanes.draw_loaded(blind, word));
                    }
                    for changes in further.chunks(FURTHER_DRAWS) {
                        if count == 0 {
                            break;
                        }
                        for straggler in 0..std::mem::take(&mut count) {
                            stragglers[count] = stragglers[straggler];
                            let i = usize::from(stragglers[count]);
                            count += usize::from(self.lanes[i].draw_loaded(changes, &mut row[i]));
                        }
                    }
                    slice(row);
                }
            },
        )
    }

    /// Turns coins into digits: the first coin of each block flips the base all through the block.
    fn flip_base(&self, Coins { base, block, .. }: &Coins, words: &mut [[V; 32]]) {
        V::compiled(
            #[inline(always)]
            || {
                let block_start = !(block.get() as usize - 1);
                for (w, base) in base.words().iter().enumerate() {
                    let row = &mut words[place::<V>(self.order, w)];
                    for i in (0..32).rev() {
                        row[i] = row[i & block_start] ^ V::filled(base >> i & 1 == 1);
                    }
                }
            },
        )
    }
}

/// Turns a word in each lane into a vector for each bit. It is compiled once for all its uses.
fn slice<V: Vector>(rows: &mut [V; 32]) {
    V::compiled(
        #[inline(always)]
        || transpose(rows),
    )
}

/// Goes from `now` to `next`, and finishes the draw of `before`. That draw had to wait, because its
/// lowest bit needs the highest bits of the first sum.
///
/// Stores bound this loop, so `d` is computed afresh and not kept.
#[inline(always)]
#[allow(unused_assignments, reason = "sums wrap round, so the last carries are dropped")]
fn advance<V: Vector>(before: &Step<V>, now: &mut Step<V>, next: &mut Step<V>, draw: &mut [V; 32]) {
    let (mut sum_carry, mut draw_carry) = (V::zeroed(), V::zeroed());
    unrolled!(BYTE in [0, 1, 2, 3] => {
        unrolled!(BIT in [0, 1, 2, 3, 4, 5, 6, 7] => {
            let i = 8 * BYTE + BIT;
            let back = |bits: usize| (i + 32 - bits) % 32;
            (draw[i], draw_carry) = draw_carry.full_add(before[i].sum, before[i].a);
            let (a, d, b) = (now[i].a, now[back(11)].a ^ before[back(11)].a, before[i].b);
            let shifted = if i < 9 { V::zeroed() } else { before[back(9)].b };
            (now[(i + 7) % 32].sum, sum_carry) = sum_carry.full_add(a, d);
            (next[i].a, next[i].b) = (a ^ d ^ b, a ^ d ^ shifted);
            // With 32 registers, what half a word loads can stay in them.
            if const { V::REGISTERS < 32 || BIT == 7 && BYTE == 1 } {
                reload();
            }
        });
    });
}

impl<V: Vector> Lanes<V> {
    /// Takes a draw for each of `changes`, as [`Load`] has them. A lane keeps its state after the
    /// last draw that it needed. Says whether any coin is still undecided.
    #[inline(always)]
    fn draw_loaded(&mut self, changes: &[bool], word: &mut V) -> bool {
        let (Self { state: mut kept, mut undecided }, mut coins) = (*self, *word);
        let mut running = kept;
        for &change in changes {
            let [a, d, b, next_b] = running;
            running = [a ^ d ^ b, (d ^ b).rotate_left(11), next_b, a ^ d ^ b << 9];
            for (kept, advanced) in kept.iter_mut().zip(running) {
                *kept = undecided.if_zero(*kept, advanced);
            }
            undecided = undecided.and_not(a.wrapping_add(d).rotate_left(7).wrapping_add(a));
            if change {
                coins = coins ^ undecided;
            }
        }
        (*self, *word) = (Self { state: kept, undecided }, coins);
        !undecided.is_zero()
    }
}
