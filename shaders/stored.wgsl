// Hands out the words of a key that is stored already.

var<private> opened: u32;

fn open_key(key: u32) {
    opened = key;
}

fn draw_words_before(end: u32) {}

fn next_word(w: u32) -> u32 {
    return stored_word(opened, w);
}
