// What every pass is told, and the buffers that they share. `crates/gpu/src/parameters.rs` is the host's side.
//
// A key's score is one to three *planes*: words that each hold two 16-bit values. Plane 0 has
// coverage and cycles. Then come ones, and sinks with sources, if they were asked for.

// A rectangle of bins over a plane's two values.
struct Window {
    least: vec2<u32>,
    size: vec2<u32>,
}

struct Plane {
    // Counted in workgroup memory. It lies inside `wide`.
    @align(16) near: Window,
    // Counted in the results.
    @align(16) wide: Window,
    // The values that earn a key a row.
    @align(16) kept: Window,
    // The values that pass the condition, but for its gaps.
    @align(16) allowed: Window,
}

struct Parameters {
    seed: vec2<u32>,
    // The index of this dispatch's first key: low word, high word.
    first: vec2<u32>,
    keys: u32,
    // The keys in earlier dispatches of the same submission.
    keys_before: u32,
    // The family's parameter in Threefry's key: a threshold, or a count of flips.
    threshold: u32,
    // All ones if p = 1, which the 32-bit threshold cannot say.
    certain: u32,
    block_starts: u32,
    block_ones: u32,
    // Where each part of the results starts, and how many entries its lists can take.
    witnesses_at: u32,
    outliers_at: u32,
    outlier_room: u32,
    rows_at: u32,
    row_room: u32,
    // Always 0, which no compiler knows.
    zero: u32,
    windows_at: vec3<u32>,
    // A number that no other submission has. See `sign_results`.
    serial: u32,
    planes: array<Plane, 3>,
    // Keys for each workgroup of the `tally` pass.
    tally_keys: u32,
    // The family's tag in Threefry's counter.
    tag: u32,
    // How many digits to pick from each span of how many.
    picks: u32,
    span_digits: u32,
    has_condition: u32,
    // Each value that the condition rules out by itself is `plane << 17 | half << 16 | value`.
    gap_count: u32,
    gaps: array<vec4<u32>, MOST_GAPS / 4u>,
    // The key in which the coins or the picks flip digits.
    base: array<vec4<u32>, (WORDS + 3u) / 4u>,
}

// The first words of the results count what was offered to their lists, fitting or not, the keys that
// the `keep` pass looked at, and those that failed the condition.
const OUTLIERS_OFFERED = 0u;
const ROWS_OFFERED = 1u;
const KEYS_SIFTED = 2u;
const SERIAL = 3u;
const KEYS_FAILED = 4u;

@group(0) @binding(0) var<uniform> parameters: Parameters;
// Binding 1 has whole keys, as `draw.wgsl`, `made.wgsl` or `source_given.wgsl` declares them.
// Whole planes, one after another. The first starts as zeros.
@group(0) @binding(2) var<storage, read_write> scores: array<u32>;
@group(0) @binding(3) var<storage, read_write> results: array<atomic<u32>>;

// The host reads the results from recycled memory. If a driver drops a whole submission, it finds an
// earlier one's there, and only this number gives them away.
fn sign_results() {
    atomicStore(&results[SERIAL], parameters.serial);
}

fn pack(low: u32, high: u32) -> u32 {
    return low | (high << 16u);
}

fn unpack(word: u32) -> vec2<u32> {
    return vec2(word & 0xFFFFu, word >> 16u);
}

fn holds(window: Window, values: vec2<u32>) -> bool {
    return all(values - window.least < window.size);
}

fn store_score(key: u32, coverage_and_cycles: u32, ones: u32, sinks_and_sources: u32) {
    scores[key] = coverage_and_cycles;
    if WITH_ONES {
        scores[parameters.keys + key] = ones;
    }
    if WITH_SINKS_AND_SOURCES {
        scores[(PLANES - 1u) * parameters.keys + key] = sinks_and_sources;
    }
}
