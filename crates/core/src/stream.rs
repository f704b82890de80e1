//! The random words behind every family of keys. See `docs/key-stream.md`.

use rand_xoshiro::Xoshiro128PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use crate::Order;

/// The version of the key stream. A seed and an index give the same key for as long as it stands.
pub const STREAM_VERSION: u32 = 1;

/// All that the random words of one key depend on.
#[derive(Clone, Copy)]
pub(crate) struct Address {
    pub(crate) order: Order,
    pub(crate) tag: u32,
    pub(crate) parameter: u32,
    pub(crate) seed: u64,
    pub(crate) index: u64,
}

impl Address {
    /// The generator of one part of the key.
    pub(crate) fn generator(self, part: u32) -> Generator {
        let Self { order, tag, parameter, seed, index } = self;
        let key = [seed as u32, (seed >> 32) as u32, parameter, order.get()];
        let counter = [index as u32, (index >> 32) as u32, tag, part];
        let mut state = [0; 16];
        state.copy_from_slice(threefry(counter, key).map(u32::to_le_bytes).as_flattened());
        Generator(Xoshiro128PlusPlus::from_seed(state))
    }
}

pub(crate) struct Generator(Xoshiro128PlusPlus);

impl Generator {
    pub(crate) fn draw(&mut self) -> u32 {
        self.0.next_u32()
    }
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
