// Lists the keys that earn a row: each one's place in the submission, then its planes.

@compute @workgroup_size(KEEP_KEYS)
fn keep(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= parameters.keys {
        return;
    }
    // A filter may keep no key at all, so the rows alone cannot show that this pass ran.
    if id.x % KEEP_KEYS == 0u {
        atomicAdd(&results[KEYS_SIFTED], min(parameters.keys - id.x, KEEP_KEYS));
        sign_results();
    }
    for (var plane = 0u; plane < PLANES; plane++) {
        if !holds(parameters.planes[plane].kept, unpack(scores[plane * parameters.keys + id.x])) {
            return;
        }
    }
    if !passes(id.x) {
        return;
    }
    let entry = atomicAdd(&results[ROWS_OFFERED], 1u);
    if entry < parameters.row_room {
        let row = parameters.rows_at + entry * (1u + PLANES);
        atomicStore(&results[row], parameters.keys_before + id.x);
        for (var plane = 0u; plane < PLANES; plane++) {
            atomicStore(&results[row + 1u + plane], scores[plane * parameters.keys + id.x]);
        }
    }
}
