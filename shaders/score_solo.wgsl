// Scores keys of order 9 or less, each in the registers of one invocation.
//
// These are the steps. `solo.rs` writes the entry point that calls them, with a name for each word
// of the key, because an indexed array would go to scratch memory.
//
// Below order 6 a dimension has fewer than 32 digits. They are repeated to fill a word, which
// leaves the set of patterns as it is and multiplies every other count by 2^REPEAT_BITS.

// One bit for each pattern. An invocation has two columns, for the last cell closed and open, so
// that neighbours use different memory banks.
var<workgroup> seen: array<array<atomic<u32>, 2u * SCORE_KEYS>, 8>;
var<private> lane: u32;

// Up to 32 edges of the last dimension: their digits, and for each other dimension the word of the
// key that has the edges at their lower ends, and at their upper ends.
struct Slab {
    last: u32,
    lower: Rows,
    upper: Rows,
}

// Swaps bits `low` and `high` of every bit's position in the word.
fn swap_position_bits(word: u32, low: u32, high: u32) -> u32 {
    let distance = (1u << high) - (1u << low);
    let differing = (word ^ (word >> distance)) & ~low_positions(low) & low_positions(high);
    return word ^ differing ^ (differing << distance);
}

// Cycles among 32 faces. `a` and `b` are parallel edges, as are `c` and `d`; `a` meets `c` at the
// lowest corner.
fn cycles_across(a: u32, b: u32, c: u32, d: u32) -> u32 {
    return countOneBits((a ^ b) & (a ^ c) & (c ^ d));
}

// The same, where `c0` and `c1` differ in dimension 5, which they must trade for dimension `i`.
fn cycles_traded(a: u32, b: u32, c0: u32, c1: u32, i: u32) -> u32 {
    let c = exchange(vec4(c0), vec4(c1), i);
    return cycles_across(a, b, c.low.x, c.high.x);
}

// Cycles among the 16 faces of each of two words, where bit `i` of a position tells an edge from the
// one parallel to it. The two results land in opposite positions, and share one count.
fn cycles_within(a: vec2<u32>, c: vec2<u32>, i: u32) -> u32 {
    let differing = a ^ c;
    let distance = 1u << i;
    let first = differing.x & (differing.x >> distance) & (a.x ^ (a.x >> distance));
    let second = differing.y & (differing.y << distance) & (a.y ^ (a.y << distance));
    return countOneBits((first & low_positions(i)) | (second & ~low_positions(i)));
}

// The corners at which cell `d` is open, for `d` below 5. The word has the edges of two slabs, and
// `half` says which one is wanted.
fn open_low_cell(word: u32, d: u32, half: u32) -> u32 {
    let at_lower_corner = (word >> (half << d)) & low_positions(d);
    let open = at_lower_corner | ((at_lower_corner ^ low_positions(d)) << (1u << d));
    return select(0u, open, d + 1u < ORDER);
}

fn open_high_cell(word: u32, d: u32, slab: u32) -> u32 {
    return select(0u, word ^ bit_as_mask(slab, d - 5u), d + 1u < ORDER);
}

// For each cell but the last, the corners at which it is open. Cells that the order lacks are closed.
fn open_cells(words: Rows, half: u32, slab: u32) -> Rows {
    return Rows(
        vec4(
            open_low_cell(words.low.x, 0u, half),
            open_low_cell(words.low.y, 1u, half),
            open_low_cell(words.low.z, 2u, half),
            open_low_cell(words.low.w, 3u, half),
        ),
        vec4(
            open_low_cell(words.high.x, 4u, half),
            open_high_cell(words.high.y, 5u, slab),
            open_high_cell(words.high.z, 6u, slab),
            open_high_cell(words.high.w, 7u, slab),
        ),
    );
}

fn mark_byte(column: u32, bytes: u32, shift: u32) {
    let bit = 1u << (extractBits(bytes, shift, 8u) & 31u);
    atomicOr(&seen[extractBits(bytes, shift + 5u, 3u)][column], bit);
}

fn mark_word(column: u32, bytes: u32) {
    mark_byte(column, bytes, 0u);
    mark_byte(column, bytes, 8u);
    mark_byte(column, bytes, 16u);
    mark_byte(column, bytes, 24u);
}

fn mark_four_words(column: u32, words: vec4<u32>) {
    mark_word(column, words.x);
    mark_word(column, words.y);
    mark_word(column, words.z);
    mark_word(column, words.w);
}

// Marks the patterns of 32 corners in one column of `seen`.
fn mark(column: u32, cells: Rows) {
    let patterns = transpose_bytes(cells);
    mark_four_words(column, patterns.low);
    mark_four_words(column, patterns.high);
}

// The number of corners at which each cell but the last is as `open` says.
fn count_poles(cells: Rows, open: u32) -> u32 {
    let last = vec4(ORDER - 1u);
    let low = cells.low ^ select(vec4(0u), vec4(open), vec4(0u, 1u, 2u, 3u) < last);
    let high = cells.high ^ select(vec4(0u), vec4(open), vec4(4u, 5u, 6u, 7u) < last);
    let unlike = low | high;
    return countOneBits(~(unlike.x | unlike.y | unlike.z | unlike.w));
}

// Marks the patterns at both ends of the edges of slab `2 * pair + half`, and returns its sinks and
// sources, packed.
//
// One end of each edge has the last cell closed and the other has it open. Sorting the ends that
// way leaves two sets of eight-bit patterns, so that a word holds four.
fn mark_slab(words: Slab, pair: u32, half: u32) -> u32 {
    // Up to order 6 the two halves of a word are the two ends of the last dimension.
    let lower = open_cells(words.lower, half, 2u * pair + half);
    let upper = open_cells(words.upper, select(half, 1u, ORDER <= 6u), 2u * pair + half);
    let closed = Rows(blend(words.last, upper.low, lower.low), blend(words.last, upper.high, lower.high));
    let open = Rows(blend(words.last, lower.low, upper.low), blend(words.last, lower.high, upper.high));
    mark(lane, closed);
    mark(lane + SCORE_KEYS, open);
    if WITH_POLES {
        return pack(count_poles(closed, 0u), count_poles(open, 0xFFFFFFFFu));
    }
    return 0u;
}
