// Writes out keys that are too large for one invocation's registers. The stream of a key is
// sequential, so each still gets one invocation.

@group(0) @binding(1) var<storage, read_write> drawn: array<vec4<u32>>;

// Where words `w` to `w + 3` of a key lie in `drawn`. The keys of a workgroup are interleaved, so
// that its invocations store to consecutive addresses.
fn place_of_words(key: u32, w: u32) -> u32 {
    return (key / DRAW_KEYS * (WORDS / 4u) + w / 4u) * DRAW_KEYS + key % DRAW_KEYS;
}

fn stored_word(key: u32, w: u32) -> u32 {
    return drawn[place_of_words(key, w)][w % 4u];
}

@compute @workgroup_size(DRAW_KEYS)
fn draw(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= parameters.keys {
        return;
    }
    open_key(id.x);
    for (var first = 0u; first < WORDS; first += BATCH_WORDS) {
        let end = min(first + BATCH_WORDS, WORDS);
        draw_words_before(end);
        for (var w = first; w < end; w += 4u) {
            let words = vec4(next_word(w), next_word(w + 1u), next_word(w + 2u), next_word(w + 3u));
            drawn[place_of_words(id.x, w)] = words;
        }
    }
    scores[id.x] = RECEIPT;
}
