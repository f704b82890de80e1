// The steps of `form_shifts.wgsl`, with products. NVIDIA runs those on its multiplier, which has
// time to spare, and shifts and masks on its ALU, which has none.

// The dot product of the word's bytes with a unit vector.
fn byte(word: u32, number: u32) -> u32 {
    return dot4U8Packed(word, 1u << (8u * number));
}

// The product leaves each digit in place, and subtracts it from a 1 at the upper corner.
fn open_from_lower_corners(digits: u32, d: u32) -> u32 {
    return digits * (1u - (1u << (1u << d))) + ~low_positions(d);
}

// A compiler that saw the factor to be 0 or 1 would go back to a mask.
fn if_top_bit(choice: u32, bits: u32) -> u32 {
    return bits * (choice >> (31u + parameters.zero));
}
