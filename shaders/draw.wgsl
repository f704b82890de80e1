// Writes out keys that are too large for one invocation's registers. The stream of a key is
// sequential, so each still gets one invocation.

@compute @workgroup_size(DRAW_KEYS)
fn draw(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.keys {
        return;
    }
    open_key(id.x);
    for (var w = 0u; w < WORDS; w++) {
        key_words[id.x * WORDS + w] = next_word(w);
    }
}
