// Lists the keys that earn a row: each one's place in the submission, then its planes.

@compute @workgroup_size(KEEP_KEYS)
fn keep(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.keys {
        return;
    }
    // A filter may keep no key at all, so the rows alone cannot show that this pass ran.
    if id.x % KEEP_KEYS == 0u {
        atomicAdd(&report[KEYS_SIFTED], min(job.keys - id.x, KEEP_KEYS));
    }
    for (var plane = 0u; plane < PLANES; plane++) {
        if !holds(job.planes[plane].kept, unpack(scores[plane * job.keys + id.x])) {
            return;
        }
    }
    let entry = atomicAdd(&report[ROWS_OFFERED], 1u);
    if entry < job.row_room {
        let row = job.rows_at + entry * (1u + PLANES);
        atomicStore(&report[row], job.keys_before + id.x);
        for (var plane = 0u; plane < PLANES; plane++) {
            atomicStore(&report[row + 1u + plane], scores[plane * job.keys + id.x]);
        }
    }
}
