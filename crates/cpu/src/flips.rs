//! Keys with an exact number of flips, one in each lane. `starmaze_core` has the plain form.

use std::ops::Range;

use starmaze_core::Flips;

use crate::bits::{ones_in_bytes, sum_of_bytes};
use crate::simd::{Vector, lanes, lanes_mut};
use crate::stream::{Generator, Schedule};

/// Fills `keys` with the keys from index `first`. `scratch` is as long.
#[inline(always)]
pub(crate) fn make<V: Vector>(
    flips: &Flips,
    schedule: &Schedule,
    first: u64,
    keys: &mut [V],
    scratch: &mut [V],
) {
    keys.fill(V::zeroed());
    for (part, span) in (0..).zip(flips.spans()) {
        let [generator] = Generator::team(schedule, first, part);
        let words = span.start as usize / 32..span.end.div_ceil(32) as usize;
        let (picked, wanted) = (&mut keys[words.clone()], V::splat(flips.picks()));
        if flips.throws_darts() {
            throw_darts(generator, wanted, span.len() as u32, picked);
        } else {
            open_span(span, &mut scratch[words.clone()]);
            halve(generator, wanted, &mut scratch[words], picked);
        }
    }
    let rest = u32::from(flips.picks_the_rest()).wrapping_neg();
    for (word, base) in keys.iter_mut().zip(flips.base().words()) {
        *word = *word ^ V::splat(base ^ rest);
    }
}

/// A span that gets any darts starts on a word. The draws are taken in vectors, but each lane's
/// dart lands by scalar code, since the instructions that scatter are slower.
#[inline(always)]
fn throw_darts<V: Vector>(
    mut generator: Generator<V>,
    mut wanted: V,
    digits: u32,
    picked: &mut [V],
) {
    let (picked, least_low_word) = (lanes_mut(picked), digits.wrapping_neg() % digits);
    while !wanted.is_zero() {
        let draw = generator.draw();
        let digit = draw.zip_with(draw, |x, _| ((u64::from(x) * u64::from(digits)) >> 32) as u32);
        let is_thrown = draw.zip_with(wanted, |x, wanted| {
            u32::from((x.wrapping_mul(digits) >= least_low_word) & (wanted != 0))
        });
        let bits = is_thrown.zip_with(digit, |one, digit| one << (digit % 32));
        let places = (digit >> 5 << V::LANES.ilog2()) | V::from_fn(|lane| lane as u32);
        let before = V::from_fn(
            #[inline(always)]
            |lane| {
                let word = &mut picked[lanes(&[places])[lane] as usize];
                std::mem::replace(word, *word | lanes(&[bits])[lane])
            },
        );
        wanted = bits.and_not(before).if_zero(wanted, wanted.wrapping_add(V::filled(true)));
    }
}

/// Marks the digits of a span in the words that it touches.
#[inline(always)]
fn open_span<V: Vector>(span: Range<u32>, open: &mut [V]) {
    open.fill(V::filled(true));
    if let Some(last) = open.last_mut() {
        let digits = (span.len() as u32 - 1) % 32 + 1;
        *last = V::splat(u32::MAX >> (32 - digits) << (span.start % 32));
    }
}

/// The heads of a round are marked as picked at once. The next round's pass over the words knows
/// whether they fitted, and takes them back if not. A lane that is done throws no more heads.
#[inline(always)]
fn halve<V: Vector>(mut generator: Generator<V>, mut wanted: V, open: &mut [V], picked: &mut [V]) {
    let ones = V::filled(true);
    let mut fitted = ones;
    while !wanted.is_zero() {
        let (is_tossing, mut count) = (wanted.if_zero(V::zeroed(), ones), V::zeroed());
        // The ones in a byte of 15 words stay below 128.
        for (open, picked) in open.chunks_mut(15).zip(picked.chunks_mut(15)) {
            let mut bytes = V::zeroed();
            for (open, picked) in open.iter_mut().zip(picked) {
                *open = open.and_xor(*picked, fitted);
                let heads = *open & generator.draw() & is_tossing;
                *picked = open.select(heads, *picked);
                bytes = bytes.wrapping_add(ones_in_bytes(heads));
            }
            count = count.wrapping_add(sum_of_bytes(bytes));
        }
        // The complement of `wanted - count`, whose top bit says that the heads fit.
        let excess = count.wrapping_add(wanted ^ ones);
        fitted = (excess >> 31).if_zero(V::zeroed(), ones);
        wanted = fitted.select(excess ^ ones, wanted);
    }
}
