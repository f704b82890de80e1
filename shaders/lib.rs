//! The WGSL shaders of starmaze. `docs/gpu-kernels.md` explains the kernels.
//!
//! This crate serves `starmaze-gpu` and changes with it; it is not a stable interface.

mod solo;
mod team;

use std::ops::{Range, RangeInclusive};

/// The orders that have shaders.
pub const ORDERS: RangeInclusive<u32> = 2..=12;
/// Keys that the `draw` pass interleaves, and unless they are landscapes, gives to a workgroup.
pub const DRAW_KEYS: u32 = 64;
/// Keys for each workgroup of the `keep` pass.
pub const KEEP_KEYS: u32 = 256;
/// The most keys for a workgroup of the `tally` pass, whose bins and offsets have 16 bits.
pub const MOST_TALLY_KEYS: u32 = 1 << 15;
/// The bins that the `tally` pass holds in workgroup memory: nearly all of the default 16 KiB.
pub const NEAR_BINS: u32 = 63 * 128;

/// The values that a condition can rule out one by one.
pub const MOST_GAPS: u32 = 128;

/// The largest order whose key fits in one invocation's registers.
const MAX_SOLO_ORDER: u32 = 9;
/// The words of a key that are drawn together. See `source_dice.wgsl`.
const BATCH_WORDS: u32 = 24;
/// Invocations that draw landscapes in one workgroup. Their noise fills the default 16 KiB.
const LANDSCAPE_PARTS: u32 = 128;
const NVIDIA: u32 = 0x10DE;

/// Where a shader's keys come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    /// Fair dice, with no base or block.
    Fair,
    /// Any coins.
    Dice,
    /// An exact number of flips, in the key or in each cell.
    Flips,
    /// Random heights on a slope.
    Landscape,
    /// A buffer that the host fills.
    Given,
}

impl Source {
    /// Every source.
    pub const ALL: &[Self] = &[Self::Fair, Self::Dice, Self::Flips, Self::Landscape, Self::Given];
}

/// A way of writing the kernels that suits some vendors' hardware. Every form gives the same answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    /// Bytes are picked out with shifts and masks.
    Shifts,
    /// Bytes are picked out with dot products, and other work moves to the multiplier too.
    Dots,
}

impl Form {
    /// Every form.
    pub const ALL: &[Self] = &[Self::Shifts, Self::Dots];

    /// The form for a device with this PCI vendor number.
    pub fn for_vendor(vendor: u32) -> Self {
        if vendor == NVIDIA { Self::Dots } else { Self::Shifts }
    }

    /// The name in reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::Shifts => "shifts",
            Self::Dots => "dots",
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
    pub sinks_and_sources: bool,
}

impl Variant {
    /// Whether the `draw` pass must write the keys out before `score` can run.
    pub fn draws_first(self) -> bool {
        match self.source {
            Source::Fair | Source::Dice => self.order > MAX_SOLO_ORDER,
            Source::Flips | Source::Landscape => true,
            Source::Given => false,
        }
    }

    /// Keys for each workgroup of the `draw` pass.
    pub fn draw_keys(self) -> u32 {
        match self.source {
            Source::Landscape => LANDSCAPE_PARTS >> self.order.saturating_sub(5),
            _ => DRAW_KEYS,
        }
    }

    /// The words that each key takes in the buffer of whole keys, working memory included.
    pub fn stored_words(self) -> u32 {
        match self.source {
            Source::Fair | Source::Dice if !self.draws_first() => 0,
            Source::Flips => 2 * self.key_words(),
            _ => self.key_words(),
        }
    }

    /// The words in one key.
    pub fn key_words(self) -> u32 {
        words_in_key(self.order)
    }

    /// The words in one key's score.
    pub fn planes(self) -> u32 {
        1 + u32::from(self.ones) + u32::from(self.sinks_and_sources)
    }

    /// Keys for each workgroup of the `score` pass.
    pub fn score_keys(self) -> u32 {
        if self.order <= MAX_SOLO_ORDER { DRAW_KEYS } else { 1 << (ORDERS.end() - self.order) }
    }

    /// The shader module, with entry points `score`, `tally`, `keep` and perhaps `draw`.
    pub fn wgsl(self) -> String {
        let form = match self.form {
            Form::Shifts => include_str!("form_shifts.wgsl"),
            Form::Dots => include_str!("form_dots.wgsl"),
        };
        // Each source has `open_key`, then `draw_words_before` for each batch of words, and
        // `next_word` for each word of it in turn.
        let (stream, stored) = (include_str!("stream.wgsl"), include_str!("stored.wgsl"));
        let draw = if self.draws_first() { include_str!("draw.wgsl") } else { "" };
        let made = include_str!("made.wgsl");
        let source: &[&str] = match self.source {
            Source::Fair => &[stream, include_str!("source_fair.wgsl"), draw],
            Source::Dice => &[stream, include_str!("source_dice.wgsl"), draw],
            Source::Flips => &[stream, made, include_str!("source_flips.wgsl"), stored],
            Source::Landscape => &[stream, made, include_str!("source_landscape.wgsl"), stored],
            Source::Given => &[include_str!("source_given.wgsl"), stored],
        };
        let (steps, entry_point) = if self.order <= MAX_SOLO_ORDER {
            (include_str!("score_solo.wgsl"), solo::entry_point(self.order, self.draws_first()))
        } else {
            (include_str!("score_team.wgsl"), team::entry_point(self.order))
        };
        let constants = self.constants();
        let parts = [
            constants.as_str(),
            include_str!("parameters.wgsl"),
            include_str!("bits.wgsl"),
            form,
            &source.join("\n"),
            if self.draws_first() { include_str!("receipt.wgsl") } else { "" },
            steps,
            &entry_point,
            include_str!("condition.wgsl"),
            include_str!("tally.wgsl"),
            include_str!("keep.wgsl"),
        ];
        parts.join("\n")
    }

    fn constants(self) -> String {
        let numbers = [
            ("ORDER", self.order),
            ("WORDS", self.key_words()),
            ("STORED_WORDS", self.stored_words()),
            ("LANDSCAPE_PARTS", LANDSCAPE_PARTS),
            ("BATCH_WORDS", BATCH_WORDS),
            ("REPEAT_BITS", 6u32.saturating_sub(self.order)),
            ("PLANES", self.planes()),
            ("DRAW_KEYS", DRAW_KEYS),
            ("SCORE_KEYS", self.score_keys()),
            ("KEEP_KEYS", KEEP_KEYS),
            ("NEAR_BINS", NEAR_BINS),
            ("MOST_GAPS", MOST_GAPS),
        ];
        let numbers = numbers.map(|(name, value)| format!("const {name} = {value}u;\n")).concat();
        format!(
            "{numbers}const WITH_ONES = {};\nconst WITH_SINKS_AND_SOURCES = {};\n",
            self.ones, self.sinks_and_sources
        )
    }
}

fn words_in_key(order: u32) -> u32 {
    (order << (order - 1)).div_ceil(32)
}

/// The pairs of dimensions `i < j` with `j` in this range, by rising `j`.
fn pairs(higher: Range<u32>) -> impl Iterator<Item = (u32, u32)> {
    higher.flat_map(|j| (0..j).map(move |i| (i, j)))
}

/// The WGSL for a `Rows` of `bits.wgsl`. A row that is not given is zero.
fn rows(row: impl Fn(u32) -> Option<String>) -> String {
    let rows: Vec<_> = (0..8).map(|number| row(number).unwrap_or("0u".into())).collect();
    format!("Rows(vec4({}), vec4({}))", rows[..4].join(", "), rows[4..].join(", "))
}
