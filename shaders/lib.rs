//! The WGSL shaders of starmaze. `docs/algorithms.md` explains the kernels.
//!
//! This crate serves `starmaze-gpu` and changes with it; it is not a stable interface.

#![doc(hidden)]

mod solo;

use std::ops::RangeInclusive;

/// The orders that have shaders.
pub const ORDERS: RangeInclusive<u32> = 2..=12;
/// Keys for each workgroup of the `draw` pass.
pub const DRAW_KEYS: u32 = 64;
/// Keys for each workgroup of the `keep` pass.
pub const KEEP_KEYS: u32 = 256;
/// Keys for each workgroup of the `tally` pass.
pub const TALLY_KEYS: u32 = 1 << 15;
/// The bins that the `tally` pass holds in workgroup memory: nearly all of the default 16 KiB.
pub const NEAR_BINS: u32 = 63 * 128;

/// The largest order whose key fits in one invocation's registers.
const MAX_SOLO_ORDER: u32 = 9;

/// Where a shader's keys come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// Fair dice, with no base or block.
    Fair,
    /// Any dice.
    Dice,
    /// A buffer that the host fills.
    Given,
}

/// A way of writing the kernels that suits some vendors' hardware. Every form gives the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Bytes are picked out with shifts and masks.
    Shifts,
}

impl Form {
    /// Every form.
    pub const ALL: &[Self] = &[Self::Shifts];

    /// The form for a device with this PCI vendor number.
    pub fn for_vendor(_vendor: u32) -> Self {
        Self::Shifts
    }

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shifts => "shifts",
        }
    }
}

/// Everything that is fixed when a shader is compiled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Variant {
    /// One of [`ORDERS`].
    pub order: u32,
    /// Where the keys come from.
    pub source: Source,
    /// How the kernels are written.
    pub form: Form,
    /// Whether to count ones.
    pub ones: bool,
    /// Whether to count sinks and sources.
    pub poles: bool,
}

impl Variant {
    /// Whether the `draw` pass must write the keys out before `score` can run.
    pub fn draws_first(self) -> bool {
        self.order > MAX_SOLO_ORDER && self.source != Source::Given
    }

    /// Keys for each workgroup of the `score` pass.
    pub fn score_keys(self) -> u32 {
        if self.order <= MAX_SOLO_ORDER { 64 } else { 1 << (ORDERS.end() - self.order) }
    }

    /// The shader module, with entry points `score`, `tally`, `keep` and perhaps `draw`.
    pub fn wgsl(self) -> String {
        let mut parts = vec![include_str!("job.wgsl"), include_str!("bits.wgsl")];
        parts.extend(match self.source {
            Source::Fair => [include_str!("stream.wgsl"), include_str!("source_fair.wgsl")],
            Source::Dice => [include_str!("stream.wgsl"), include_str!("source_dice.wgsl")],
            Source::Given => ["", include_str!("source_given.wgsl")],
        });
        if self.draws_first() {
            parts.push(include_str!("draw.wgsl"));
        }
        parts.extend([include_str!("tally.wgsl"), include_str!("keep.wgsl")]);
        let score = if self.order <= MAX_SOLO_ORDER {
            include_str!("score_solo.wgsl").to_owned() + &solo::entry_point(self.order)
        } else {
            include_str!("score_team.wgsl").to_owned()
        };
        [self.constants(), parts.join("\n"), score].join("\n")
    }

    fn constants(self) -> String {
        let numbers = [
            ("ORDER", self.order),
            ("WORDS", (self.order << (self.order - 1)).div_ceil(32)),
            ("REPEAT_BITS", 6u32.saturating_sub(self.order)),
            ("PLANES", 1 + u32::from(self.ones) + u32::from(self.poles)),
            ("DRAW_KEYS", DRAW_KEYS),
            ("SCORE_KEYS", self.score_keys()),
            ("TALLY_KEYS", TALLY_KEYS),
            ("KEEP_KEYS", KEEP_KEYS),
            ("NEAR_BINS", NEAR_BINS),
        ];
        let numbers = numbers.map(|(name, value)| format!("const {name} = {value}u;\n")).concat();
        format!("{numbers}const WITH_ONES = {};\nconst WITH_POLES = {};\n", self.ones, self.poles)
    }
}
