//! Writes the entry point of `score_solo.wgsl` for one order, as straight-line code.
//!
//! The variable `k3_5` is word 5 of dimension 3. A bit's position in its word, followed by the
//! word's number, spells the edge's corner with that dimension left out.

use std::ops::Range;

use crate::{BATCH_WORDS, pairs, rows, words_in_key};

struct Writer {
    order: u32,
    code: String,
}

/// Appends a formatted line to the function.
macro_rules! emit {
    ($writer:expr, $($format:tt)*) => {
        $writer.code += &format!("    {}\n", format_args!($($format)*))
    };
}

pub(crate) fn entry_point(order: u32, needs_receipt: bool) -> String {
    let or_undrawn = if needs_receipt { " || !is_stored(id.x)" } else { "" };
    let mut writer = Writer { order, code: String::new() };
    let low_dimensions = order.min(6);
    emit!(writer, "var cycles = 0u;");
    // Reading the high dimensions late leaves more registers for the work on the low ones.
    writer.read_dimensions(0..low_dimensions);
    writer.count_cycles_among_low(low_dimensions);
    writer.read_dimensions(low_dimensions..order);
    for (i, j) in pairs(low_dimensions..order) {
        writer.count_cycles_with_high(i, j);
    }
    writer.count_ones();
    writer.count_coverage();
    format!(
        "
@compute @workgroup_size(SCORE_KEYS)
fn score(@builtin(global_invocation_id) id: vec3<u32>) {{
    if id.x >= parameters.keys{or_undrawn} {{
        return;
    }}
    table = id.x % SCORE_KEYS / 32u;
    lane = id.x % 32u;
    open_key(id.x);
{}    store_score(id.x, pack(coverage, cycles >> REPEAT_BITS), ones >> REPEAT_BITS, sinks_and_sources >> REPEAT_BITS);
}}
",
        writer.code
    )
}

fn insert_zero(index: u32, at: u32) -> u32 {
    index + (index >> at << at)
}

fn remove_bit(index: u32, at: u32) -> u32 {
    index & ((1 << at) - 1) | index >> (at + 1) << at
}

impl Writer {
    /// The words of one dimension, which is also the number of slabs.
    fn words(&self) -> u32 {
        1 << self.order.saturating_sub(6)
    }

    fn words_of(&self, dimensions: Range<u32>) -> impl Iterator<Item = (u32, u32)> + use<> {
        let words = self.words();
        dimensions.flat_map(move |d| (0..words).map(move |w| (d, w)))
    }

    fn read_dimensions(&mut self, dimensions: Range<u32>) {
        let digits = 1u32 << (self.order - 1);
        if digits >= 32 {
            for (d, w) in self.words_of(dimensions) {
                self.read_word(d * self.words() + w, &format!("var k{d}_{w}"));
            }
            return;
        }
        let repeater = u32::MAX / ((1 << digits) - 1);
        for d in dimensions {
            let (number, shift) = (d * digits / 32, d * digits % 32);
            if shift == 0 {
                self.read_word(number, &format!("let word{number}"));
            }
            emit!(
                self,
                "var k{d}_0 = extractBits(word{number}, {shift}u, {digits}u) * {repeater}u;"
            );
        }
    }

    fn read_word(&mut self, number: u32, declaration: &str) {
        if number.is_multiple_of(BATCH_WORDS) {
            let end = words_in_key(self.order).min(number + BATCH_WORDS);
            emit!(self, "draw_words_before({end}u);");
        }
        emit!(self, "{declaration} = next_word({number}u);");
    }

    fn count_ones(&mut self) {
        emit!(self, "var ones = 0u;");
        emit!(self, "if WITH_ONES {{");
        for (d, w) in self.words_of(0..self.order) {
            emit!(self, "    ones += countOneBits(k{d}_{w});");
        }
        emit!(self, "}}");
    }

    /// The faces of dimensions `i < j` are counted 32 at a time, once `j` chooses between two of
    /// dimension `i`'s words, `i` chooses between two of `j`'s, and the bit positions of all four
    /// mean the same. Taken by rising `j`, each pair needs one trade on each side.
    fn count_cycles_among_low(&mut self, low_dimensions: u32) {
        if self.words() == 1 {
            // A trade takes two words, and one of zeros has no cycles.
            for d in 0..self.order {
                emit!(self, "var k{d}_1 = 0u;");
            }
        }
        for (i, j) in pairs(1..low_dimensions) {
            // This puts `j - 1` back at its own position bit, and takes `j` out.
            self.trade(i, j - 1);
            for w in self.even_words() {
                let edges = format!("k{i}_{w}, k{i}_{0}, k{j}_{w}, k{j}_{0}", w + 1);
                emit!(self, "cycles += cycles_traded({edges}, {i}u);");
            }
        }
        // The last low dimension goes to position bit `i`, where all that follows wants it.
        for i in 0..low_dimensions - 1 {
            self.trade(i, i);
        }
    }

    fn even_words(&self) -> impl Iterator<Item = u32> + use<> {
        (0..self.words()).step_by(2)
    }

    /// Swaps the low bit of the numbers of dimension `d`'s words with a bit of the position.
    fn trade(&mut self, d: u32, position_bit: u32) {
        for w in self.even_words() {
            emit!(self, "trade(&k{d}_{w}, &k{d}_{}, {position_bit}u);", w + 1);
        }
    }

    fn count_cycles_with_high(&mut self, i: u32, j: u32) {
        let (across_j, across_i) = (j - 6, i.saturating_sub(5));
        for w in 0..self.words() / 2 {
            let (a, c) = (insert_zero(w, across_j), insert_zero(w, across_i));
            let (b, d) = (a + (1 << across_j), c + (1 << across_i));
            let edges = format!("k{i}_{a}, k{i}_{b}, k{j}_{c}, k{j}_{d}");
            if i < 5 {
                emit!(self, "cycles += cycles_traded({edges}, {i}u);");
            } else {
                emit!(self, "cycles += cycles_across({edges});");
            }
        }
    }

    /// A loop marks the slabs, which keeps the code small and few values live. A switch picks
    /// their words, for two slabs at a time because those share most of them.
    fn count_coverage(&mut self) {
        let slabs = self.words();
        let seen_words = || {
            (0..slabs)
                .flat_map(|w| [0, 1].map(|side| format!("seen[table][{side}][{}u + lane]", 32 * w)))
        };
        for word in seen_words() {
            emit!(self, "atomicStore(&{word}, 0u);");
        }
        emit!(self, "var sinks_and_sources = 0u;");
        let (trips, halves) = (slabs.div_ceil(2), 0..slabs.min(2));
        emit!(self, "for (var pair = 0u; pair < {trips}u; pair++) {{");
        for half in halves.clone() {
            emit!(self, "    var slab{half}: Slab;");
        }
        emit!(self, "    switch pair {{");
        for pair in 0..trips {
            let label = if pair + 1 < trips { format!("case {pair}u") } else { "default".into() };
            let pick = |half| format!("slab{half} = {}; ", self.slab(2 * pair + half));
            let picks: String = halves.clone().map(pick).collect();
            emit!(self, "        {label} {{ {picks}}}");
        }
        emit!(self, "    }}");
        for half in halves {
            emit!(self, "    sinks_and_sources += mark_slab(slab{half}, pair, {half}u);");
        }
        emit!(self, "}}");
        emit!(self, "var coverage = 0u;");
        for word in seen_words() {
            emit!(self, "coverage += countOneBits(atomicLoad(&{word}));");
        }
    }

    fn slab(&self, slab: u32) -> String {
        let (lower, upper) = (self.words_round(slab), self.words_round(slab + self.words()));
        format!("Slab(k{}_{slab}, {lower}, {upper})", self.order - 1)
    }

    /// The words with the edges at the corners whose address, from bit 5 up, is `corners`.
    fn words_round(&self, corners: u32) -> String {
        let word = |d: u32| format!("k{d}_{}", remove_bit(corners, d.saturating_sub(5)));
        rows(|d| (d + 1 < self.order).then(|| word(d)))
    }
}
