// Keys that `draw` makes in place, because their words do not come one after another.

@group(0) @binding(1) var<storage, read_write> made: array<u32>;

// Each `DRAW_KEYS` keys are interleaved, so that a wave touches consecutive addresses.
fn place_of_word(key: u32, w: u32) -> u32 {
    return (key / DRAW_KEYS * STORED_WORDS + w) * DRAW_KEYS + key % DRAW_KEYS;
}

fn stored_word(key: u32, w: u32) -> u32 {
    return made[place_of_word(key, w)];
}
