// Scores keys of orders 10 to 12. A team of invocations shares each key, and each member takes a
// slab: 32 corners that differ only in dimensions 0 to 4.
//
// These are the steps. `team.rs` writes the entry point that calls them for each dimension and each
// pair, so that every shift, mask and offset is a constant.

const TEAM = 1u << (ORDER - 5u);
const MEMBERS = TEAM * SCORE_KEYS;

// For each cell and each member, the corners of its slab at which the cell is open.
var<workgroup> cells: array<array<u32, MEMBERS>, ORDER>;
// One bit for each pattern, for each team. That is a word for each member.
var<workgroup> seen: array<atomic<u32>, MEMBERS>;
// For each team: coverage with cycles, ones, and sinks with sources.
var<workgroup> totals: array<array<atomic<u32>, 3>, SCORE_KEYS>;
// The team's number, followed by the slab's.
var<private> member: u32;

// The corners of this member's slab at which cell `d` is open.
fn open_cell(key: u32, d: u32) -> u32 {
    let slab = member % TEAM;
    let dimension = d * (TEAM / 2u);
    if d >= 5u {
        let bit = d - 5u;
        let w = (slab & ((1u << bit) - 1u)) | ((slab >> (bit + 1u)) << bit);
        return stored_word(key, dimension + w) ^ bit_as_mask(slab, bit);
    }
    // Spread the slab's 16 digits out to the lower corners of their edges.
    let digits = extractBits(stored_word(key, dimension + slab / 2u), slab % 2u * 16u, 16u);
    return open_from_lower_corners(spread(spread(spread(spread(digits, 3u, d), 2u, d), 1u, d), 0u, d), d);
}

// Moves the bits whose position has bit `step` up, to leave that bit 0. Below `d` nothing moves.
fn spread(digits: u32, step: u32, d: u32) -> u32 {
    return select(digits, (digits | (digits << (1u << step))) & low_positions(step), step >= d);
}

fn share_cell(key: u32, d: u32) -> u32 {
    // A spare team must reach the barriers too, so it repeats the last key.
    let cell = open_cell(min(key, parameters.keys - 1u), d);
    cells[d][member] = cell;
    return cell;
}

fn clear_and_meet() {
    atomicStore(&seen[member], 0u);
    if member % TEAM < 3u {
        atomicStore(&totals[member / TEAM][member % TEAM], 0u);
    }
    workgroupBarrier();
}

fn mark_word(places: u32, bits: u32) {
    atomicOr(&seen[byte(places, 0u)], bit_named_by_byte(bits, 0u));
    atomicOr(&seen[byte(places, 1u)], bit_named_by_byte(bits, 1u));
    atomicOr(&seen[byte(places, 2u)], bit_named_by_byte(bits, 2u));
    atomicOr(&seen[byte(places, 3u)], bit_named_by_byte(bits, 3u));
}

fn mark_four_words(places: vec4<u32>, bits: vec4<u32>) {
    mark_word(places.x, bits.x);
    mark_word(places.y, bits.y);
    mark_word(places.z, bits.z);
    mark_word(places.w, bits.w);
}

// The plain form is `seen[team * TEAM + pattern / 32] |= 1 << pattern % 32`, for each corner. Cells
// 0 to 4 spell the bit. The others, and then the team's number, spell the place in `seen`.
fn mark_slab(bit_cells: Rows, place_cells: Rows) {
    let bits = transpose_bytes(bit_cells);
    let places = transpose_bytes(place_cells);
    mark_four_words(places.low, bits.low);
    mark_four_words(places.high, bits.high);
}

// The corners at which cell `d` changes with a step along dimension `along`. Where the step stays
// in the slab, only its lower end is given.
fn changes(cell: u32, d: u32, along: u32) -> u32 {
    if along >= 5u {
        return cell ^ cells[d][member ^ (1u << (along - 5u))];
    }
    return (cell ^ (cell >> (1u << along))) & low_positions(along);
}

// At any corner of a cycle, just one of the face's two cells is open, and each changes with a step
// along the other's dimension. A face is met in one, two or four slabs, which split it in quarters.
fn quarter_cycles(cell_i: u32, cell_j: u32, i: u32, j: u32) -> u32 {
    let cycles = (cell_i ^ cell_j) & changes(cell_i, i, j) & changes(cell_j, j, i);
    return countOneBits(cycles) << (u32(i < 5u) + u32(j < 5u));
}

// A digit says whether its cell is open at the lower corner of its edge.
fn count_ones(cell: u32, d: u32) -> u32 {
    return countOneBits(cell & select(low_positions(d), ~bit_as_mask(member, d - 5u), d >= 5u));
}

fn add_up_and_store(key: u32, quarters: u32, ones: u32, any_open: u32, all_open: u32) {
    let team = member / TEAM;
    workgroupBarrier();
    // A team's quarters make whole cycles, so the sum is `pack(coverage, cycles)`.
    atomicAdd(&totals[team][0], countOneBits(atomicLoad(&seen[member])) + (quarters << 14u));
    if WITH_ONES {
        atomicAdd(&totals[team][1], ones);
    }
    if WITH_SINKS_AND_SOURCES {
        atomicAdd(&totals[team][2], pack(countOneBits(~any_open), countOneBits(all_open)));
    }
    workgroupBarrier();
    if member % TEAM == 0u && key < parameters.keys && is_stored(key) {
        store_score(key, atomicLoad(&totals[team][0]), atomicLoad(&totals[team][1]), atomicLoad(&totals[team][2]));
    }
}
