// Scores keys of orders 10 to 12. A team of invocations shares each key, and each member takes a
// slab: 32 corners that differ only in dimensions 0 to 4.

const TEAM = 1u << (ORDER - 5u);
const MEMBERS = TEAM * SCORE_KEYS;

// For each cell and each member, the corners of its slab at which the cell is open.
var<workgroup> cells: array<array<u32, MEMBERS>, 12>;
// One bit for each pattern, for each team.
var<workgroup> seen: array<atomic<u32>, MEMBERS>;
// For each team: coverage with cycles, ones, and sinks with sources.
var<workgroup> totals: array<array<atomic<u32>, 3>, SCORE_KEYS>;

// The corners of a slab at which cell `d` is open.
fn open_cell(key: u32, slab: u32, d: u32) -> u32 {
    let dimension = key * WORDS + d * (TEAM / 2u);
    if d >= 5u {
        let bit = d - 5u;
        let w = (slab & ((1u << bit) - 1u)) | ((slab >> (bit + 1u)) << bit);
        return key_words[dimension + w] ^ bit_as_mask(slab, bit);
    }
    // Spread the slab's 16 digits out to the lower corners of their edges.
    var digits = extractBits(key_words[dimension + slab / 2u], (slab & 1u) * 16u, 16u);
    for (var step = 4u; step > d; step--) {
        digits = (digits | (digits << (1u << (step - 1u)))) & low_positions(step - 1u);
    }
    return digits | ((digits ^ low_positions(d)) << (1u << d));
}

// The corners of a slab at which bit `d` of the address is 0.
fn lower_corners(slab: u32, d: u32) -> u32 {
    return select(low_positions(d), ~bit_as_mask(slab, d - 5u), d >= 5u);
}

// A face is a cycle when just one of its two cells is open at its lowest corner, and the same one
// at the opposite corner.
fn count_cycles(member: u32) -> u32 {
    var cycles = 0u;
    for (var j = 1u; j < ORDER; j++) {
        for (var i = 0u; i < j; i++) {
            let across = (1u << i) | (1u << j);
            let opposite = member ^ (across >> 5u);
            let a = cells[i][member];
            let c = cells[j][member];
            let changed = (a ^ (cells[i][opposite] >> (across & 31u))) | (c ^ (cells[j][opposite] >> (across & 31u)));
            cycles += countOneBits((a ^ c) & ~changed & lower_corners(member, i) & lower_corners(member, j));
        }
    }
    return cycles;
}

fn four_cells(first: u32, member: u32) -> vec4<u32> {
    return vec4(cells[first][member], cells[first + 1u][member], cells[first + 2u][member], cells[first + 3u][member]);
}

// Marks 16 patterns, given as their low bytes and their high bytes.
fn mark(first_word: u32, low_bytes: vec4<u32>, high_bytes: vec4<u32>) {
    for (var shift = 0u; shift < 32u; shift += 8u) {
        let patterns = extractBits(low_bytes, shift, 8u) | (extractBits(high_bytes, shift, 8u) << vec4(8u));
        let words = first_word + (patterns >> vec4(5u));
        let bits = vec4(1u) << (patterns & vec4(31u));
        atomicOr(&seen[words.x], bits.x);
        atomicOr(&seen[words.y], bits.y);
        atomicOr(&seen[words.z], bits.z);
        atomicOr(&seen[words.w], bits.w);
    }
}

@compute @workgroup_size(MEMBERS)
fn score(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) member: u32) {
    let team = member / TEAM;
    let slab = member % TEAM;
    let key = group.x * SCORE_KEYS + team;

    var ones = 0u;
    var any_open = 0u;
    var all_open = 0xFFFFFFFFu;
    for (var d = 0u; d < 12u; d++) {
        var open = 0u;
        if d < ORDER {
            // A spare team must reach the barriers too, so it repeats the last key.
            open = open_cell(min(key, job.keys - 1u), slab, d);
            ones += countOneBits(open & lower_corners(slab, d));
            any_open |= open;
            all_open &= open;
        }
        cells[d][member] = open;
    }
    atomicStore(&seen[member], 0u);
    if slab < 3u {
        atomicStore(&totals[team][slab], 0u);
    }
    workgroupBarrier();

    let low_bytes = transpose_bytes(Rows(four_cells(0u, member), four_cells(4u, member)));
    let high_bytes = transpose_bytes(Rows(four_cells(8u, member), vec4(0u)));
    mark(team * TEAM, low_bytes.low, high_bytes.low);
    mark(team * TEAM, low_bytes.high, high_bytes.high);
    let cycles = count_cycles(member);
    workgroupBarrier();

    atomicAdd(&totals[team][0], pack(countOneBits(atomicLoad(&seen[member])), cycles));
    if WITH_ONES {
        atomicAdd(&totals[team][1], ones);
    }
    if WITH_POLES {
        atomicAdd(&totals[team][2], pack(countOneBits(~any_open), countOneBits(all_open)));
    }
    workgroupBarrier();

    if slab == 0u && key < job.keys {
        store_score(key, atomicLoad(&totals[team][0]), atomicLoad(&totals[team][1]), atomicLoad(&totals[team][2]));
    }
}
