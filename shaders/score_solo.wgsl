// Scores keys of order 9 or less, each in the registers of one invocation.
//
// These are the steps. `solo.rs` writes the entry point that calls them, with a name for each word
// of the key, because an indexed array would go to scratch memory.
//
// Below order 6 a dimension has fewer than 32 digits. They are repeated to fill a word, which
// leaves the set of patterns as it is and multiplies every other count by 2^REPEAT_BITS.

// One bit for each pattern. Each 32 invocations have a table, with a side for the last cell closed
// and one for it open. An invocation has one column, so that no two lanes share a memory bank.
var<workgroup> seen: array<array<array<atomic<u32>, 256>, 2>, SCORE_KEYS / 32u>;
var<private> table: u32;
var<private> lane: u32;

// Up to 32 edges of the last dimension: their digits, and for each other dimension the word of the
// key that has the edges at their lower ends, and at their upper ends.
struct Slab {
    last: u32,
    lower: Rows,
    upper: Rows,
}

// Swaps the choice between two words with bit `d` of the bit position.
fn trade(low: ptr<function, u32>, high: ptr<function, u32>, d: u32) {
    let traded = exchange(vec4(*low), vec4(*high), d);
    *low = traded.low.x;
    *high = traded.high.x;
}

// Cycles among 32 faces. `a` and `b` are parallel edges, as are `c` and `d`; `a` meets `c` at the
// lowest corner.
fn cycles_across(a: u32, b: u32, c: u32, d: u32) -> u32 {
    return countOneBits((a ^ b) & (a ^ c) & (c ^ d));
}

// The same, where `c0` and `c1` must first trade the dimension that they differ in for dimension `i`.
fn cycles_traded(a: u32, b: u32, c0: u32, c1: u32, i: u32) -> u32 {
    let c = exchange(vec4(c0), vec4(c1), i);
    return cycles_across(a, b, c.low.x, c.high.x);
}

// The corners at which cell `d` is open, for `d` below 5. The word has the edges of two slabs, and
// `half` says which one is wanted.
fn open_low_cell(word: u32, d: u32, half: u32) -> u32 {
    let open = open_from_lower_corners((word >> (half << d)) & low_positions(d), d);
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

// The plain form is `seen[pattern / 32][lane] |= 1 << pattern % 32`, for each byte. The row and
// the lane fit in one byte together, so one operation finds four places.
fn mark_word(side: u32, patterns: u32) {
    let places = (patterns & 0xE0E0E0E0u) | (lane * 0x01010101u);
    atomicOr(&seen[table][side][byte(places, 0u)], bit_named_by_byte(patterns, 0u));
    atomicOr(&seen[table][side][byte(places, 1u)], bit_named_by_byte(patterns, 1u));
    atomicOr(&seen[table][side][byte(places, 2u)], bit_named_by_byte(patterns, 2u));
    atomicOr(&seen[table][side][byte(places, 3u)], bit_named_by_byte(patterns, 3u));
}

fn mark_four_words(side: u32, patterns: vec4<u32>) {
    mark_word(side, patterns.x);
    mark_word(side, patterns.y);
    mark_word(side, patterns.z);
    mark_word(side, patterns.w);
}

// Marks the patterns of 32 corners in one side of `seen`.
fn mark(side: u32, cells: Rows) {
    let patterns = transpose_bytes(cells);
    mark_four_words(side, patterns.low);
    mark_four_words(side, patterns.high);
}

// The number of corners at which each cell but the last is as `open` says.
fn count_uniform_corners(cells: Rows, open: u32) -> u32 {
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
    mark(0u, closed);
    mark(1u, open);
    if WITH_SINKS_AND_SOURCES {
        return pack(count_uniform_corners(closed, 0u), count_uniform_corners(open, 0xFFFFFFFFu));
    }
    return 0u;
}
