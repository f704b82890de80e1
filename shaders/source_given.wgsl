// Keys that the host has uploaded, one after another.

@group(0) @binding(1) var<storage, read_write> given: array<u32>;

fn is_stored(key: u32) -> bool {
    return true;
}

fn stored_word(key: u32, w: u32) -> u32 {
    return given[key * WORDS + w];
}
