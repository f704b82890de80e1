//! Writes the entry point of `score_solo.wgsl` for one order, as straight-line code.
//!
//! The variable `k3_5` is word 5 of dimension 3. A bit's position in its word, followed by the
//! word's number, spells the edge's corner with that dimension left out.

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

pub(crate) fn entry_point(order: u32) -> String {
    let mut writer = Writer { order, code: String::new() };
    writer.read_key();
    writer.count_ones();
    writer.count_cycles();
    writer.count_coverage();
    format!(
        "
@compute @workgroup_size(SCORE_KEYS)
fn score(@builtin(global_invocation_id) id: vec3<u32>) {{
    if id.x >= job.keys {{
        return;
    }}
    lane = id.x % SCORE_KEYS;
    open_key(id.x);
{}    store_score(id.x, pack(coverage, cycles >> REPEAT_BITS), ones >> REPEAT_BITS, poles >> REPEAT_BITS);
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

    fn every_word(&self) -> impl Iterator<Item = (u32, u32)> + use<> {
        let words = self.words();
        (0..self.order).flat_map(move |d| (0..words).map(move |w| (d, w)))
    }

    fn read_key(&mut self) {
        let digits = 1u32 << (self.order - 1);
        if digits >= 32 {
            for (number, (d, w)) in self.every_word().enumerate() {
                emit!(self, "var k{d}_{w} = next_word({number}u);");
            }
            return;
        }
        let repeater = u32::MAX / ((1 << digits) - 1);
        for d in 0..self.order {
            let (number, shift) = (d * digits / 32, d * digits % 32);
            if shift == 0 {
                emit!(self, "let word{number} = next_word({number}u);");
            }
            emit!(
                self,
                "var k{d}_0 = extractBits(word{number}, {shift}u, {digits}u) * {repeater}u;"
            );
        }
    }

    fn count_ones(&mut self) {
        emit!(self, "var ones = 0u;");
        emit!(self, "if WITH_ONES {{");
        for (d, w) in self.every_word() {
            emit!(self, "    ones += countOneBits(k{d}_{w});");
        }
        emit!(self, "}}");
    }

    /// Takes the pairs of dimensions `i < j` by rising `j`. While `j <= 5`, one swap for each pair
    /// keeps dimension `j` at position bit `i` of dimension `i`'s words, which lines them up with
    /// dimension `j`'s. The last swap leaves the words as `mark_slab` wants them.
    fn count_cycles(&mut self) {
        emit!(self, "var cycles = 0u;");
        for j in 1..self.order {
            for i in 0..j {
                if j <= 5 {
                    self.count_faces_within_words(i, j);
                } else {
                    self.count_faces_across_words(i, j);
                }
            }
        }
    }

    fn count_faces_within_words(&mut self, i: u32, j: u32) {
        for w in (0..self.words()).filter(|_| j > i + 1) {
            emit!(self, "k{i}_{w} = swap_position_bits(k{i}_{w}, {i}u, {}u);", j - 1);
        }
        let words = self.words();
        for w in (0..words).step_by(2) {
            let two = |d| {
                if words > 1 { format!("k{d}_{w}, k{d}_{}", w + 1) } else { format!("k{d}_0, 0u") }
            };
            emit!(self, "cycles += cycles_within(vec2({}), vec2({}), {i}u);", two(i), two(j));
        }
    }

    fn count_faces_across_words(&mut self, i: u32, j: u32) {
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
            (0..slabs).flat_map(|w| {
                ["lane", "lane + SCORE_KEYS"].map(|column| format!("seen[{w}][{column}]"))
            })
        };
        for word in seen_words() {
            emit!(self, "atomicStore(&{word}, 0u);");
        }
        emit!(self, "var poles = 0u;");
        let (pairs, halves) = (slabs.div_ceil(2), 0..slabs.min(2));
        emit!(self, "for (var pair = 0u; pair < {pairs}u; pair++) {{");
        for half in halves.clone() {
            emit!(self, "    var slab{half}: Slab;");
        }
        emit!(self, "    switch pair {{");
        for pair in 0..pairs {
            let label = if pair + 1 < pairs { format!("case {pair}u") } else { "default".into() };
            let pick = |half| format!("slab{half} = {}; ", self.slab(2 * pair + half));
            let picks: String = halves.clone().map(pick).collect();
            emit!(self, "        {label} {{ {picks}}}");
        }
        emit!(self, "    }}");
        for half in halves {
            emit!(self, "    poles += mark_slab(slab{half}, pair, {half}u);");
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
        let names: Vec<_> = (0..8u32)
            .map(|d| {
                let w = remove_bit(corners, d.saturating_sub(5));
                if d + 1 < self.order { format!("k{d}_{w}") } else { "0u".into() }
            })
            .collect();
        format!("Rows(vec4({}), vec4({}))", names[..4].join(", "), names[4..].join(", "))
    }
}
