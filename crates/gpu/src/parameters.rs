//! The host's side of `parameters.wgsl`: what a dispatch is told, field for field.

use bytemuck::{Pod, Zeroable};
use starmaze_core::{Dice, Family, Filter, Probability};

const _: () = assert!(Filter::MAX_GAPS <= starmaze_shaders::MOST_GAPS as usize);

/// A rectangle of bins over a plane's two values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Window {
    pub(crate) least: [u32; 2],
    pub(crate) size: [u32; 2],
}

impl Window {
    pub(crate) fn bins(self) -> u32 {
        self.size[0] * self.size[1]
    }

    /// The two values that a bin stands for.
    pub(crate) fn values(self, bin: u32) -> [u32; 2] {
        [self.least[0] + bin % self.size[0], self.least[1] + bin / self.size[0]]
    }
}

#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Plane {
    pub(crate) near: Window,
    pub(crate) wide: Window,
    pub(crate) kept: Window,
    pub(crate) allowed: Window,
}

/// All but the base, which [`uniform_words`] appends.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Parameters {
    pub(crate) seed: [u32; 2],
    pub(crate) first: [u32; 2],
    pub(crate) keys: u32,
    pub(crate) keys_before: u32,
    pub(crate) threshold: u32,
    pub(crate) certain: u32,
    pub(crate) block_starts: u32,
    pub(crate) block_ones: u32,
    pub(crate) witnesses_at: u32,
    pub(crate) outliers_at: u32,
    pub(crate) outlier_room: u32,
    pub(crate) rows_at: u32,
    pub(crate) row_room: u32,
    pub(crate) zero: u32,
    pub(crate) windows_at: [u32; 3],
    pub(crate) serial: u32,
    pub(crate) planes: [Plane; 3],
    pub(crate) tally_keys: u32,
    pub(crate) tag: u32,
    pub(crate) picks: u32,
    pub(crate) span_digits: u32,
    pub(crate) has_condition: u32,
    pub(crate) gap_count: u32,
    pub(crate) padding: [u32; 2],
    pub(crate) gaps: [[u32; 4]; 32],
}

impl Parameters {
    /// Parameters with the dice filled in.
    pub(crate) fn with_dice(dice: &Dice) -> Self {
        let (tag, threshold) = dice.family().stream_words();
        let seeded = Self { seed: words(dice.seed()), tag, threshold, ..Self::default() };
        match dice.family() {
            Family::Coins(coins) => {
                let is_certain = coins.p.threshold() == Probability::CERTAIN_THRESHOLD;
                let block_ones = u32::MAX >> (32 - coins.block.get());
                let certain = if is_certain { u32::MAX } else { 0 };
                Self { certain, block_starts: u32::MAX / block_ones, block_ones, ..seeded }
            }
            Family::Flips(flips) => {
                Self { picks: flips.picks(), span_digits: flips.span_digits(), ..seeded }
            }
            Family::Landscape(_) => seeded,
        }
    }

    /// The workgroups of the `tally` pass, for each plane.
    pub(crate) fn tally_workgroups(&self) -> u32 {
        self.keys.div_ceil(self.tally_keys)
    }
}

/// The key in which the coins or the picks flip digits.
pub(crate) fn base_words(family: &Family) -> Vec<u32> {
    match family {
        Family::Flips(flips) if flips.picks_the_rest() => {
            flips.base().words().iter().map(|word| !word).collect()
        }
        _ => family.given_base().map(|base| base.words().to_vec()).unwrap_or_default(),
    }
}

/// Each dispatch's parameters with the base, padded to the 256 bytes by which a uniform binding's offset must step.
pub(crate) fn uniform_words(dispatches: &[Parameters], base: &[u32], key_words: u32) -> Vec<u32> {
    let step = (size_of::<Parameters>() / 4 + key_words as usize).next_multiple_of(256 / 4);
    let mut words = Vec::with_capacity(dispatches.len() * step);
    for (parameters, end) in dispatches.iter().zip((step..).step_by(step)) {
        words.extend_from_slice(bytemuck::cast_slice(std::slice::from_ref(parameters)));
        words.extend_from_slice(base);
        words.resize(end, 0);
    }
    words
}

/// The low word and the high word.
pub(crate) fn words(number: u64) -> [u32; 2] {
    [number as u32, (number >> 32) as u32]
}

/// The two 16-bit values in a plane's word.
pub(crate) fn unpack(word: u32) -> [u32; 2] {
    [word & 0xFFFF, word >> 16]
}
