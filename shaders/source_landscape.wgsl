// Random landscapes. `starmaze_core` has the plain form.
//
// Each 32 corners have a generator of their own, so a key has an invocation for each such part.
// They draw its noise into workgroup memory, and then share out its words.

const PARTS = ((1u << ORDER) + 31u) / 32u;

// A column for each invocation, so that no two lanes store to one memory bank.
var<workgroup> noise: array<array<u32, LANDSCAPE_PARTS>, 32>;

// Whether digit `j` is 1, in the key whose first part has this column. Spare digits are anything.
fn runs_up(column: u32, j: u32) -> bool {
    let d = min(j >> (ORDER - 1u), ORDER - 1u);
    let edge = j % (1u << (ORDER - 1u));
    let lower = edge + ((edge >> d) << d);
    let upper = lower | (1u << d);
    let rise = parameters.threshold;
    let top = min(noise[upper % 32u][column + upper / 32u], ~rise) + rise;
    return noise[lower % 32u][column + lower / 32u] <= top;
}

@compute @workgroup_size(LANDSCAPE_PARTS)
fn draw(@builtin(global_invocation_id) id: vec3<u32>, @builtin(local_invocation_index) column: u32) {
    let key = id.x / PARTS;
    let part = id.x % PARTS;
    seed_generator(key, parameters.tag, part);
    for (var corner = 0u; corner < min(32u, 1u << ORDER); corner++) {
        noise[corner][column] = next_draw();
    }
    workgroupBarrier();
    if key >= parameters.keys {
        return;
    }
    for (var w = part; w < WORDS; w += PARTS) {
        var word = 0u;
        for (var bit = 0u; bit < 32u; bit++) {
            word |= u32(runs_up(column - part, 32u * w + bit)) << bit;
        }
        made[place_of_word(key, w)] = word;
    }
    if part == 0u {
        scores[key] = RECEIPT;
    }
}
