//! The key stream: which coins a seed and an index give. See `docs/key-stream.md`.

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::{Key, Order, Probability};

/// The version of the key stream. A seed and an index give the same key for as long as it stands.
pub const STREAM_VERSION: u32 = 1;

/// One coin for each digit of a key, each 1 with probability `threshold` / 2^32.
pub(crate) fn coins(order: Order, threshold: u64, seed: u64, index: u64) -> Key {
    let key = [seed as u32, (seed >> 32) as u32, threshold as u32, order.get()];
    let counter = [index as u32, (index >> 32) as u32, 0, 0];
    let mut state = [0; 16];
    state.copy_from_slice(threefry(counter, key).map(u32::to_le_bytes).as_flattened());
    let mut generator = Xoshiro128PlusPlus::from_seed(state);
    let words = (0..order.words()).map(|_| toss_32_coins(&mut generator, threshold));
    Key::from_words(order, words.collect())
}

/// Each coin is decided by the first draw that has its bit set, and takes that draw's bit of the
/// threshold. Draw k decides it with chance 2^-k, so the chances add up to the threshold.
fn toss_32_coins(generator: &mut Xoshiro128PlusPlus, threshold: u64) -> u32 {
    let mut word = if threshold == Probability::CERTAIN_THRESHOLD { u32::MAX } else { 0 };
    let mut undecided = u32::MAX;
    let mut rest = threshold as u32;
    while rest != 0 && undecided != 0 {
        let draw = generator.next_u32();
        if rest >> 31 == 1 {
            word |= undecided & draw;
        }
        undecided &= !draw;
        rest <<= 1;
    }
    word
}

/// One block of Threefry-4x32-20 (Salmon, Moraes, Dror and Shaw, Random123).
fn threefry(counter: [u32; 4], key: [u32; 4]) -> [u32; 4] {
    const ROTATIONS: [[u32; 2]; 8] =
        [[10, 26], [11, 21], [13, 27], [23, 5], [6, 20], [17, 11], [25, 10], [18, 20]];
    let parity = key.iter().fold(0x1BD1_1BDA, |parity, word| parity ^ word);
    let schedule = [key[0], key[1], key[2], key[3], parity];
    let inject = |x: &mut [u32; 4], step: usize| {
        for (i, word) in x.iter_mut().enumerate() {
            *word = word.wrapping_add(schedule[(step + i) % 5]);
        }
        x[3] = x[3].wrapping_add(step as u32);
    };

    let mut x = counter;
    inject(&mut x, 0);
    for round in 0..20 {
        let pairs = if round % 2 == 0 { [(0, 1), (2, 3)] } else { [(0, 3), (2, 1)] };
        for ((a, b), rotation) in pairs.into_iter().zip(ROTATIONS[round % 8]) {
            x[a] = x[a].wrapping_add(x[b]);
            x[b] = x[b].rotate_left(rotation) ^ x[a];
        }
        if round % 4 == 3 {
            inject(&mut x, round / 4 + 1);
        }
    }
    x
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn threefry_gives_random123s_published_vectors() {
        assert_eq!(threefry([0; 4], [0; 4]), [0x9c6ca96a, 0xe17eae66, 0xfc10ecd4, 0x5256a7d8]);
        let counter = [0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344];
        let key = [0xa4093822, 0x299f31d0, 0x082efa98, 0xec4e6c89];
        assert_eq!(threefry(counter, key), [0x59cd1dbb, 0xb8879579, 0x86b5d00c, 0xac8b6d84]);
    }
}
