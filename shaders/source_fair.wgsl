// Keys from fair dice with no base or block: each word is one draw.

fn next_word(w: u32) -> u32 {
    return next_draw();
}
