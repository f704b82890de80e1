// Keys with an exact number of flips, one for each invocation. `starmaze_core` has the plain form.
//
// A key's words first mark its picked digits. As many words again follow them, and mark the digits
// that are still open.

// The high word of `draw * digits`, for `digits` below 2^16.
fn scaled(draw: u32, digits: u32) -> u32 {
    return ((draw >> 16u) * digits + (((draw & 0xFFFFu) * digits) >> 16u)) >> 16u;
}

fn throw_darts(key: u32, start: u32) {
    let digits = parameters.span_digits;
    let least_low_word = (0u - digits) % digits;
    var wanted = parameters.picks;
    while wanted != 0u {
        let draw = next_draw();
        let j = start + scaled(draw, digits);
        let place = place_of_word(key, j / 32u);
        let bit = (u32(draw * digits >= least_low_word) << (j % 32u)) & ~made[place];
        made[place] |= bit;
        wanted -= u32(bit != 0u);
    }
}

// The heads of a round are marked as picked at once. The next round's pass over the words knows
// whether they fitted, and takes them back if not.
fn halve(key: u32, start: u32) {
    let end = start + parameters.span_digits;
    let words = vec2(start, end + 31u) / 32u;
    for (var w = words.x; w < words.y; w++) {
        let digits = min(end - max(start, 32u * w), 32u);
        made[place_of_word(key, WORDS + w)] = (0xFFFFFFFFu >> (32u - digits)) << (start % 32u);
    }
    var wanted = parameters.picks;
    var fitted = 0xFFFFFFFFu;
    while wanted != 0u {
        var count = 0u;
        for (var w = words.x; w < words.y; w++) {
            let picked = stored_word(key, w);
            let open = stored_word(key, WORDS + w) & (picked ^ fitted);
            let heads = open & next_draw();
            made[place_of_word(key, w)] = (picked & ~open) | heads;
            made[place_of_word(key, WORDS + w)] = open;
            count += countOneBits(heads);
        }
        fitted = 0u - u32(count <= wanted);
        wanted -= count & fitted;
    }
}

@compute @workgroup_size(DRAW_KEYS)
fn draw(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= parameters.keys {
        return;
    }
    for (var w = 0u; w < WORDS; w++) {
        made[place_of_word(id.x, w)] = 0u;
    }
    for (var part = 0u; part * parameters.span_digits < ORDER << (ORDER - 1u); part++) {
        seed_generator(id.x, parameters.tag, part);
        if parameters.picks <= parameters.span_digits / 32u {
            throw_darts(id.x, part * parameters.span_digits);
        } else {
            halve(id.x, part * parameters.span_digits);
        }
    }
    for (var w = 0u; w < WORDS; w++) {
        made[place_of_word(id.x, w)] ^= parameters.base[w / 4u][w % 4u];
    }
    scores[id.x] = RECEIPT;
}
