// The steps that differ between vendors, with shifts and masks.

fn byte(word: u32, number: u32) -> u32 {
    return (word >> (8u * number)) & 0xFFu;
}

// The corners at which cell `d` is open, for `d` below 5, from the digits of its edges at their
// lower corners.
fn open_from_lower_corners(digits: u32, d: u32) -> u32 {
    return digits | ((digits ^ low_positions(d)) << (1u << d));
}

// `bits` if the top bit of `choice` is set, else zero.
fn if_top_bit(choice: u32, bits: u32) -> u32 {
    return bits & u32(i32(choice) >> 31u);
}
