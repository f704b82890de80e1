// Whether a key passes the study's condition. Only those that do are tallied, or get a row.

fn passes(key: u32) -> bool {
    if parameters.has_condition == 0u {
        return true;
    }
    var is_allowed = true;
    for (var plane = 0u; plane < PLANES; plane++) {
        is_allowed &= holds(parameters.planes[plane].allowed, unpack(scores[plane * parameters.keys + key]));
    }
    for (var at = 0u; at < parameters.gap_count; at++) {
        let gap = parameters.gaps[at / 4u][at % 4u];
        let word = scores[(gap >> 17u) * parameters.keys + key];
        is_allowed &= extractBits(word, (gap >> 12u) & 16u, 16u) != (gap & 0xFFFFu);
    }
    return is_allowed;
}
