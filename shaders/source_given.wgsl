// Keys that the host has uploaded.

var<private> key_start: u32;

fn open_key(key: u32) {
    key_start = key * WORDS;
}

fn next_word(w: u32) -> u32 {
    return key_words[key_start + w];
}
