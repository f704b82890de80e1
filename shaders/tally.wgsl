// Counts scores. Each workgroup takes `parameters.tally_keys` keys of one plane.
//
// The bulk is counted in workgroup memory and added to the results once. A key outside the near
// window is added to the wide one directly; such keys are few and scattered, so they do not
// contend. A key outside that too goes on a list, so every count is exact whatever the dice.

const TALLIERS = 256u;

// Two 16-bit bins to a word. A bin cannot overflow, since `parameters.tally_keys` is below 2^16.
var<workgroup> near_bins: array<atomic<u32>, NEAR_BINS / 2u>;
// The keys with the least coverage, least cycles, most coverage and most cycles. See `rank`.
var<workgroup> witnesses: array<atomic<u32>, 4>;
var<workgroup> all_failed: atomic<u32>;

fn bin(window: Window, values: vec2<u32>) -> u32 {
    let place = values - window.least;
    return place.y * window.size.x + place.x;
}

fn add_to_results(plane: u32, values: vec2<u32>, keys: u32) {
    atomicAdd(&results[parameters.windows_at[plane] + bin(parameters.planes[plane].wide, values)], keys);
}

fn list_outlier(plane: u32, word: u32) {
    let entry = atomicAdd(&results[OUTLIERS_OFFERED], 1u);
    if entry < parameters.outlier_room {
        atomicStore(&results[parameters.outliers_at + 2u * entry], plane);
        atomicStore(&results[parameters.outliers_at + 2u * entry + 1u], word);
    }
}

// Four numbers, each greatest for the earliest key at one end of one value.
fn rank(values: vec2<u32>, offset: u32) -> vec4<u32> {
    return (vec4(~values, values) << vec4(16u)) | vec4(0xFFFFu - offset);
}

@compute @workgroup_size(TALLIERS)
fn tally(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) tallier: u32) {
    let plane = group.y;
    let near = parameters.planes[plane].near;
    for (var word = tallier; word < NEAR_BINS / 2u; word += TALLIERS) {
        atomicStore(&near_bins[word], 0u);
    }
    if tallier < 4u {
        atomicStore(&witnesses[tallier], 0u);
        atomicStore(&all_failed, 0u);
    }
    workgroupBarrier();

    let first = group.x * parameters.tally_keys;
    let keys = min(parameters.keys - first, parameters.tally_keys);
    var best = vec4(0u);
    var failed = 0u;
    for (var offset = tallier; offset < keys; offset += TALLIERS) {
        let word = scores[plane * parameters.keys + first + offset];
        let values = unpack(word);
        if !passes(first + offset) {
            // Coverage 0 is a score that was never written, which the host must find missing.
            failed += u32(plane == 0u && values.x != 0u);
            continue;
        }
        best = max(best, rank(values, offset));
        if holds(near, values) {
            let b = bin(near, values);
            atomicAdd(&near_bins[b / 2u], 1u << (b % 2u * 16u));
        } else if holds(parameters.planes[plane].wide, values) {
            add_to_results(plane, values, 1u);
        } else {
            list_outlier(plane, word);
        }
    }
    atomicMax(&witnesses[0], best.x);
    atomicMax(&witnesses[1], best.y);
    atomicMax(&witnesses[2], best.z);
    atomicMax(&witnesses[3], best.w);
    if failed != 0u {
        atomicAdd(&all_failed, failed);
    }
    workgroupBarrier();

    for (var b = tallier; b < near.size.x * near.size.y; b += TALLIERS) {
        let counted = extractBits(atomicLoad(&near_bins[b / 2u]), b % 2u * 16u, 16u);
        if counted != 0u {
            add_to_results(plane, near.least + vec2(b % near.size.x, b / near.size.x), counted);
        }
    }
    if plane == 0u && tallier < 4u {
        atomicStore(&results[parameters.witnesses_at + 4u * group.x + tallier], atomicLoad(&witnesses[tallier]));
        sign_results();
    }
    if plane == 0u && tallier == 0u {
        atomicAdd(&results[KEYS_FAILED], atomicLoad(&all_failed));
    }
}
