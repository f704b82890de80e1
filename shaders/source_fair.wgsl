// Keys from fair dice with no base or block: each word is one draw.

fn open_key(key: u32) {
    seed_generator(key, 0u, 0u);
}

fn draw_words_before(end: u32) {}

fn next_word(w: u32) -> u32 {
    return next_draw();
}
